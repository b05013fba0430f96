// Whether the next read starts from what the counter holds after this one.
#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/counter_claims.hpp"
#include "spec/counter.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;
using Kind = Effect::Kind;

/// It goes to the register that the reading came from.
bool restarts_counter(const Reading& reading, const Effect& write) {
  return write.kind == Kind::device_write && std::ranges::any_of(reading.run->effects, [&](const Effect& read) {
           return read.kind == Kind::device_read && &read < &write && read.arguments[0] == write.arguments[0] &&
                  std::ranges::count(reading.sources, read.result) != 0;
         });
}

}  // namespace

Term CounterClaims::left_in_counter(const Reading& reading) const {
  // The old code may show which write that is, where the new code reads in another way.
  const Reading& former = readings_.front();
  Term next = reading.value;
  for (const Effect& write : reading.run->effects) {
    const auto did_so = [&](const Effect& old) { return are_twins(old, write) && restarts_counter(former, old); };
    if (restarts_counter(reading, write) ||
        (reading.sources != former.sources && std::ranges::any_of(former.run->effects, did_so)))
      next = model::ite(write.guard, model::resize(write.arguments[1], 64), next);
  }
  return next;
}

bool CounterClaims::restarts() const {
  return std::ranges::any_of(readings_, [&](const Reading& side) { return left_in_counter(side) != side.value; });
}

Term CounterClaims::may_restart_unseen(const Reading& reading) const {
  const auto is_another_reading = [&](Term saved) {
    const auto feeds = [&](Term source) { return depends_on(saved, source); };
    return truth(depends_on_device(subject_.world(), saved) && std::ranges::none_of(reading.sources, feeds));
  };
  Term may = over_choices(reading.saved, is_another_reading);
  for (const Effect& effect : reading.run->effects) {
    const auto is_twin = [&](const Effect& old) { return are_twins(old, effect); };
    if (effect.kind == Kind::store || std::ranges::any_of(readings_.front().run->effects, is_twin)) continue;
    for (const Term argument : effect.arguments) {
      if (argument.width() >= 32) may = may | (effect.guard & agree(argument, reading.saved, word_constant(32)));
    }
  }
  return may;
}

Case CounterClaims::resume(const Reading& reading, Term width) {
  const Term next = left_in_counter(reading);
  const Term again = (next - reading.saved) & spec::highest(word(width)).value;
  const auto explain = [=, this](Describer& values, Finding& finding) {
    show_inputs(reading, width, values, finding);
    add_value(finding.counterexample, "expected", values.show(next));
    add_value(finding.counterexample, "actual", values.show(reading.saved));
    finding.summary =
        fmt::format("reads {} and leaves prev_count at {}: a second read, with no events between, adds {}",
                    values.show(reading.value), values.show(reading.saved), values.show(again));
    finding.reproducer =
        values.program(subject_.name() + ": prev_count after a read", {{"expected", next}, {"actual", reading.saved}});
  };
  return {.applies = premises(reading, width),
          .fails = ~agree(reading.saved, next, width),
          .plausible = ~may_restart_unseen(reading),
          .outputs = {reading.saved},
          .calls = {{reading.run, reading.given}},
          .least = {width, reading.previous, reading.value},
          .explain = explain};
}

}  // namespace pmu::review::inline symbolic
