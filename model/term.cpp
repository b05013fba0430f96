#include "model/term.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <memory_resource>
#include <stdexcept>
#include <unordered_set>

namespace pmu::model {
namespace {

struct SameNode {
  bool operator()(const Node* a, const Node* b) const {
    return a->op == b->op && a->width == b->width && a->value == b->value && a->operands == b->operands &&
           a->name == b->name;
  }
};

struct HashNode {
  std::size_t operator()(const Node* node) const {
    constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
    std::uint64_t hash = static_cast<std::uint64_t>(node->op) << 8U | node->width;
    const auto mix = [&hash](std::uint64_t word) {
      hash = (hash ^ word) * multiplier;
      hash ^= hash >> 29U;
    };
    mix(static_cast<std::uint64_t>(node->value));
    mix(static_cast<std::uint64_t>(node->value >> 64U));
    for (const Term operand : node->operands) mix(operand.id());
    if (node->op == Op::input) mix(std::hash<std::string>()(node->name));
    return hash;
  }
};

thread_local TermPool* innermost = nullptr;

/// Subterms with their ids, in no order. It stops soon after it has `enough`.
std::vector<std::pair<std::uint32_t, Term>> gather(std::span<const Term> roots, std::size_t enough,
                                                   bool enters_inputs = true) {
  std::vector<std::pair<std::uint32_t, Term>> found;
  std::vector<bool> seen(TermPool::size());
  const auto visit = [&](Term term) {
    if (term.id() >= seen.size()) seen.resize(term.id() + 1);
    if (seen[term.id()]) return;
    seen[term.id()] = true;
    found.emplace_back(term.id(), term);
  };
  std::ranges::for_each(roots, visit);
  for (std::size_t next = 0; next < found.size() && found.size() <= enough; ++next) {
    const Term term = found[next].second;
    if (enters_inputs || term.op() != Op::input) std::ranges::for_each(term.operands(), visit);
  }
  return found;
}

std::vector<Term> in_order(std::span<const Term> roots, bool enters_inputs) {
  std::vector<std::pair<std::uint32_t, Term>> found =
      gather(roots, std::numeric_limits<std::size_t>::max(), enters_inputs);
  std::ranges::sort(found, {}, &std::pair<std::uint32_t, Term>::first);
  std::vector<Term> terms;
  terms.reserve(found.size());
  for (const auto& entry : found) terms.push_back(entry.second);
  return terms;
}

}  // namespace

struct TermPool::Storage {
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::deque<Node> nodes{&memory};
  std::pmr::unordered_set<const Node*, HashNode, SameNode> index{&memory};
};

TermPool::TermPool() : storage_(std::make_unique<Storage>()), outer_(innermost) { innermost = this; }

TermPool::~TermPool() { innermost = outer_; }

Term TermPool::intern(Node node) {
  if (innermost == nullptr) throw std::logic_error("a term was built outside any TermPool");
  Storage& storage = *innermost->storage_;
  if (const auto known = storage.index.find(&node); known != storage.index.end()) return Term(*known);
  if (node.width > max_term_width) throw std::logic_error("a term of " + std::to_string(node.width) + " bits");
  node.id = static_cast<std::uint32_t>(storage.nodes.size());
  const Node* added = &storage.nodes.emplace_back(std::move(node));
  storage.index.insert(added);
  return Term(added);
}

std::size_t TermPool::size() { return innermost == nullptr ? 0 : innermost->storage_->nodes.size(); }

Term constant(Bits value, unsigned width) {
  value &= all_ones(width);
  return TermPool::intern({.op = Op::constant, .width = width, .value = value, .maybe_ones = value});
}

Term input(std::string_view name, unsigned width, std::vector<Term> arguments) {
  return TermPool::intern({.op = Op::input,
                           .width = width,
                           .maybe_ones = all_ones(width),
                           .name = std::string(name),
                           .operands = std::move(arguments)});
}

Term binary(Op op, Term left, Term right) {
  if (left.width() != right.width()) throw std::logic_error("operands of different widths");
  const bool compares = op == Op::eq || op == Op::ult || op == Op::slt;
  const Term operands[] = {left, right};
  return make(op, compares ? 1 : left.width(), operands);
}

Term operator~(Term operand) { return make(Op::bit_not, operand.width(), std::span(&operand, 1)); }

Term ite(Term condition, Term if_true, Term if_false) {
  if (condition.width() != 1 || if_true.width() != if_false.width()) throw std::logic_error("ill-formed choice");
  const Term operands[] = {condition, if_true, if_false};
  return make(Op::ite, if_true.width(), operands);
}

Term resize(Term operand, unsigned width) {
  if (width == operand.width()) return operand;
  return make(width > operand.width() ? Op::zext : Op::trunc, width, std::span(&operand, 1));
}

Term sign_extend(Term operand, unsigned width) {
  if (width <= operand.width()) return resize(operand, width);
  return make(Op::sext, width, std::span(&operand, 1));
}

Term extract(Term operand, unsigned low, unsigned width) {
  return resize(lshr(operand, constant(low, operand.width())), width);
}

std::vector<Term> subterms(std::span<const Term> roots) { return in_order(roots, true); }
std::vector<Term> subterms_outside_inputs(Term root) { return in_order(std::span(&root, 1), false); }

std::size_t size_of(Term root, std::size_t enough) { return gather(std::span(&root, 1), enough).size(); }

std::vector<Term> summands(Term sum) {
  constexpr std::size_t most = 8;
  std::vector<Term> parts{sum};
  for (std::size_t index = 0; index < parts.size() && parts.size() < most;) {
    if (parts[index].op() != Op::add) {
      ++index;
      continue;
    }
    parts.push_back(parts[index][1]);
    parts[index] = parts[index][0];
  }
  return parts;
}

std::vector<Term> inputs_of(Term root) {
  std::vector<Term> terms = subterms(root);
  std::erase_if(terms, [](Term term) { return term.op() != Op::input; });
  return terms;
}

Term with_operands(Term term, std::vector<Term> operands) {
  return term.op() == Op::input ? input(term.name(), term.width(), std::move(operands))
                                : make(term.op(), term.width(), operands);
}

Term substitute(Term root, const Substitution& replacements) {
  Substitution changed = replacements;
  const auto current = [&changed](Term term) {
    const auto found = changed.find(term);
    return found == changed.end() ? term : found->second;
  };
  for (const Term term : subterms(root)) {
    const auto is_changed = [&changed](Term operand) { return changed.contains(operand); };
    if (is_changed(term) || std::ranges::none_of(term.operands(), is_changed)) continue;
    std::vector<Term> operands = term.operands();
    std::ranges::transform(operands, operands.begin(), current);
    changed[term] = with_operands(term, std::move(operands));
  }
  return current(root);
}

}  // namespace pmu::model
