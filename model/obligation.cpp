#include "model/obligation.hpp"

#include <algorithm>
#include <stdexcept>

namespace pmu::model {

std::string_view name_of(Verdict verdict) {
  return verdict == Verdict::proved ? "proved" : verdict == Verdict::refuted ? "refuted" : "undecided";
}

Obligation& Obligations::add(const Obligation& obligation) {
  if (std::ranges::count(all_, obligation.name, &Obligation::name) != 0) {
    throw std::logic_error("two obligations are named " + std::string(obligation.name));
  }
  return all_.emplace_back(obligation);
}

std::optional<Replay> confirmed(const Obligation& obligation, std::span<const u64> values, unsigned bits) {
  Replay replay = obligation.replay(values, bits);
  if (!replay.refutes()) return std::nullopt;
  if (bits == 64 && !replay.undefined && obligation.holds_natively(values)) return std::nullopt;
  return replay;
}

}  // namespace pmu::model
