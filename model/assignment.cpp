#include "model/assignment.hpp"

#include <array>
#include <stdexcept>

namespace pmu::model {
namespace {

bool negative(Bits value, unsigned width) { return (value >> (width - 1) & 1U) != 0; }
Bits magnitude(Bits value, unsigned width) { return (negative(value, width) ? -value : value) & all_ones(width); }
Bits quotient(Bits a, Bits b) { return b == 0 ? ~Bits(0) : a / b; }
Bits remainder(Bits a, Bits b) { return b == 0 ? a : a % b; }
Bits negated_if(bool negate, Bits value) { return negate ? -value : value; }

Bits unmasked(Op op, unsigned width, std::span<const Bits> operands) {
  const Bits a = operands[0];
  const Bits b = operands.size() > 1 ? operands[1] : 0;
  const Bits sign = Bits(1) << (width - 1);
  const Bits fill = negative(a, width) ? all_ones(width) : 0;
  switch (op) {
    case Op::bit_not: return ~a;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::udiv: return quotient(a, b);
    case Op::urem: return remainder(a, b);
    case Op::sdiv: return negated_if(negative(a ^ b, width), quotient(magnitude(a, width), magnitude(b, width)));
    case Op::srem: return negated_if(negative(a, width), remainder(magnitude(a, width), magnitude(b, width)));
    case Op::shl: return b >= width ? 0 : a << b;
    case Op::lshr: return b >= width ? 0 : a >> b;
    case Op::ashr: return b >= width ? fill : ((a ^ fill) >> b) ^ fill;
    case Op::eq: return a == b ? 1 : 0;
    case Op::ult: return a < b ? 1 : 0;
    case Op::slt: return (a ^ sign) < (b ^ sign) ? 1 : 0;
    case Op::ite: return a != 0 ? b : operands[2];
    case Op::sext: return (a ^ sign) - sign;
    case Op::zext:
    case Op::trunc: return a;
    case Op::constant:
    case Op::input: break;
  }
  throw std::logic_error("not an operation");
}

}  // namespace

Bits fold(Op op, unsigned width, unsigned operand_width, std::span<const Bits> operands) {
  return unmasked(op, operand_width, operands) & all_ones(width);
}

Bits Evaluator::operator()(Term term) {
  // A stack of our own, since formulas can be deeper than a thread's.
  std::vector<Term> pending{term};
  while (!pending.empty()) {
    const Term next = pending.back();
    const std::size_t depth = pending.size();
    if (!values_.contains(next)) {
      for (const Term operand : next.operands()) {
        if (!values_.contains(operand)) pending.push_back(operand);
      }
      if (pending.size() > depth) continue;
      values_.emplace(next, compute(next));
    }
    pending.pop_back();
  }
  return values_.at(term);
}

Bits Evaluator::compute(Term term) {
  if (term.is_constant()) return term.value();
  if (term.op() == Op::input) {
    const auto given = assignment_.find(term);
    const Bits value = given == assignment_.end() ? 0 : given->second & all_ones(term.width());
    if (term.operands().empty()) return value;
    std::vector<Bits> key{term.width()};
    for (const Term argument : term.operands()) key.push_back(values_.at(argument));
    return applications_.try_emplace({term.name(), std::move(key)}, value).first->second;
  }
  std::array<Bits, 3> operands{};
  for (std::size_t index = 0; index < term.operands().size(); ++index) operands[index] = values_.at(term[index]);
  return fold(term.op(), term.width(), term[0].width(), std::span(operands.data(), term.operands().size()));
}

}  // namespace pmu::model
