// Local search. Each move asks the root to be true, and passes down one path the value that would make it so, until
// an input takes it. Formulas from real code mostly have many solutions, which this finds long before Z3 would.
#include <bit>
#include <optional>
#include <random>

#include "model/strategies/flat_evaluator.hpp"
#include "model/strategies/strategies.hpp"

namespace pmu::model {
namespace {

constexpr unsigned first_attempt = 60;

class Walk {
 public:
  Walk(Term formula, const Assignment& start, unsigned seed)
      : formula_(formula), start_(start), evaluator_(subterms_outside_inputs(formula)), random_(seed) {}

  Answer run(std::size_t visits) {
    const std::size_t moves = std::max<std::size_t>(visits / (evaluator_.size() + 100), 8);
    for (std::size_t move = 0; move < moves; ++move) {
      // Each attempt is twice as long as the last, since a long path needs many moves.
      if (move % first_attempt == 0 && std::has_single_bit(move / first_attempt + 1)) take(Evaluator(start_));
      if (evaluator_[formula_] != 0) {
        Assignment witness = start_;
        for (const auto& [input, value] : evaluator_.assignment()) witness[input] = value;
        Evaluator consistent(witness);
        if (consistent(formula_) != 0) return {Satisfiable::yes, std::move(witness), "local search"};
        take(std::move(consistent));
      }
      propagate();
    }
    return {};
  }

 private:
  void take(Evaluator values) {
    for (const Term input : evaluator_.inputs()) evaluator_.set(input, values(input));
    evaluator_.run();
  }

  bool chance(unsigned one_in) { return random_() % one_in == 0; }
  Bits any_bits() { return (Bits(random_()) << 64U | random_()) >> (chance(2) ? 64 + random_() % 64 : 0); }

  void propagate() {
    Term term = formula_;
    for (Bits wanted = 1; term.op() != Op::input;) {
      if (term.is_constant()) return;
      const auto [index, value] = choose(term, wanted);
      term = term[index];
      wanted = value & all_ones(term.width());
      if (term.op() == Op::input) evaluator_.update(term, wanted);
    }
    if (formula_.op() == Op::input) evaluator_.update(term, 1);
  }

  /// Prefers an operand that can give the wanted value by itself.
  std::pair<std::size_t, Bits> choose(Term term, Bits wanted) {
    const std::size_t count = term.operands().size();
    const std::size_t first = random_() % count;
    std::optional<std::pair<std::size_t, Bits>> partial;
    for (std::size_t turn = 0; turn < count; ++turn) {
      const std::size_t index = (first + turn) % count;
      const Term operand = term[index];
      if (operand.is_constant()) continue;
      const Bits value = inverse(term, index, wanted) & operand.maybe_ones();
      if (value == evaluator_[operand]) continue;
      std::array<Bits, 3> operands{};
      for (std::size_t each = 0; each < count; ++each) operands[each] = each == index ? value : evaluator_[term[each]];
      if (fold(term.op(), term.width(), term[0].width(), operands) == wanted) return {index, value};
      if (!partial) partial = {index, value};
    }
    if (partial) return *partial;
    const std::size_t index = term[first].is_constant() ? (first + 1) % count : first;
    return {index, other_than(evaluator_[term[index]], term[index])};
  }

  Bits other_than(Bits value, Term operand) {
    if (value != 0 && chance(4)) return 0;
    if (chance(4)) return value + 1;
    if (chance(4)) return any_bits();
    for (int attempt = 0; attempt < 64; ++attempt) {
      const Bits bit = Bits(1) << (random_() % operand.width());
      if ((operand.maybe_ones() & bit) != 0) return value ^ bit;
    }
    return ~value;
  }

  /// For `a < b` to be `holds`.
  Bits ordered(bool is_left, bool holds, Bits other, unsigned width, Bits bias) {
    other ^= bias;
    const Bits low = is_left == holds ? 0 : holds ? other + 1 : other;
    const Bits high = is_left != holds ? all_ones(width) : holds ? other - 1 : other;
    if (low > high || high > all_ones(width)) return any_bits();
    if (low <= bias && bias <= high && chance(3)) return 0;
    const Bits step = chance(2) || high - low == ~Bits(0) ? 0 : any_bits() % (high - low + 1);
    return (is_left == holds ? high - step : low + step) ^ bias;
  }

  Bits shift_count(Term term, Bits wanted) {
    const Bits start = random_() % term.width();
    for (Bits turn = 0; turn < term.width(); ++turn) {
      const std::array operands{evaluator_[term[0]], (start + turn) % term.width()};
      if (fold(term.op(), term.width(), term.width(), operands) == wanted) return operands[1];
    }
    return start;
  }

  Bits inverse(Term term, std::size_t index, Bits wanted) {
    const Bits own = evaluator_[term[index]];
    const Bits other = evaluator_[term[term.operands().size() == 2 ? 1 - index : 0]];
    const unsigned width = term[index].width();
    const Bits ones = all_ones(width);
    const auto count = static_cast<unsigned>(std::min<Bits>(other, width - 1));
    switch (term.op()) {
      case Op::bit_not: return ~wanted;
      case Op::bit_and: return wanted | (own & ~other);
      case Op::bit_or: return wanted & (own | ~other);
      case Op::bit_xor: return wanted ^ other;
      case Op::add: return wanted - other;
      case Op::sub: return index == 0 ? wanted + other : other - wanted;
      case Op::mul: return other == 0 ? 1 : wanted == 0 && chance(2) ? ones / other + 1 : wanted / other;
      case Op::udiv:
      case Op::sdiv: return index == 0 ? wanted * other : wanted == 0 ? other + 1 : std::max<Bits>(other / wanted, 1);
      case Op::urem:
      case Op::srem:
        return index == 0       ? wanted + (chance(2) ? 0 : other * (random_() % 3))
               : other > wanted ? other - wanted
                                : wanted + 1;
      case Op::shl: return index == 0 ? wanted >> count | (own & ~(ones >> count)) : shift_count(term, wanted);
      case Op::lshr:
      case Op::ashr: return index == 0 ? wanted << count | (own & all_ones(count)) : shift_count(term, wanted);
      case Op::eq: return wanted != 0 ? other : other_than(other, term[index]);
      case Op::ult: return ordered(index == 0, wanted != 0, other, width, 0);
      case Op::slt: return ordered(index == 0, wanted != 0, other, width, Bits(1) << (width - 1));
      case Op::ite: return index == 0 ? ~own : (other != 0) == (index == 1) || chance(4) ? wanted : own;
      case Op::trunc: return wanted | (own & ~all_ones(term.width()));
      default: return wanted;
    }
  }

  Term formula_;
  const Assignment& start_;
  FlatEvaluator evaluator_;
  std::mt19937_64 random_;
};

}  // namespace

Answer by_local_search(Term formula, const Assignment& start, unsigned visits) {
  return Walk(formula, start, visits).run(visits);
}

}  // namespace pmu::model
