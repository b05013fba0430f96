#include "review/check/compiled_statements.hpp"

#include "review/kernel/bitcode.hpp"

namespace pmu::review {

std::vector<Statement> statements_of(const Definition& function, const std::vector<CToken>& tokens,
                                     const Comparisons& comparisons, Comparison::Side Comparison::* side) {
  std::set<unsigned> compiled;
  for (const Comparison* comparison : comparisons) {
    const auto& ir = (comparison->*side).compiled.ir;
    for (const std::string& name : function.names)
      compiled.merge(ir ? lines_compiled(*ir, name) : std::set<unsigned>());
  }
  return compiled.empty() ? std::vector<Statement>() : statements_in(tokens, function, compiled);
}

}  // namespace pmu::review
