// Every operation means the same in every form of the word.
#include <doctest/doctest.h>

#include <pmu/bits.hpp>
#include <random>

#include "model/c_printer.hpp"
#include "model/lanes.hpp"
#include "model/strategies/strategies.hpp"
#include "model/symbolic.hpp"
#include "tests/support/programs.hpp"

using namespace pmu;
using namespace pmu::model;

namespace {

using Operands = std::vector<std::pair<u64, u64>>;

constexpr unsigned operations = 24;

template <Word W>
W operation(unsigned which, const W& a, const W& b) {
  const auto number = [](const Truth<W>& truth) { return select(truth, W(1), W(0)); };
  switch (which) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return a * b;
    case 3: return a / b;
    case 4: return a & b;
    case 5: return a | b;
    case 6: return a ^ b;
    case 7: return ~a;
    case 8: return a << b;
    case 9: return a >> b;
    case 10: return a << 3;
    case 11: return a >> 3;
    case 12: return number(a == b);
    case 13: return number(a != b);
    case 14: return number(a < b);
    case 15: return number(a <= b);
    case 16: return number(a > b);
    case 17: return number(a >= b);
    case 18: return number(signed_less(a, b));
    case 19: return number((a != 0 && !(b != 0)) || a == b);
    case 20: return bit_length(a);
    case 21: return lowest_bit(a);
    case 22: return multiply_wide(a, b).high;
    default: return multiply_wide(a, b).low;
  }
}

/// By std::uint64_t, cut down to `bits`. Nothing where C leaves it undefined.
std::optional<u64> expected(unsigned which, u64 a, u64 b, unsigned bits) {
  if ((which == 3 && b == 0) || ((which == 8 || which == 9) && b >= bits)) return {};
  const unsigned unused = 64 - bits;
  if (which == 21 && a == 0) return bits;
  if (which == 18 || which == 22) return operation<u64>(which, a << unused, which == 18 ? b << unused : b);
  return operation<u64>(which, a, b) << unused >> unused;
}

Operands operands_for(unsigned bits) {
  Operands pairs;
  if (bits <= 4) {
    for (u64 both = 0; both >> 2 * bits == 0; ++both) pairs.emplace_back(both >> bits, both & low_bits(bits));
    return pairs;
  }
  std::mt19937_64 random(bits);
  const u64 top = low_bits(bits);
  const u64 edges[] = {0, 1, bits - 1, bits, top >> bits / 2, top / 2, top / 2 + 1, top};
  for (const u64 a : edges) {
    for (const u64 b : edges) pairs.emplace_back(a, b);
  }
  const auto any = [&] {
    const u64 value = random() & top;
    return value >> random() % bits;
  };
  while (pairs.size() < 200) pairs.push_back({any(), any()});
  return pairs;
}

template <class Form>
void check_lanes(unsigned bits) {
  using W = CheckedWord<Form>;
  scaled_bits = bits;
  for (unsigned which = 0; which < operations; ++which) {
    for (const auto& [a, b] : operands_for(bits)) {
      const W result = operation<W>(which, a, b);
      const unsigned last = Form::lanes - 1;
      INFO("operation ", which, " on ", a, " and ", b, " at ", bits, " bits");
      REQUIRE((result.undefined[last] != 0 ? std::nullopt : std::optional<u64>(result.value[last])) ==
              expected(which, a, b, bits));
    }
  }
}

template <unsigned bits>
void check_terms() {
  using W = CheckedWord<TermForm<bits>>;
  unsigned as_integers = 0;
  unsigned as_diagrams = 0;
  for (unsigned which = 0; which < operations; ++which) {
    const TermPool pool;
    const Term x = input("x", bits);
    const Term y = input("y", bits);
    const W result = operation<W>(which, W::of(x), W::of(y));
    INFO("operation ", which, " at ", bits, " bits");
    std::size_t index = 0;
    for (const auto& [a, b] : operands_for(bits)) {
      INFO(a, " and ", b);
      const std::optional<u64> right = expected(which, a, b, bits);
      const Term wrong = right ? result.undefined | ne(result.value, constant(*right, bits)) : ~result.undefined;
      REQUIRE((Evaluator({{x, a}, {y, b}})(wrong) == 0));
      // A query costs a millisecond, so the solvers get all pairs only of the narrowest words.
      if (bits > 2 && index++ % 23 != 0) continue;
      const Term query = wrong & eq(x, constant(a, bits)) & eq(y, constant(b, bits));
      REQUIRE(by_bit_blasting(query, ~0U).satisfiable == Satisfiable::no);
      const Answer drawn = by_diagrams(query, 20'000);
      REQUIRE(drawn.satisfiable != Satisfiable::yes);
      as_diagrams += drawn.decided() ? 1U : 0U;
      // Bitwise operations and shifts become arithmetic only once their second operand is a constant.
      const Answer answer = by_integers(substitute(query, {{y, constant(b, bits)}}), 1'000'000);
      REQUIRE(answer.satisfiable != Satisfiable::yes);
      as_integers += answer.decided() ? 1U : 0U;
    }
  }
  CHECK(as_integers > 4 * (operations - 3));
  CHECK(as_diagrams > 4 * (operations - 6));
}

}  // namespace

TEST_CASE("lanes agree with std::uint64_t") {
  for (const unsigned bits : {1U, 2U, 3U, 4U, 15U, 16U}) {
    check_lanes<LaneForm<std::uint16_t, 8, true>>(bits);
    check_lanes<LaneForm<u64, 1, true>>(bits);
  }
  check_lanes<LaneForm<u64, 1, true>>(64);
  check_lanes<LaneForm<u64, 2, false>>(64);
}

TEST_CASE("terms, bit-vectors, diagrams and integers agree with std::uint64_t") {
  check_terms<1>();
  check_terms<2>();
  check_terms<4>();
  check_terms<64>();
}

TEST_CASE("printed C agrees with std::uint64_t") {
  std::string program = std::string(c_prelude) + "#include <stdio.h>\n";
  std::string calls;
  const auto define = [&](const std::string& name, auto body) {
    const CWord a = CWord::parameter("a", false);
    const CWord b = CWord::parameter("b", false);
    program += CPrinter().define(name, {{a.node, b.node}, {{"result", body(a, b).node}}});
  };
  define("pmu_bits_multiply_high_by_halves", multiply_high_by_halves<CWord>);
  std::string input;
  std::string output;
  for (unsigned which = 0; which < operations; ++which) {
    define("f" + std::to_string(which), [which](const CWord& a, const CWord& b) { return operation(which, a, b); });
    calls += "f" + std::to_string(which) + ", ";
    for (const auto& [a, b] : operands_for(64)) {
      if (!expected(which, a, b, 64)) continue;
      input += std::to_string(which) + " " + std::to_string(a) + " " + std::to_string(b) + "\n";
      output += std::to_string(*expected(which, a, b, 64)) + "\n";
    }
  }
  program += "u64 (*const all[])(u64, u64) = {" + calls + R"(};
    int main(void) {
      for (unsigned long long f, a, b; scanf("%llu %llu %llu", &f, &a, &b) == 3;)
        printf("%llu\n", (unsigned long long)all[f](a, b));
    })";
  CHECK(test::compile_and_run({"gcc", "-xc"}, program, input) == output);
  CHECK(test::compile_and_run({"gcc", "-U__SIZEOF_INT128__", "-xc"}, program, input) == output);
}
