// Local rewrites. They keep addresses as "base + constant", and make most harmless edits give the very same term.
#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "model/term.hpp"

namespace pmu::model {
namespace {

unsigned bit_length(Bits value) {
  const auto high = static_cast<std::uint64_t>(value >> 64U);
  return static_cast<unsigned>(high != 0 ? 64 + std::bit_width(high)
                                         : std::bit_width(static_cast<std::uint64_t>(value)));
}

bool is_power_of_two(Term term) {
  return term.is_constant() && term.value() != 0 && (term.value() & (term.value() - 1)) == 0;
}
Term log2_of(Term power) { return constant(bit_length(power.value()) - 1, power.width()); }
bool is_all_ones(Term term) { return term.is(all_ones(term.width())); }
bool never_negative(Term term) { return term.maybe_ones() >> (term.width() - 1) == 0; }
bool has_constant(Term term, Op op) { return term.op() == op && term[1].is_constant(); }
bool opposite(Term a, Term b) { return (a.op() == Op::bit_not && a[0] == b) || (b.op() == Op::bit_not && b[0] == a); }
bool has_operand(Term term, Op op, Term operand) {
  return term.op() == op && (term[0] == operand || term[1] == operand);
}
bool chooses_constants(Term term, unsigned depth = 3) {
  return term.is_constant() || (depth > 0 && term.op() == Op::ite && chooses_constants(term[1], depth - 1) &&
                                chooses_constants(term[2], depth - 1));
}

Bits possible_ones(Op op, unsigned width, std::span<const Term> operands) {
  const Bits a = operands[0].maybe_ones();
  const Bits b = operands.size() > 1 ? operands[1].maybe_ones() : 0;
  const bool by_constant = operands.size() == 2 && operands[1].is_constant();
  const Bits pair[] = {a, b};
  switch (op) {
    case Op::bit_and: return a & b;
    case Op::bit_or:
    case Op::bit_xor: return a | b;
    case Op::add: return all_ones(bit_length(a | b) + 1);
    case Op::mul: return all_ones(bit_length(a) + bit_length(b));
    case Op::shl: return by_constant ? fold(op, width, width, pair) : all_ones(width);
    case Op::lshr: return by_constant ? fold(op, width, width, pair) : all_ones(bit_length(a));
    case Op::udiv: return by_constant && b != 0 ? all_ones(bit_length(a / b)) : all_ones(width);
    case Op::urem: return all_ones(bit_length(by_constant && b != 0 ? std::min(a, b) : a));
    case Op::ite: return b | operands[2].maybe_ones();
    case Op::zext:
    case Op::trunc: return a;
    default: return all_ones(width);
  }
}

// Each of the following gives a simpler term, or an empty one. A constant operand of a commutative operation is `b`.

Term simpler_and(Term a, Term b) {
  if (a == b) return a;
  if (opposite(a, b)) return constant(0, a.width());
  for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    if (has_operand(x, Op::bit_and, y)) return x;
    if (has_operand(x, Op::bit_or, y)) return y;
    if (x.op() == Op::bit_and && (opposite(x[0], y) || opposite(x[1], y))) return constant(0, a.width());
  }
  if (!b.is_constant()) return {};
  if ((a.maybe_ones() & ~b.value()) == 0) return a;
  if (has_constant(a, Op::bit_and)) return a[0] & (a[1] & b);
  // The low bits of a sum depend only on the low bits of its operands.
  if ((a.op() == Op::add || a.op() == Op::sub) && (b.value() & (b.value() + 1)) == 0) {
    const auto unmasked = [b](Term x) {
      return has_constant(x, Op::bit_and) && (b.value() & ~x[1].value() & x[0].maybe_ones()) == 0 ? x[0] : x;
    };
    if (unmasked(a[0]) != a[0] || unmasked(a[1]) != a[1]) return binary(a.op(), unmasked(a[0]), unmasked(a[1])) & b;
  }
  if (a.op() == Op::bit_or) {
    if ((a[0].maybe_ones() & b.value()) == 0) return a[1] & b;
    if ((a[1].maybe_ones() & b.value()) == 0) return a[0] & b;
  }
  if ((b.value() & ~a.maybe_ones()) != 0) return a & constant(b.value() & a.maybe_ones(), a.width());
  return {};
}

Term simpler_or(Term a, Term b) {
  if (a == b || b.is(0)) return a;
  if (opposite(a, b)) return constant(all_ones(a.width()), a.width());
  if (b.is_constant() && (a.maybe_ones() & ~b.value()) == 0) return b;
  for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    if (has_operand(x, Op::bit_or, y)) return x;
    if (has_operand(x, Op::bit_and, y)) return y;
  }
  if (b.is_constant() && has_constant(a, Op::bit_or)) return a[0] | (a[1] | b);
  return {};
}

