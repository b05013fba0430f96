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
    const bool may_write = effect.kind == Effect::Kind::device_write ||
                           (effect.kind == Effect::Kind::call && effect.writes_memory) ||
                           (effect.kind == Effect::Kind::assembly && !effect.result);
    if (may_write && !effect.arguments.empty() && effect.arguments.back().width() >= 32) writes.push_back(&effect);
  }
  return writes;
}

Term value_of(const Effect& write) { return model::resize(write.arguments.back(), 64); }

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

/// One side's stores to prev_count.
struct Start {
  const Summary* run;
  const Effect* save;  ///< the first; null if there is none
  Term saves;
  Term saved;
  Term found;  ///< what prev_count stays where it saves nothing
  std::optional<Reading> reader;
  Writes writes;
  /// With no read function to go by, the bits that any counter has.
  Term width = word_constant(narrowest_counter);
  Term applies;
  Term resumes;  ///< it would apply, but the counter goes on from a reading, which starts nothing

  Term agrees(const Effect& write) const {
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
};

/// From a device, or from the call that the read function takes its reading from.
bool is_reading(const World& world, const Start& start, Term term) {
  const Input* input = world.find(term);
  const auto shares_channel = [&](Term source) {
    return !input->channel.empty() && world.find(source)->channel == input->channel;
  };
  return input != nullptr && (input->origin == Origin::device ||
                              (start.reader && std::ranges::any_of(start.reader->sources, shares_channel)));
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

std::optional<Start> start_of(Subject& subject, const Summary& run, const Access& previous) {
  if (previous.size != 8) return std::nullopt;
  const auto saves = stores_to(run, previous_field);
  const Term found = run.initially(previous);
  const Effect* first = saves.empty() ? nullptr : saves[0];
  Start start{.run = &run,
              .save = first,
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
    start.width = in_own_terms(subject.world(), apparent_width(*start.reader, subject.counter_facts()), numbers);
  const auto is_read = [&](Term input) { return is_reading(subject.world(), start, input); };
  const Term starts =
      over_choices(start.saved, [&](Term value) { return truth(std::ranges::none_of(value_inputs(value), is_read)); });
  const Term ordinary = premises(subject, start, numbers);
  start.applies = ordinary & starts;
  start.resumes = ordinary & ~starts;
  return start;
}

/// The writes that show where the counter is, since they always give it what prev_count is given.
Writes counter_writes(Subject& subject, const Start& start, const Start& other) {
  // Many a register is given 0, so that alone shows nothing.
  const bool by_chance = start.saved.is(0) && (other.saved.is(0) || other.save == nullptr);
  const auto is_read = [&](const Effect& write) {
    return start.reader && std::ranges::any_of(start.reader->run->effects, [&](const Effect& read) {
             return read.kind == Effect::Kind::device_read && read.arguments[0] == write.arguments[0];
           });
  };
  Writes found = start.writes;
  std::erase_if(found, [&](const Effect* write) {
    const Term happens = start.applies & start.saves & write->guard;
    return (by_chance && !is_read(*write)) || subject.inquiry.plainly_never(happens) ||
           !subject.inquiry.never(happens & ~start.agrees(*write));
  });
  return found;
}

Case base(const Start& start, const char* against, Term expected) {
  const Term actual = model::ite(start.saves, start.saved, start.found) & spec::highest(word(start.width)).value;
  const auto explain = [=](Describer& values, Finding& finding) {
    if (start.save != nullptr) finding.location = start.save->location;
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

Case headroom(const Start& start) {
  const Term quarter = model::lshr(spec::highest(word(start.width)).value, word_constant(2)) + word_constant(1);
  Case side = base(start, "which leaves the handler fewer events than", quarter);
  side.fails = lacks_headroom(start.saved, start.width);
  return side;
}

/// The caller starts the counter from what is saved here.
Case on_time(const Start& start, Term left) {
  const Term highest = spec::highest(word(start.width)).value;
  Case side = base(start, "but for the period that is left it must be", (word_constant(0) - left) & highest);
  side.applies = side.applies & is_sampling(*start.run);
  side.fails = mistimed(start.saved, left, start.width);
  return side;
}

/// What the counter is last given. `to_counter` may name several places, as where one counter is special.
struct Given {
  Term value;
  Term happens = truth(false);
  Term agrees = truth(false);
};

Given given_by(const Start& start, const Writes& to_counter) {
  Given given{start.saved};
  for (const Effect* place : to_counter) {
    Term agrees = truth(false);
    for (const Effect* write : start.writes) {
      if (!go_to_one_place(*place, *write)) continue;
      given.value = model::ite(write->guard, value_of(*write), given.value);
      given.happens = given.happens | write->guard;
      agrees = model::ite(write->guard, start.agrees(*write), agrees);
    }
    given.agrees = given.agrees | agrees;
  }
  return given;
}

Case agreement(const Start& start, const Given& given) {
  // A counter that is not written may hold anything.
  const Term held = model::ite(given.happens, given.value, start.saved + word_constant(1));
  Case side = base(start, "but the counter at", held & spec::highest(word(start.width)).value);
  side.applies = side.applies & given.happens;
  side.fails = ~given.agrees;
  side.explain = [explain = side.explain, written = given.happens](Describer& values, Finding& finding) {
    explain(values, finding);
    if (values(written) == 0) finding.summary += ", say, since it is not written";
  };
  return side;
}

void claim_agreement(Subject& subject, Start before, Start after) {
  const auto find_counter = [&] {
    const Writes found = counter_writes(subject, before, after);
    return found.empty() ? counter_writes(subject, after, before) : found;
  };
  Writes to_counter = find_counter();
  // One read function may serve counters of several widths, and this function only the narrow ones.
  const bool only_narrow = to_counter.empty() && !before.width.is_constant();
  if (only_narrow) {
    for (Start* side : {&before, &after}) side->applies = side->applies & in_range(side->width, 1, 32);
    to_counter = find_counter();
  }
  const auto is_known_place = [&](const Effect* write) {
    return std::ranges::any_of(before.writes, [&](const Effect* old) { return go_to_one_place(*old, *write); });
  };
  const bool has_new_place = !std::ranges::all_of(after.writes, is_known_place);

  const Given given = given_by(after, to_counter);
  Claim claim{.property = "period.start",
              .meaning = "prev_count is the value that the counter starts from",
              .before = agreement(before, given_by(before, to_counter)),
              .after = agreement(after, given),
              .only_if_kept = true};
  if (!subject.may_be_done_elsewhere(previous_field)) {
    const Term unsaved = given.happens & ~after.saves & ~agree(after.found, given.value, after.width);
    // A counter may be reset to 0 in other ways, or have been found to hold the value already.
    const bool looks_first = std::ranges::any_of(model::inputs_of(given.happens),
                                                 [&](Term input) { return is_reading(subject.world(), after, input); });
    const Term unwritten =
        after.saves & ~given.happens & ~model::is_zero(after.saved) & truth(!has_new_place && !looks_first);
    // To save the reading of a counter that is left alone is right.
    const Term resumed = before.resumes & before.saves & ~given_by(before, to_counter).happens;
    claim.before->applies = claim.before->applies | resumed;
    claim.before->fails = claim.before->fails & ~resumed;
    const Term dropped = after.applies & claim.before->applies & (unsaved | unwritten);
    claim.after.applies = claim.after.applies | dropped;
    claim.after.fails = claim.after.fails | dropped;
  }
  // That the low bits agree proves nothing of the others.
  const Term stops_resuming = before.resumes & before.saves & ~(after.saves & after.resumes);
  const bool can_hold = !only_narrow && subject.inquiry.plainly_never(stops_resuming & ~given.happens) &&
                        before.reader && after.reader && !arms_visibly(*after.run) &&
                        (!has_new_place || subject.inquiry.never(claim.before->applies & after.saves & ~given.happens));
  // There the function's own width, which the arming contract goes by, beats that of the read.
  claim.may_be_fixed = !arms_visibly(*before.run);
  if (!subject.inquiry.never(claim.after.applies & (can_hold ? truth(true) : claim.after.fails)))
    subject.claim(std::move(claim));
}

void state(Subject& subject) {
  if (subject.runs().size() != 2 || subject.counter_facts().overflow_bit) return;
  const Summary& old_run = *subject.runs().front();
  const Summary& new_run = *subject.runs().back();
  std::optional<Access> previous = access_to(old_run, previous_field);
  if (!previous) previous = access_to(new_run, previous_field);
  if (!previous) return;
  const std::optional<Start> before = start_of(subject, old_run, *previous);
  const std::optional<Start> after = start_of(subject, new_run, *previous);
  if (!before || !after) return;
  const auto reads_back = [&](const Start& start) {
    return std::ranges::any_of(value_inputs(start.saved),
                               [&](Term input) { return is_reading(subject.world(), start, input); });
  };
  if (reads_back(*after) && !reads_back(*before)) return;
  claim_agreement(subject, *before, *after);

  if (arms_visibly(new_run) || !before->reader || !after->reader || before->save == nullptr || after->save == nullptr)
    return;
  subject.claim({.property = "period.headroom",
                 .meaning = "the handler has a quarter of the counter's range or more to read it",
                 .before = headroom(*before),
                 .after = headroom(*after),
                 .only_if_kept = true});
  if (const std::optional<Access> left = access_to(old_run, left_field)) {
    subject.claim({.property = "period.arming",
                   .meaning = "the counter overflows after the period that is left",
                   .before = on_time(*before, old_run.initially(*left)),
                   .after = on_time(*after, old_run.initially(*left)),
                   .only_if_kept = true});
  }
}

}  // namespace

const Contract start_value_contract{"period.start", only_sets_previous, state};

}  // namespace pmu::review::inline symbolic
