// A C function of integers, as a formula.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/assignment.hpp"
#include "review/kernel/unit.hpp"

namespace pmu::review {

/// Its terms are of the caller's pool.
struct PlainFunction {
  struct Parameter {
    std::string name;
    model::Term term;
    bool is_signed = false;
  };
  std::string name;
  std::vector<Parameter> parameters;
  model::Term result;  ///< empty if it returns nothing
  bool result_is_signed = false;
  model::Term undefined;
  /// Where a loop bound, unmodelled code, an outside call or memory that is not its own leaves the result unknown.
  model::Term incomplete;
  std::string incomplete_reason;
  /// Runs it concretely. Empty if that gives what the terms evaluate to; otherwise, how they part.
  std::function<std::string(const model::Assignment&)> replay;
};

inline namespace symbolic {
class Program;
}  // namespace symbolic

class PlainFile {
 public:
  explicit PlainFile(const Unit& unit);

  /// The functions that the file itself defines and that no other function calls come first.
  std::vector<std::string> functions() const;
  /// Only those.
  std::vector<std::string> entry_points() const;
  /// Throws std::runtime_error if there is no such function, or it is too large. `rounds` bounds each loop.
  PlainFunction run(const std::string& name, unsigned rounds = 66) const;

 private:
  std::shared_ptr<const Program> program_;
};

}  // namespace pmu::review