Term simpler_add(Term a, Term b) {
  if (b.is(0)) return a;
  if (has_constant(a, Op::add)) return b.is_constant() ? a[0] + (a[1] + b) : (a[0] + b) + a[1];
  if (has_constant(b, Op::add)) return (a + b[0]) + b[1];
  if (a.width() > 1 && !b.is_constant() && (a.op() == Op::bit_not || b.op() == Op::bit_not)) {
    return (a.op() == Op::bit_not ? b - a[0] : a - b[0]) - constant(1, a.width());
  }
  if (a.op() == Op::sub && a[1] == b) return a[0];
  if (b.op() == Op::sub && b[1] == a) return b[0];
  return {};
}

Term simpler_sub(Term a, Term b) {
  if (a == b) return constant(0, a.width());
  if (b.is_constant()) return a + constant(-b.value(), a.width());
  if (has_constant(a, Op::add)) return (a[0] - b) + a[1];
  if (has_constant(b, Op::add)) return (a - b[0]) - b[1];
  if (has_operand(a, Op::add, b)) return a[0] == b ? a[1] : a[0];
  if (b.op() == Op::sub && b[0] == a) return b[1];
  if (a.op() == Op::shl && b.op() == Op::shl && a[1] == b[1]) return shl(a[0] - b[0], a[1]);
  return {};
}

Term simpler_shift(Op op, Term a, Term b) {
  const unsigned width = a.width();
  if (b.is(0)) return a;
  if (op == Op::ashr) return never_negative(a) ? lshr(a, b) : Term();
  if (!b.is_constant()) return {};
  if (has_constant(a, op) && a[1].value() < width && b.value() < width && width > 8) return binary(op, a[0], a[1] + b);
  if (a.op() == (op == Op::shl ? Op::lshr : Op::shl) && a[1] == b) {
    return a[0] & binary(op, constant(all_ones(width), width), b);
  }
  if (op == Op::lshr && a.op() == Op::bit_or && b.value() < width) {
    if (a[0].maybe_ones() >> b.value() == 0) return lshr(a[1], b);
    if (a[1].maybe_ones() >> b.value() == 0) return lshr(a[0], b);
  }
  if (op == Op::lshr && has_constant(a, Op::bit_and)) return lshr(a[0], b) & lshr(a[1], b);
  return {};
}

Term simpler_division(Op op, Term a, Term b) {
  const bool is_signed = op == Op::sdiv || op == Op::srem;
  const bool divides = op == Op::udiv || op == Op::sdiv;
  if (is_signed && never_negative(a) && never_negative(b)) return binary(divides ? Op::udiv : Op::urem, a, b);
  if (!is_power_of_two(b)) return {};
  if (!is_signed) return divides ? lshr(a, log2_of(b)) : a & constant(b.value() - 1, a.width());
  if (!never_negative(b)) return {};
  const Term zero = constant(0, a.width());
  const Op on_magnitude = divides ? Op::udiv : Op::urem;
  return ite(slt(a, zero), zero - binary(on_magnitude, zero - a, b), binary(on_magnitude, a, b));
}

/// Two addresses in one array then compare by their indices.
Term without_common_summands(Term a, Term b) {
  if (a.op() != Op::add && b.op() != Op::add) return {};
  std::vector<Term> left = summands(a);
  std::vector<Term> right = summands(b);
  const std::size_t count = left.size();
  std::erase_if(left, [&right](Term part) {
    const auto twin = std::ranges::find(right, part);
    return twin != right.end() && (right.erase(twin), true);
  });
  if (left.size() == count) return {};
  const Term zero = constant(0, a.width());
  const Term left_sum = std::accumulate(left.begin(), left.end(), zero);
  return eq(left_sum, std::accumulate(right.begin(), right.end(), zero));
}

Term simpler_eq(Term a, Term b) {
  if (a == b) return truth(true);
  if (!b.is_constant()) {
    if (const Term cancelled = without_common_summands(a, b)) return cancelled;
    const bool extended = a.op() == b.op() && (a.op() == Op::zext || a.op() == Op::sext);
    return extended && a[0].width() == b[0].width() ? eq(a[0], b[0]) : Term();
  }
  if ((b.value() & ~a.maybe_ones()) != 0) return truth(false);
  if (a.width() == 1) return b.is_true() ? a : ~a;
  if (a.op() == Op::zext || a.op() == Op::sext) {
    const Term narrow = resize(b, a[0].width());
    return make(a.op(), a.width(), std::span(&narrow, 1)) == b ? eq(a[0], narrow) : truth(false);
  }
  if (has_constant(a, Op::add)) return eq(a[0], b - a[1]);
  if (a.op() == Op::ite && (a[1].is_constant() || a[2].is_constant())) return ite(a[0], eq(a[1], b), eq(a[2], b));
  return {};
}

