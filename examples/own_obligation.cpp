// Proves a template of your own with pmuproof::model, and refutes the obvious alternative.
#include <iostream>

#include "model/exhaust.hpp"
#include "model/prove.hpp"

using pmu::Word;
using pmu::model::Case;

template <Word W>
constexpr W midpoint(W a, W b) {
  return (a & b) + ((a ^ b) >> 1);
}

int main() {
  pmu::model::Obligations list;
  list.holds("midpoint", "It lies between its operands.", []<Word W>(Case<W>& c) {
    const W a = c.word("a");
    const W b = c.word("b");
    c.assume(a <= b);
    return a <= midpoint(a, b) && midpoint(a, b) <= b;
  });
  list.fails("halved_sum", "So does half their sum.", []<Word W>(Case<W>& c) {
    const W a = c.word("a");
    return (a + a) >> 1 == a;
  });

  for (const pmu::model::Obligation& obligation : list.all()) {
    const pmu::model::Verdict proof = prove(obligation).verdict;
    const pmu::model::Verdict enumeration = exhaust(obligation, {.max_width = 8}).verdict;
    std::cout << obligation.name << ": " << name_of(proof) << ", " << name_of(enumeration) << '\n';
    if (proof != obligation.expected || enumeration != obligation.expected) return 1;
  }
}
