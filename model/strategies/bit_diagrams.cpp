// Each bit of each term as a decision diagram. With the words' bits interleaved, sums, masks and comparisons stay
// small, at every width at once. Products, quotients and words that meet out of line do not.
#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <unordered_set>

#include "model/strategies/diagrams.hpp"
#include "model/strategies/strategies.hpp"

namespace pmu::model {
namespace {

using Diagram = Diagrams::Diagram;
using Word = std::vector<Diagram>;  ///< the lowest bit first

/// So many take as long as one of Z3's.
constexpr std::uint64_t steps_per_solver_step = 5;
/// The diagrams are built by recursion, as deep as there are bits.
constexpr std::size_t most_input_bits = 4096;

bool is_translatable(Term term) {
  return !multiplies_or_divides(term.op()) || (term.op() == Op::mul && term[1].is_constant());
}

struct InputBit {
  Term input;
  unsigned position;
};

/// The inputs that set shift amounts come first. Words that meet in an operation follow together, from their highest
/// bits down.
std::vector<InputBit> order_of_bits(const std::vector<Term>& terms) {
  std::unordered_map<Term, std::size_t> places;
  boost::disjoint_sets_with_storage<> groups(terms.size());
  std::unordered_set<Term> amounts;
  for (const Term term : terms) {
    places.emplace(term, places.size());
    if (term.op() == Op::input) continue;
    if (is_shift(term.op())) std::ranges::copy(subterms_outside_inputs(term[1]), std::inserter(amounts, amounts.end()));
    for (const Term operand : std::span(term.operands()).first(is_shift(term.op()) ? 1 : term.operands().size())) {
      if (operand.width() > 1 && !operand.is_constant()) groups.union_set(places.at(term), places.at(operand));
    }
  }
  std::vector<InputBit> bits;
  std::unordered_map<std::size_t, std::uint32_t> oldest_in_group;
  for (const Term term : terms) {
    if (term.op() != Op::input) continue;
    oldest_in_group.try_emplace(groups.find_set(places.at(term)), term.id());
    for (unsigned position = 0; position < term.width(); ++position) bits.push_back({term, position});
  }
  std::ranges::sort(bits, {}, [&](const InputBit& bit) {
    const std::uint32_t group = oldest_in_group.at(groups.find_set(places.at(bit.input)));
    return std::tuple(!amounts.contains(bit.input), group, ~bit.position, bit.input.id());
  });
  return bits;
}

class Translator {
 public:
  explicit Translator(Diagrams& diagrams) : diagrams_(diagrams) {}

  Diagram run(const std::vector<Term>& terms, const std::vector<InputBit>& order) {
    for (std::uint32_t number = 0; number < order.size(); ++number) {
      const auto [input, position] = order[number];
      words_.try_emplace(input, input.width()).first->second[position] = diagrams_.variable(number);
    }
    for (const Term term : terms) {
      if (term.op() != Op::input) words_.emplace(term, translate(term));
    }
    return words_.at(terms.back())[0];
  }

 private:
  static constexpr Diagram no = Diagrams::no;
  static constexpr Diagram yes = Diagrams::yes;

  Diagram choice(Diagram condition, Diagram if_true, Diagram if_false) {
    return diagrams_.choice(condition, if_true, if_false);
  }
  Diagram differ(Diagram a, Diagram b) { return choice(a, Diagrams::negation(b), b); }

  static Word each_bit(std::size_t width, const auto& bit) {
    Word word(width);
    for (std::size_t at = 0; at < width; ++at) word[at] = bit(at);
    return word;
  }

  /// Where two bits differ, a carry passes through; where they agree, they are the carry.
  Word sum(const Word& a, const Word& b, Diagram carry) {
    return each_bit(a.size(), [&](std::size_t at) {
      const Diagram passes = differ(a[at], b[at]);
      return differ(passes, std::exchange(carry, choice(passes, carry, a[at])));
    });
  }

  static Word inverted(const Word& a) {
    return each_bit(a.size(), [&](std::size_t at) { return Diagrams::negation(a[at]); });
  }

  /// The highest bit in which they differ decides.
  Diagram less(Word a, Word b, bool is_signed) {
    if (is_signed) std::swap(a.back(), b.back());
    Diagram is_less = no;
    for (std::size_t at = 0; at < a.size(); ++at) is_less = choice(differ(a[at], b[at]), b[at], is_less);
    return is_less;
  }

