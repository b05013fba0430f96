#include "model/strategies/diagrams.hpp"

#include <algorithm>
#include <utility>

namespace pmu::model {
namespace {

constexpr std::size_t first_table_size = 1024;
constexpr std::uint32_t below_all_variables = ~std::uint32_t{0};

std::size_t hash_of(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  return (a * 0x9e3779b97f4a7c15 + b * 0xc2b2ae3d27d4eb4f + c * 0x165667b19e3779f9) >> 32U;
}

}  // namespace

Diagrams::Diagrams(std::uint64_t most_steps)
    : most_steps_(most_steps),
      nodes_{{below_all_variables, no, no}},
      buckets_(first_table_size),
      choices_(first_table_size) {}

Diagrams::Diagram& Diagrams::bucket(const Node& node) {
  return buckets_[hash_of(node.variable, node.if_clear, node.if_set) & (buckets_.size() - 1)];
}

Diagrams::Choice& Diagrams::remembered(Diagram condition, Diagram if_true, Diagram if_false) {
  return choices_[hash_of(condition, if_true, if_false) & (choices_.size() - 1)];
}

void Diagrams::grow() {
  buckets_.assign(4 * buckets_.size(), no);
  choices_.assign(buckets_.size() / 2, {});
  for (Diagram index = 1; index < nodes_.size(); ++index) {
    nodes_[index].next_in_bucket = std::exchange(bucket(nodes_[index]), 2 * index);
  }
}

Diagrams::Diagram Diagrams::node(Node wanted) {
  if (wanted.if_clear == wanted.if_set) return wanted.if_set;
  if (wanted.if_clear % 2 != 0)
    return negation(node({wanted.variable, negation(wanted.if_clear), negation(wanted.if_set)}));
  if (nodes_.size() > buckets_.size()) grow();
  Diagram& first = bucket(wanted);
  for (Diagram each = first; each != no; each = nodes_[each / 2].next_in_bucket) {
    const Node& known = nodes_[each / 2];
    if (known.variable == wanted.variable && known.if_clear == wanted.if_clear && known.if_set == wanted.if_set)
      return each;
  }
  wanted.next_in_bucket = std::exchange(first, static_cast<Diagram>(2 * nodes_.size()));
  nodes_.push_back(wanted);
  return first;
}

Diagrams::Diagram Diagrams::restricted(Diagram diagram, std::uint32_t variable, bool is_set) const {
  const Node& test = nodes_[diagram / 2];
  return test.variable != variable ? diagram : (is_set ? test.if_set : test.if_clear) ^ (diagram % 2);
}

Diagrams::Diagram Diagrams::choice(Diagram condition, Diagram if_true, Diagram if_false) {
  if (condition % 2 != 0) return choice(negation(condition), if_false, if_true);
  if (if_true / 2 == condition / 2) if_true = if_true == condition ? yes : no;
  if (if_false / 2 == condition / 2) if_false = if_false == condition ? no : yes;
  if (condition == no || if_true == if_false) return if_false;
  if (if_false % 2 != 0) return negation(choice(condition, negation(if_true), negation(if_false)));
  if (if_true == yes && if_false == no) return condition;
  if (const Choice& known = remembered(condition, if_true, if_false);
      known.condition == condition && known.if_true == if_true && known.if_false == if_false) {
    return known.result;
  }
  if (++steps_ > most_steps_) throw OutOfSteps();

  const std::uint32_t top =
      std::min({nodes_[condition / 2].variable, nodes_[if_true / 2].variable, nodes_[if_false / 2].variable});
  const auto where = [&](bool is_set) {
    return choice(restricted(condition, top, is_set), restricted(if_true, top, is_set),
                  restricted(if_false, top, is_set));
  };
  const Diagram result = node({top, where(false), where(true)});
  remembered(condition, if_true, if_false) = {condition, if_true, if_false, result};
  return result;
}

std::vector<std::uint32_t> Diagrams::least_input(Diagram diagram) const {
  std::vector<std::uint32_t> ones;
  while (diagram != yes) {
    const std::uint32_t variable = nodes_[diagram / 2].variable;
    const bool must_be_set = restricted(diagram, variable, false) == no;
    if (must_be_set) ones.push_back(variable);
    diagram = restricted(diagram, variable, must_be_set);
  }
  return ones;
}

}  // namespace pmu::model
