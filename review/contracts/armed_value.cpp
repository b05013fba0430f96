#include "review/contracts/armed_value.hpp"

#include <algorithm>

#include "review/contracts/claim.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;
using Kind = Effect::Kind;

bool is_still_used(Term period, const Summary& run) {
  return std::ranges::any_of(run.effects, [&](const Effect& effect) {
    return !effect.arguments.empty() && depends_on(effect.arguments.back(), period);
  });
}

}  // namespace

std::optional<Arming> arming_of(const Summary& run, bool width_is_known, const Arming* former) {
  const auto left = access_to(run, left_field);
  auto saves = stores_to(run, previous_field);
  auto lefts = stores_to(run, left_field);
  const bool counts = updates_count(*run.program, run.function);
  // A handler may go on to stop the event, which reads the counter again.
  const auto in_callee = [&](const Effect* store) { return counts && store->function != run.function; };
  std::erase_if(saves, in_callee);
  std::erase_if(lefts, in_callee);
  if (counts && lefts.size() != 1) return std::nullopt;
  const bool follows_former = former != nullptr && former->limited_outside && is_still_used(former->left, run);
  if (!left || (((saves.empty() && !follows_former) || !stores_to(run, count_field).empty()) && !width_is_known))
    return std::nullopt;
  const auto period = access_to(run, period_field);
  Arming arming{.run = &run,
                .left = run.initially(*left),
                .period = period ? run.initially(*period) : word_constant(usual_period),
                .saved = saves.empty() ? Term() : saves.back()->arguments[0],
                .happens = truth(false),
                .saves = any_happens(saves),
                .also_counts = counts};
  // Where an outside call limits the period, what it leaves is the period to arm.
  if (const std::vector<Term> inputs = arming.saved && !counts ? value_inputs(arming.saved) : std::vector<Term>();
      inputs.size() == 1 && inputs[0] != arming.left && inputs[0].width() == 64) {
    arming.left = inputs[0];
    arming.limited_outside = true;
  }
  if (follows_former) {
    if (!arming.saved) arming.saved = former->saved;
    arming.left = former->left;
    arming.limited_outside = true;
  }
  for (const Effect& effect : run.effects) {
    if (counts && &effect > lefts[0] && !saves.empty() && &effect > saves.back()) break;
    if (effect.kind == Kind::store || effect.kind == Kind::loop || effect.kind == Kind::unknown) continue;
    const bool is_counter = follows_former && go_to_one_place(*former->write, effect);
    for (const Term& argument : effect.arguments) {
      const bool has_period = argument.width() >= 32 && std::ranges::count(value_inputs(argument), arming.left) != 0;
      if (!has_period && !(is_counter && &argument == &effect.arguments.back())) continue;
      if (arming.written && arming.written != model::resize(argument, 64)) return std::nullopt;
      arming.written = model::resize(argument, 64);
      arming.happens = arming.happens | effect.guard;
      arming.write = &effect;
    }
  }
  if (!arming.written && follows_former) {
    arming.written = former->written;
    arming.write = former->write;
  }
  if (!arming.written || arming.left.op() != model::Op::input) return std::nullopt;
  if (counts) {
    arming.left = lefts[0]->arguments[0];
    arming.happens = arming.happens & lefts[0]->guard;
  }
  return arming;
}

Term period_to_limit(const World& world, const Arming& side) {
  const Input& limited = *world.find(side.left);
  if (limited.origin != Origin::overwritten) return {};
  const auto call = std::ranges::find_if(side.run->effects, [&](const Effect& effect) {
    return effect.kind == Kind::call && std::ranges::count(effect.arguments, limited.address) != 0;
  });
  return call == side.run->effects.end() ? Term()
                                         : side.run->memory->load(call->memory, {limited.address, 8, limited.label});
}

}  // namespace pmu::review::inline symbolic
