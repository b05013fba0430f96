#include "review/contracts/written_previous.hpp"

#include <algorithm>

#include "review/contracts/event_state.hpp"
#include "review/contracts/inlining.hpp"
#include "review/contracts/terms.hpp"

namespace pmu::review::inline symbolic {
namespace {

bool may_be_negative(const World& world, Term value) {
  const auto is_open = [&](Term term) {
    const Input& input = *world.find(term);
    return input.origin == Origin::parameter || input.origin == Origin::overwritten ||
           input.label->field == left_field || input.label->field == period_field;
  };
  return std::ranges::any_of(value_inputs(value), is_open) || value.op() == model::Op::sext ||
         value.op() == model::Op::sub || value.op() == model::Op::bit_not;
}

}  // namespace

std::optional<std::vector<Term>> fixed_start_values(Inquiry& inquiry, const Program& program) {
  std::vector<Term> constants;
  bool is_shared = false;
  bool is_started = false;
  bool is_open = false;
  for (const auto& [name, function] : program.functions()) {
    if (!program.field_use(name).written.contains(previous_field)) continue;
    const bool counts = updates_count(program, name);
    is_shared |= counts && function.exported;
    if (counts && !program.field_use(name).named.contains(left_field)) continue;
    const Summary& run = inquiry.run(program, name, {.summarise = summarise_all_but(program, {})});
    is_open |= !run.cut.is_false();
    for (const Effect* store : stores_to(run, previous_field)) {
      is_started = true;
      over_choices(store->arguments[0], [&](Term value) {
        if (value.is_constant()) constants.push_back(value);
        is_open |= may_be_negative(inquiry.world(), value);
        return value;
      });
    }
  }
  // Another file may start the counters that this one reads.
  return is_open || (is_shared && !is_started) ? std::nullopt : std::optional(constants);
}

}  // namespace pmu::review::inline symbolic