  Diagram equal(const Word& a, const Word& b) {
    Diagram all = yes;
    for (std::size_t at = 0; at < a.size(); ++at) all = choice(differ(a[at], b[at]), no, all);
    return all;
  }

  static Word moved(Op op, const Word& a, std::size_t distance) {
    return each_bit(a.size(), [&](std::size_t at) {
      const std::size_t from = op == Op::shl ? at - distance : at + distance;
      return from < a.size() ? a[from] : op == Op::ashr ? a.back() : no;
    });
  }

  Word chosen(Diagram condition, const Word& a, const Word& b) {
    return each_bit(a.size(), [&](std::size_t at) { return choice(condition, a[at], b[at]); });
  }

  Word shifted(Op op, Word a, const Word& amount) {
    Diagram too_far = no;
    for (std::size_t at = 0; at < amount.size(); ++at) {
      if (Bits(1) << at < a.size()) {
        a = chosen(amount[at], moved(op, a, std::size_t{1} << at), a);
      } else {
        too_far = choice(amount[at], yes, too_far);
      }
    }
    return chosen(too_far, moved(op, a, a.size()), a);
  }

  Word multiple(const Word& a, Bits factor) {
    Word total(a.size(), no);
    for (std::size_t at = 0; at < a.size(); ++at) {
      if ((factor >> at & 1U) != 0) total = sum(total, moved(Op::shl, a, at), no);
    }
    return total;
  }

  Word translate(Term term) {
    const std::size_t width = term.width();
    if (term.is_constant())
      return each_bit(width, [&](std::size_t at) { return (term.value() >> at & 1U) != 0 ? yes : no; });
    const Word& a = words_.at(term[0]);
    const Word& b = words_.at(term.operands().back());
    switch (term.op()) {
      case Op::bit_not: return inverted(a);
      case Op::bit_and: return each_bit(width, [&](std::size_t at) { return choice(a[at], b[at], no); });
      case Op::bit_or: return each_bit(width, [&](std::size_t at) { return choice(a[at], yes, b[at]); });
      case Op::bit_xor: return each_bit(width, [&](std::size_t at) { return differ(a[at], b[at]); });
      case Op::add: return sum(a, b, no);
      case Op::sub: return sum(a, inverted(b), yes);
      case Op::mul: return multiple(a, term[1].value());
      case Op::shl:
      case Op::lshr:
      case Op::ashr: return shifted(term.op(), a, b);
      case Op::eq: return {equal(a, b)};
      case Op::ult:
      case Op::slt: return {less(a, b, term.op() == Op::slt)};
      case Op::ite: return chosen(a[0], words_.at(term[1]), b);
      case Op::zext:
      case Op::trunc: return each_bit(width, [&](std::size_t at) { return at < a.size() ? a[at] : no; });
      case Op::sext: return each_bit(width, [&](std::size_t at) { return a[std::min(at, a.size() - 1)]; });
      default: throw std::logic_error("not an operation on diagrams");
    }
  }

  Diagrams& diagrams_;
  std::unordered_map<Term, Word> words_;
};

}  // namespace

Answer by_diagrams(Term formula, unsigned steps) {
  const std::vector<Term> terms = subterms_outside_inputs(formula);
  if (!std::ranges::all_of(terms, is_translatable)) return {};
  const std::vector<InputBit> order = order_of_bits(terms);
  if (order.size() > most_input_bits) return {};
  Diagrams diagrams(steps * steps_per_solver_step);
  Answer answer{.strategy = "decision diagrams"};
  try {
    const Diagram whole = Translator(diagrams).run(terms, order);
    answer.satisfiable = whole == Diagrams::no ? Satisfiable::no : Satisfiable::yes;
    for (const std::uint32_t number :
         whole == Diagrams::no ? std::vector<std::uint32_t>() : diagrams.least_input(whole)) {
      answer.witness[order[number].input] |= Bits(1) << order[number].position;
    }
  } catch (const Diagrams::OutOfSteps&) {
    answer.satisfiable = Satisfiable::unknown;
  }
  answer.steps = diagrams.steps() / steps_per_solver_step;
  return answer;
}

}  // namespace pmu::model
