#include "model/c_text.hpp"

#include <deque>

#include "model/term.hpp"

namespace pmu::model {
namespace {

using Kind = CNode::Kind;

CExpression kept(CNode node) {
  thread_local std::deque<CNode> nodes;
  return &nodes.emplace_back(std::move(node));
}

CExpression make(Kind kind, bool is_truth, std::string_view text, std::vector<CExpression> operands) {
  return kept({kind, is_truth, std::string(text), 0, std::move(operands)});
}

CExpression literal(u64 value, bool is_truth) {
  return kept({.kind = Kind::constant, .is_truth = is_truth, .value = value});
}

bool is_constant(CExpression node) { return node->kind == Kind::constant; }
bool is(CExpression node, u64 value) { return is_constant(node) && node->value == value; }

CExpression as_local(const char* name, CExpression node) {
  return is_constant(node) ? node : make(Kind::local, node->is_truth, name, {node});
}

CWord arithmetic(Op op, const char* text, const CWord& a, const CWord& b) {
  if (is_constant(a.node) && is_constant(b.node)) {
    const Bits operands[] = {a.node->value, b.node->value};
    return static_cast<u64>(fold(op, 64, 64, operands));
  }
  if (is(b.node, 0) && op != Op::mul && op != Op::bit_and) return a;
  if (is(a.node, 0) && op == Op::bit_or) return b;
  if (is(a.node, 0) && op == Op::sub) return CWord(make(Kind::prefix, false, "-", {b.node}));
  return CWord(make(Kind::infix, false, text, {a.node, b.node}));
}

CTruth relation(const char* text, CExpression a, CExpression b) { return {make(Kind::infix, true, text, {a, b})}; }

}  // namespace

CWord::CWord(u64 constant) : node(literal(constant, false)) {}
CWord CWord::parameter(std::string_view name, bool is_truth) {
  return CWord(make(Kind::parameter, is_truth, name, {}));
}
CWord CWord::named(const char* name) const { return CWord(as_local(name, node)); }
CTruth CTruth::named(const char* name) const { return {as_local(name, node)}; }

CTruth operator!(const CTruth& a) {
  return {is_constant(a.node) ? literal(a.node->value ^ 1U, true) : make(Kind::prefix, true, "!", {a.node})};
}

CTruth operator&&(const CTruth& a, const CTruth& b) {
  return is(a.node, 1) ? b : is(b.node, 1) ? a : relation("&&", a.node, b.node);
}

CTruth operator||(const CTruth& a, const CTruth& b) { return relation("||", a.node, b.node); }

CWord operator~(const CWord& a) {
  return is_constant(a.node) ? CWord(~a.node->value) : CWord(make(Kind::prefix, false, "~", {a.node}));
}

CWord operator+(const CWord& a, const CWord& b) { return arithmetic(Op::add, "+", a, b); }
CWord operator-(const CWord& a, const CWord& b) { return arithmetic(Op::sub, "-", a, b); }
CWord operator*(const CWord& a, const CWord& b) { return arithmetic(Op::mul, "*", a, b); }
CWord operator&(const CWord& a, const CWord& b) { return arithmetic(Op::bit_and, "&", a, b); }
CWord operator|(const CWord& a, const CWord& b) { return arithmetic(Op::bit_or, "|", a, b); }
CWord operator^(const CWord& a, const CWord& b) { return arithmetic(Op::bit_xor, "^", a, b); }
CWord operator<<(const CWord& a, const CWord& b) { return arithmetic(Op::shl, "<<", a, b); }
CWord operator>>(const CWord& a, const CWord& b) { return arithmetic(Op::lshr, ">>", a, b); }

CWord operator/(const CWord& a, const CWord& b) {
  return CWord(make(Kind::call, false, c_primitives::divide, {a.node, b.node}));
}

CTruth operator==(const CWord& a, const CWord& b) { return relation("==", a.node, b.node); }
CTruth operator>(const CWord& a, const CWord& b) { return relation(">", a.node, b.node); }
CTruth operator<=(const CWord& a, const CWord& b) { return relation("<=", a.node, b.node); }

CTruth operator!=(const CWord& a, const CWord& b) {
  return a.node->is_truth && is(b.node, 0) ? CTruth{a.node} : relation("!=", a.node, b.node);
}

CTruth operator<(const CWord& a, const CWord& b) {
  if (is_constant(a.node) && is_constant(b.node)) return {literal(a.node->value < b.node->value ? 1 : 0, true)};
  return relation("<", a.node, b.node);
}

/// Compilers warn of an unsigned comparison that is always true.
CTruth operator>=(const CWord& a, const CWord& b) {
  return is(b.node, 0) ? CTruth{literal(1, true)} : relation(">=", a.node, b.node);
}

CTruth signed_less(const CWord& a, const CWord& b) {
  return {make(Kind::call, true, c_primitives::signed_less, {a.node, b.node})};
}

CWord select(const CTruth& condition, const CWord& a, const CWord& b) {
  return CWord(make(Kind::choice, false, "?", {condition.node, a.node, b.node}));
}

CWord bit_length(const CWord& a) { return CWord(make(Kind::call, false, c_primitives::bit_length, {a.node})); }
CWord lowest_bit(const CWord& a) { return CWord(make(Kind::call, false, c_primitives::lowest_bit, {a.node})); }

Halves<CWord> multiply_wide(const CWord& a, const CWord& b) {
  return {CWord(make(Kind::call, false, c_primitives::multiply_high, {a.node, b.node})), a * b};
}

}  // namespace pmu::model
