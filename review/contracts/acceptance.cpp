#include "review/contracts/acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/inlining.hpp"
#include "review/contracts/ordinary.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

constexpr std::size_t largest_acceptance = 4000;
constexpr const char* init_role = "pmu.event_init";
constexpr const char* add_role = "pmu.add";

Term event_of(World& world, const Summary& run) {
  const auto is_event = [&](Term parameter) { return world.find(parameter)->label->pointee == "perf_event"; };
  const auto found = std::ranges::find_if(run.parameters, is_event);
  return found == run.parameters.end() ? Term() : *found;
}

bool is_setting(Inquiry& inquiry, const Setting& setting, Term input) {
  return nature_of(inquiry, setting, input) == Nature::user;
}

/// The callback, run for the event of `run`. Null unless it is known to come first.
const Summary* run_earlier(Inquiry& inquiry, const Summary& run, const std::string& role) {
  const Program& program = *run.program;
  std::vector<std::string> found;
  for (const auto& [name, function] : program.functions()) {
    if (program.roles(name).contains(role)) found.push_back(name);
  }
  // With several, which one belongs to this function is not known.
  if (found.size() != 1 || found[0] == run.function || !event_of(inquiry.world(), run)) return nullptr;
  // `add` calls `start` itself, and is judged for how it does.
  if (role == init_role && program.reachable(found[0]).contains(run.function)) return nullptr;
  const auto [known, is_new] = inquiry.callback_runs.try_emplace({&program, found[0]});
  try {
    if (is_new) known->second = &inquiry.run(program, found[0], {.summarise = summarise_all_but(program, {})});
  } catch (const Unmodelled&) {
    return nullptr;
  }
  return known->second != nullptr && known->second->result && !known->second->parameters.empty() ? known->second
                                                                                                 : nullptr;
}

/// As `run_earlier`, if the event's settings may make it fail.
const Summary* run_add(Inquiry& inquiry, const Setting& setting, const Summary& run) {
  const Summary* add = run_earlier(inquiry, run, add_role);
  const auto decides = [&](Term input) { return is_setting(inquiry, setting, input); };
  return add != nullptr && std::ranges::any_of(value_inputs(add->result, true), decides) ? add : nullptr;
}

/// A formula about an earlier call, as one about the event of `run`. Other inputs that `may_differ` get new names.
Term carried_over(World& world, Term formula, const Summary& earlier, const Summary& run,
                  const std::function<bool(Term)>& may_differ) {
  model::Substitution renamed;
  for (const Term term : model::inputs_of(formula)) {
    if (world.find(term) != nullptr && may_differ(term))
      renamed[term] = model::input(fmt::format("in {} {}", earlier.function, term.id()), term.width());
  }
  renamed[earlier.parameters[0]] = event_of(world, run);
  return model::substitute(formula, renamed);
}

/// Whether later code finds in the field what the callback left there.
bool is_set_for_good(const Summary& callback, const std::string& field) {
  const Program& program = *callback.program;
  if (program.copied_fields().contains(field)) return true;
  // Perf's core leaves these to the driver.
  if (field != "hw_perf_event.config" && field != "hw_perf_event.config_base" && field != "hw_perf_event.event_base")
    return false;
  const std::set<std::string> own = program.reachable(callback.function);
  return std::ranges::all_of(program.functions(), [&](const auto& entry) {
    return own.contains(entry.first) || !program.field_use(entry.first).assigned.contains(field);
  });
}

struct SetUp {
  Term holds = truth(true);  ///< such fields start with what the callback leaves
  std::vector<Term> fields;
};

SetUp set_up_by(const Summary& callback) {
  SetUp set_up;
  for (const Effect& effect : callback.effects) {
    if (effect.kind != Effect::Kind::store || !is_set_for_good(callback, effect.access.label->field)) continue;
    set_up.fields.push_back(callback.initially(effect.access));
    set_up.holds = set_up.holds & model::eq(set_up.fields.back(), callback.finally(effect.access));
  }
  return set_up;
}

Term surely_succeeds(const Summary& callback) {
  Term succeeds = callback.exact() & callback.returns & model::is_zero(callback.result);
  for (const Effect& effect : callback.effects) {
    // Another file may refuse the event.
    const bool unseen = effect.kind == Effect::Kind::call && effect.result &&
                        std::ranges::count(effect.arguments, callback.parameters[0]) != 0;
    if (unseen && depends_on(callback.result, effect.result)) succeeds = succeeds & ~effect.guard;
  }
  return succeeds;
}

Term in_all(const Trials& trials, Term formula) {
  for (const Term input : model::inputs_of(formula)) {
    if (model::is_larger(formula, largest_acceptance)) break;
    const std::vector<Term> values = trials(input);
    Term in_each = values.empty() ? formula : truth(true);
    for (const Term value : values) in_each = in_each & model::substitute(formula, {{input, value}});
    formula = in_each;
  }
  return formula;
}

/// Only the event's settings, and what it sets for good, are taken to be as the callback, which may be null, found
/// them.
Term unrefused_by(Inquiry& inquiry, const Setting& setting, const Summary* callback, const Summary& run,
                  const Trials& trials = {}) {
  if (callback == nullptr) return truth(true);
  const SetUp set_up = set_up_by(*callback);
  Term may_succeed = callback->cut | (model::is_zero(callback->result) & set_up.holds);
  if (trials) may_succeed = in_all(trials, may_succeed);
  if (model::is_larger(may_succeed, largest_acceptance)) return truth(true);
  return carried_over(inquiry.world(), may_succeed, *callback, run, [&](Term input) {
    return !is_setting(inquiry, setting, input) && std::ranges::count(set_up.fields, input) == 0;
  });
}

}  // namespace

Term accepted_event(Inquiry& inquiry, const Setting& setting, const Summary& run, Term about) {
  if (run.program->roles(run.function).contains(init_role)) return truth(true);
  const Summary* init = run_earlier(inquiry, run, init_role);
  if (init == nullptr) return truth(false);
  World& world = inquiry.world();
  const auto is_result = [&](Term input) { return static_cast<bool>(world.find(input)->occurrence); };
  Term accepted = carried_over(world, surely_succeeds(*init) & set_up_by(*init).holds, *init, run, is_result);
  // What event_init accepts says nothing of a copy that other code makes.
  const auto is_loose_copy = [&](Term input) {
    return is_setting(inquiry, setting, input) &&
           run.program->copied_fields().contains(world.find(input)->label->field) && !depends_on(accepted, input);
  };
  if (model::is_larger(accepted, largest_acceptance) || std::ranges::any_of(value_inputs(about), is_loose_copy))
    return truth(false);
  return accepted & unrefused_by(inquiry, setting, run_add(inquiry, setting, run), run);
}

Term unrefused_event(Inquiry& inquiry, const Setting& setting, const Summary& run, const Trials& trials) {
  // Another file may hand such a function the event of any driver.
  const auto serves_others = [&](const auto& entry) {
    return entry.second.exported && !entry.second.address_taken &&
           run.program->reachable(entry.first).contains(run.function);
  };
  if (std::ranges::any_of(run.program->functions(), serves_others)) return truth(true);
  const Summary* init = run_earlier(inquiry, run, init_role);
  if (init == nullptr) return truth(true);
  return unrefused_by(inquiry, setting, init, run, trials) &
         unrefused_by(inquiry, setting, run_add(inquiry, setting, run), run, trials);
}

}  // namespace pmu::review::inline symbolic
