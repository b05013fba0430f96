#include "proofs/reference/functions.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_set>

#include "model/assignment.hpp"
#include "proofs/reference/terms.hpp"

namespace pmu::proofs {
namespace {

using model::Input;

std::vector<u64> in_parameter_order(const Function& function, const std::vector<std::string>& arguments) {
  const std::vector<Input> parameters = function.parameters();
  const auto terms = parse_terms(arguments);
  for (const auto& [name, value] : terms) {
    if (std::ranges::count(parameters, name, &Input::name) == 0) {
      throw std::runtime_error(function.signature() + " has no parameter '" + name + "'");
    }
  }
  std::vector<u64> values;
  for (const Input& parameter : parameters) {
    const auto given =
        std::ranges::find(terms, parameter.name, [](const auto& term) { return std::string_view(term.first); });
    if (given == terms.end())
      throw std::runtime_error(function.signature() + " needs " + std::string(parameter.name) + "=VALUE");
    if (parameter.kind == Input::Kind::flag && given->second > 1) throw std::runtime_error(given->first + " is 0 or 1");
    values.push_back(given->second);
  }
  return values;
}

void require_preconditions(const Function& function, const std::vector<u64>& values) {
  const model::TermPool pool;
  const model::Formula formula = function.formula();
  model::Assignment assignment;
  bool fit = true;
  for (std::size_t index = 0; index < values.size(); ++index) {
    assignment[formula.variables[index]] = values[index];
    fit = fit && values[index] <= model::all_ones(formula.variables[index].width());
  }
  if (!fit || model::Evaluator(assignment)(formula.assumed) == 0) {
    throw std::runtime_error(std::string(function.name) + " requires that " + std::string(function.preconditions));
  }
}

}  // namespace

std::string Function::signature() const { return std::string(name) + "(" + listed(parameters(), &Input::name) + ")"; }

std::string Function::c_name() const {
  std::string text = "pmu_" + std::string(name);
  std::ranges::replace(text, '.', '_');
  return text;
}

const Function& function_named(std::string_view name) {
  const auto found = std::ranges::find(functions(), name, &Function::name);
  if (found != functions().end()) return *found;
  std::string message = "there is no reference function '" + std::string(name) + "'. There are:";
  for (const Function& function : functions()) message += "\n  " + function.signature();
  throw std::runtime_error(message);
}

model::Replay evaluate(const Function& function, const std::vector<std::string>& arguments) {
  const std::vector<u64> values = in_parameter_order(function, arguments);
  require_preconditions(function, values);
  return function.run(values, 64);
}

std::vector<u64> filter_path(const Function& filter, const std::vector<std::string>& arguments) {
  if (!filter.signature().ends_with("(period, target)")) throw std::runtime_error("only a period filter has a path");
  const model::NamedValues start = evaluate(filter, arguments).given;
  std::vector<u64> path;
  std::unordered_set<u64> seen;
  for (std::array values{start[0].second, start[1].second}; seen.insert(values[0]).second;) {
    path.push_back(values[0]);
    values[0] = filter.run(values, 64).shown[0].second;
  }
  return path;
}

}  // namespace pmu::proofs
