#include "review/contracts/event_state.hpp"

#include <algorithm>

namespace pmu::review::inline symbolic {

bool updates_count(const Program& program, const std::string& function) {
  return program.field_use(function).written.contains(count_field);
}

std::vector<const Effect*> stores_to(const Summary& run, std::string_view field) {
  std::vector<const Effect*> stores;
  for (const Effect& effect : run.effects) {
    if (effect.kind == Effect::Kind::store && effect.access.label->field == field) stores.push_back(&effect);
  }
  return stores;
}

std::optional<Access> access_to(const Summary& run, std::string_view field) {
  const auto load = std::ranges::find_if(run.loads, [&](const Access& access) { return access.label->field == field; });
  if (load != run.loads.end()) return *load;
  const auto stores = stores_to(run, field);
  return stores.empty() ? std::nullopt : std::optional(stores.front()->access);
}

Term added_to(const Summary& run, const Access& total) {
  const Term found = run.initially(total);
  return model::substitute(run.finally(total), {{found, model::constant(0, found.width())}});
}

}  // namespace pmu::review::inline symbolic
