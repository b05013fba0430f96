#include "review/contracts/start.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/inlining.hpp"
#include "review/contracts/reach.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

constexpr std::size_t most_readers = 3;

void add_readers(Subject& subject, Start& start) {
  const Program& program = *start.run->program;
  std::vector<std::string> readers;
  for (const auto& [name, function] : program.functions()) {
    if (updates_count(program, name) && program.field_use(name).named.contains(previous_field)) readers.push_back(name);
  }
  if (readers.size() > most_readers) return;
  for (const std::string& name : readers) {
    const Summary& run = subject.inquiry.run(program, name, {.summarise = summarise_all_but(program, {})});
    const std::optional<Reading> reading = take_apart(subject, run);
    if (!reading || !reading->previous || !reading->unclear.empty()) continue;
    if (readers.size() == 1) start.reader = reading;
    for (const Effect& read : run.effects) {
      if (read.kind == Effect::Kind::device_read) start.counters.push_back(read.arguments[0]);
    }
  }
}

/// What gives a number to the hardware, or to a function that may write it there.
Writes writes_of(const Summary& run) {
  Writes writes;
  for (const Effect& effect : run.effects) {
    const bool may_write = effect.kind == Effect::Kind::device_write ||
                           (effect.kind == Effect::Kind::call && effect.writes_memory) ||
                           (effect.kind == Effect::Kind::assembly && !effect.result);
    if (may_write && !effect.arguments.empty() && effect.arguments.back().width() >= 32) writes.push_back(&effect);
  }
  return writes;
}

bool is_high_half(const Effect& high, const Effect& low) {
  const auto is_half = [](const Effect& write) {
    return write.kind == Effect::Kind::device_write && write.arguments.back().width() == 32;
  };
  return is_half(high) && is_half(low) && high.channel == low.channel && (high.arguments[0] - low.arguments[0]).is(4);
}

/// The read function finds the driver's state by another way. A field that both use is taken to be the same one.
Term in_own_terms(World& world, Term width, Term own) {
  const std::vector<Term> own_inputs = value_inputs(own, true);
  model::Substitution same;
  for (const Term theirs : value_inputs(width, true)) {
    const std::string& field = world.find(theirs)->label->field;
    for (const Term ours : own_inputs) {
      if (!field.empty() && world.find(ours)->label->field == field && ours.width() == theirs.width())
        same[theirs] = ours;
    }
  }
  return model::substitute(width, same);
}

Term premises(Subject& subject, const Start& start, Term numbers) {
  World& world = subject.world();
  Term applies = in_range(start.width, narrowest_counter, 64) & ~start.run->trapped(Trap::Kind::shift) &
                 masks_fit_a_counter(subject, numbers) & fields_as_written(world, *start.run->program, start.width);
  for (const Term input : value_inputs(numbers | start.width, true)) {
    const std::string& field = world.find(input)->label->field;
    if (field == period_field) applies = applies & in_range(input, 1, longest_period);
    if (field == left_field) applies = applies & is_within_a_period(input);
  }

  // A width that is read off the driver's state is read off a mask.
  for (const Term input : value_inputs(start.width, true)) {
    const auto is_written = [&](const Effect* write) { return depends_on(value_of(*write), input); };
    if (input.width() == 64 && world.find(input)->origin == Origin::memory &&
        (depends_on(start.saved, input) || std::ranges::any_of(start.writes, is_written))) {
      applies = applies & is_low_mask(input);
    }
  }
  return applies;
}

}  // namespace

Term Start::whole_value(const Effect& write) const {
  Term value = value_of(write);
  for (const Effect* other : writes) {
    if (is_high_half(*other, write))
      value = model::ite(other->guard, value_of(write) | model::shl(value_of(*other), word_constant(32)), value);
  }
  return value;
}

Term Start::agrees(const Effect& write) const {
  const Term whole = agree(saved, whole_value(write), width);
  if (write.arguments.back().width() != 32) return whole;
  // The halves of a wide counter may also lie apart.
  const Term half = word_constant(32);
  Term has_high_half = truth(false);
  for (const Effect* other : writes) {
    if (other != &write)
      has_high_half = has_high_half | (other->guard & agree(model::lshr(saved, half), value_of(*other), half));
  }
  return whole | (has_high_half & agree(saved, value_of(write), half));
}

