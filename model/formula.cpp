#include "model/formula.hpp"

#include <algorithm>
#include <stdexcept>

namespace pmu::model {
namespace {

unsigned bits_of(const Input& input) {
  switch (input.kind) {
    case Input::Kind::width: return 7;
    case Input::Kind::index: return 6;
    case Input::Kind::flag: return 1;
    default: return input.bits;
  }
}

Term within_ranges(const Formula& formula) {
  const auto is_width = [](const Input& input) { return input.kind == Input::Kind::width; };
  if (std::ranges::count_if(formula.inputs, is_width) > 1) throw std::logic_error("a text asks for two widths");
  const auto declared = std::ranges::find_if(formula.inputs, is_width);
  const Term bits = constant(64, 64);
  const Term width = declared == formula.inputs.end()
                         ? bits
                         : resize(formula.variables[static_cast<std::size_t>(declared - formula.inputs.begin())], 64);
  Term within = ~is_zero(width) & ule(width, bits);
  for (std::size_t index = 0; index < formula.inputs.size(); ++index) {
    if (formula.inputs[index].kind != Input::Kind::counter_value) continue;
    within = within & ule(formula.variables[index], lshr(constant(~Bits(0), 64), bits - width));
  }
  return within;
}

}  // namespace

std::vector<Term> Formula::by_significance() const {
  std::vector<Term> order;
  for (const std::size_t index : model::by_significance(inputs)) order.push_back(variables[index]);
  return order;
}

std::vector<u64> Formula::values_in(Evaluator& witness) const {
  std::vector<u64> values(variables.size());
  std::ranges::transform(variables, values.begin(), [&](Term variable) { return static_cast<u64>(witness(variable)); });
  return values;
}

Symbolic Source<Symbolic>::take(const Input& input) {
  if (std::ranges::count(formula.inputs, input.name, &Input::name) != 0) {
    throw std::logic_error("a text asks for two inputs named " + std::string(input.name));
  }
  formula.inputs.push_back(input);
  return Symbolic::of(resize(formula.variables.emplace_back(model::input(input.name, bits_of(input))), 64));
}

void Source<Symbolic>::show(std::string_view name, const Symbolic& value) {
  formula.shown.emplace_back(name, value.value);
}

Formula Source<Symbolic>::finish(const SymbolicTruth& assumed, const SymbolicTruth& breaks) {
  const Term within = within_ranges(formula);
  formula.assumed = within & assumed.value;
  formula.refuted = within & (breaks.value | breaks.undefined);
  return std::move(formula);
}

}  // namespace pmu::model
