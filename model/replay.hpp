// Running a text on one set of numbers.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "model/case.hpp"
#include "model/lanes.hpp"

namespace pmu::model {

using NamedValues = std::vector<std::pair<std::string_view, u64>>;

struct Replay {
  std::vector<Input> inputs;
  NamedValues given;
  NamedValues shown;
  bool assumed = false;
  bool broken = false;     ///< the assumptions hold, and the claim does not
  bool undefined = false;  ///< the assumptions hold as far as an operation that C leaves undefined

  bool refutes() const { return broken || undefined; }
  /// Notes the input, and gives its value: the next of `values`, or else the least possible.
  u64 take(const Input& input, std::span<const u64> values);
  void show(std::string_view name, u64 value);
};

template <>
struct Source<u64> {
  std::span<const u64> values;
  Replay replay;

  u64 take(const Input& input) { return replay.take(input, values); }
  void show(std::string_view name, u64 value) { replay.show(name, value); }
};

template <>
struct Source<Concrete> : Source<u64> {
  Concrete take(const Input& input) { return replay.take(input, values); }
  void show(std::string_view name, const Concrete& value) { replay.show(name, value.value[0]); }
};

/// On words of `bits` that notice undefined operations.
template <class Text>
Replay replay_checked(std::span<const u64> values, unsigned bits) {
  scaled_bits = bits;
  Source<Concrete> source{{values}};
  Case<Concrete> one(source);
  const auto breaks = one.breaks(Text()(one));
  source.replay.assumed = one.assumed().value[0] != 0;
  source.replay.broken = breaks.value[0] != 0;
  source.replay.undefined = breaks.undefined[0] != 0;
  return std::move(source.replay);
}

/// On std::uint64_t, as a user's program runs it. The values must meet the assumptions, and be free of undefined
/// operations.
template <class Text>
bool holds_natively(std::span<const u64> values) {
  Source<u64> source{values};
  Case<u64> one(source);
  return !one.breaks(Text()(one));
}

}  // namespace pmu::model
