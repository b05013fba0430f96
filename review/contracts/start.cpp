#include "review/contracts/start.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/inlining.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

/// The file's read function, if it has just one.
std::optional<Reading> reader_of(Subject& subject, const Program& program) {
  std::vector<std::string> readers;
  for (const auto& [name, function] : program.functions()) {
    if (updates_count(program, name) && program.field_use(name).named.contains(previous_field)) readers.push_back(name);
  }
  if (readers.size() != 1) return std::nullopt;
  const Summary& run = subject.inquiry.run(program, readers[0], {.summarise = summarise_all_but(program, {})});
  std::optional<Reading> reading = take_apart(subject, run);
  return reading && reading->previous && reading->unclear.empty() ? reading : std::nullopt;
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
                 masks_fit_a_counter(subject, numbers);
  for (const Term input : value_inputs(numbers | start.width, true)) {
    const std::string& field = world.find(input)->label->field;
    if (field == period_field) applies = applies & in_range(input, 1, longest_period);
    if (field == left_field) applies = applies & in_range(input + word_constant(longest_period), 0, 2 * longest_period);
  }

  // A width that is read off the driver's state is read off a mask.
  for (const Term input : value_inputs(start.width, true)) {
    if (input.width() == 64 && world.find(input)->origin == Origin::memory &&
        std::ranges::count(value_inputs(start.saved), input) != 0) {
      applies = applies & is_low_mask(input);
    }
  }
  return applies;
}

}  // namespace

Term Start::agrees(const Effect& write) const {
  const Term whole = agree(saved, value_of(write), width);
  if (write.arguments.back().width() != 32) return whole;
  // A wide counter may be written in halves.
  const Term half = word_constant(32);
  Term has_high_half = truth(false);
  for (const Effect* other : writes) {
    if (other != &write)
      has_high_half = has_high_half | (other->guard & agree(model::lshr(saved, half), value_of(*other), half));
  }
  return whole | (has_high_half & agree(saved, value_of(write), half));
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
              .reader = reader_of(subject, *run.program),
              .writes = writes_of(run)};
  for (const Effect* save : saves) {
    // A caller's store may only hold the place until the counter is started.
    if (save->access.address != first->access.address || save->function != first->function) return std::nullopt;
    start.saved = model::ite(save->guard, save->arguments[0], start.saved);
  }
  Term numbers = start.saved;
  for (const Effect* write : start.writes) {
    const auto is_saved = [&](Term input) { return depends_on(start.saved, input); };
    if (std::ranges::any_of(value_inputs(value_of(*write)), is_saved)) numbers = numbers + value_of(*write);
  }
  if (start.reader)
    start.width = in_own_terms(subject.world(), likely_width(*start.reader, subject.counter_facts()), numbers);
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
