// The reference functions by name, for running, comparing and printing them.
#pragma once

#include <string>

#include "model/c_printer.hpp"
#include "model/formula.hpp"
#include "model/replay.hpp"

namespace pmu::proofs {

/// Its inputs are the parameters, and its assumptions the preconditions. It shows its "result", or the new values of
/// the parameters that hold its state.
struct Function {
  std::string_view name;
  std::string_view summary;
  std::string_view preconditions;  ///< in words
  model::Replay (*run)(std::span<const u64> arguments, unsigned bits);
  model::Formula (*formula)();
  model::CFunction (*c_function)();  ///< null for a known-wrong variant

  std::vector<model::Input> parameters() const { return run({}, 64).inputs; }
  /// As in "counter.elapsed(previous, reading, width)".
  std::string signature() const;
  std::string c_name() const;
};

/// Each comes after those that it calls.
const std::vector<Function>& functions();

/// It is an error if there is none. The message lists them.
const Function& function_named(std::string_view name);

/// Runs it on "name=value" arguments. It is an error if one is missing, unknown or outside the preconditions.
model::Replay evaluate(const Function& function, const std::vector<std::string>& arguments);

/// The periods that a filter goes through from those arguments, until it rests or repeats itself.
std::vector<u64> filter_path(const Function& filter, const std::vector<std::string>& arguments);

/// All of them as one C header, for the kernel and for user space.
std::string c_header();

}  // namespace pmu::proofs
