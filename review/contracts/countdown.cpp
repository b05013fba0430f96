// The arming contract in a read: what it adds to the count, it takes off the period that is left.
#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "review/contracts/inlining.hpp"

namespace pmu::review::inline symbolic {
namespace {

/// `dropped` is the period that only the old code stores, if the driver still needs that done here.
std::optional<Case> state_case(const Summary& run, const std::optional<Access>& dropped, std::uint64_t fewest_events) {
  const auto counts = stores_to(run, count_field);
  const auto lefts = stores_to(run, left_field);
  // A function that stores no period may leave that to another, or not sample at all.
  if (counts.empty() || (lefts.empty() && !dropped)) return std::nullopt;
  const Access& left = lefts.empty() ? *dropped : lefts[0]->access;
  if (counts[0]->access.size != 8 || left.size != 8) return std::nullopt;
  const Term added = added_to(run, counts[0]->access);
  const Term expected = run.initially(left) - added;
  const Term actual = run.finally(left);

  const auto explain = [=, found = run.initially(left), location = (lefts.empty() ? counts : lefts).back()->location](
                           Describer& values, Finding& finding) {
    finding.location = location;
    finding.counterexample.clear();
    values.list_inputs({expected, actual}, finding.counterexample);
    add_value(finding.counterexample, "expected", values.show(expected));
    add_value(finding.counterexample, "actual", values.show(actual));
    finding.summary = fmt::format("counts {}, and takes period_left from {} to {}, not {}", values.show(added),
                                  values.show(found, true), values.show(actual, true), values.show(expected, true));
    finding.reproducer = values.program(finding.summary, {{"expected", expected}, {"actual", actual}});
  };
  const Term stores = lefts.empty() ? any_happens(counts) : any_happens(lefts);
  // Once the period is over, a read may start the next.
  const Term within_period = in_range(run.initially(left), 1, longest_period) & model::ult(added, run.initially(left));
  return Case{.applies = run.returns & ~run.trapped() & is_sampling(run) & within_period &
                         model::ule(word_constant(fewest_events), added),
              .fails = model::ne(actual, expected),
              // Other code may keep the period of the events that this read passes over.
              .plausible = stores,
              .outputs = {actual},
              .least = {added, run.initially(left)},
              .explain = explain};
}

/// The file goes on to use period_left, and no other code can have taken over the countdown.
bool still_needs_countdown(Subject& subject) {
  const Program& program = *subject.setting.after;
  const auto reads_period = [&](const auto& entry) {
    const std::string& name = entry.first;
    if (name == subject.name() || !program.field_use(name).named.contains(left_field)) return false;
    const Summary& run = subject.inquiry.run(program, name, {.summarise = summarise_all_but(program, {}, true)});
    return std::ranges::any_of(run.loads, [](const Access& load) { return load.label->field == left_field; });
  };
  return !subject.may_be_done_elsewhere(left_field) && !subject.setting.gains_call(subject.name()) &&
         std::ranges::any_of(program.functions(), reads_period);
}

void state(Subject& subject) {
  if (subject.setting.before == nullptr) return;
  subject.skip_other_reads();
  subject.skip_helpers();
  // If the count changes, that may be a new unit; the counter contract judges it.
  const auto added_by = [](const Summary* run) {
    const auto counts = stores_to(*run, count_field);
    return counts.empty() ? word_constant(0) : model::resize(added_to(*run, counts[0]->access), 64);
  };
  if (!subject.inquiry.plainly_never(model::ne(added_by(subject.runs().front()), added_by(subject.runs().back()))))
    return;
  const auto old_stores = stores_to(*subject.runs().front(), left_field);
  std::optional<Access> dropped;
  if (!old_stores.empty() && stores_to(*subject.runs().back(), left_field).empty() && still_needs_countdown(subject))
    dropped = old_stores[0]->access;
  // A handler may treat an interrupt with no events apart.
  for (std::uint64_t fewest_events = 0; fewest_events <= 1 && subject.result.findings.empty(); ++fewest_events) {
    subject.claim({.property = "period.countdown",
                   .meaning = "a read takes the events that it counts off period_left",
                   .only_if_kept = true},
                  [&](const Summary& run) { return state_case(run, dropped, fewest_events); });
  }
}

bool concerns(const Program& program, const std::string& function) {
  return updates_count(program, function) && program.field_use(function).written.contains(left_field);
}

}  // namespace

const Contract countdown_contract{"period.countdown", concerns, state};

}  // namespace pmu::review::inline symbolic
