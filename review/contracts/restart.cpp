// The counter read contract, for a driver that keeps no earlier reading.
#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/reading.hpp"

namespace pmu::review::inline symbolic {

using model::truth;
using Kind = Effect::Kind;

Case state_restart(Subject& subject, const Reading& reading, const CounterFacts& facts) {
  Term restarted = truth(facts.clears_on_read);
  bool has_read = false;
  Case side{.applies = reading.active,
            .outputs = {reading.added},
            .calls = {{reading.run, reading.given}},
            .least = {reading.value}};
  for (const Effect& effect : reading.run->effects) {
    const bool to_device = effect.kind == Kind::device_write ||
                           (effect.kind == Kind::assembly && !effect.arguments.empty() && !effect.result);
    if (has_read &&
        (to_device || (effect.kind == Kind::call && effect.writes_memory && effect.channel != "___ratelimit")))
      restarted = restarted | effect.guard;
    has_read |= std::ranges::any_of(reading.sources, [&](Term source) {
      const Input& input = *subject.world().find(source);
      return input.channel == effect.channel && input.occurrence == effect.occurrence;
    });
  }
  for (const Term input : value_inputs(reading.added)) {
    const auto saves = [&](const Effect& effect) {
      return effect.kind == Kind::store && effect.access.address == subject.world().find(input)->address;
    };
    if (subject.world().find(input)->origin == Origin::memory && std::ranges::any_of(reading.run->effects, saves)) {
      side.incomplete =
          "it keeps its earlier reading in " + subject.world().find(input)->label->name + ", not in prev_count";
      restarted = truth(true);
    }
  }
  side.fails = reading.accumulates & ~restarted;
  side.plausible = ~model::is_zero(reading.added);
  side.explain = [=](Describer& values, Finding& finding) {
    finding.location = reading.location;
    finding.summary = fmt::format(
        "it neither saves the reading nor restarts the counter: a second read, with no events between, adds {} "
        "again",
        values.show(reading.added));
    values.list_inputs({reading.added}, finding.counterexample);
    add_value(finding.counterexample, "expected", "0");
    add_value(finding.counterexample, "actual", values.show(reading.added));
    finding.conditions = {"the event is read twice while it counts"};
    finding.reproducer =
        values.program("what a second read adds", {{"expected", word_constant(0)}, {"actual", reading.added}});
  };
  return side;
}

}  // namespace pmu::review::inline symbolic
