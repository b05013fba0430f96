#include "review/contracts/reach.hpp"

#include "review/contracts/acceptance.hpp"
#include "review/contracts/ordinary.hpp"
#include "review/execute/field_values.hpp"

namespace pmu::review::inline symbolic {
namespace {

Term fields_as_written(World& world, const Program& program, Term formula) {
  Term written = model::truth(true);
  for (const Term term : model::inputs_of(formula)) {
    const Input* input = world.find(term);
    if (input == nullptr || input->origin != Origin::memory) continue;
    const Label& label = *input->label;
    const std::set<std::uint64_t> values = values_given(program, label);
    if (values.empty() || term.width() != 8 * (label.end - label.start)) continue;
    Term is_one = model::truth(false);
    for (const std::uint64_t value : values) is_one = is_one | model::eq(term, model::constant(value, term.width()));
    written = written & is_one;
  }
  return written;
}

}  // namespace

std::string out_of_reach(Inquiry& inquiry, const Setting& setting, const Summary& run, Term formula,
                         Describer& example) {
  model::Substitution as_in_example;
  for (const Term input : value_inputs(formula, true))
    as_in_example[input] = model::constant(example(input), input.width());
  Term reachable = model::truth(true);
  const auto rules_out = [&](Term condition) {
    // One that is too hard by itself says nothing of this formula.
    if (condition.is_true() || !inquiry.sometimes(condition)) return false;
    reachable = reachable & condition;
    return !inquiry.sometimes(model::substitute(reachable, as_in_example)) && !inquiry.sometimes(formula & reachable);
  };
  std::vector<std::string> assumed;
  if (rules_out(hardware_domain(inquiry, setting, formula, assumed))) return "values that no hardware has";
  if (rules_out(fields_as_written(inquiry.world(), *run.program, formula)))
    return "a field with a value that the driver never gives it";
  if (rules_out(unrefused_event(inquiry, setting, run))) return "an event that the driver refuses or sets up otherwise";
  return "";
}

}  // namespace pmu::review::inline symbolic
