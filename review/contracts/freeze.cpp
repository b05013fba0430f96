// The freeze contract: a counter that wraps, stops, and waits for its handler.
#include "spec/freeze.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/reading.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::constant;
using model::substitute;
using model::Substitution;
using model::Symbolic;
using model::truth;
using Hardware = spec::FreezingCounter<Symbolic>;

std::vector<Term> flags_of(Subject& subject, const Reading& reading) {
  std::vector<Term> flags = reading.run->parameters;
  std::erase_if(flags, [&](Term parameter) {
    return subject.world().find(parameter)->label->is_pointer || std::ranges::count(reading.sources, parameter) != 0 ||
           parameter.width() > 32;
  });
  return flags;
}

/// Who is calling, and what the status register says.
Substitution situation(Subject& subject, const Reading& reading, const CounterFacts& facts, bool in_handler,
                       Term pending) {
  Substitution given;
  for (const Term flag : flags_of(subject, reading)) given[flag] = constant(in_handler ? 1 : 0, flag.width());
  const Substitution flags = given;
  for (const Effect& effect : reading.run->effects) {
    if (effect.kind == Effect::Kind::device_read && !substitute(effect.guard, flags).is_false() &&
        subject.world().split(effect.arguments[0]).offset == facts.overflow_status) {
      const unsigned width = effect.result.width();
      const auto index = access_to(*reading.run, "hw_perf_event.idx");
      const Term number = index ? model::resize(reading.run->initially(*index), width) : constant(0, width);
      const Term own = model::shl(constant(1, width), number & constant(width - 1, width));
      given[effect.result] =
          (model::input("the other counters' overflows", width) & ~own) | (model::sign_extend(pending, width) & own);
    }
  }
  return given;
}

/// The driver's memory: the count, the earlier reading, and anything else that a read keeps for the next.
std::vector<std::pair<Term, Term>> cells_of(Subject& subject, const Reading& reading) {
  std::vector<std::pair<Term, Term>> cells{{reading.count, reading.final_count}, {reading.previous, reading.saved}};
  for (const Term term : model::inputs_of(reading.final_count ^ reading.saved)) {
    const Input& input = *subject.world().find(term);
    if (input.origin != Origin::memory || term == reading.count || term == reading.previous) continue;
    const Term left = reading.run->finally({input.address, term.width() / 8, input.label});
    if (left != term) cells.emplace_back(term, left);
  }
  return cells;
}

class Schedule {
 public:
  Schedule(Subject& subject, const Reading& reading, Term width, const CounterFacts& facts)
      : subject_(subject), reading_(reading), width_(width), facts_(facts), cells_(cells_of(subject, reading)) {
    // Whatever else the driver remembers starts as a handler leaves it.
    for (const auto& [cell, left] : cells_)
      state_.push_back(substitute(left, situation(subject, reading, facts, true, truth(true))));
    state_[0] = state_[1] = word_constant(0);
    possible_ = spec::is_counter_width(word(width)).value;
    wrong_ = drifts_ = truth(false);
    rest_ = state_;
  }

  /// From rest, events and a read lead to any state at rest. From there come the overflow, any number of reads, and
  /// the handler. If each part leaves the driver at rest again, that covers every order by induction.
  Case state() {
    count("events before the overflow", false);
    read(false, truth(true));
    check();
    count("events up to the freeze", true);
    const Term early = model::input("a read before the handler", 1);
    Schedule repeated = *this;
    repeated.read(false, truth(true));
    const std::vector<Term> once = repeated.state_;
    repeated.read(false, truth(true));
    repeated.drift_from(once, 0);
    drifts_ = repeated.drifts_;
    read(false, early);
    read(true, truth(true));
    check();
    count("events after the handler", false);
    read(false, truth(true));
    check();

    Case side{.applies = possible_, .fails = wrong_, .calls = calls_, .least = {width_}};
    for (const auto& [name, events] : events_) side.least.push_back(events);
    side.outputs = {substitute(reading_.added, situation(subject_, reading_, facts_, true, truth(true))),
                    substitute(reading_.added, situation(subject_, reading_, facts_, false, truth(true)))};
    if (!subject_.inquiry.never(possible_ & drifts_ & ~wrong_))
      side.incomplete =
          "one overflow is counted exactly, but leaves the driver in a state that the induction does not cover";
    side.explain = [*this, early](Describer& values, Finding& finding) { explain(values, finding, early); };
    return side;
  }

 private:
  struct Row {
    Term happens;
    Term events;
    std::string what;
    std::vector<Term> values;
    bool checked = false;
  };

  void add_row(Term happens, Term events, std::string what) {
    rows_.push_back({happens,
                     events,
                     std::move(what),
                     {hardware_.counter.value, state_[1], state_[0], hardware_.true_count.value}});
  }

