// Bit-vectors as integers, with exact wrap-around. Sums, constant factors and inequalities are then easy at any width.
#include <algorithm>
#include <map>

#include "model/strategies/session.hpp"
#include "model/strategies/strategies.hpp"

namespace pmu::model {
namespace {

/// An integer from 0 to `most`.
struct Number {
  z3::expr value;
  Bits most;
};

bool bit(Bits value, unsigned index) { return index < max_term_width && (value >> index & 1U) != 0; }

bool is_translatable(Term term) {
  switch (term.op()) {
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
      return term.width() == 1 || term[1].is_constant() || (term[0].maybe_ones() & term[1].maybe_ones()) == 0;
    case Op::shl:
    case Op::lshr:
    case Op::ashr: return term[1].is_constant();
    default: return true;
  }
}

class Translator {
 public:
  Answer decide(Term formula, const std::vector<Term>& terms, unsigned steps) {
    note_bounds(formula);
    for (const Term term : terms) session_.define(term, translate(term));
    solver_.add(session_[formula]);
    return session_.check(solver_, steps, "integers");
  }

 private:
  /// Records the constant bounds that the formula demands outright: a value known to be small needs no wrapping.
  void note_bounds(Term formula) {
    for (std::vector<Term> pending{formula}; !pending.empty();) {
      const Term term = pending.back();
      pending.pop_back();
      if (!most_.try_emplace(term, 1).second) continue;
      if (term.op() == Op::bit_and) pending.insert(pending.end(), {term[0], term[1]});
      if (term.op() == Op::ult && term[1].is_constant()) bound_input(term[0], term[1].value() - 1);
      if (term.op() == Op::bit_not && term[0].op() == Op::ult && term[0][0].is_constant()) {
        bound_input(term[0][1], term[0][0].value());
      }
    }
  }

  void bound_input(Term term, Bits most) {
    if (term.op() != Op::input || term.width() == 1) return;
    Bits& known = most_.try_emplace(term, most).first->second;
    known = std::min(known, most);
  }

  z3::expr integer(Bits value) { return session_.number(value, session_.context.int_sort()); }
  z3::expr power(unsigned exponent) { return (integer(all_ones(exponent)) + 1).simplify(); }

  Number fresh(Bits most) {
    const z3::expr value = session_.context.constant(session_.fresh_name(), session_.context.int_sort());
    solver_.add(value >= 0 && value <= integer(most));
    return {value, most};
  }

  Number number(Term term) {
    const z3::expr value = session_[term];
    if (value.is_bool()) return {z3::ite(value, integer(1), integer(0)), 1};
    return {value, most_.at(term)};
  }

  z3::expr signed_value(Term term) {
    const z3::expr value = number(term).value;
    return z3::ite(value >= power(term.width() - 1), value - power(term.width()), value);
  }

  /// The quotient and the remainder by 2^`bits`.
  std::pair<Number, Number> split(const Number& whole, unsigned bits) {
    if (whole.most <= all_ones(bits)) return {{integer(0), 0}, whole};
    if (bits == 0) return {whole, {integer(0), 0}};
    const std::pair key(whole.value.id(), bits);
    if (const auto known = splits_.find(key); known != splits_.end()) return known->second;
    const Number high = whole.most >> bits == 1 ? Number{z3::ite(whole.value >= power(bits), integer(1), integer(0)), 1}
                                                : fresh(whole.most >> bits);
    const Number low{whole.value - high.value * power(bits), all_ones(bits)};
    solver_.add(low.value >= 0 && low.value <= integer(low.most));
    return splits_.emplace(key, std::pair(high, low)).first->second;
  }

  /// A value from -2^`bits` up to 2^`bits`, as the unsigned number with the same low bits.
  Number unsigned_value(const z3::expr& value, unsigned bits) {
    return {z3::ite(value < 0, value + power(bits), value), all_ones(bits)};
  }

  Number sum(const Number& a, const Number& b, unsigned bits) {
    const z3::expr whole = a.value + b.value;
    if (a.most <= all_ones(bits) - b.most) return {whole, a.most + b.most};
    return {z3::ite(whole >= power(bits), whole - power(bits), whole), all_ones(bits)};
  }

  /// A sum or difference needs only its operands' low bits, which are often all that they have.
  Number low_bits(Term term, unsigned bits, unsigned depth = 4) {
    const bool additive = term.op() == Op::add || term.op() == Op::sub;
    if (term.is_constant()) return {integer(term.value() & all_ones(bits)), term.value() & all_ones(bits)};
    if (!additive || depth == 0 || number(term).most <= all_ones(bits)) return split(number(term), bits).second;
    const Number a = low_bits(term[0], bits, depth - 1);
    const Number b = low_bits(term[1], bits, depth - 1);
    return term.op() == Op::add ? sum(a, b, bits) : unsigned_value(a.value - b.value, bits);
  }

