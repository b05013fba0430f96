// A change to a value that is made from the period, where nothing shows how the hardware takes it. It is never a pass.
#include <algorithm>

#include "review/contracts/armed_value.hpp"
#include "review/contracts/contracts.hpp"

namespace pmu::review::inline symbolic {

void note_changed_period(Subject& subject) {
  if (!subject.has_counterpart() || !subject.setting.edits(subject.name())) return;
  const Summary& before = *subject.runs().front();
  const Summary& after = *subject.runs().back();
  const std::optional<Access> access = access_to(before, left_field);
  if (!access) return;
  const Term left = before.initially(*access);
  const auto has_period = [&](Term value) { return std::ranges::count(value_inputs(value), left) != 0; };
  Term differs = argument_differs(
      before, after, [&](const Effect& effect, std::size_t place) { return has_period(effect.arguments[place]); });
  for (const Effect& store : before.effects) {
    if (store.kind != Effect::Kind::store || !has_period(store.arguments[0])) continue;
    // These have clauses of their own.
    const std::string& field = store.access.label->field;
    if (field == left_field || (field == previous_field && only_sets_previous(*before.program, before.function)))
      continue;
    differs = differs | (store.guard & model::ne(before.finally(store.access), after.finally(store.access)));
  }
  if (!subject.inquiry.never(differs & in_range(left, usual_period, longest_period) & is_sampling(before))) {
    subject.cannot_decide("period.arming",
                          "what it makes of period_left changes, and nothing shows how the hardware takes that");
  }
}

}  // namespace pmu::review::inline symbolic