  void count(const std::string& name, bool overflows) {
    // The unknown is where the counter ends up, which spares the solver a chain of additions.
    const Term reached = model::input(name, 64) & spec::highest(word(width_)).value;
    const Term events =
        spec::events_until(hardware_.counter, word(reached), Symbolic::truth(truth(overflows)), word(width_)).value;
    events_.emplace_back(name, events);
    if (!overflows) possible_ = possible_ & model::ule(hardware_.counter.value, reached);
    hardware_ = {word(reached), Symbolic::truth(truth(overflows)), hardware_.true_count + word(events)};

    add_row(truth(true), events, overflows ? ", wraps, freezes" : "");
  }

  void read(bool in_handler, Term happens) {
    Substitution given = situation(subject_, reading_, facts_, in_handler, hardware_.pending.value);
    given[reading_.sources[0]] = model::resize(hardware_.counter.value, reading_.sources[0].width());
    for (std::size_t index = 0; index < cells_.size(); ++index) given[cells_[index].first] = state_[index];
    possible_ = possible_ & ~substitute(reading_.run->trapped(Trap::Kind::shift), given);
    // While an overflow is pending, a plain read may leave the counting to the handler.
    const bool may_skip = !in_handler && hardware_.pending.value.is_true();
    possible_ = possible_ & substitute(may_skip ? reading_.run->returns : reading_.active, given);
    for (std::size_t index = 0; index < cells_.size(); ++index) {
      state_[index] = model::ite(happens, substitute(cells_[index].second, given), state_[index]);
    }
    calls_.push_back({reading_.run, std::move(given)});
    if (in_handler) hardware_ = hardware_.handled();

    if (rows_.back().events && rows_.back().what.empty()) {
      const Term events = rows_.back().events;
      rows_.pop_back();
      add_row(happens, events, ", read");
    } else {
      add_row(happens, {}, in_handler ? "overflow handler" : "read");
    }
  }

  void drift_from(const std::vector<Term>& earlier, std::size_t first_cell) {
    for (std::size_t index = first_cell; index < state_.size(); ++index)
      drifts_ = drifts_ | model::ne(state_[index], earlier[index]);
  }

  void check() {
    rows_.back().checked = true;
    wrong_ = wrong_ | model::ne(state_[0], hardware_.true_count.value);
    // One wrong point makes the schedule wrong, so what follows may start from the true count.
    state_[0] = hardware_.true_count.value;
    rest_[1] = hardware_.counter.value;
    drift_from(rest_, 1);
  }

  void explain(Describer& values, Finding& finding, Term early) const {
    finding.location = reading_.location;
    finding.timeline = Timeline{.columns = {"counter", "prev_count", "count", "true count"}};
    finding.counterexample = {{"width", values.show(width_)}};
    for (const auto& [name, events] : events_) add_value(finding.counterexample, name, values.show(events));
    add_value(finding.counterexample, early.name(), values(early) != 0 ? "yes" : "no");
    for (const Row& row : rows_) {
      if (values(row.happens) == 0) continue;
      const std::string events =
          row.events ? values.show(row.events) + (values(row.events) == 1 ? " event" : " events") : "";
      Timeline::Step& step = finding.timeline->steps.emplace_back(Timeline::Step{.what = events + row.what});
      for (const Term value : row.values) step.values.push_back(values.show(value));
      const Term excess = row.values[2] - row.values[3];
      if (!row.checked || values(excess) == 0) continue;
      const bool too_many = values(model::slt(excess, word_constant(0))) == 0;
      const Term amount = too_many ? excess : word_constant(0) - excess;
      const bool a_period = values(amount) == Bits(1) << values(width_);
      step.remark = (a_period ? "one period" : values.show(amount)) + (too_many ? " too many" : " too few");
      finding.summary = fmt::format("width {}: {}{}", values.show(width_), step.remark,
                                    values(early) != 0 ? " after a read between the wrap and the handler" : "");
      add_value(finding.counterexample, "expected", values.show(row.values[3]));
      add_value(finding.counterexample, "actual", values.show(row.values[2]));
      finding.reproducer = values.program(subject_.name() + ": " + finding.summary,
                                          {{"expected", row.values[3]}, {"actual", row.values[2]}});
      finding.likelihood = values(early) != 0 ? Likelihood::on_race : Likelihood::on_wrap;
      finding.conditions = {values(early) != 0 ? "a read comes between the wrap and the handler"
                                               : "the counter overflows"};
      if (a_period)
        finding.conditions.push_back(
            fmt::format("a period is 2^width events: 4294967296 {} at 32 bits", too_many ? "too many" : "too few"));
      return;
    }
  }

