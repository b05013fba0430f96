// The arming contract where the function itself does not show the counter's width: it starts the counter from a
// constant, or leaves the write to its caller. The width then comes from the file's read function. Whether such a
// counter interrupts at all is not known, so a clause counts only if the old code kept it.
#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "review/contracts/reach.hpp"
#include "review/contracts/start.hpp"
#include "spec/period.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

/// The writes that show where the counter is, since they always give it what prev_count is given.
Writes counter_writes(Subject& subject, const Start& start, const Start& other) {
  // Many a register is given 0, so that alone shows nothing.
  const bool by_chance = start.saved.is(0) && (other.saved.is(0) || other.stores.empty());
  Writes found = start.writes;
  std::erase_if(found, [&](const Effect* write) {
    const Term happens = start.applies & start.saves & write->guard;
    return (by_chance && !start.is_read(*write)) || subject.inquiry.plainly_never(happens) ||
           !subject.inquiry.never(happens & ~start.agrees(*write));
  });
  return found;
}

Case headroom(const Start& start) {
  const Term quarter = model::lshr(spec::highest(word(start.width)).value, word_constant(2)) + word_constant(1);
  Case side = start_case(start, "which leaves the handler fewer events than", quarter);
  side.fails = lacks_headroom(start.saved, start.width);
  return side;
}

/// The caller starts the counter from what is saved here.
Case on_time(const Start& start, Term left) {
  const Term highest = spec::highest(word(start.width)).value;
  Case side = start_case(start, "but for the period that is left it must be", (word_constant(0) - left) & highest);
  side.applies = side.applies & is_sampling(*start.run);
  side.fails = mistimed(start.saved, left, start.width);
  return side;
}

Case agreement(const Start& start, const Given& given) {
  // A counter that is not written may hold anything.
  const Term held = model::ite(given.happens, given.value, start.saved + word_constant(1));
  Case side = start_case(start, "but the counter at", held & spec::highest(word(start.width)).value);
  side.applies = side.applies & given.happens;
  side.fails = ~given.agrees;
  side.explain = [explain = side.explain, written = given.happens](Describer& values, Finding& finding) {
    explain(values, finding);
    if (values(written) == 0) finding.summary += ", say, since it is not written";
  };
  return side;
}

/// Returns the writes that it took for the counter's.
Writes claim_agreement(Subject& subject, Start before, Start after) {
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
              .meaning = start_meaning,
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
  claim.may_be_fixed = !arms_visibly(*before.run) && (before.knows_width || after.knows_width);
  if (!subject.inquiry.never(claim.after.applies & (can_hold ? truth(true) : claim.after.fails)))
    subject.claim(std::move(claim));
  return to_counter;
}

void claim_period(Subject& subject, const Start& before, const Start& after) {
  if (!before.reader || !after.reader || before.stores.empty() || after.stores.empty()) return;
  // A helper of the read function, whose width it changes, is judged with that function.
  const Summary& read = *after.reader->run;
  if (before.width != after.width && read.program->reachable(read.function).contains(subject.name())) return;
  Claim room{.property = "period.headroom",
             .meaning = "the handler has a quarter of the counter's range or more to read it",
             .before = headroom(before),
             .after = headroom(after),
             .only_if_kept = true,
             .may_be_fixed = before.knows_width || after.knows_width};
  if (!fields_as_written(subject.world(), *after.run->program, after.width).is_true())
    room.assumptions = {"The counter has one of the widths that the file gives it."};
  subject.claim(std::move(room));
  if (const std::optional<Access> left = access_to(*before.run, left_field)) {
    subject.claim({.property = "period.arming",
                   .meaning = "the counter overflows after the period that is left",
                   .before = on_time(before, before.run->initially(*left)),
                   .after = on_time(after, before.run->initially(*left)),
                   .only_if_kept = true});
  }
}

/// A function that saves nothing may still start the counter from prev_count.
void claim_reload(Subject& subject, Start before, Start after) {
  before.saves = after.saves = truth(true);
  const Writes to_counter = counter_writes(subject, before, after);
  if (to_counter.empty()) return;
  const Given was = given_by(before, to_counter);
  const Given is = given_by(after, to_counter);
  Claim claim{.property = "period.start",
              .meaning = start_meaning,
              .before = agreement(before, was),
              .after = agreement(after, is),
              .only_if_kept = true};
  const bool can_hold = after.reader && subject.inquiry.never(was.happens & ~is.happens);
  if (can_hold || !subject.inquiry.never(claim.after.applies & claim.after.fails)) subject.claim(std::move(claim));
  note_moved_counter(subject, before, after, to_counter);
}

void claim_clauses(Subject& subject, const Start& before, const Start& after) {
  if (before.stores.empty() && after.stores.empty()) return claim_reload(subject, before, after);
  const auto reads_back = [&](const Start& start) {
    return std::ranges::any_of(value_inputs(start.saved),
                               [&](Term input) { return is_reading(subject.world(), start, input); });
  };
  if (reads_back(after) && !reads_back(before)) return;
  const Writes to_counter = claim_agreement(subject, before, after);
  if (!subject.is_refuted()) claim_reading_kept(subject, before, after);
  note_moved_counter(subject, before, after, to_counter);
  if (!arms_visibly(*after.run)) claim_period(subject, before, after);
}

bool names_previous(const Program& program, const std::string& function) {
  return program.function(function) != nullptr && program.field_use(function).named.contains(previous_field);
}

void state(Subject& subject) {
  const Setting& setting = subject.setting;
  if (setting.before == nullptr) return;
  const bool is_direct =
      names_previous(*setting.before, subject.name()) || names_previous(*setting.after, subject.name());
  if ((!is_direct && !setting.edits(subject.name())) || subject.runs().size() != 2 ||
      subject.counter_facts().overflow_bit)
    return;
  const Summary& old_run = *subject.runs().front();
  const Summary& new_run = *subject.runs().back();
  std::optional<Access> previous = access_to(old_run, previous_field);
  if (!previous) previous = access_to(new_run, previous_field);
  if (!previous) return;
  const std::optional<Start> before = is_direct ? start_of(subject, old_run, *previous) : std::nullopt;
  const std::optional<Start> after = before ? start_of(subject, new_run, *previous) : std::nullopt;
  if (before && after) claim_clauses(subject, *before, *after);
  note_changed_previous(subject, before);
}

bool concerns(const Program& program, const std::string& function) {
  const auto sets_previous = [&](const std::string& callee) { return only_sets_previous(program, callee); };
  return !updates_count(program, function) &&
         (names_previous(program, function) || std::ranges::any_of(program.reachable(function), sets_previous));
}

}  // namespace

const Contract start_value_contract{"period.start", concerns, state};

}  // namespace pmu::review::inline symbolic
