// The arming contract where the function itself does not show the counter's width: it starts the counter from a
// constant, or leaves the write to its caller. The width then comes from the file's read function. Whether such a
// counter interrupts at all is not known, so a clause counts only if the old code kept it.
#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "review/contracts/inlining.hpp"
#include "review/contracts/reading.hpp"
#include "spec/period.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;
using Writes = std::vector<const Effect*>;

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
    const bool may_write =
        effect.kind == Effect::Kind::device_write || (effect.kind == Effect::Kind::call && effect.writes_memory);
    if (may_write && !effect.arguments.empty() && effect.arguments.back().width() >= 32) writes.push_back(&effect);
  }
  return writes;
}

Term value_of(const Effect& write) { return model::resize(write.arguments.back(), 64); }

bool go_to_one_place(const Effect& a, const Effect& b) {
  return a.channel == b.channel && a.target == b.target &&
         std::equal(a.arguments.begin(), a.arguments.end() - 1, b.arguments.begin(), b.arguments.end() - 1);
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

/// One side's store to prev_count.
struct Start {
  const Summary* run;
  const Effect* save;
  Term saved;
  std::optional<Reading> reader;
  Writes writes;
  /// With no read function to go by, the bits that any counter has.
  Term width = word_constant(narrowest_counter);
  Term applies;

  Term agrees(const Effect& write) const {
    return spec::counts_up(word(word_constant(0)), word(saved), word(value_of(write)), word(width)).value;
  }
};

Term premises(Subject& subject, const Start& start, Term numbers) {
  World& world = subject.world();
  Term applies = start.save->guard & in_range(start.width, narrowest_counter, 64) &
                 ~start.run->trapped(Trap::Kind::shift) & masks_fit_a_counter(subject, numbers);
  for (const Term input : value_inputs(numbers | start.width, true)) {
    const std::string& field = world.find(input)->label->field;
    if (field == period_field) applies = applies & in_range(input, 1, longest_period);
    if (field == left_field) applies = applies & in_range(input + word_constant(longest_period), 0, 2 * longest_period);
  }
  // Going on from a reading starts nothing.
  const auto is_reading = [&](Term input) { return world.find(input)->origin == Origin::device; };
  applies = applies & over_choices(start.saved, [&](Term value) {
              return truth(std::ranges::none_of(value_inputs(value), is_reading));
            });
  // A width that is read off the driver's state is read off a mask.
  for (const Term input : value_inputs(start.width, true)) {
    if (input.width() == 64 && world.find(input)->origin == Origin::memory &&
        std::ranges::count(value_inputs(start.saved), input) != 0) {
      applies = applies & is_low_mask(input);
    }
  }
  return applies;
}

std::optional<Start> start_of(Subject& subject, const Summary& run) {
  const auto saves = stores_to(run, previous_field);
  if (saves.size() != 1 || saves[0]->access.size != 8) return std::nullopt;
  Start start{&run, saves[0], saves[0]->arguments[0], reader_of(subject, *run.program), writes_of(run)};
  Term numbers = start.saved;
  for (const Effect* write : start.writes) {
    const auto is_saved = [&](Term input) { return depends_on(start.saved, input); };
    if (std::ranges::any_of(value_inputs(value_of(*write)), is_saved)) numbers = numbers + value_of(*write);
  }
  if (start.reader)
    start.width = in_own_terms(subject.world(), apparent_width(*start.reader, subject.counter_facts()), numbers);
  start.applies = premises(subject, start, numbers);
  return start;
}

/// The writes that show where the counter is, since they always give it what prev_count is given.
Writes counter_writes(Subject& subject, const Start& start, const Start& other) {
  // Many a register is given 0, so that alone shows nothing.
  const bool by_chance = start.saved.is(0) && other.saved.is(0);
  const auto is_read = [&](const Effect& write) {
    return start.reader && std::ranges::any_of(start.reader->run->effects, [&](const Effect& read) {
             return read.kind == Effect::Kind::device_read && read.arguments[0] == write.arguments[0];
           });
  };
  Writes found = start.writes;
  std::erase_if(found, [&](const Effect* write) {
    const Term happens = start.applies & write->guard;
    return (by_chance && !is_read(*write)) || subject.inquiry.plainly_never(happens) ||
           !subject.inquiry.never(happens & ~start.agrees(*write));
  });
  return found;
}

Case base(const Start& start, const char* against, Term expected) {
  const Term actual = start.saved & spec::highest(word(start.width)).value;
  const auto explain = [=](Describer& values, Finding& finding) {
    finding.location = start.save->location;
    finding.counterexample = {{"width", values.show(start.width)}};
    values.list_inputs({start.saved, expected}, finding.counterexample);
    add_value(finding.counterexample, "expected", values.show(expected));
    add_value(finding.counterexample, "actual", values.show(actual));
    finding.summary = fmt::format("{} {}: prev_count starts at {}, {} {}", start.reader ? "width" : "any width from",
                                  values.show(start.width), values.show(actual), against, values.show(expected));
    finding.reproducer = values.program(finding.summary, {{"expected", expected}, {"actual", actual}});
  };
  return {.applies = start.applies,
          .outputs = {start.saved, expected},
          .calls = {{start.run}},
          .least = {start.width},
          .explain = explain};
}

Case headroom(const Start& start) {
  const Term quarter = model::lshr(spec::highest(word(start.width)).value, word_constant(2)) + word_constant(1);
  Case side = base(start, "which leaves the handler fewer events than", quarter);
  side.fails = ~spec::leaves_a_quarter(word(start.saved), word(start.width)).value;
  return side;
}

Case agreement(const Start& start, const Writes& to_counter) {
  Term written = start.saved;
  Term any = truth(false);
  Term agreed = truth(false);
  for (const Effect* write : start.writes) {
    if (std::ranges::none_of(to_counter, [&](const Effect* known) { return go_to_one_place(*known, *write); }))
      continue;
    written = model::ite(write->guard, value_of(*write), written);
    any = any | write->guard;
    agreed = agreed | (write->guard & start.agrees(*write));
  }
  Case side = base(start, "but the counter at", written & spec::highest(word(start.width)).value);
  side.applies = side.applies & any;
  side.fails = ~agreed;
  return side;
}

void state(Subject& subject) {
  if (subject.runs().size() != 2 || subject.counter_facts().overflow_bit || arms_visibly(*subject.runs().back()))
    return;
  const std::optional<Start> before = start_of(subject, *subject.runs().front());
  const std::optional<Start> after = start_of(subject, *subject.runs().back());
  if (!before || !after) return;
  const bool has_width = before->reader && after->reader;
  if (has_width) {
    subject.claim({.property = "period.headroom",
                   .meaning = "the handler has a quarter of the counter's range or more to read it",
                   .before = headroom(*before),
                   .after = headroom(*after),
                   .only_if_kept = true});
  }
  Writes to_counter = counter_writes(subject, *before, *after);
  if (to_counter.empty()) to_counter = counter_writes(subject, *after, *before);
  const Case now = agreement(*after, to_counter);
  // That the low bits agree proves nothing of the others.
  if (subject.inquiry.never(has_width ? now.applies : now.applies & now.fails)) return;
  subject.claim({.property = "period.start",
                 .meaning = "prev_count is the value that the counter starts from",
                 .before = agreement(*before, to_counter),
                 .after = now,
                 .only_if_kept = true});
}

bool concerns(const Program& program, const std::string& function) {
  return program.field_use(function).written.contains(previous_field) && !updates_count(program, function);
}

}  // namespace

const Contract start_value_contract{"period.start", concerns, state};

}  // namespace pmu::review::inline symbolic
