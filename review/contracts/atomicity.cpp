#include "review/contracts/atomicity.hpp"

namespace pmu::review::inline symbolic {
namespace {

struct Writes {
  std::string shown;
  std::set<Atomicity> ways;
};

std::map<std::string, Writes> writes_by_cell(const Summary& run) {
  std::map<std::string, Writes> cells;
  for (const Effect& effect : run.effects) {
    if (effect.kind != Effect::Kind::store) continue;
    const std::string& field = effect.access.label->field;
    Writes& writes = cells[field.empty() ? std::to_string(effect.access.address.id()) : field];
    writes.shown = effect.shown;
    writes.ways.insert(effect.atomicity);
  }
  return cells;
}

}  // namespace

std::string written_in_another_way(const Summary& before, const Summary& after) {
  const std::map<std::string, Writes> old_cells = writes_by_cell(before);
  for (const auto& [cell, writes] : writes_by_cell(after)) {
    const auto old = old_cells.find(cell);
    if (old != old_cells.end() && old->second.ways != writes.ways) return writes.shown;
  }
  return "";
}

}  // namespace pmu::review::inline symbolic
