#include "review/contracts/counter_claims.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/written_previous.hpp"
#include "spec/counter.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Op;
using model::truth;

constexpr const char* high_bits = "prev_count has bits above the counter's width";

}  // namespace

CounterClaims::CounterClaims(Subject& subject, std::vector<Reading> readings, const CounterFacts& facts)
    : subject_(subject),
      inquiry_(subject.inquiry),
      readings_(std::move(readings)),
      facts_(facts),
      restarts_(restarts()) {}

Term CounterClaims::state() {
  std::vector<Term> widths;
  std::vector<bool> exact;
  bool is_known = true;
  for (const Reading& reading : readings_) {
    widths.push_back(apparent_width(reading, facts_));
    const model::Answer& inexact = inquiry_.solve(premises(reading, widths.back()) & ~is_exact(reading, widths.back()));
    exact.push_back(inexact.satisfiable == model::Satisfiable::no);
    is_known = is_known && inexact.decided();
  }
  // A width that is guessed for arithmetic which may be right would show failures that are none.
  if (!is_known && !exact.front() && !exact.back()) {
    subject_.cannot_decide("counter.read", solver_limit);
    return widths.back();
  }
  if (!exact.front() && exact.back() && (is_widened_to_a_word(widths.back()) || is_narrowed(widths.back()))) {
    subject_.cannot_decide("counter.width", width_changes);
    return widths.back();
  }
  if (readings_.size() == 2 && exact.front()) keep_whole_reading(widths.front());
  // Arithmetic that is right shows the device's width, and the other side is held to it.
  if (!exact.front() || !exact.back()) {
    widths.assign(widths.size(), exact.front()  ? widths.front()
                                 : exact.back() ? widths.back()
                                                : likely_width(readings_.front(), facts_));
  }
  if (!exact.back() && !exact.front() && adds_something_else(readings_.back())) {
    subject_.cannot_decide("counter.read", "what it adds depends on more than two readings that are known as such");
    return widths.back();
  }
  // An old defect is the same one, by whichever way the counter is now read.
  const Reading& old_reading = readings_.front();
  const Term one_counter =
      exact.front() || (old_reading.sources == readings_.back().sources && old_reading.value.op() != Op::ite)
          ? truth(true)
          : model::eq(old_reading.value, readings_.back().value);
  for (const bool too_many : {true, false}) {
    claim({"counter.read", too_many ? "too many" : "too few", "a read adds the events since the last, at every width"},
          widths, [&](const Reading& reading, Term width) {
            Case side = miscount(reading, width, too_many);
            side.plausible = one_counter & (side.fails.is_false() ? truth(true) : is_reachable(reading, width));
            side.outputs[0] = model::ite(one_counter, side.outputs[0], word_constant(0));
            return side;
          });
  }
  if (!readings_.back().rearms)
    claim({"counter.resume", "", "the next read starts from this one"}, widths,
          [&](const Reading& reading, Term width) { return resume(reading, width); });
  if (readings_.size() == 2) compare_units(widths.front(), widths.back());
  if (readings_.size() == 2 && exact.back()) compare_readings(widths.front(), widths.back());
  return widths.back();
}

bool CounterClaims::always_exact() {
  const Term width = apparent_width(readings_.back(), facts_);
  const Case resumed = resume(readings_.back(), width);
  return inquiry_.never(resumed.applies & (resumed.fails | ~is_exact(readings_.back(), width)));
}

void CounterClaims::claim(Claim claim, const std::vector<Term>& widths,
                          const std::function<Case(const Reading&, Term)>& state) {
  claim.assumptions = assumptions_;
  if (readings_.size() == 2) claim.before = state(readings_.front(), widths.front());
  claim.after = state(readings_.back(), widths.back());
  subject_.claim(std::move(claim));
}

std::vector<Term> CounterClaims::masks_of(const Reading& reading) const {
  std::vector<Term> masks;
  for (const Term term : model::subterms(reading.delta)) {
    if (term.op() != Op::bit_and || term.width() < 32) continue;
    for (Term operand : term.operands()) {
      if (operand.op() == Op::zext) operand = operand[0];
      const bool counted = operand == reading.previous || std::ranges::count(reading.sources, operand) != 0;
      const bool masks_count =
          std::ranges::any_of(reading.sources, [&](Term source) { return depends_on(term, source); });
      if (operand.op() == Op::input && !counted && masks_count) masks.push_back(operand);
    }
  }
  return masks;
}

Term CounterClaims::premises(const Reading& reading, Term width) {
  Term accumulates = truth(false);
  Term given = reading.active & spec::is_counter_width(word(width)).value;
  if (!restarts_) given = given & spec::fits(word(reading.value), word(width)).value;
  for (const Reading& side : readings_) {
    accumulates = accumulates | side.accumulates;
    for (const Term mask : masks_of(side)) {
      given = given & is_low_mask(mask);
      if (facts_.width)
        given = given & model::eq(model::resize(mask, 64), spec::highest(word(word_constant(*facts_.width))).value);
      assumptions_.push_back(subject_.world().find(mask)->label->name + " is the mask of the counter's bits.");
    }
    // A shift that the old code needs to be in range shows what its operands can be.
    if (&side == &readings_.front()) given = given & ~side.run->trapped(Trap::Kind::shift);
  }
  if (facts_.rolls_back != 0) given = given & ~in_range(reading.previous - reading.value, 1, facts_.rolls_back - 1);
  return given & subject_.masks_in_step() & accumulates &
         hardware_domain(inquiry_, subject_.setting, reading.delta & width, assumptions_);
}

