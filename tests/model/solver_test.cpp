#include "model/solver.hpp"

#include <doctest/doctest.h>

#include <random>

#include "model/strategies/strategies.hpp"
#include "model/strategies/watchdog.hpp"
#include "model/symbolic.hpp"
#include "spec/counter.hpp"
#include "spec/field.hpp"

using namespace pmu::model;

namespace {

constexpr unsigned small = 4;
constexpr unsigned steps = 2'000'000;

Term random_word(std::mt19937& random, unsigned depth) {
  if (depth == 0) return random() % 3 == 0 ? constant(random(), small) : input(random() % 2 == 0 ? "x" : "y", small);
  const Term a = random_word(random, depth - 1);
  const Term b = random() % 2 == 0 ? constant(random(), small) : random_word(random, depth - 1);
  const auto op = static_cast<Op>(static_cast<unsigned>(Op::bit_not) + random() % 21);
  switch (op) {
    case Op::bit_not: return ~a;
    case Op::eq:
    case Op::ult:
    case Op::slt: return ite(binary(op, a, b), random_word(random, 0), a);
    case Op::ite: return resize(resize(a, 1) + resize(b, 1), small);
    case Op::zext: return extract(resize(a, 2 * small) * resize(b, 2 * small), 2, small);
    case Op::sext: return sign_extend(resize(a, 1 + static_cast<unsigned>(random() % 3)), small);
    case Op::trunc: return resize(resize(a, 3), small);
    default: return binary(op, a, b);
  }
}

Term word(const char* name) { return input(name, 64); }
Term number(Bits value) { return constant(value, 64); }
Term memory(Term address) { return input("memory", 64, {address}); }

}  // namespace

TEST_CASE("every strategy agrees with enumeration") {
  const std::pair<const char*, Strategy> strategies[] = {
      {"bits", by_bit_blasting},
      {"integers", by_integers},
      {"diagrams", by_diagrams},
      {"abstraction", by_abstraction},
      {"merging", [](Term formula, unsigned left) { return by_sweeping(formula, left, by_bit_blasting); }},
      {"cases", [](Term formula, unsigned left) { return by_cases(formula, left, by_bit_blasting); }}};
  std::map<std::string, int> decided;
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const TermPool pool;
    const Term x = input("x", small);
    const Term y = input("y", small);
    const Term formula = eq(random_word(random, 3), constant(random(), small)) & ult(x, constant(random(), small));
    bool satisfiable = false;
    for (Bits both = 0; both < 1U << 2 * small; ++both)
      satisfiable |= Evaluator({{x, both}, {y, both >> small}})(formula) != 0;
    for (const auto& [name, strategy] : strategies) {
      const Answer answer = strategy(formula, steps);
      if (!answer.decided()) continue;
      ++decided[name];
      INFO(std::string(name), " in round ", round);
      REQUIRE((answer.satisfiable == Satisfiable::yes) == satisfiable);
      if (satisfiable) REQUIRE((Evaluator(answer.witness)(formula) != 0));
    }
  }
  for (const auto& [name, strategy] : strategies) CHECK(decided[name] > 5);
}

TEST_CASE("inputs with equal arguments are equal") {
  const TermPool pool;
  const Term p = word("p");
  const Term q = word("q");
  CHECK(solve(eq(p, q) & ne(memory(memory(p)), memory(memory(q)))).satisfiable == Satisfiable::no);

  Term all_differ = truth(true);
  for (unsigned index = 0; index < 60; ++index) {
    all_differ = all_differ & eq(memory(input("p" + std::to_string(index), 64) + number(8)), number(index));
  }
  const Answer answer = solve(all_differ);
  REQUIRE(answer.satisfiable == Satisfiable::yes);
  CHECK((Evaluator(answer.witness)(all_differ) != 0));
  CHECK(solve(all_differ & eq(word("p7"), word("p50"))).satisfiable == Satisfiable::no);
}

