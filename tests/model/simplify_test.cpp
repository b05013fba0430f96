#include <doctest/doctest.h>

#include <random>

#include "model/assignment.hpp"

using namespace pmu::model;

namespace {

/// A term, and the value that the operations that built it give without any rewriting.
struct Sample {
  Term term;
  Bits value;
};

Sample combine(Op op, unsigned width, const std::vector<Sample>& operands) {
  std::vector<Term> terms;
  std::vector<Bits> values;
  for (const Sample& operand : operands) {
    terms.push_back(operand.term);
    values.push_back(operand.value);
  }
  return {make(op, width, terms), fold(op, width, terms[0].width(), values)};
}

Sample fitted(const Sample& sample, unsigned width, bool with_sign) {
  if (sample.term.width() == width) return sample;
  return combine(width < sample.term.width() ? Op::trunc : with_sign ? Op::sext : Op::zext, width, {sample});
}

}  // namespace

TEST_CASE("rewriting never changes a term's value") {
  std::mt19937_64 random(1);
  const unsigned widths[] = {1, 4, 4, 16, 64};
  const auto number = [&] { return Bits(random() % 2 == 0 ? random() % 9 - 2 : random() >> (random() % 64)); };
  for (int round = 0; round < 3000; ++round) {
    const TermPool pool;
    const unsigned usual = widths[random() % 5];
    Assignment assignment;
    std::vector<Sample> samples;
    for (const char* name : {"a", "b"}) {
      samples.push_back({input(name, usual), number() & all_ones(usual)});
      assignment[samples.back().term] = samples.back().value;
    }
    const auto pick = [&](unsigned width) {
      const Bits value = number() & all_ones(width);
      if (random() % 3 == 0) return Sample{constant(value, width), value};
      return fitted(samples[random() % samples.size()], width, random() % 2 == 0);
    };
    Evaluator evaluate(assignment);
    for (int step = 0; step < 20; ++step) {
      const unsigned width = random() % 3 == 0 ? widths[random() % 5] : usual;
      const auto op = static_cast<Op>(static_cast<unsigned>(Op::bit_not) + random() % 18);
      const bool compares = op == Op::eq || op == Op::ult || op == Op::slt;
      const Sample made = op == Op::bit_not ? combine(op, width, {pick(width)})
                          : op == Op::ite   ? combine(op, width, {pick(1), pick(width), pick(width)})
                                            : combine(op, compares ? 1 : width, {pick(width), pick(width)});
      REQUIRE((evaluate(made.term) == made.value));
      REQUIRE(((made.value & ~made.term.maybe_ones()) == 0));
      samples.push_back(made);
    }
  }
}

TEST_CASE("inputs with equal arguments evaluate alike") {
  const TermPool pool;
  const Term p = input("p", 8);
  const Term q = input("q", 8);
  const Term at_p = input("memory", 8, {p});
  const Term at_q = input("memory", 8, {q});
  CHECK((Evaluator({{p, 1}, {q, 1}, {at_p, 5}, {at_q, 6}})(eq(at_p, at_q)) == 1));
  CHECK((Evaluator({{p, 1}, {q, 2}, {at_p, 5}, {at_q, 6}})(eq(at_p, at_q)) == 0));
  CHECK((substitute(at_p + at_q, {{p, q}}) == at_q + at_q));
}
