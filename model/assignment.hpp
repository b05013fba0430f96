// Values for a formula's inputs, and what any term comes to under them.
#pragma once

#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "model/term.hpp"

namespace pmu::model {

/// An input that is not listed is 0.
using Assignment = std::unordered_map<Term, Bits>;

/// Always consistent: an input whose arguments equal those of one evaluated earlier takes that one's value.
class Evaluator {
 public:
  explicit Evaluator(Assignment assignment) : assignment_(std::move(assignment)) {}

  Bits operator()(Term term);

 private:
  Bits compute(Term term);

  Assignment assignment_;
  std::unordered_map<Term, Bits> values_;
  std::map<std::pair<std::string_view, std::vector<Bits>>, Bits> applications_;
};

}  // namespace pmu::model
