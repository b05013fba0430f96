// Deciding an obligation on small words, by running every case.
#pragma once

#include <functional>
#include <string>

#include "model/obligation.hpp"

namespace pmu::model {

inline constexpr unsigned widest_enumerated = 16;

/// The ones that this machine has, best last.
std::vector<InstructionSet> instruction_sets();
std::string_view name_of(InstructionSet set);

struct ExhaustOptions {
  unsigned max_width = widest_enumerated;
  unsigned jobs = 0;    ///< 0 for all cores
  unsigned budget = 1;  ///< a multiple of the usual limit on work
  InstructionSet instructions = instruction_sets().back();
  /// Called now and then, by one thread at a time, with the width and the share of it that is done.
  std::function<void(unsigned width, double share)> progress;
};

struct Enumeration {
  Verdict verdict = Verdict::undecided;  ///< proved: no counterexample up to `width`
  unsigned width = 0;                    ///< the widest finished, or that of the counterexample
  u64 cases = 0;                         ///< that were run and met the assumptions
  std::string reason;                    ///< for being undecided
  std::optional<Replay> counterexample;  ///< the smallest, replayed
};

/// Runs every case at each width in turn, until the next width is too much work. Nothing is sampled, and the result
/// depends on neither the threads nor the instruction set.
Enumeration exhaust(const Obligation& obligation, const ExhaustOptions& options = {});

}  // namespace pmu::model
