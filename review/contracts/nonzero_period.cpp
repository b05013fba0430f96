// The contract that a sampling period is never 0, which would turn sampling off.
#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "spec/period.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

constexpr std::string_view period_setter = "perf_event_period";

bool is_period_field(const std::string& field) { return field == asked_period_field || field == period_field; }

/// A period that the function works out itself, and does not merely copy.
Term computed_period(const Effect& effect) {
  Term value;
  if (effect.kind == Effect::Kind::store && is_period_field(effect.access.label->field) && effect.access.size == 8)
    value = effect.arguments[0];
  if (effect.kind == Effect::Kind::call && effect.channel == period_setter && effect.arguments.size() == 2)
    value = effect.arguments[1];
  return value && !value.is_constant() && value.op() != model::Op::input ? value : Term();
}

/// The distance to an overflow is the negated value of a counter, which may hold anything.
bool is_negated(Term period, Term input) {
  return std::ranges::any_of(model::subterms(period), [&](Term term) {
    return term.op() == model::Op::sub && term[0].is(0) && depends_on(term[1], input);
  });
}

std::optional<Case> state_case(Subject& subject, const Summary& run) {
  Case side{.applies = ~run.trapped(Trap::Kind::shift), .fails = truth(false), .plausible = truth(true)};
  std::vector<const Effect*> sites;
  for (const Effect& effect : run.effects) {
    const Term period = computed_period(effect);
    if (!period) continue;
    sites.push_back(&effect);
    side.outputs.push_back(period);
    // A function that stores 0 and then refuses the event has done no harm.
    const Term refused = effect.kind == Effect::Kind::store && run.result && run.result.width() == 32
                             ? model::slt(run.result, model::constant(0, 32))
                             : truth(false);
    // Nor has one that mends it before it returns.
    const Object* object = effect.access.address ? subject.world().split(effect.access.address).object : nullptr;
    const bool lasts = effect.kind == Effect::Kind::store && (object == nullptr || object->kind != Object::Kind::local);
    const Term mended = lasts ? ~model::is_zero(run.finally(effect.access)) : truth(false);
    side.fails = side.fails | (effect.guard & ~refused & ~mended & ~spec::is_sampling_period(word(period)).value);
    for (const Term term : value_inputs(period)) {
      const Input& input = *subject.world().find(term);
      if (is_period_field(input.label->field) || input.label->field == count_field) {
        side.applies = side.applies & in_range(term, 1, longest_period);
      } else if (nature_of(subject.inquiry, subject.setting, term) == Nature::mask) {
        // A whole range of 64 bits is no number that could be stored.
        side.applies = side.applies & is_low_mask(term) & in_range(term, 0xff, ~0ULL >> 1U);
      } else if (nature_of(subject.inquiry, subject.setting, term) != Nature::user && !is_negated(period, term)) {
        side.plausible = truth(false);
      }
    }
  }
  if (sites.empty()) return std::nullopt;
  side.explain = [sites](Describer& values, Finding& finding) {
    const Effect& site = **std::ranges::find_if(sites, [&](const Effect* effect) {
      return values(effect->guard) != 0 && values(computed_period(*effect)) == 0;
    });
    finding.location = site.location;
    finding.counterexample.clear();
    values.list_inputs({computed_period(site)}, finding.counterexample);
    add_value(finding.counterexample, "period", "0");
    finding.summary = (site.kind == Effect::Kind::store ? "stores 0 in " : "passes 0 to ") + site.shown;
    finding.reproducer =
        values.program(finding.summary, {{"expected at least", word_constant(1)}, {"actual", computed_period(site)}});
    finding.likelihood = Likelihood::extreme_value;
  };
  return side;
}

void state(Subject& subject) {
  subject.claim(
      {"period.nonzero",
       "",
       "no sampling period that it computes is 0",
       {},
       {},
       false,
       {"A sampling period that is already set is from 1 to 2^62, and a counter's mask has 8 to 63 low bits."}},
      [&](const Summary& run) { return state_case(subject, run); });
}

bool concerns(const Program& program, const std::string& function) {
  return program.function(function)->callees.contains(std::string(period_setter)) ||
         std::ranges::any_of(program.field_use(function).written, is_period_field);
}

}  // namespace

const Contract nonzero_period_contract{"period.nonzero", concerns, state};

}  // namespace pmu::review::inline symbolic
