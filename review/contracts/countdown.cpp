// The arming contract in a read: what it adds to the count, it takes off the period that is left.
#include <fmt/format.h>

#include "review/contracts/contracts.hpp"

namespace pmu::review::inline symbolic {
namespace {

std::optional<Case> state_case(const Summary& run) {
  const auto counts = stores_to(run, count_field);
  const auto lefts = stores_to(run, left_field);
  // A function that stores no period may leave that to another, or not sample at all.
  if (counts.empty() || lefts.empty() || counts[0]->access.size != 8 || lefts[0]->access.size != 8) return std::nullopt;
  const Access& left = lefts[0]->access;
  const Term added = added_to(run, counts[0]->access);
  const Term expected = run.initially(left) - added;
  const Term actual = run.finally(left);

  const auto explain = [=, found = run.initially(left), location = lefts.back()->location](Describer& values,
                                                                                           Finding& finding) {
    finding.location = location;
    finding.counterexample.clear();
    values.list_inputs({expected, actual}, finding.counterexample);
    add_value(finding.counterexample, "expected", values.show(expected));
    add_value(finding.counterexample, "actual", values.show(actual));
    finding.summary = fmt::format("counts {}, and takes period_left from {} to {}, not {}", values.show(added),
                                  values.show(found, true), values.show(actual, true), values.show(expected, true));
    finding.reproducer = values.program(finding.summary, {{"expected", expected}, {"actual", actual}});
  };
  const Term stores = any_happens(lefts);
  // Once the period is over, a read may start the next.
  const Term within_period = in_range(run.initially(left), 1, longest_period) & model::ult(added, run.initially(left));
  return Case{.applies = run.returns & ~run.trapped() & is_sampling(run) & within_period,
              .fails = model::ne(actual, expected),
              // Other code may keep the period of the events that this read passes over.
              .plausible = stores,
              .outputs = {actual},
              .least = {added, run.initially(left)},
              .explain = explain};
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
  subject.claim({.property = "period.countdown",
                 .meaning = "a read takes the events that it counts off period_left",
                 .only_if_kept = true},
                state_case);
}

bool concerns(const Program& program, const std::string& function) {
  return updates_count(program, function) && program.field_use(function).written.contains(left_field);
}

}  // namespace

const Contract countdown_contract{"period.countdown", concerns, state};

}  // namespace pmu::review::inline symbolic
