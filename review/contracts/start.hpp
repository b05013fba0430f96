// A function that sets prev_count without counting, or starts the counter from it, taken apart.
#pragma once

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
  Term found;  ///< what prev_count stays where it saves nothing
  std::optional<Reading> reader;
  Writes writes;
  /// With no read function to go by, the bits that any counter has.
  Term width = word_constant(narrowest_counter);
  Term applies;
  Term resumes;  ///< it would apply, but the counter goes on from a reading, which starts nothing

  Term left_in_previous() const { return model::ite(saves, saved, found); }
  Term agrees(const Effect& write) const;
};

std::optional<Start> start_of(Subject& subject, const Summary& run, const Access& previous);
/// From a device, or from the call that the read function takes its reading from.
bool is_reading(const World& world, const Start& start, Term term);
/// A clause that holds prev_count against `expected`, with its `fails` yet to be given.
Case start_case(const Start& start, const char* against, Term expected);

/// Where the old code saved a reading and the hardware is given nothing new, the new code saves that reading too.
void claim_reading_kept(Subject& subject, const Start& before, const Start& after);
/// Reports as undecided a store to prev_count that changes or goes with nothing else, and that no clause has judged.
void note_unjudged_start(Subject& subject, const Start& before, const Start& after);

}  // namespace pmu::review::inline symbolic
