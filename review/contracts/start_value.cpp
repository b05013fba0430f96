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

Term width_by_reader(Subject& subject, const Program& program) {
  std::vector<std::string> readers;
  for (const auto& [name, function] : program.functions()) {
    if (updates_count(program, name) && program.field_use(name).named.contains(previous_field)) readers.push_back(name);
  }
  if (readers.size() != 1) return {};
  const Summary& run = subject.inquiry.run(program, readers[0], {.summarise = summarise_all_but(program, {})});
  const std::optional<Reading> reading = take_apart(subject, run);
  return reading && reading->previous && reading->unclear.empty() ? apparent_width(*reading, subject.counter_facts())
                                                                  : Term();
}

/// The last number that goes to the hardware, or to a function that may write it there.
Term handed_over(const Summary& run, const Effect& save) {
  Term last;
  for (const Effect& effect : run.effects) {
    const bool writes =
        effect.kind == Effect::Kind::device_write || (effect.kind == Effect::Kind::call && effect.writes_memory);
    if (!writes || effect.arguments.empty() || effect.arguments.back().width() < 32) continue;
    const Term value = effect.arguments.back();
    if (std::ranges::count(run.parameters, value) != 0) continue;
    const Term wide = model::resize(value, 64);
    last = last ? model::ite(effect.guard, wide, last) : model::ite(effect.guard, wide, save.arguments[0]);
  }
  return last ? last : save.arguments[0];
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

std::optional<Case> state_case(Subject& subject, const Summary& run, Term width, bool about_headroom) {
  const auto saves = stores_to(run, previous_field);
  if (saves.size() != 1 || saves[0]->access.size != 8) return std::nullopt;
  const Term saved = saves[0]->arguments[0];
  const Term written = handed_over(run, *saves[0]);
  width = in_own_terms(subject.world(), width, saved | written);
  const Term highest = spec::highest(word(width)).value;
  Term applies = saves[0]->guard & in_range(width, narrowest_counter, 64) & ~run.trapped(Trap::Kind::shift);
  for (const Term input : value_inputs(saved | written | width, true)) {
    const std::string& field = subject.world().find(input)->label->field;
    if (field == period_field) applies = applies & in_range(input, 1, longest_period);
    if (field == left_field) applies = applies & in_range(input + word_constant(longest_period), 0, 2 * longest_period);
  }
  // Going on from a reading starts nothing.
  const auto is_reading = [&](Term input) { return subject.world().find(input)->origin == Origin::device; };
  applies = applies & over_choices(saved, [&](Term value) {
              return truth(std::ranges::none_of(value_inputs(value), is_reading));
            });
  // A width that is read off the driver's state is read off a mask.
  for (const Term input : value_inputs(width, true)) {
    if (input.width() == 64 && subject.world().find(input)->origin == Origin::memory &&
        std::ranges::count(value_inputs(saved), input) != 0) {
      applies = applies & is_low_mask(input);
    }
  }
  const Term expected = about_headroom ? model::lshr(highest, word_constant(2)) + word_constant(1) : written & highest;
  const auto explain = [=, location = saves[0]->location](Describer& values, Finding& finding) {
    finding.location = location;
    finding.counterexample = {{"width", values.show(width)}};
    values.list_inputs({saved, written}, finding.counterexample);
    add_value(finding.counterexample, "expected", values.show(expected));
    add_value(finding.counterexample, "actual", values.show(saved & highest));
    finding.summary = fmt::format(
        "width {}: prev_count starts at {}, {} {}", values.show(width), values.show(saved & highest),
        about_headroom ? "which leaves the handler fewer events than" : "but the counter at", values.show(expected));
    finding.reproducer = values.program(finding.summary, {{"expected", expected}, {"actual", saved & highest}});
  };
  const auto holds = about_headroom ? spec::leaves_a_quarter(word(saved), word(width))
                                    : spec::counts_up(word(word_constant(0)), word(saved), word(written), word(width));
  return Case{
      .applies = applies, .fails = ~holds.value, .outputs = {saved, written}, .least = {width}, .explain = explain};
}

void state(Subject& subject) {
  if (subject.runs().size() != 2 || subject.counter_facts().overflow_bit || arms_visibly(*subject.runs().back()))
    return;
  std::map<const Summary*, Term> widths;
  for (const Summary* run : subject.runs()) {
    widths[run] = width_by_reader(subject, *run->program);
    if (!widths[run]) return;
  }
  subject.claim({.property = "period.headroom",
                 .meaning = "the handler has a quarter of the counter's range or more to read it",
                 .only_if_kept = true},
                [&](const Summary& run) { return state_case(subject, run, widths.at(&run), true); });
  subject.claim({.property = "period.start",
                 .meaning = "prev_count is the value that the counter starts from",
                 .only_if_kept = true},
                [&](const Summary& run) { return state_case(subject, run, widths.at(&run), false); });
}

bool concerns(const Program& program, const std::string& function) {
  return program.field_use(function).written.contains(previous_field) && !updates_count(program, function);
}

}  // namespace

const Contract start_value_contract{"period.start", concerns, state};

}  // namespace pmu::review::inline symbolic
