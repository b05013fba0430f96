#include "model/replay.hpp"

namespace pmu::model {

u64 Replay::take(const Input& input, std::span<const u64> values) {
  const u64 least = input.kind == Input::Kind::width ? 1 : 0;
  inputs.push_back(input);
  return given.emplace_back(input.name, given.size() < values.size() ? values[given.size()] : least).second;
}

void Replay::show(std::string_view name, u64 value) { shown.emplace_back(name, value); }

}  // namespace pmu::model
