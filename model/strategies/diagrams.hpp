// Binary decision diagrams. The packaged libraries keep global state and cannot stop after so many steps.
#pragma once

#include <cstdint>
#include <exception>
#include <vector>

namespace pmu::model {

/// Functions of numbered bits. Each has one diagram, so two are equal exactly when their handles are.
class Diagrams {
 public:
  using Diagram = std::uint32_t;  ///< twice the index of its node, plus 1 if it is negated
  static constexpr Diagram no = 0;
  static constexpr Diagram yes = 1;
  struct OutOfSteps : std::exception {};

  explicit Diagrams(std::uint64_t most_steps);

  static Diagram negation(Diagram diagram) { return diagram ^ 1U; }
  /// Lower numbers are tested first.
  Diagram variable(std::uint32_t number) { return node({number, no, yes}); }
  /// Throws OutOfSteps.
  Diagram choice(Diagram condition, Diagram if_true, Diagram if_false);
  /// The bits that are 1 in the least input on which a diagram other than `no` is true.
  std::vector<std::uint32_t> least_input(Diagram diagram) const;
  std::uint64_t steps() const { return steps_; }

 private:
  struct Node {
    std::uint32_t variable;
    Diagram if_clear;  ///< never negated, so that a function and its negation share their nodes
    Diagram if_set;
    Diagram next_in_bucket = no;
  };
  struct Choice {
    Diagram condition = no;
    Diagram if_true = no;
    Diagram if_false = no;
    Diagram result = no;
  };

  Diagram node(Node wanted);
  /// What is left once `variable` is known. The diagram must test no earlier one.
  Diagram restricted(Diagram diagram, std::uint32_t variable, bool is_set) const;
  Diagram& bucket(const Node& node);
  Choice& remembered(Diagram condition, Diagram if_true, Diagram if_false);
  void grow();

  std::uint64_t most_steps_;
  std::uint64_t steps_ = 0;
  std::vector<Node> nodes_;
  std::vector<Diagram> buckets_;
  std::vector<Choice> choices_;  ///< a cache; a new entry replaces whichever had its place
};

}  // namespace pmu::model
