// One C file on one architecture: compiled before and after a patch, and judged.
#pragma once

#include <optional>
#include <string>

#include "review/contracts/judge.hpp"
#include "review/kernel/workspace.hpp"

namespace pmu::review {

struct Comparison {
  struct Side {
    std::string path;  ///< empty where the file does not exist
    Compiled compiled;

    bool fails() const { return !compiled.error.empty(); }
  };

  Side before;
  Side after;
  const Architecture* architecture = nullptr;
  Target target;
  std::optional<Judgement> judgement;  ///< if both sides compile

  const std::string& path() const { return after.path.empty() ? before.path : after.path; }
};

using Comparisons = std::vector<const Comparison*>;

/// How often a file will be compiled with the headers that it has now.
enum class Reuse : std::uint8_t { never, perhaps, often };

/// Fills in the target, both compilations and the judgement.
void compare(Comparison& comparison, const Step& step, Reuse reuse, const Workspace& workspace,
             const Profiles& profiles);

}  // namespace pmu::review
