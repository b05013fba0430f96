#include "review/contracts/atomicity.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

/// Where a cell is written at all, and where in each way.
struct Writes {
  std::string shown;
  std::array<Term, 3> by_atomicity{truth(false), truth(false), truth(false)};

  Term atomic() const { return by_atomicity[1] | by_atomicity[2]; }
  Term any() const { return by_atomicity[0] | atomic(); }
};

std::map<std::string, Writes> writes_by_cell(const Summary& run) {
  std::map<std::string, Writes> cells;
  for (const Effect& effect : run.effects) {
    if (effect.kind != Effect::Kind::store) continue;
    const Label& label = *effect.access.label;
    Writes& writes = cells[label.field.empty() ? std::to_string(effect.access.address.id()) : label.field];
    Term& this_way = writes.by_atomicity.at(static_cast<std::size_t>(effect.atomicity));
    this_way = this_way | effect.guard;
    writes.shown = effect.shown;
  }
  return cells;
}

}  // namespace

std::string written_in_another_way(Inquiry& inquiry, const Summary& before, const Summary& after) {
  const std::map<std::string, Writes> old_cells = writes_by_cell(before);
  for (const auto& [cell, writes] : writes_by_cell(after)) {
    const auto old = old_cells.find(cell);
    if (old == old_cells.end() || (old->second.atomic() | writes.atomic()).is_false()) continue;
    Term differs = truth(false);
    for (std::size_t way = 0; way < writes.by_atomicity.size(); ++way)
      differs = differs | (old->second.by_atomicity[way] ^ writes.by_atomicity[way]);
    if (!inquiry.never(differs & old->second.any() & writes.any())) return writes.shown;
  }
  return "";
}

}  // namespace pmu::review::inline symbolic