  Subject& subject_;
  Reading reading_;
  Term width_;
  CounterFacts facts_;
  std::vector<std::pair<Term, Term>> cells_;
  Hardware hardware_{Symbolic(0), Symbolic::truth(truth(false)), Symbolic(0)};
  std::vector<Term> state_;
  std::vector<Term> rest_;
  std::vector<std::pair<std::string, Term>> events_;
  std::vector<Call> calls_;
  std::vector<Row> rows_;
  Term possible_;
  Term wrong_;
  Term drifts_;
};

Case handler_read(Subject& subject, Reading reading, Term width, const CounterFacts& facts, bool too_many) {
  Substitution given = situation(subject, reading, facts, true, truth(true));
  const auto cells = cells_of(subject, reading);
  for (std::size_t index = 2; index < cells.size(); ++index)
    given[cells[index].first] = substitute(cells[index].second, given);
  const Term added = substitute(reading.delta, given);
  reading.value = substitute(reading.value, given);
  const Term right =
      spec::events_until(word(reading.previous), word(reading.value), Symbolic::truth(truth(true)), word(width)).value;
  const auto explain = [=, &subject](Describer& values, Finding& finding) {
    finding.location = reading.location;
    finding.counterexample = {{"width", values.show(width)},
                              {"previous", values.show(reading.previous)},
                              {"reading", values.show(reading.value)},
                              {"expected", values.show(right)},
                              {"actual", values.show(added)}};
    finding.summary =
        fmt::format("width {}, previous {}, reads {}: adds {}, not {}", values.show(width),
                    values.show(reading.previous), values.show(reading.value), values.show(added), values.show(right));
    finding.reproducer =
        values.program(subject.name() + ": " + finding.summary, {{"expected", right}, {"actual", added}});
    finding.likelihood = Likelihood::on_wrap;
    finding.conditions = {"the counter overflows"};
  };
  const auto fits = [&](Term value) { return spec::fits(word(value), word(width)).value; };
  const Term applies = substitute(reading.active, given) & spec::is_counter_width(word(width)).value &
                       fits(reading.previous) & fits(reading.value);
  return {.applies = applies,
          .fails = subject.inquiry.never(applies & model::ne(right, added)) ? truth(false)
                   : too_many                                               ? model::ult(right, added)
                                                                            : model::ult(added, right),
          .outputs = {added},
          .calls = {{reading.run, given}},
          .least = {width, reading.previous, reading.value},
          .explain = explain};
}

}  // namespace

Reading as_plain_read(Subject& subject, const Reading& reading, const CounterFacts& facts) {
  Reading plain = reading;
  plain.given = situation(subject, reading, facts, false, truth(false));
  for (Term* term :
       {&plain.final_count, &plain.added, &plain.delta, &plain.saved, &plain.active, &plain.accumulates, &plain.value})
    *term = substitute(*term, plain.given);
  for (Term& source : plain.sources) source = substitute(source, plain.given);
  return plain;
}

bool has_handler_flag(Subject& subject, const Reading& reading) {
  const Reading plain = as_plain_read(subject, reading, {});
  const Term extra = substitute(reading.delta, situation(subject, reading, {}, true, truth(true))) - plain.delta;
  const Term width = apparent_width(plain, {});
  const Term adds_period = model::eq(extra, spec::highest(word(width)).value + word_constant(1));
  // A flag that picks a wider counter adds a period too, among other amounts.
  std::vector<std::string> assumed;
  const Term ordinary = ~reading.run->trapped() & hardware_domain(subject.inquiry, subject.setting, extra, assumed) &
                        model::ult(width, word_constant(64));
  return subject.inquiry.sometimes(~model::is_zero(extra) & adds_period) &&
         !subject.inquiry.sometimes(ordinary & model::ult(spec::highest(word(width)).value + word_constant(1), extra));
}

void state_freeze(Subject& subject, const std::vector<Reading>& readings, Term width, const CounterFacts& facts) {
  const auto claim = [&](Claim stated, const std::function<Case(const Reading&)>& state) {
    if (readings.size() == 2) stated.before = state(readings.front());
    stated.after = state(readings.back());
    subject.claim(std::move(stated));
  };
  for (const bool too_many : {true, false}) {
    claim({"freeze.read", too_many ? "too many" : "too few",
           "the handler's read adds the events through the wrap, at every width"},
          [&](const Reading& reading) { return handler_read(subject, reading, width, facts, too_many); });
  }
  if (std::ranges::any_of(readings, [](const Reading& reading) { return reading.sources.size() != 1; })) {
    return subject.cannot_decide("freeze.schedule", "the counter is read in parts");
  }
  claim({"freeze.schedule", "", "the count is true under every order of events, reads and the handler"},
        [&](const Reading& reading) { return Schedule(subject, reading, width, facts).state(); });
}

}  // namespace pmu::review::inline symbolic
