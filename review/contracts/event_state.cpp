#include "review/contracts/event_state.hpp"

#include <algorithm>
#include <span>

#include "review/contracts/terms.hpp"

namespace pmu::review::inline symbolic {

bool updates_count(const Program& program, const std::string& function) {
  return program.field_use(function).written.contains(count_field);
}

bool only_sets_previous(const Program& program, const std::string& function) {
  return program.field_use(function).written.contains(previous_field) && !updates_count(program, function);
}

std::vector<const Effect*> stores_to(const Summary& run, std::string_view field) {
  std::vector<const Effect*> stores;
  for (const Effect& effect : run.effects) {
    if (effect.kind == Effect::Kind::store && effect.access.label->field == field) stores.push_back(&effect);
  }
  return stores;
}

Term any_happens(const std::vector<const Effect*>& effects) {
  Term happens = model::truth(false);
  for (const Effect* effect : effects) happens = happens | effect->guard;
  return happens;
}

bool go_to_one_place(const Effect& a, const Effect& b) {
  return (a.channel == b.channel || (a.kind == Effect::Kind::device_write && a.kind == b.kind)) &&
         a.target == b.target && !a.arguments.empty() && !b.arguments.empty() &&
         std::equal(a.arguments.begin(), a.arguments.end() - 1, b.arguments.begin(), b.arguments.end() - 1);
}

bool are_twins(const Effect& a, const Effect& b) { return a.channel == b.channel && a.arguments == b.arguments; }

Term argument_differs(const Summary& before, const Summary& after,
                      const std::function<bool(const Effect&, std::size_t)>& chosen) {
  Term differs = model::truth(false);
  for (const Effect& was : before.effects) {
    for (std::size_t place = 0; place < was.arguments.size(); ++place) {
      if (was.kind == Effect::Kind::store || !chosen(was, place)) continue;
      Term happens = model::truth(false);
      Term is_given = model::truth(false);
      for (const Effect& is : after.effects) {
        if (is.channel != was.channel || is.arguments.size() != was.arguments.size()) continue;
        happens = happens | is.guard;
        is_given = is_given | (is.guard & model::eq(model::resize(was.arguments[place], 64),
                                                    model::resize(is.arguments[place], 64)));
      }
      differs = differs | (was.guard & happens & ~is_given);
    }
  }
  return differs;
}

std::optional<Access> access_to(const Summary& run, std::string_view field) {
  const auto load = std::ranges::find_if(run.loads, [&](const Access& access) { return access.label->field == field; });
  if (load != run.loads.end()) return *load;
  const auto stores = stores_to(run, field);
  return stores.empty() ? std::nullopt : std::optional(stores.front()->access);
}

bool reads_counter_first(const Summary& run) {
  const auto load =
      std::ranges::find_if(run.loads, [](const Access& each) { return each.label->field == previous_field; });
  if (load == run.loads.end() || std::ranges::none_of(run.effects, is_interference)) return false;
  const std::vector<Term> saved = value_inputs(run.finally(*load));
  return std::ranges::any_of(std::span(run.effects).first(load->effects_before), [&](const Effect& effect) {
    return effect.kind != Effect::Kind::unknown && effect.result && std::ranges::count(saved, effect.result) != 0;
  });
}

Term is_sampling(const Summary& run) {
  Term samples = model::truth(true);
  for (const Access& load : run.loads) {
    if (load.label->field == period_field || load.label->field == asked_period_field)
      samples = samples & ~model::is_zero(run.initially(load));
  }
  return samples;
}

Term added_to(const Summary& run, const Access& total) {
  const Term found = run.initially(total);
  return model::substitute(run.finally(total), {{found, model::constant(0, found.width())}});
}

}  // namespace pmu::review::inline symbolic
