#include "review/contracts/reach.hpp"

#include <algorithm>
#include <limits>

#include "review/contracts/acceptance.hpp"
#include "review/contracts/contracts.hpp"
#include "review/contracts/ordinary.hpp"
#include "review/contracts/written_previous.hpp"
#include "review/execute/event_table.hpp"
#include "review/execute/field_values.hpp"

namespace pmu::review::inline symbolic {
namespace {

using Terms = std::vector<Term>;

constexpr std::uint64_t usual_counters = 8;

/// What the driver gives the field that `term` is read from. Empty if that is not known.
Terms numbers_given(World& world, const Program& program, Term term) {
  const Input* input = world.find(term);
  if (input == nullptr || input->origin != Origin::memory ||
      term.width() != 8 * (input->label->end - input->label->start))
    return {};
  Terms numbers;
  for (const std::uint64_t value : values_given(program, *input->label))
    numbers.push_back(model::constant(value, term.width()));
  return numbers;
}

/// Likewise for a pointer that `formula` tells the device's kind by.
Terms addresses_given(World& world, const Program& program, Term term, Term formula) {
  const Input* input = world.find(term);
  if (input == nullptr || input->origin != Origin::memory || !input->label->is_pointer) return {};
  Terms addresses;
  for (const std::string& name : constants_pointed_to(program, *input->label))
    addresses.push_back(world.address(world.object(Object::Kind::symbol, name, program.global(name)->size).address));
  const auto is_tested = [&](Term address) {
    return std::ranges::count(model::subterms(formula), model::eq(term, address)) != 0;
  };
  return std::ranges::any_of(addresses, is_tested) ? addresses : Terms();
}

/// The mask of a counter's bits, as against one with a bit for each counter, is a run of low bits.
Term plain_masks(World& world, Term formula) {
  Term plain = model::truth(true);
  for (const Term term : value_inputs(formula, true)) {
    const Input* input = world.find(term);
    if (input != nullptr && term.width() == 64 &&
        (input->label->field.ends_with(".counter_mask") || input->label->field.ends_with("val_mask")))
      plain = plain & is_low_mask(term);
  }
  return plain;
}

/// -1 stands for no counter, which only code that tests the number expects.
Term counters_below(std::uint64_t count, World& world, const Summary& run, Term formula) {
  Term below = model::truth(true);
  for (const Term term : value_inputs(formula, true)) {
    const Input* input = world.find(term);
    if (input == nullptr || input->label->field != "hw_perf_event.idx") continue;
    const bool is_tested = std::ranges::count(model::subterms(run.tests), term) != 0;
    below = below & in_range(term + model::constant(1, term.width()), is_tested ? 0 : 1, count);
  }
  return below;
}

/// What unread callers pass is small, as a counter's number or a few flags are. A count or a period has 64 bits.
Term small_arguments(Inquiry& inquiry, const Setting& setting, Term formula) {
  Term small = model::truth(true);
  for (const Term term : value_inputs(formula, true)) {
    const Input* input = inquiry.world().find(term);
    if (input != nullptr && input->origin == Origin::parameter && !input->label->is_pointer && term.width() >= 8 &&
        term.width() <= 32 && nature_of(inquiry, setting, term) != Nature::width)
      small = small & in_range(term, 0, usual_counters - 1);
  }
  return small;
}

/// The perf core gives no longer ones, and `limit_period` gets none below 1.
Term usual_periods(World& world, const Summary& run, Term formula) {
  const bool limits = limit_contract.concerns(*run.program, run.function);
  Term usual = model::truth(true);
  for (const Term term : value_inputs(formula, true)) {
    const Input* input = world.find(term);
    if (input == nullptr || term.width() != 64) continue;
    const std::string& field = input->label->field;
    if (field == period_field) usual = usual & in_range(term, 0, longest_period);
    if (field == left_field) usual = usual & in_range(term + word_constant(longest_period), 0, 2 * longest_period - 1);
    if (limits && input->origin == Origin::memory && input->address == run.parameters.back())
      usual = usual & in_range(term, 1, longest_period);
  }
  return usual;
}

/// An earlier reading that any counter of 32 bits may give, also after an interrupt has added to it.
Term narrow_previous(Inquiry& inquiry, const Program& program, Term formula) {
  Term narrow = model::truth(true);
  for (const Term term : value_inputs(formula, true)) {
    const Input* input = inquiry.world().find(term);
    if (input != nullptr && term.width() == 64 &&
        (input->label->field == previous_field || input->origin == Origin::interference))
      narrow = narrow & in_range(term, 0, std::numeric_limits<std::int32_t>::max());
  }
  return narrow.is_true() || fixed_start_values(inquiry, program) ? narrow : model::truth(true);
}

/// It runs only for callbacks that the file gives other functions too, as one for each kind of device.
bool serves_some_devices(const Program& program, const std::string& function) {
  std::set<std::string> own_roles;
  std::set<std::string> other_roles;
  for (const auto& [name, facts] : program.functions()) {
    if (!facts.exported && !facts.address_taken) continue;
    const bool leads_here = program.reachable(name).contains(function);
    if (leads_here && facts.exported) return false;
    (leads_here ? own_roles : other_roles).merge(program.roles(name));
  }
  other_roles.erase("");
  return !own_roles.empty() && std::ranges::includes(other_roles, own_roles);
}

/// Whether one of the values that the driver gives a field leaves `formula` false.
bool needs_some_devices(Inquiry& inquiry, const Program& program, Term formula) {
  return std::ranges::any_of(value_inputs(formula, true), [&](Term field) {
    return std::ranges::any_of(numbers_given(inquiry.world(), program, field),
                               [&](Term value) { return inquiry.plainly_never(formula & model::eq(field, value)); });
  });
}

}  // namespace

Term fields_as_written(World& world, const Program& program, Term formula) {
  Term written = model::truth(true);
  for (const Term term : model::inputs_of(formula)) {
    Terms values = numbers_given(world, program, term);
    if (values.empty()) values = addresses_given(world, program, term, formula);
    Term is_one = model::truth(values.empty());
    for (const Term value : values) is_one = is_one | model::eq(term, value);
    written = written & is_one;
  }
  return written;
}

std::string out_of_reach(Inquiry& inquiry, const Setting& setting, const Summary& run, Term formula,
                         Describer& example) {
  model::Substitution as_in_example;
  for (const Term input : value_inputs(formula, true))
    as_in_example[input] = model::constant(example(input), input.width());
  Term reachable = model::truth(true);
  const auto rules_out = [&](Term condition) {
    // One that is too hard by itself says nothing of this formula.
    if (condition.is_true() || !inquiry.sometimes(condition)) return false;
    reachable = reachable & condition;
    return !inquiry.sometimes(model::substitute(reachable, as_in_example)) && !inquiry.sometimes(formula & reachable);
  };
  std::vector<std::string> assumed;
  if (rules_out(hardware_domain(inquiry, setting, formula, assumed) & plain_masks(inquiry.world(), formula)))
    return "values that no hardware has";
  if (rules_out(fields_as_written(inquiry.world(), *run.program, formula)))
    return "a field with a value that the driver never gives it";
  const std::uint64_t places = longest_event_table(*run.program);
  if (places != 0 && rules_out(counters_below(places, inquiry.world(), run, formula)))
    return "a counter that the driver's table of events has no place for";
  if (rules_out(unrefused_event(inquiry, setting, run))) return "an event that the driver refuses or sets up otherwise";
  // Which limit goes with which of the other fields' values is not worked out.
  const auto limits = [&](Term field) { return numbers_given(inquiry.world(), *run.program, field); };
  if (rules_out(unrefused_event(inquiry, setting, run, limits)))
    return "an event that some of the driver's devices refuse";
  if (serves_some_devices(*run.program, run.function) && needs_some_devices(inquiry, *run.program, formula & reachable))
    return "the settings of a device that this function may not serve";
  if (rules_out(usual_periods(inquiry.world(), run, formula))) return "a period that the perf core does not give";
  if (setting.stand_ins() != nullptr) return "";
  if (rules_out(narrow_previous(inquiry, *run.program, formula)))
    return "a prev_count that may be wider than the counter";
  if (places == 0 && rules_out(counters_below(usual_counters, inquiry.world(), run, formula)))
    return "a counter that the device may not have";
  if (rules_out(small_arguments(inquiry, setting, formula))) return unusual_argument;
  return "";
}

}  // namespace pmu::review::inline symbolic
