#include <doctest/doctest.h>

#include <random>

#include "model/strategies/strategies.hpp"

using namespace pmu::model;

namespace {

constexpr unsigned bits = 4;

/// Values of the kinds that counter reads compute.
Term random_value(std::mt19937& random, unsigned depth) {
  const Term width = input("width", bits);
  const Term unused = constant(bits, bits) - width;
  const Term mask = lshr(constant(all_ones(bits), bits), unused);
  if (depth == 0) {
    const Term leaves[] = {input("x", bits),
                           input("y", bits),
                           mask,
                           shl(constant(1, bits), width),
                           constant(random(), bits),
                           width,
                           lshr(mask, constant(1, bits))};
    return leaves[random() % 2 == 0 ? random() % 2 : random() % std::size(leaves)];
  }
  const Term a = random_value(random, depth - 1);
  const Term b = random_value(random, static_cast<unsigned>(random() % depth));
  switch (random() % 9) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return (a + b) & mask;
    case 3: return (a - b) & mask;
    case 4: return ~a & mask;
    case 5: return lshr(shl(a, unused) - shl(b, unused), unused);
    case 6: return binary(Op::ashr, shl(a, unused), unused);
    case 7: return ite(ult(a, b), a, random_value(random, 0));
    default: return a & mask;
  }
}

}  // namespace

TEST_CASE("taking the mask for a variable never loses a witness") {
  std::mt19937 random(1);
  int refuted = 0;
  for (int round = 0; round < 200; ++round) {
    const TermPool pool;
    const Term x = input("x", bits);
    const Term y = input("y", bits);
    const Term width = input("width", bits);
    const Term value = random_value(random, 3);
    const Assignment point{{x, random() % 16}, {y, random() % 16}, {width, 1 + random() % bits}};
    const Term right = constant(Evaluator(point)(value), bits);
    Term at_point = truth(true);
    for (const Term input : {x, y, width}) at_point = at_point & eq(input, constant(point.at(input), bits));
    const Term bounded = ~is_zero(width) & ule(width, constant(bits, bits));
    INFO("round ", round);
    REQUIRE_FALSE(by_symbolic_range(at_point & eq(value, right), 100'000).decided());
    const Term at_any_width = bounded & eq(x, constant(point.at(x), bits)) & eq(y, constant(point.at(y), bits));
    REQUIRE_FALSE(by_symbolic_range(at_any_width & eq(value, right), 100'000).decided());
    refuted += by_symbolic_range(at_point & ne(value, right), 100'000).decided() ? 1 : 0;
  }
  CHECK(refuted > 120);
}

TEST_CASE("widths outside 1 to 64 are not forgotten") {
  const TermPool pool;
  const Term width = input("width", 64);
  const Term mask = shl(constant(1, 64), width) - constant(1, 64);
  const Term loses_the_low_bit = is_zero(input("x", 64) & mask) & eq(input("x", 64), constant(1, 64));
  CHECK_FALSE(by_symbolic_range(loses_the_low_bit, 100'000).decided());
  CHECK(by_symbolic_range(loses_the_low_bit & ~is_zero(width) & ult(width, constant(65, 64)), 100'000).decided());
}

TEST_CASE("a width that is computed takes all its values") {
  const TermPool pool;
  const Term width = ite(input("wide", 1), input("a", 64), input("b", 64) + constant(1, 64));
  const Term masked = input("x", 64) & (shl(constant(1, 64), width) - constant(1, 64));
  const Term bounded = ~is_zero(width) & ult(width, constant(9, 64));
  CHECK_FALSE(by_symbolic_range(bounded & eq(masked, constant(255, 64)), 100'000).decided());
  CHECK(by_symbolic_range(bounded & eq(masked, constant(256, 64)), 100'000).decided());
}