Term simpler_less(Op op, Term a, Term b) {
  if (a == b) return truth(false);
  if (op == Op::slt) return never_negative(a) && never_negative(b) ? ult(a, b) : Term();
  if (b.is(0) || (a.is_constant() && b.maybe_ones() <= a.value())) return truth(false);
  if (b.is_constant() && a.maybe_ones() < b.value()) return truth(true);
  if (a.is(0)) return ~is_zero(b);
  return {};
}

Term simpler_ite(Term condition, Term a, Term b) {
  if (condition.is_constant()) return condition.is_true() ? a : b;
  if (a == b) return a;
  if (condition.op() == Op::bit_not) return ite(condition[0], b, a);
  if (a.op() == Op::ite && a[0] == condition) return ite(condition, a[1], b);
  if (b.op() == Op::ite && b[0] == condition) return ite(condition, a, b[2]);
  if (has_operand(condition, Op::eq, a) && has_operand(condition, Op::eq, b)) return b;
  if (a.width() != 1) return {};
  if (a.is_constant()) return a.is_true() ? condition | b : ~condition & b;
  if (b.is_constant()) return b.is_true() ? ~condition | a : condition & a;
  return {};
}

Term simpler_resize(Op op, unsigned width, Term a) {
  if (op == Op::sext && never_negative(a)) return resize(a, width);
  if (op != Op::trunc) return a.op() == op ? make(op, width, a.operands()) : Term();
  if (a.op() == Op::zext || a.op() == Op::trunc) return resize(a[0], width);
  if (a.op() == Op::sext) return sign_extend(a[0], width);
  if (a.op() == Op::bit_or && (a[0].maybe_ones() & all_ones(width)) == 0) return resize(a[1], width);
  if (a.op() == Op::bit_or && (a[1].maybe_ones() & all_ones(width)) == 0) return resize(a[0], width);
  if (has_constant(a, Op::bit_and)) return resize(a[0], width) & resize(a[1], width);
  return {};
}

Term simpler(Op op, unsigned width, std::span<const Term> operands) {
  const Term a = operands[0];
  const Term b = operands.size() > 1 ? operands[1] : Term();
  switch (op) {
    case Op::bit_not: return a.op() == Op::bit_not ? a[0] : Term();
    case Op::bit_and: return simpler_and(a, b);
    case Op::bit_or: return simpler_or(a, b);
    case Op::bit_xor: return a == b ? constant(0, width) : b.is(0) ? a : is_all_ones(b) ? ~a : Term();
    case Op::add: return simpler_add(a, b);
    case Op::sub: return simpler_sub(a, b);
    case Op::mul: return is_power_of_two(b) ? shl(a, log2_of(b)) : b.is(0) ? b : Term();
    case Op::udiv:
    case Op::urem:
    case Op::sdiv:
    case Op::srem: return simpler_division(op, a, b);
    case Op::shl:
    case Op::lshr:
    case Op::ashr: return simpler_shift(op, a, b);
    case Op::eq: return simpler_eq(a, b);
    case Op::ult:
    case Op::slt: return simpler_less(op, a, b);
    case Op::ite: return simpler_ite(a, b, operands[2]);
    default: return simpler_resize(op, width, a);
  }
}

/// An operation on constants, and on choices between constants by one condition, is a choice between constants.
Term through_choice(Op op, unsigned width, std::span<const Term> operands) {
  const Term varying = *std::ranges::find_if_not(operands, &Term::is_constant);
  const auto follows = [varying](Term term) {
    return term.is_constant() || (chooses_constants(term) && term[0] == varying[0]);
  };
  if (op == Op::ite || varying.op() != Op::ite || !std::ranges::all_of(operands, follows)) return {};
  const auto arm = [&](std::size_t which) {
    std::vector<Term> chosen;
    for (const Term operand : operands) chosen.push_back(operand.is_constant() ? operand : operand[which]);
    return make(op, width, chosen);
  };
  const Term if_true = arm(1);
  return ite(varying[0], if_true, arm(2));
}

bool commutes(Op op) {
  return op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor || op == Op::add || op == Op::mul || op == Op::eq;
}

}  // namespace

Term make(Op op, unsigned width, std::span<const Term> given) {
  if (std::ranges::all_of(given, &Term::is_constant)) {
    std::array<Bits, 3> values{};
    std::ranges::transform(given, values.begin(), &Term::value);
    return constant(fold(op, width, given[0].width(), std::span(values.data(), given.size())), width);
  }
  std::vector<Term> operands(given.begin(), given.end());
  const auto rank = [](Term term) { return std::pair(term.is_constant(), term.id()); };
  if (commutes(op) && rank(operands[1]) < rank(operands[0])) std::swap(operands[0], operands[1]);

  const Bits ones = possible_ones(op, width, operands) & all_ones(width);
  if (ones == 0) return constant(0, width);
  if (const Term result = through_choice(op, width, operands)) return result;
  if (const Term result = simpler(op, width, operands)) return result;
  return TermPool::intern({.op = op, .width = width, .maybe_ones = ones, .operands = std::move(operands)});
}

}  // namespace pmu::model
