#pragma once

#include <algorithm>
#include <array>

#include "model/assignment.hpp"

namespace pmu::model {

/// Terms in a flat list, for evaluating many times. Unlike an Evaluator, it takes every input for a variable.
class FlatEvaluator {
 public:
  /// Operands come before their users.
  explicit FlatEvaluator(const std::vector<Term>& terms) {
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
    for (const Step& step : steps_) run(step);
  }

  /// `set` and `run`, redoing only what the input reaches.
  void update(Term input, Bits value) {
    set(input, value);
    changed_.assign(values_.size(), 0);
    changed_[places_.at(input)] = 1;
    for (const Step& step : steps_) {
      if ((changed_[step.operands[0]] | changed_[step.operands[1]] | changed_[step.operands[2]]) == 0) continue;
      const Bits old = values_[step.place];
      changed_[step.place] = run(step) != old ? 1 : 0;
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

  Bits run(const Step& step) {
    const std::array operands{values_[step.operands[0]], values_[step.operands[1]], values_[step.operands[2]]};
    return values_[step.place] = fold(step.term.op(), step.term.width(), step.term[0].width(), operands);
  }

  std::vector<std::uint8_t> changed_;
  std::unordered_map<Term, std::uint32_t> places_;
  std::vector<Term> inputs_;
  std::vector<Step> steps_;
  std::vector<Bits> values_;
};

}  // namespace pmu::model
