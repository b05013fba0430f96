// The target period, count * 10^9 / (nsec * frequency). A scaled word has no room for 10^9, so most claims are about
// any four factors.
#include <pmu/period.hpp>

#include "proofs/topics.hpp"
#include "spec/numbers.hpp"

namespace pmu::proofs {
namespace {

using spec::wide;
using spec::Wide;

template <Word W>
W high_word(const Wide<W>& number) {
  return spec::narrow<W>(number >> wide(word_bits<W>()));
}

/// A divisor of 0 counts as 1.
template <Word W>
W quotient(const W& dividend, const W& divisor) {
  return dividend / select(divisor == 0, W(1), divisor);
}

template <Word W>
struct Products {
  W a;
  W b;
  W c;
  W d;
  Wide<W> above = wide(a) * wide(b);
  Wide<W> below = wide(c) * wide(d);

  explicit Products(Case<W>& in) : a(in.word("a")), b(in.word("b")), c(in.word("c")), d(in.word("d")) {}

  Truth<W> fit_without(const W& low_bits) const {
    return spec::fits(high_word<W>(above), low_bits) && spec::fits(high_word<W>(below), low_bits);
  }

  W result() const { return divide_products<W>(a, b, c, d); }
};

}  // namespace

void add_target(Obligations& list) {
  list.holds("period.target.exact", "Where both products fit the word, the target is their exact quotient.",
             []<Word W>(Case<W>& c) {
               const Products<W> products(c);
               c.assume(products.fit_without(W(0)));
               return products.result() == quotient(spec::narrow<W>(products.above), spec::narrow<W>(products.below));
             });

  list.holds("period.target.shift", "Shedding bits from two words divides them by that power of two.",
             []<Word W>(Case<W>& c) {
               const W low = c.word("low");
               const W high = c.word("high");
               const W some = c.width("shed");
               const W shed = select(c.flag("none"), W(0), some);
               const Wide<W> whole = wide(high) << wide(word_bits<W>()) | wide(low);
               return shed_bits<W>(high, low, shed) == spec::narrow<W>(whole >> wide(shed));
             });

  list.holds(
      "period.target.shed",
      "Otherwise both shed the fewest bits that make them fit. If no divisor is left, the target is the largest word.",
      []<Word W>(Case<W>& c) {
        const Products<W> products(c);
        const W shed = bit_length(high_word<W>(products.above) | high_word<W>(products.below));
        c.assume(!products.fit_without(W(0)));
        const auto shortened = [&](const Wide<W>& product) {
          return shed_bits<W>(high_word<W>(product), spec::narrow<W>(product), shed);
        };
        const W divisor = shortened(products.below);
        return products.fit_without(shed) && !products.fit_without(shed - 1) &&
               products.result() == select(divisor == 0, ~W(0), quotient(shortened(products.above), divisor));
      });

  list.holds("period.target.error",
             "Whatever the lost bits were, the target is never below an exact quotient that fits, nor, up to 2^31, "
             "more than 1 above.",
             []<Word W>(Case<W>& c) {
               // The exact ratio lies strictly between dividend / (divisor + 1) and (dividend + 1) / divisor.
               // With no divisor left it is the largest word, which is below no word and is not small.
               const W dividend = c.word("dividend");
               const W divisor = c.word("divisor");
               c.assume(divisor != 0 && (dividend > ~W(0) >> 1 || divisor > ~W(0) >> 1));
               const Wide<W> target = wide(dividend / divisor);
               const Wide<W> covered = target * wide(divisor);
               const Truth<W> small = target <= spec::range((word_bits<W>() - 1) >> 1);
               return wide(dividend) < covered + wide(divisor) &&
                      spec::implies(small, covered + target <= wide(dividend) + wide(divisor) + 1);
             });

  list.holds("period.target.units", "The factors are the count and 10^9, over the time and the frequency.",
             []<Word W>(Case<W>& c) {
               const W count = c.word("count");
               const W nsec = c.word("nsec");
               const W frequency = c.word("frequency");
               return target_period<W>(count, nsec, frequency) ==
                      divide_products<W>(count, u64{1000} * 1000 * 1000, nsec, frequency);
             });

  list.holds("period.target.product", "Multiplying by halves gives the high word of the product.",
             []<Word W>(Case<W>& c) {
               const W a = c.word("a");
               const W b = c.word("b");
               c.assume((word_bits<W>() & 1) == 0);
               return multiply_high_by_halves<W>(a, b) == high_word<W>(wide(a) * wide(b));
             })
      .from_bits(2);

  list.holds("defined.target", "The target never divides by zero or shifts out of range.",
             []<Word W>(Case<W>& c) { return is_defined(Products<W>(c).result()); });

  list.fails("defined.wrong.target_divides_by_zero",
             "Dividing one wrapped product by the other is defined for a positive time and frequency.",
             []<Word W>(Case<W>& c) {
               const W nsec = c.word("nsec");
               const W frequency = c.bits("frequency", 16);
               c.assume(nsec != 0 && frequency != 0);
               return is_defined(W(1) / (nsec * frequency));
             });
}

}  // namespace pmu::proofs
