#include "review/contracts/opaque.hpp"

#include <algorithm>

namespace pmu::review::inline symbolic {

OneSided one_sided_helpers(const World& world, const Summary& before, const Summary& after) {
  // How this table relates to the current CPU's offset is not modelled.
  const auto picks_cpu = [&](const Summary& run) {
    return std::ranges::any_of(run.loads, [&](const Access& load) {
      const Object* object = world.split(load.address).object;
      return object != nullptr && object->name == "__per_cpu_offset";
    });
  };
  const auto uses_own_cpu = [](const Summary& run) {
    return std::ranges::count(run.effects, "pmuproof_this_cpu_offset", &Effect::channel) != 0;
  };
  OneSided found;
  for (const auto& [run, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    if (picks_cpu(*run) && !picks_cpu(*other) && uses_own_cpu(*other))
      return {model::truth(true), "per_cpu_ptr() in place of this_cpu_ptr()"};
    for (const Effect& effect : run->effects) {
      if (!effect.only_computes) continue;
      const auto uses = [&](const Summary* side) {
        return std::ranges::count(side->effects, effect.channel, &Effect::channel);
      };
      // One of several atomic instructions may have given way to a primitive that we model.
      if (uses(other) >= (effect.kind == Effect::Kind::assembly ? uses(run) : 1)) continue;
      found = {found.is_used | effect.guard, effect.shown};
    }
  }
  return found;
}

}  // namespace pmu::review::inline symbolic
