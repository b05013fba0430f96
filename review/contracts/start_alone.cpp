// A patch that changes prev_count and gives the hardware nothing new. The counter is then where it was.
#include <algorithm>

#include "review/contracts/start.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

bool may_move_counter(const Effect& effect) {
  return effect.kind == Effect::Kind::device_write || effect.kind == Effect::Kind::call ||
         (effect.kind == Effect::Kind::assembly && !effect.result);
}

bool takes_reading(const World& world, const Start& start, const Effect& effect) {
  return effect.result && depends_on(start.saved, effect.result) && is_reading(world, start, effect.result);
}

Term does_likewise(const Summary& run, const Effect& effect) {
  Term does = truth(false);
  for (const Effect& own : run.effects) {
    if (are_twins(own, effect) && own.target == effect.target) does = does | own.guard;
  }
  return does;
}

/// Where `after` does something to the hardware that `before` does not.
Term acts_anew(const Summary& before, const Summary& after) {
  Term anew = truth(false);
  for (const Effect& effect : after.effects) {
    if (may_move_counter(effect)) anew = anew | (effect.guard & ~does_likewise(before, effect));
  }
  return anew;
}

/// Where the new code leaves out what the old code did to the hardware after its store, such as to start the counter.
Term stops_short(const World& world, const Start& before, const Start& after) {
  Term omits = truth(false);
  bool is_later = false;
  for (const Effect& effect : before.run->effects) {
    is_later |= !before.stores.empty() && &effect == before.stores.front();
    if (is_later && may_move_counter(effect) && !takes_reading(world, before, effect))
      omits = omits | (effect.guard & ~does_likewise(*after.run, effect));
  }
  return omits;
}

bool saves_new_answer(const World& world, const Start& before, const Start& after) {
  return std::ranges::any_of(value_inputs(after.saved), [&](Term input) {
    return world.find(input)->occurrence && !depends_on(before.saved, input);
  });
}

/// Where the new code may save what it likes, for all that the counter shows. Empty if the counter may move elsewhere.
Term is_left_alone(Subject& subject, const Start& before, const Start& after) {
  if (subject.may_be_done_elsewhere(previous_field) || saves_new_answer(subject.world(), before, after)) return {};
  return before.saves & after.run->returns & ~acts_anew(*before.run, *after.run) &
         ~stops_short(subject.world(), before, after);
}

/// Where the new code still acts on the hardware before the point at which the old code took its reading.
Term may_be_reset(const World& world, const Start& before, const Start& after) {
  Term acts = truth(false);
  for (const Effect& effect : before.run->effects) {
    if (takes_reading(world, before, effect)) break;
    if (may_move_counter(effect)) acts = acts | does_likewise(*after.run, effect);
  }
  return acts;
}

/// Where nothing else can explain why the new code saves another value than the old code's reading.
Term loses_reading(Subject& subject, const Start& before, const Start& after) {
  // A store that is still made sometimes, or by another function, may run first.
  const Term unsaved = truth(after.stores.empty() && !is_used_elsewhere(subject, *after.run, Use::store));
  const Term cut = truth(subject.inquiry.never(~model::is_zero(after.saved & ~before.saved)));
  // Which test tells when the counter goes on from a reading is a fact of the hardware.
  const Term replaced =
      ~may_be_reset(subject.world(), before, after) & truth(subject.inquiry.never(after.saves & after.resumes));
  return model::ite(after.saves, model::ite(after.resumes, cut, replaced), unsaved);
}

}  // namespace

void claim_reading_kept(Subject& subject, const Start& before, const Start& after) {
  const Term left_alone = is_left_alone(subject, before, after);
  if (!left_alone) return;
  const Term applies = before.resumes & (after.resumes | after.applies) & left_alone;
  const auto case_of = [&](Start start) {
    start.width = after.width;
    Case side = start_case(start, "but the counter, which is left alone, at",
                           before.saved & spec::highest(word(after.width)).value);
    side.applies = applies;
    side.fails = ~agree(start.left_in_previous(), before.saved, after.width);
    side.calls = {{before.run}, {after.run}};
    return side;
  };
  Claim claim{.property = "period.start",
              .clause = "left alone",
              .meaning = "prev_count is the reading of a counter that is left alone",
              .before = case_of(before),
              .after = case_of(after)};
  // To keep more of the reading than before is no fault.
  const Term keeps_more = after.saves & after.resumes & truth(keeps_more_bits(subject, before.saved, after.saved));
  claim.after.fails = claim.after.fails & ~keeps_more;
  if (subject.inquiry.never(applies & claim.after.fails)) return;
  claim.after.plausible = loses_reading(subject, before, after);
  claim.after.if_implausible = "it fails unless the counter or prev_count is set in a way that is not seen here";
  subject.claim(std::move(claim));
}

}  // namespace pmu::review::inline symbolic
