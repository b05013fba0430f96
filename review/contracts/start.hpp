// A function that sets prev_count without counting, or starts the counter from it, taken apart.
#pragma once

#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "review/contracts/reading.hpp"

namespace pmu::review::inline symbolic {

using Writes = std::vector<const Effect*>;

inline Term value_of(const Effect& write) { return model::resize(write.arguments.back(), 64); }

/// One side's stores to prev_count.
struct Start {
  const Summary* run;
  std::vector<const Effect*> stores;
  Term saves;
  Term saved;
  Term found;                     ///< what prev_count stays where it saves nothing
  std::optional<Reading> reader;  ///< the file's read function, if it has just one
  std::vector<Term> counters;     ///< the registers that any of them reads
  Writes writes;
  /// With no read function to go by, the bits that any counter has.
  Term width = word_constant(narrowest_counter);
  bool knows_width = true;  ///< the read's width goes by no state but what this function uses too
  Term applies;
  Term resumes;  ///< it would apply, but the counter goes on from a reading, which starts nothing

  Term left_in_previous() const { return model::ite(saves, saved, found); }
  bool is_read(const Effect& write) const { return std::ranges::count(counters, write.arguments[0]) != 0; }
  /// With the high half that goes to the next register, if any does.
  Term whole_value(const Effect& write) const;
  Term agrees(const Effect& write) const;
};

/// What the counter is last given.
struct Given {
  Term value;
  Term happens = model::truth(false);
  Term agrees = model::truth(false);
};

enum class Use : std::uint8_t { store, load };

/// `to_counter` may name several places, as where one counter is special.
Given given_by(const Start& start, const Writes& to_counter);
/// Whether a function of the file besides those in the run, and the read, makes this use of prev_count.
bool is_used_elsewhere(Subject& subject, const Summary& run, Use use);
/// Whether the old value was the new one, cut by a constant mask or a type.
bool keeps_more_bits(Subject& subject, Term was, Term is);

std::optional<Start> start_of(Subject& subject, const Summary& run, const Access& previous);
/// From a device, or from the call that the read function takes its reading from.
bool is_reading(const World& world, const Start& start, Term term);
/// A clause that holds prev_count against `expected`, with its `fails` yet to be given.
Case start_case(const Start& start, const char* against, Term expected);

/// Where the old code saved a reading and the hardware is given nothing new, the new code saves that reading too.
void claim_reading_kept(Subject& subject, const Start& before, const Start& after);
/// These two report as undecided what the clauses have left unjudged.
void note_moved_counter(Subject& subject, const Start& before, const Start& after, const Writes& to_counter);
void note_changed_previous(Subject& subject, const std::optional<Start>& old_start);

}  // namespace pmu::review::inline symbolic
