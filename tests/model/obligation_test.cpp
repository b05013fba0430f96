#include <doctest/doctest.h>

#include "model/exhaust.hpp"
#include "model/prove.hpp"

using namespace pmu;
using namespace pmu::model;

namespace {

template <class Text>
Obligation claim_of(Text text) {
  return Obligations().holds("test", "", text);
}

}  // namespace

TEST_CASE("one failing input in 2^32 is found, on every instruction set") {
  const Obligation needle = claim_of([]<Word W>(Case<W>& c) {
    const W a = c.word("a");
    const W b = c.word("b");
    return ~W(0) >> 15 == 0 || a != 0xbeef || b != 0xcafe;
  });
  const NamedValues only{{"a", 0xbeef}, {"b", 0xcafe}};
  CHECK(prove(needle).counterexample.value().given == only);
  for (const InstructionSet set : instruction_sets()) {
    const Enumeration result = exhaust(needle, {.instructions = set});
    CHECK(result.counterexample.value().given == only);
    CHECK(result.cases == ((u64{1} << 34) - 4) / 3);
  }
}

TEST_CASE("only the cases that meet the assumptions are counted") {
  const Obligation ordered = claim_of([]<Word W>(Case<W>& c) {
    const W a = c.word("a");
    const W b = c.word("b");
    c.assume(a < b);
    return a + 1 <= b;
  });
  for (const InstructionSet set : instruction_sets()) {
    const Enumeration result = exhaust(ordered, {.max_width = 7, .instructions = set});
    CHECK(result.verdict == Verdict::proved);
    CHECK(result.width == 7);
    CHECK(result.cases == 1 + 6 + 28 + 120 + 496 + 2016 + 8128);
  }
}

TEST_CASE("assumptions that nothing meets prove nothing") {
  const Obligation vacuous = claim_of([]<Word W>(Case<W>& c) {
    const W a = c.word("a");
    c.assume(~a == a);
    return never<W>();
  });
  CHECK(prove(vacuous).reason == "no input meets the assumptions");
  CHECK(exhaust(vacuous).reason == "no case meets the assumptions");
}

TEST_CASE("an undefined operation refutes a claim that is true in the solver") {
  const Obligation in_claim = claim_of([]<Word W>(Case<W>& c) {
    const W a = c.word("a");
    return select(a == 0, W(0), W(1) / a) <= 1;
  });
  const Obligation in_assumption = claim_of([]<Word W>(Case<W>& c) {
    c.assume((W(1) << c.word("a")) != 0);
    return always<W>();
  });
  for (const Obligation& obligation : {in_claim, in_assumption}) {
    CHECK(prove(obligation).counterexample.value().undefined);
    CHECK(exhaust(obligation).counterexample.value().undefined);
  }
  const Obligation guarded = claim_of([]<Word W>(Case<W>& c) {
    const W a = c.word("a");
    c.assume(a != 0);
    return W(1) / a <= 1;
  });
  CHECK(prove(guarded).verdict == Verdict::proved);
  CHECK(exhaust(guarded).verdict == Verdict::proved);
}

TEST_CASE("a counterexample that does not replay refutes nothing") {
  const Obligation two_faced = claim_of([]<Word W>(Case<W>& c) {
    const W a = c.word("a");
    return std::same_as<W, Concrete> ? always<W>() : a == 0;
  });
  CHECK(prove(two_faced).verdict == Verdict::undecided);
  CHECK(exhaust(two_faced).verdict == Verdict::undecided);
}

TEST_CASE("too many inputs stop at a narrower width") {
  const Obligation many = claim_of([]<Word W>(Case<W>& c) {
    W all = 0;
    for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"}) all = all | c.word(name);
    return (all >> 1) <= all;
  });
  const Enumeration usual = exhaust(many);
  CHECK(usual.verdict == Verdict::proved);
  CHECK(usual.width < 5);
  u64 cases = 0;
  for (unsigned width = 1; width <= usual.width; ++width) cases += u64{1} << 10 * width;
  CHECK(usual.cases == cases);
}