Given given_by(const Start& start, const Writes& to_counter) {
  Given given{start.saved};
  for (const Effect* place : to_counter) {
    Term agrees = truth(false);
    for (const Effect* write : start.writes) {
      if (!go_to_one_place(*place, *write)) continue;
      given.value = model::ite(write->guard, start.whole_value(*write), given.value);
      given.happens = given.happens | write->guard;
      agrees = model::ite(write->guard, start.agrees(*write), agrees);
    }
    given.agrees = given.agrees | agrees;
  }
  return given;
}

bool is_used_elsewhere(Subject& subject, const Summary& run, Use use) {
  const Program& program = *run.program;
  const std::set<std::string> own = program.reachable(run.function);
  return std::ranges::any_of(program.functions(), [&](const auto& entry) {
    return !own.contains(entry.first) && !updates_count(program, entry.first) &&
           program.field_use(entry.first).named.contains(previous_field) &&
           subject.may_store(entry.first, previous_field) == (use == Use::store);
  });
}

bool keeps_more_bits(Subject& subject, Term was, Term is) {
  return !was.is_constant() && subject.inquiry.never(model::ne(was, is & model::constant(was.maybe_ones(), 64)));
}

bool is_reading(const World& world, const Start& start, Term term) {
  const Input* input = world.find(term);
  const auto shares_channel = [&](Term source) {
    return !input->channel.empty() && world.find(source)->channel == input->channel;
  };
  return input != nullptr && (input->origin == Origin::device ||
                              (start.reader && std::ranges::any_of(start.reader->sources, shares_channel)));
}

std::optional<Start> start_of(Subject& subject, const Summary& run, const Access& previous) {
  if (previous.size != 8) return std::nullopt;
  const auto saves = stores_to(run, previous_field);
  const Term found = run.initially(previous);
  const Effect* first = saves.empty() ? nullptr : saves[0];
  Start start{.run = &run,
              .stores = saves,
              .saves = any_happens(saves),
              .saved = first != nullptr ? first->arguments[0] : found,
              .found = found,
              .writes = writes_of(run)};
  for (const Effect* save : saves) {
    // A caller's store may only hold the place until the counter is started.
    if (save->access.address != first->access.address || save->function != first->function) return std::nullopt;
    start.saved = model::ite(save->guard, save->arguments[0], start.saved);
  }
  add_readers(subject, start);
  Term numbers = start.saved;
  for (const Effect* write : start.writes) {
    const auto is_saved = [&](Term input) { return depends_on(start.saved, input); };
    if (std::ranges::any_of(value_inputs(value_of(*write)), is_saved)) numbers = numbers + value_of(*write);
  }
  if (start.reader)
    start.width = in_own_terms(subject.world(), likely_width(*start.reader, subject.counter_facts()), numbers);
  const std::vector<Term> own = value_inputs(numbers, true);
  start.knows_width = std::ranges::all_of(value_inputs(start.width, true),
                                          [&](Term input) { return std::ranges::count(own, input) != 0; });
  const auto is_read = [&](Term input) { return is_reading(subject.world(), start, input); };
  const Term starts =
      over_choices(start.saved, [&](Term value) { return truth(std::ranges::none_of(value_inputs(value), is_read)); });
  const Term ordinary = premises(subject, start, numbers);
  start.applies = ordinary & starts;
  start.resumes = ordinary & ~starts;
  return start;
}

Case start_case(const Start& start, const char* against, Term expected) {
  const Term actual = start.left_in_previous() & spec::highest(word(start.width)).value;
  const auto explain = [=](Describer& values, Finding& finding) {
    for (const Effect* store : start.stores) {
      if (values(store->guard) != 0) finding.location = store->location;
    }
    finding.counterexample = {{"width", values.show(start.width)}};
    values.list_inputs({start.saved, expected}, finding.counterexample);
    add_value(finding.counterexample, "expected", values.show(expected));
    add_value(finding.counterexample, "actual", values.show(actual));
    finding.summary = fmt::format("{} {}: prev_count {} at {}, {} {}", start.reader ? "width" : "any width from",
                                  values.show(start.width), values(start.saves) != 0 ? "starts" : "is left",
                                  values.show(actual), against, values.show(expected));
    finding.reproducer = values.program(finding.summary, {{"expected", expected}, {"actual", actual}});
  };
  return {.applies = start.applies & start.saves,
          .outputs = {start.saved, expected},
          .calls = {{start.run}},
          .least = {start.width},
          .explain = explain};
}

}  // namespace pmu::review::inline symbolic
