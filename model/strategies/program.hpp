#pragma once

#include <algorithm>
#include <array>

#include "model/assignment.hpp"

namespace pmu::model {

/// Terms as a flat program, for evaluating many times. Unlike an Evaluator, it takes every input for a variable.
class Program {
 public:
  /// Operands come before their users.
  explicit Program(const std::vector<Term>& terms) {
    for (const Term term : terms) {
      Step step{.term = term, .place = static_cast<std::uint32_t>(values_.size())};
      places_.emplace(term, step.place);
      values_.push_back(term.value());
      if (term.op() == Op::input) {
        inputs_.push_back(term);
      } else if (!term.is_constant()) {
        std::ranges::transform(term.operands(), step.operands.begin(), [this](Term used) { return places_.at(used); });
        steps_.push_back(step);
      }
    }
  }

  void set(Term input, Bits value) { values_[places_.at(input)] = value & all_ones(input.width()); }

  void run() {
    for (const auto& [term, place, from] : steps_) {
      const std::array operands{values_[from[0]], values_[from[1]], values_[from[2]]};
      values_[place] = fold(term.op(), term.width(), term[0].width(), operands);
    }
  }

  Bits operator[](Term term) const { return values_[places_.at(term)]; }
  const std::vector<Term>& inputs() const { return inputs_; }
  std::size_t size() const { return values_.size(); }

  Assignment assignment() const {
    Assignment chosen;
    for (const Term input : inputs_) chosen.emplace(input, (*this)[input]);
    return chosen;
  }

 private:
  struct Step {
    Term term;
    std::uint32_t place;
    std::array<std::uint32_t, 3> operands{};
  };

  std::unordered_map<Term, std::uint32_t> places_;
  std::vector<Term> inputs_;
  std::vector<Step> steps_;
  std::vector<Bits> values_;
};

}  // namespace pmu::model
