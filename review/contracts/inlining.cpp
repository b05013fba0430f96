#include "review/contracts/inlining.hpp"

namespace pmu::review::inline symbolic {
namespace {

constexpr unsigned largest_run_callee = 400;
constexpr unsigned farthest_wanted_callee = 4;

class Costs {
 public:
  explicit Costs(const Program& program) : program_(program) {}

  unsigned of(const std::string& name) {
    const Function* function = program_.function(name);
    if (function == nullptr) return 0;
    const auto [known, is_new] = costs_.try_emplace(name, largest_run_callee + 1);
    // A loop in a header is a primitive's, and short.
    if (!is_new || (function->loops && is_c_file(function->location.path))) return known->second;
    unsigned cost = function->size;
    for (const std::string& callee : function->callees) {
      if (const unsigned inner = of(callee); inner <= largest_run_callee) cost += inner / 2;
    }
    return known->second = cost;
  }

 private:
  const Program& program_;
  std::map<std::string, unsigned> costs_;
};

}  // namespace

std::vector<std::string> with_callers(const Program& program, const std::set<std::string>& functions,
                                      unsigned distance) {
  std::set<std::string> seen = functions;
  std::vector<std::string> found(functions.begin(), functions.end());
  for (std::size_t next = 0; distance-- > 0;) {
    for (const std::size_t end = found.size(); next < end; ++next) {
      for (const Function* caller : program.callers(found[next])) {
        if (seen.insert(caller->name).second) found.push_back(caller->name);
      }
    }
  }
  return found;
}

std::function<bool(const std::string&)> summarise_all_but(const Program& program, const std::set<std::string>& wanted,
                                                          bool skip_helpers) {
  const std::vector<std::string> leading = with_callers(program, wanted, farthest_wanted_callee);
  return [&program, skip_helpers, costs = std::make_shared<Costs>(program),
          run = std::set(leading.begin(), leading.end())](const std::string& name) {
    return !run.contains(name) &&
           (costs->of(name) > largest_run_callee || (skip_helpers && is_c_file(program.function(name)->location.path)));
  };
}

std::function<bool(const std::string&)> summarise_also(const std::string& callee, const Program& program,
                                                       const std::set<std::string>& wanted) {
  return [callee, usually = summarise_all_but(program, wanted)](const std::string& name) {
    return name == callee || usually(name);
  };
}

}  // namespace pmu::review::inline symbolic
