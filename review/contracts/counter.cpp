// The counter read contract: which clauses a read is held to.
#include <algorithm>
#include <limits>

#include "review/contracts/contracts.hpp"
#include "review/contracts/counter_claims.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

/// An exchange that compares only the low half never ends if the earlier reading has a high half, which it never has.
Term narrow_retry(Subject& subject) {
  Term ends = truth(true);
  for (const Summary* run : subject.runs()) {
    const auto previous = access_to(*run, previous_field);
    const auto saves = stores_to(*run, previous_field);
    if (run->past_bound.is_false() || saves.empty()) continue;
    const Term fits = model::ule(run->initially(*previous), word_constant(std::numeric_limits<std::uint32_t>::max()));
    if (subject.inquiry.plainly_never(run->past_bound)) continue;
    if (!subject.inquiry.plainly_never(run->past_bound & fits)) return truth(true);
    ends = ends & fits;
  }
  return ends;
}

/// A side keeps no earlier reading. If the other does, it is only known to be right where it is exact.
void state_by_idiom(Subject& subject, const std::vector<Reading>& readings, const CounterFacts& facts) {
  const auto state = [&](const Reading& reading) {
    if (!reading.previous) return state_restart(subject, reading, facts);
    Case side{.applies = reading.active, .fails = truth(false), .outputs = {reading.added}, .calls = {{reading.run}}};
    if (!CounterClaims(subject, {reading}, facts).always_exact())
      side.incomplete = "the two sides keep count in different ways";
    return side;
  };
  Claim claim{"counter.read", "", "a read adds each event once"};
  claim.after = state(readings.back());
  if (readings.size() == 2) claim.before = state(readings.front());
  if (claim.before && readings.front().previous && !claim.before->incomplete.empty()) claim.before.reset();
  subject.claim(std::move(claim));
  const Reading& before = readings.front();
  const Reading& after = readings.back();
  if (!before.previous && !after.previous && before.accumulates == after.accumulates &&
      !subject.inquiry.never(before.active & after.active & model::ne(before.added, after.added)))
    subject.cannot_decide("counter.width",
                          "it counts another value than before; only the hardware's manual says which is right");
}

/// What a counter that reloads itself adds is not judged, but its next read still starts from this one.
void state_saving(Subject& subject, const std::vector<Reading>& readings) {
  const auto saves = [](const Reading& reading) { return any_happens(stores_to(*reading.run, previous_field)); };
  if (!subject.inquiry.never(saves(readings.front()) & readings.back().active & ~saves(readings.back())))
    subject.cannot_decide("counter.resume", "it no longer saves the reading in prev_count");
}

void state(Subject& subject) {
  subject.skip_other_reads();
  const Term ends = narrow_retry(subject);
  if (!ends.is_true()) {
    subject.stop_at_loop_bound();
    subject.result.assumptions.push_back(subject.name() +
                                         " retries until prev_count fits 32 bits, which is taken to hold.");
  }
  std::vector<Reading> readings;
  for (const Summary* run : subject.runs()) {
    std::optional<Reading> reading = take_apart(subject, *run);
    if (reading) {
      reading->active = reading->active & ends;
      readings.push_back(std::move(*reading));
    }
    if (!reading && run == subject.runs().back()) {
      if (!readings.empty())
        subject.cannot_decide("counter.read", "what it now adds to the count is not known to be a reading");
      return;
    }
  }
  CounterFacts facts = subject.counter_facts();
  if (facts.reloads) {
    if (readings.size() == 2 && readings.front().previous) state_saving(subject, readings);
    return;
  }
  if (!readings.back().unclear.empty()) return subject.cannot_decide("counter.read", readings.back().unclear);
  if (readings.size() == 2 && !readings[0].unclear.empty()) readings.erase(readings.begin());
  if (!readings.front().previous || !readings.back().previous) return state_by_idiom(subject, readings, facts);
  const auto flagged = [&](const Reading& reading) { return has_handler_flag(subject, reading); };
  if (!facts.freezes && subject.setting.stand_ins() != nullptr && std::ranges::any_of(readings, flagged)) {
    facts.freezes = true;
    subject.result.assumptions.emplace_back(
        "A flag that makes a read add 2^w marks the handler's read of a counter that freezes on overflow.");
  }
  std::vector<Reading> plain = readings;
  for (Reading& reading : plain) {
    if (facts.freezes) reading = as_plain_read(subject, reading, facts);
  }
  const Term width = CounterClaims(subject, plain, facts).state();
  if (facts.freezes) state_freeze(subject, readings, width, facts);
}

}  // namespace

const Contract counter_contract{"counter.read", updates_count, state};

}  // namespace pmu::review::inline symbolic
