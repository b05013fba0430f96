// A read that an interrupt's read overtakes must not count its own, older, reading.
#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/contracts.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Op;
using model::truth;

/// Below this, no counter wraps.
constexpr std::uint64_t small_reading = 255;

/// Where the bits of one of `inputs` flow into `root`.
Term carries(Term root, const std::vector<Term>& inputs) {
  model::Substitution flows;
  for (const Term term : model::subterms_outside_inputs(root)) {
    Term any = truth(std::ranges::count(inputs, term) != 0);
    if (term.op() == Op::ite) {
      any = model::ite(term[0], flows.at(term[1]), flows.at(term[2]));
    } else if (term.op() != Op::input) {
      for (const Term operand : term.operands()) any = any | flows.at(operand);
    }
    flows[term] = any;
  }
  return flows.at(root);
}

std::optional<Case> state_case(const Summary& run) {
  const auto interrupt = std::ranges::find_if(run.effects, is_interference);
  const auto updates = stores_to(run, count_field);
  const auto kept = access_to(run, previous_field);
  if (interrupt == run.effects.end() || updates.empty() || !kept) return std::nullopt;
  const Term between = interrupt->result;
  const Term previous = run.initially(*kept);
  if (between.op() != Op::input || between.width() != 64 || previous.width() != 64 ||
      run.initially(updates[0]->access).op() != Op::input)
    return std::nullopt;
  const Term added = added_to(run, updates[0]->access);
  const Term reading = model::substitute(run.finally(*kept), {{between, word_constant(0)}});

  std::vector<Term> earlier;
  std::vector<Term> later;
  for (const Effect& effect : run.effects) {
    if (!effect.result || is_interference(effect)) continue;
    if (&effect > &*interrupt) later.push_back(effect.result);
    if (&effect < &*interrupt && depends_on(reading, effect.result)) earlier.push_back(effect.result);
  }
  const Term overtaking = previous + between;
  const auto explain = [=, location = updates.back()->location](Describer& values, Finding& finding) {
    finding.location = location;
    finding.counterexample = {{"previous", values.show(previous)},
                              {"reading", values.show(reading)},
                              {"the interrupt's reading", values.show(overtaking)},
                              {"expected", "0"},
                              {"actual", values.show(added)}};
    finding.summary =
        fmt::format("previous {}, reads {}, then an interrupt reads {} and counts it: this read still adds {}",
                    values.show(previous), values.show(reading), values.show(overtaking), values.show(added));
    finding.likelihood = Likelihood::on_race;
    finding.conditions = {"an interrupt reads the counter just before the exchange"};
    finding.reproducer = values.program(finding.summary, {{"expected", word_constant(0)}, {"actual", added}});
  };
  return Case{.applies = interrupt->guard & run.returns & run.exact() & ~run.trapped() & model::ule(previous, reading) &
                         model::ult(reading, overtaking) & model::ule(overtaking, word_constant(small_reading)),
              .fails = carries(added, earlier) & ~carries(added, later) & ~model::is_zero(added),
              .outputs = {added},
              .calls = {{&run}},
              .least = {previous, reading, between},
              .explain = explain};
}

void state(Subject& subject) {
  if (subject.setting.before == nullptr || subject.counter_facts().counts_down) return;
  subject.skip_other_reads();
  subject.skip_helpers();
  subject.allow_interrupts();
  if (subject.runs().size() != 2) return;
  const std::optional<Case> after = state_case(*subject.runs().back());
  // One kind of failure is sought, so finding none is not reported as a proof.
  if (!after || subject.inquiry.never(after->applies & after->fails)) return;
  subject.claim({.property = "counter.retry",
                 .meaning = "a reading that an interrupt has overtaken is not counted",
                 .before = state_case(*subject.runs().front()),
                 .after = *after,
                 .only_if_kept = true});
}

}  // namespace

const Contract retry_contract{"counter.retry", updates_count, state};

}  // namespace pmu::review::inline symbolic
