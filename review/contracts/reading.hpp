// A function that updates an event's count, taken apart.
#pragma once

#include "review/contracts/claim.hpp"

namespace pmu::review::inline symbolic {

struct Reading {
  const Summary* run = nullptr;
  Term count;  ///< as found
  Term final_count;
  Term added;                 ///< to a count of 0
  Term delta;                 ///< `added`, before it is scaled to the event's unit
  Term value;                 ///< the counter's, as read
  Term previous;              ///< empty if the driver keeps no earlier reading
  Term saved;                 ///< what it leaves as the earlier reading
  Term active;                ///< it gets as far as reading and counting
  Term accumulates;           ///< it adds to the count, and does not replace it
  std::vector<Term> sources;  ///< the inputs that `value` is made of
  model::Substitution given;  ///< inputs that the terms above have fixed
  bool rearms = false;        ///< it starts the counter on a new period
  Location location;
  std::string unclear;  ///< why it cannot be judged
};

/// Nothing if the function does not count what a device or a clock tells it.
std::optional<Reading> take_apart(Subject& subject, const Summary& run);

/// The number of bits up to its highest; 64 for 0.
Term width_of_mask(Term mask);
/// The highest value that the device read can return.
Term readable_bits(Term value);
/// The counter's width, as the arithmetic has it if that is right.
Term apparent_width(const Reading& reading, const CounterFacts& facts);
/// The same for arithmetic that is wrong: also by the lowest bit of the earlier reading that it ignores.
Term likely_width(const Reading& reading, const CounterFacts& facts);

/// A driver that keeps no earlier reading must restart the counter, or set the count from one that never wraps.
Case state_restart(Subject& subject, const Reading& reading, const CounterFacts& facts);

/// The freeze contract, for the runs' readings.
void state_freeze(Subject& subject, const std::vector<Reading>& readings, Term width, const CounterFacts& facts);
/// The reading as a plain read makes it: with the handler's flag clear, and no overflow pending.
Reading as_plain_read(Subject& subject, const Reading& reading, const CounterFacts& facts);
/// Whether a flag makes it add a whole period.
bool has_handler_flag(Subject& subject, const Reading& reading);

/// A counter of this width holds the same number for both.
Term agree(Term a, Term b, Term width);

}  // namespace pmu::review::inline symbolic
