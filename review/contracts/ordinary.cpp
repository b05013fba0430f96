#include "review/contracts/ordinary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "review/contracts/claim.hpp"
#include "review/system/lists.hpp"
#include "review/system/text.hpp"

namespace pmu::review::inline symbolic {
namespace {

constexpr std::string_view user_fields = "perf_event_attr.";
constexpr std::string_view driver_fields = "hw_perf_event.";

std::string last_name(const Label& label) {
  const std::string& name = label.field.empty() ? label.name : label.field;
  return name.substr(name.find_last_of(">.") + 1);
}

/// The state of one nature that `run` reads and `other` does not.
std::vector<Term> read_only_by(Inquiry& inquiry, const Setting& setting, const Summary& run, const Summary& other,
                               Nature nature) {
  std::unordered_set<Term> shared;
  for (const Access& load : other.loads) shared.insert(load.address);
  std::vector<Term> found;
  for (const Access& load : run.loads) {
    if (shared.contains(load.address)) continue;
    if (const Term value = run.initially(load); nature_of(inquiry, setting, value) == nature) add_once(found, value);
  }
  return found;
}

void add_agreement(Agreement& agreement, Term holds, const std::string& text) {
  agreement.holds = agreement.holds & holds;
  if (!contains(agreement.text, text)) agreement.text += (agreement.text.empty() ? "" : " and ") + text;
}

/// Where `run` reads the copy of a setting, and `other` the setting, and they do not both read both.
void add_copies(Agreement& agreement, World& world, const Summary& run, const Summary& other) {
  const Program& program = *run.program;
  if (program.copied_fields().empty()) return;
  const auto settings_read = [&](const Summary& side) {
    std::map<std::uint32_t, Access> loads;
    for (const Access& load : side.loads) {
      if (load.size == 8 && program.origin_of(load.label->field).starts_with(user_fields))
        loads.emplace(load.address.id(), load);
    }
    return loads;
  };
  const auto others = settings_read(other);
  const auto own = settings_read(run);
  for (const auto& [address, load] : own) {
    for (const auto& [other_address, twin] : others) {
      if ((others.contains(address) && own.contains(other_address)) || load.label->field == twin.label->field ||
          program.origin_of(load.label->field) != twin.label->field ||
          world.split(load.address).stem != world.split(twin.address).stem)
        continue;
      add_agreement(agreement, model::eq(run.initially(load), other.initially(twin)),
                    load.label->name + " is a copy of " + twin.label->name);
    }
  }
}

/// The comparisons of one of an event's fields with a constant that `run` branches on, and `other` does not.
std::vector<Term> event_tests_only_in(World& world, const Summary& run, const Summary& other) {
  const std::vector<Term> shared = model::subterms(other.tests);
  std::vector<Term> tests = model::subterms(run.tests);
  std::erase_if(tests, [&](Term test) {
    const Input* input = test.op() == model::Op::eq && test[1].is_constant() ? world.find(test[0]) : nullptr;
    return input == nullptr || std::ranges::count(shared, test) != 0 ||
           (!input->label->field.starts_with(driver_fields) && !input->label->field.starts_with(user_fields));
  });
  return tests;
}

/// Where one test of the event gives way to one of another field, and the driver may set either field from the other.
void add_swapped_test(Agreement& agreement, World& world, const Summary& before, const Summary& after) {
  const std::vector<Term> lost = event_tests_only_in(world, before, after);
  const std::vector<Term> gained = lost.size() == 1 ? event_tests_only_in(world, after, before) : std::vector<Term>();
  if (gained.size() != 1) return;
  const Label& was = *world.find(lost[0][0])->label;
  const Label& is = *world.find(gained[0][0])->label;
  if (was.field == is.field || (was.field.starts_with(user_fields) && is.field.starts_with(user_fields))) return;
  add_agreement(agreement, model::eq(lost[0], gained[0]),
                fmt::format("the test of {} agrees with that of {}", is.name, was.name));
}

}  // namespace

Nature nature_of(Inquiry& inquiry, const Setting& setting, Term term) {
  const Input* input = inquiry.world().find(term);
  if (input == nullptr || input->label->is_pointer) return Nature::other;
  if (setting.profile.ranges.contains(input->label->field)) return Nature::bounded;
  if (setting.after->origin_of(input->label->field).starts_with(user_fields)) return Nature::user;
  const std::string name = last_name(*input->label);
  if (setting.stand_ins() != nullptr && setting.stand_ins()->widths.contains(name)) return Nature::width;
  if (name.find("mask") != std::string::npos) return Nature::mask;
  const bool is_scalar_field = !input->label->field.empty() && !input->label->name.ends_with(']');
  const bool sized =
      name.find("width") != std::string::npos || name.ends_with("_bits") || (name == "bits" && is_scalar_field);
  return sized && (input->origin == Origin::memory || input->origin == Origin::parameter) ? Nature::width
                                                                                          : Nature::other;
}

std::vector<Term> masks_in(Inquiry& inquiry, const Setting& setting, Term value) {
  std::vector<Term> masks = value_inputs(value);
  std::erase_if(masks, [&](Term input) { return nature_of(inquiry, setting, input) != Nature::mask; });
  return masks;
}

Term hardware_domain(Inquiry& inquiry, const Setting& setting, Term formula, std::vector<std::string>& assumptions) {
  Term domain = model::truth(true);
  for (const Term term : model::inputs_of(formula)) {
    const Nature nature = nature_of(inquiry, setting, term);
    if (nature != Nature::width && nature != Nature::bounded) continue;
    const Label& label = *inquiry.world().find(term)->label;
    const Profile::Range range =
        nature == Nature::width ? Profile::Range{1, 64, ""} : setting.profile.ranges.at(label.field);
    domain = domain & in_range(term, range.low, range.high);
    assumptions.push_back(fmt::format("{} is from {} to {}{}.", label.name, range.low, range.high,
                                      range.source.empty() ? "" : " (" + range.source + ")"));
  }
  return domain;
}

Agreement kept_in_step(Inquiry& inquiry, const Setting& setting, const Summary& before, const Summary& after) {
  Agreement agreement{model::truth(true), ""};
  for (const auto& [run, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    for (const Term width : read_only_by(inquiry, setting, *run, *other, Nature::width)) {
      for (const Term mask : read_only_by(inquiry, setting, *other, *run, Nature::mask)) {
        add_agreement(agreement,
                      in_range(width, 1, 64) & model::eq(model::resize(mask, 64), spec::highest(word(width)).value),
                      fmt::format("{} has {} bits", inquiry.world().find(mask)->label->name,
                                  inquiry.world().find(width)->label->name));
      }
    }
    add_copies(agreement, inquiry.world(), *run, *other);
  }
  if (agreement.text.empty()) add_swapped_test(agreement, inquiry.world(), before, after);
  return agreement;
}

}  // namespace pmu::review::inline symbolic