  Number masked(Term term, Bits mask) {
    z3::expr total = integer(0);
    for (unsigned low = 0, high = 0; low < term.width(); low = high + 1) {
      for (high = low; bit(mask, high);) ++high;
      if (high == low) continue;
      const Number run = split(low_bits(term, high), low).first;
      if (mask == (all_ones(high) ^ all_ones(low))) return {run.value * power(low), run.most << low};
      total = total + run.value * power(low);
    }
    return {total, mask};
  }

  Number product(const Number& a, const Number& b, unsigned bits) {
    const z3::expr whole = a.value * b.value;
    if (b.most == 0 || a.most <= ~Bits(0) / b.most) return split({whole, a.most * b.most}, bits).second;
    const Number low = fresh(all_ones(bits));
    solver_.add(whole == fresh(all_ones(bits)).value * power(bits) + low.value);
    return low;
  }

  /// The quotient and the remainder, which for a divisor of 0 are all ones and the dividend.
  std::pair<Number, Number> divide(const Number& a, const z3::expr& divisor, unsigned bits) {
    const Number quotient = fresh(all_ones(bits));
    const Number remainder = fresh(a.most);
    solver_.add(z3::ite(divisor == 0, quotient.value == integer(all_ones(bits)) && remainder.value == a.value,
                        a.value == quotient.value * divisor + remainder.value && remainder.value < divisor));
    return {quotient, remainder};
  }

  Number divide_signed(Term term) {
    const unsigned bits = term.width();
    const z3::expr a = signed_value(term[0]);
    const z3::expr b = signed_value(term[1]).simplify();
    const auto magnitude = [](const z3::expr& value) { return z3::ite(value < 0, -value, value).simplify(); };
    const auto [quotient, remainder] = divide({magnitude(a), all_ones(bits)}, magnitude(b), bits);
    if (term.op() == Op::srem) return unsigned_value(z3::ite(a < 0, -remainder.value, remainder.value), bits);
    return unsigned_value(z3::ite((a < 0) != (b < 0), -quotient.value, quotient.value), bits);
  }

  Number bitwise(Term term, const Number& a, const Number& b) {
    const bool disjoint = (term[0].maybe_ones() & term[1].maybe_ones()) == 0;
    Number common = disjoint ? Number{integer(0), 0} : masked(term[0], term[1].value());
    if (term.op() == Op::bit_and) return common;
    return {a.value + b.value - common.value * (term.op() == Op::bit_or ? 1 : 2), all_ones(term.width())};
  }

  Number arithmetic(Term term) {
    const unsigned bits = term.width();
    if (term.is_constant()) return {integer(term.value()), term.value()};
    if (term.op() == Op::input) return fresh(most_.contains(term) ? most_.at(term) : all_ones(bits));
    Number a = number(term[0]);
    const Number b = number(term.operands().back());
    const auto amount = static_cast<unsigned>(std::min<Bits>(b.most, bits));
    switch (term.op()) {
      case Op::bit_not: return {integer(all_ones(bits)) - a.value, all_ones(bits)};
      case Op::add: return sum(a, b, bits);
      case Op::sub: return unsigned_value(a.value - b.value, bits);
      case Op::mul: return product(a, b, bits);
      case Op::udiv: return divide(a, b.value, bits).first;
      case Op::urem: return divide(a, b.value, bits).second;
      case Op::sdiv:
      case Op::srem: return divide_signed(term);
      case Op::shl: {
        const Number kept = low_bits(term[0], bits - amount);
        return {kept.value * power(amount), amount == bits ? 0 : kept.most << amount};
      }
      case Op::lshr: return split(a, amount).first;
      case Op::ashr: {
        const z3::expr fill = z3::ite(a.value >= power(bits - 1), power(bits) - power(bits - amount), integer(0));
        return {split(a, amount).first.value + fill, all_ones(bits)};
      }
      case Op::zext: return a;
      case Op::sext: return unsigned_value(signed_value(term[0]), bits);
      case Op::trunc: return low_bits(term[0], bits);
      default: return bitwise(term, a, b);
    }
  }

  z3::expr translate(Term term) {
    if (const auto logic = translate_logic(session_, term)) {
      if (term.width() > 1) most_[term] = std::max(most_.at(term[1]), most_.at(term[2]));
      return *logic;
    }
    if (term.op() == Op::ult) return number(term[0]).value < number(term[1]).value;
    if (term.op() == Op::slt) return signed_value(term[0]) < signed_value(term[1]);
    const Number result = arithmetic(term);
    most_[term] = std::min(result.most, term.maybe_ones());
    return term.width() == 1 ? result.value == 1 : result.value;
  }

  Session session_;
  z3::solver solver_{session_.context, z3::solver::simple()};
  std::unordered_map<Term, Bits> most_;
  std::map<std::pair<unsigned, unsigned>, std::pair<Number, Number>> splits_;
};

}  // namespace

Answer by_integers(Term formula, unsigned steps) {
  const std::vector<Term> terms = subterms_outside_inputs(formula);
  if (!std::ranges::all_of(terms, is_translatable)) return {};
  return Translator().decide(formula, terms, steps);
}

}  // namespace pmu::model