Term CounterClaims::is_reachable(const Reading& reading, Term width) {
  if (restarts_ || subject_.setting.stand_ins() != nullptr) return truth(true);
  const auto starts = fixed_start_values(inquiry_, *reading.run->program);
  if (!starts) return truth(true);
  Term reachable = spec::fits(word(reading.previous), word(width)).value;
  for (const Term start : *starts) reachable = reachable | model::eq(reading.previous, model::resize(start, 64));
  return reachable;
}

Term CounterClaims::expected(const Reading& reading, Term width) const {
  return (facts_.counts_down ? reading.previous - reading.value : reading.value - reading.previous) &
         spec::highest(word(width)).value;
}

Term CounterClaims::is_exact(const Reading& reading, Term width) const {
  const auto counts = facts_.counts_down ? spec::counts_down<model::Symbolic> : spec::counts_up<model::Symbolic>;
  return reading.accumulates &
         counts(word(reading.delta), word(reading.previous), word(reading.value), word(width)).value;
}

bool CounterClaims::adds_something_else(const Reading& reading) const {
  const std::vector<Term> masks = masks_of(reading);
  return std::ranges::any_of(value_inputs(reading.delta), [&](Term input) {
    const bool counted = input == reading.previous || std::ranges::count(reading.sources, input) != 0;
    return !counted && input.width() > 8 && std::ranges::count(masks, input) == 0 &&
           nature_of(inquiry_, subject_.setting, input) == Nature::other && !only_shifts(reading.delta, input);
  });
}

bool CounterClaims::only_shifts(Term delta, Term input) {
  model::Substitution counts;
  for (const Term term : model::subterms(delta)) {
    if (is_shift(term.op()) && !term[1].is_constant()) counts[term[1]] = model::constant(1, term.width());
  }
  return std::ranges::count(value_inputs(model::substitute(delta, counts)), input) == 0;
}

void CounterClaims::show_inputs(const Reading& reading, Term width, Describer& values, Finding& finding) const {
  finding.location = reading.location;
  finding.counterexample = {{"width", values.show(width)},
                            {"previous", values.show(reading.previous)},
                            {"reading", values.show(reading.value)}};
  std::vector<Term> shown = reading.sources;
  shown.push_back(reading.previous);
  // The old count matters only to code that does not simply add to it.
  values.list_inputs({values(reading.accumulates) != 0 ? reading.added : reading.final_count - reading.count},
                     finding.counterexample, shown);
}

Case CounterClaims::miscount(const Reading& reading, Term width, bool too_many) {
  const Term right = expected(reading, width);
  const Term actual = model::ite(reading.accumulates, reading.delta, reading.final_count - reading.count);
  const Term wrong = ~is_exact(reading, width) & (too_many ? model::slt(right, actual) : model::slt(actual, right));
  const auto explain = [=, this](Describer& values, Finding& finding) {
    show_inputs(reading, width, values, finding);
    add_value(finding.counterexample, "expected", values.show(right));
    add_value(finding.counterexample, "actual", values.show(actual, true));
    finding.summary = fmt::format("width {}, previous {}, reads {}: adds {}, not {}", values.show(width),
                                  values.show(reading.previous), values.show(reading.value), values.show(actual, true),
                                  values.show(right));
    const Term at_this_width = expected(reading, model::constant(values(width), width.width()));
    finding.reproducer =
        values.program(subject_.name() + ": " + finding.summary, {{"expected", at_this_width}, {"actual", actual}});
    rank(reading, width, wrong, finding);
  };
  return {.applies = premises(reading, width),
          .fails = inquiry_.never(premises(reading, width) & ~is_exact(reading, width)) ? truth(false) : wrong,
          .outputs = {actual},
          .calls = {{reading.run, reading.given}},
          .least = {width, reading.previous, reading.value},
          .explain = explain};
}

void CounterClaims::rank(const Reading& reading, Term width, Term fails, Finding& finding) {
  const Term highest = spec::highest(word(width)).value;
  fails = fails & premises(reading, width) & model::ule(reading.previous, highest);
  const Term half = model::lshr(highest, word_constant(1));
  const Term short_gap = model::ule(expected(reading, width), half);
  const Term wraps =
      facts_.counts_down ? model::ult(reading.previous, reading.value) : model::ult(reading.value, reading.previous);
  if (inquiry_.sometimes(fails & short_gap & ~wraps & model::ule(reading.value, half))) return;
  if (inquiry_.sometimes(fails & short_gap)) {
    finding.likelihood = Likelihood::on_wrap;
    finding.conditions = {inquiry_.sometimes(fails & short_gap & ~wraps)
                              ? "the counter is in the upper half of its range"
                              : "the counter wraps between two reads"};
  } else {
    finding.likelihood = Likelihood::after_long_gap;
    finding.conditions = {inquiry_.sometimes(fails) ? "half the counter's range passes between two reads" : high_bits};
  }
}

}  // namespace pmu::review::inline symbolic
