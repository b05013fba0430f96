// The filter contract: a sampling period that follows a target.
#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "spec/period.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Op;
using model::Symbolic;

/// Eight of these still fit a signed word.
constexpr std::uint64_t longest_for_clearing = (std::uint64_t{1} << 60U) - 1;

struct Step {
  Term period;
  Term target;
  Term next;
  Term applies;
  Location location;
};

/// The target is what the old period is subtracted from, on its way to the new one.
Term target_in(Term next, Term period) {
  for (const Term term : model::subterms(next)) {
    if (term.op() != Op::sub || (term[0] != period && term[1] != period)) continue;
    const Term other = term[term[0] == period ? 1 : 0];
    if (!other.is_constant() && !depends_on(other, period)) return other;
  }
  return {};
}

std::optional<Step> step_of(Subject& subject, const Summary& run) {
  const auto stores = stores_to(run, period_field);
  if (stores.empty() || stores[0]->access.size != 8) return std::nullopt;
  Step step{.period = run.initially(stores[0]->access),
            .next = run.finally(stores[0]->access),
            .location = stores.back()->location};
  // One side is enough to show the target, should the other have lost its subtraction.
  for (const Summary* side : subject.runs()) {
    const Term target = target_in(side->finally(stores[0]->access), step.period);
    if (target && (side == &run || (!step.target && depends_on(step.next, target)))) step.target = target;
  }
  if (!step.target) return std::nullopt;
  // A mail may end before the line that makes a period of 0 into 1.
  const std::uint64_t least_target = subject.setting.stand_ins() != nullptr ? 1 : 0;
  const Term stored = any_happens(stores);
  // A test of the period or the target that skips the store is part of the step.
  const bool part_of_step = depends_on(stored, step.period) || depends_on(stored, step.target);
  step.applies = (part_of_step ? run.returns : stored) & in_range(step.period, 1, longest_period) &
                 in_range(step.target, least_target, longest_period);
  return step;
}

void show_step(const Step& step, Describer& values, Finding& finding) {
  finding.location = step.location;
  finding.counterexample = {{"sample_period", values.show(step.period)},
                            {"target", values.show(step.target)},
                            {"new sample_period", values.show(step.next, true)}};
}

struct Clause {
  const char* property;
  const char* meaning;
  model::SymbolicTruth (*holds)(const Symbolic&, const Symbolic&, const Symbolic&);
  const char* failure;
};

constexpr Clause clauses[] = {
    {"period.toward", "the period never moves away from its target", spec::moves_toward<Symbolic>, "moves away, to"},
    {"period.overshoot", "the period never passes its target", spec::never_passes<Symbolic>, "passes it, to"},
    {"period.stall", "the period rests only at its target", spec::rests_only_at_target<Symbolic>, "sticks at"},
};

std::optional<Case> clearing(Subject& subject, const Summary& run) {
  const std::optional<Step> step = step_of(subject, run);
  std::optional<Access> cell;
  for (const Summary* side : subject.runs()) cell = cell ? cell : access_to(*side, left_field);
  if (!step || !cell) return std::nullopt;
  const Term left = run.initially(*cell);
  const Term remaining = run.finally(*cell);
  const Term right = model::ite(spec::must_clear_left(word(left), word(step->next)).value, word_constant(0), left);
  const auto explain = [=](Describer& values, Finding& finding) {
    show_step(*step, values, finding);
    add_value(finding.counterexample, "period_left", values.show(left, true));
    add_value(finding.counterexample, "expected", values.show(right, true));
    add_value(finding.counterexample, "actual", values.show(remaining, true));
    finding.summary = fmt::format("new period {}: period_left goes from {} to {}, not to {}", values.show(step->next),
                                  values.show(left, true), values.show(remaining, true), values.show(right, true));
    finding.reproducer = values.program(finding.summary, {{"expected", right}, {"actual", remaining}});
  };
  return Case{.applies = step->applies & in_range(step->next, 1, longest_for_clearing),
              .fails = model::ne(remaining, right),
              .outputs = {remaining},
              .least = {step->period, step->target, left},
              .explain = explain};
}

void state(Subject& subject) {
  subject.skip_looping_callees();
  for (const Clause& clause : clauses) {
    subject.claim(
        {clause.property, "", clause.meaning, {}, {}, false, {"Sampling periods and their targets are at most 2^62."}},
        [&](const Summary& run) -> std::optional<Case> {
          const std::optional<Step> step = step_of(subject, run);
          if (!step) return std::nullopt;
          const Term holds = clause.holds(word(step->period), word(step->target), word(step->next)).value;
          const auto explain = [=](Describer& values, Finding& finding) {
            show_step(*step, values, finding);
            finding.summary = fmt::format("period {}, target {}: {} {}", values.show(step->period),
                                          values.show(step->target), clause.failure, values.show(step->next, true));
            finding.reproducer =
                values.program(finding.summary, {{"expected to head for", step->target}, {"actual", step->next}});
          };
          // A target of 0 makes a poorer example, so it comes last.
          return Case{.applies = step->applies,
                      .fails = ~holds,
                      .outputs = {step->next},
                      .least = {model::is_zero(step->target), step->period, step->target},
                      .explain = explain};
        });
  }
  subject.claim({"period.left", "", "period_left is cleared exactly when it exceeds 8 new periods"},
                [&](const Summary& run) { return clearing(subject, run); });
}

bool concerns(const Program& program, const std::string& function) {
  return program.field_use(function).written.contains(std::string(period_field));
}

}  // namespace

const Contract filter_contract{"period.toward", concerns, state};

}  // namespace pmu::review::inline symbolic
