// A change to prev_count, or to what the counter is given beside it, that no clause has judged. It is never a pass.
#include <algorithm>
#include <span>

#include "review/contracts/start.hpp"

namespace pmu::review::inline symbolic {
namespace {

bool is_judged(const Subject& subject) {
  return std::ranges::count(subject.result.findings, "period.start", &Finding::property) != 0;
}

/// A read's store is not among them.
std::vector<const Effect*> start_stores(const Summary& run) {
  std::vector<const Effect*> stores = stores_to(run, previous_field);
  std::erase_if(stores, [&](const Effect* store) { return updates_count(*run.program, store->function); });
  return stores;
}

Term last_stored(const std::vector<const Effect*>& stores) {
  Term value = value_of(*stores.front());
  for (const Effect* store : stores) value = model::ite(store->guard, value_of(*store), value);
  return value;
}

/// Whether, after it has saved a reading, the new code gives that register something that the old code did not.
bool overwrites_reading(const Summary& old_run, const Summary& run, const Effect& store) {
  const std::span later(&store + 1, run.effects.data() + run.effects.size());
  return std::ranges::any_of(run.effects, [&](const Effect& read) {
    if (!read.result || read.arguments.size() != 1 || !depends_on(value_of(store), read.result)) return false;
    return std::ranges::any_of(later, [&](const Effect& write) {
      return write.arguments.size() == 2 && std::ranges::count(write.arguments, read.arguments[0]) != 0 &&
             std::ranges::none_of(old_run.effects, [&](const Effect& old) { return are_twins(old, write); });
    });
  });
}

}  // namespace

void note_moved_counter(Subject& subject, const Start& before, const Start& after, const Writes& to_counter) {
  if (is_judged(subject) || arms_visibly(*after.run)) return;
  const Term applies = before.applies & before.saves & given_by(before, to_counter).happens & after.saves;
  if (!subject.inquiry.never(applies & ~given_by(after, to_counter).happens))
    return subject.cannot_decide("period.start", "the counter is no longer written where it was");
  const Term width = before.reader ? before.width : word_constant(64);
  Term in_step = model::truth(false);
  for (const Effect* place : to_counter) {
    const Given was = given_by(before, {place});
    const Given is = given_by(after, {place});
    // Of several registers that are given 0, only those that the read reads can be the counter.
    if (to_counter.size() == 1 || !before.saved.is(0) || before.is_read(*place))
      in_step = in_step | (was.happens & is.happens & agree(was.value - before.saved, is.value - after.saved, width));
  }
  if (!subject.inquiry.never(applies & ~in_step))
    subject.cannot_decide("period.start", "the counter and prev_count move apart, in bits that the counter may have");
}

void note_changed_previous(Subject& subject, const std::optional<Start>& old_start) {
  const Summary& old_run = *subject.runs().front();
  const Summary& new_run = *subject.runs().back();
  const std::vector<const Effect*> before = start_stores(old_run);
  const std::vector<const Effect*> after = start_stores(new_run);
  const auto is_judged_there = [&](const Effect* store) {
    return store->function != subject.name() && subject.setting.edits(store->function);
  };
  if (is_judged(subject) || arms_visibly(new_run) || before.empty() || std::ranges::any_of(before, is_judged_there))
    return;
  if (after.empty())
    return subject.cannot_decide("period.start",
                                 "prev_count is no longer set here, and nothing shows where the counter starts");
  if (overwrites_reading(old_run, new_run, *after.back()))
    return subject.cannot_decide("period.start", "the counter is written after its reading is saved");
  const Term was = last_stored(before);
  const Term is = last_stored(after);
  Term differs = any_happens(before) & any_happens(after) & model::ne(was, is);
  if (old_start && old_start->reader)
    differs = differs & (old_start->applies | old_start->resumes) & ~agree(was, is, old_start->width);
  // To keep more of a reading is no fault, and another function may start the counter from any value.
  if (subject.inquiry.never(differs) || keeps_more_bits(subject, was, is) ||
      (old_start && is_used_elsewhere(subject, new_run, Use::load)))
    return;
  subject.cannot_decide("period.start", "prev_count changes, and nothing here shows where the counter starts");
}

}  // namespace pmu::review::inline symbolic