TEST_CASE("equal quotients need no divider") {
  const TermPool pool;
  const Term a = word("a");
  const Term b = word("b");
  const Term sum = (a & b) + (a | b);
  const Term differ = ne(binary(Op::udiv, sum * word("c"), b), binary(Op::udiv, (a + b) * word("c"), b));
  CHECK(solve(differ).satisfiable == Satisfiable::no);
}

TEST_CASE("a limit gives no verdict") {
  const TermPool pool;
  const Term a = resize(input("a", 31), 64);
  const Term b = resize(input("b", 31), 64);
  CHECK_FALSE(solve(eq(a * b, number(Bits(1000000007) * 1500000001)), {.steps = 10'000}).decided());
}

TEST_CASE("a deep formula needs no deep stack") {
  const TermPool pool;
  Term chain = input("start", 1);
  for (unsigned index = 0; index < 20'000; ++index) chain = ite(input("c" + std::to_string(index), 1), ~chain, chain);
  CHECK(solve(chain).satisfiable == Satisfiable::yes);
}

TEST_CASE("the least witness is least in the given order") {
  const TermPool pool;
  const Term order[] = {word("a"), word("b")};
  const Term formula = eq(order[0] + order[1], number(5)) & ult(number(1000), order[0]);
  const Assignment least = least_witness(formula, solve(formula).witness, order);
  CHECK((least.at(order[0]) == 1001));
  CHECK((least.at(order[1]) == static_cast<std::uint64_t>(-996)));
}

TEST_CASE("the specification judges terms") {
  const TermPool pool;
  const Symbolic previous = Symbolic::of(word("previous"));
  const Symbolic reading = Symbolic::of(word("reading"));
  const Symbolic width = Symbolic::of(word("width"));
  const auto wrong_for_some = [&](const Symbolic& added) {
    return solve((pmu::spec::is_counter_width(width) && !pmu::spec::counts_up(added, previous, reading, width)).value);
  };
  const Symbolic shift = 64 - width;
  CHECK(wrong_for_some(((reading << shift) - (previous << shift)) >> shift).satisfiable == Satisfiable::no);
  CHECK(wrong_for_some(reading - previous).satisfiable == Satisfiable::yes);
  CHECK(solve((pmu::spec::field_value(reading, 0xff00) != (reading >> 8 & 0xff)).value).satisfiable == Satisfiable::no);
}

TEST_CASE("a watchdog counts the time that its thread computes, and not the time that it waits") {
  using namespace std::chrono_literals;
  std::atomic<bool> raised = false;
  Watchdog asleep(50ms, [&] { raised = true; });
  std::this_thread::sleep_for(100ms);
  CHECK_FALSE(asleep.stop());
  Watchdog busy(1ms, [&] { raised = true; });
  while (!raised) {
  }
  CHECK(busy.stop());
}

TEST_CASE("diagrams decide a read at every width at once, and stop at their limit") {
  const TermPool pool;
  const Term unused = number(64) - word("width");
  const Term by_shifts = lshr(shl(word("reading"), unused) + shl(~word("previous") + number(1), unused), unused);
  const Term by_mask = (word("reading") - word("previous")) & lshr(number(~Bits(0)), unused);
  CHECK(by_diagrams(ne(by_shifts, by_mask), steps).satisfiable == Satisfiable::no);
  CHECK_FALSE(by_diagrams(ne(by_shifts, by_mask), 100).decided());
  const Term wrong = ne(by_shifts, by_mask & number(~Bits(0) >> 65U));
  CHECK((Evaluator(by_diagrams(wrong, steps).witness)(wrong) != 0));
}

TEST_CASE("a remainder by a power of two is a mask") {
  const TermPool pool;
  const Term step = word("step");
  const Term differs = ne(binary(Op::urem, word("x"), step), word("x") & (step - number(1)));
  CHECK(by_abstraction(differs & is_zero(step & (step - number(1))), steps).satisfiable == Satisfiable::no);
  CHECK_FALSE(by_abstraction(differs, steps).decided());
}
