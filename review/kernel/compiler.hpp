// Compiles a tree's files in any patched state, through the cache.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "review/kernel/outline.hpp"
#include "review/kernel/prepared.hpp"
#include "review/kernel/tree.hpp"
#include "review/kernel/unit.hpp"

namespace pmu::review {

/// The configuration in which a file is compiled.
struct Target {
  const Prepared* prepared = nullptr;
  /// Options that the file needs and Kconfig would not give, which are defined by hand.
  std::vector<std::string> forced;
};

enum class Preamble : std::uint8_t {
  plain,
  precompiled,  ///< pays from the third compile of a file with the same headers
};

struct Compiled {
  std::shared_ptr<const std::string> ir;  ///< null if the file does not compile
  std::string error;
};

Compiled compile_file(const Snapshot& snapshot, const std::string& path, const Target& target, Preamble preamble);

/// Why the optimiser, the code generator or the assembler refuses a file whose front end gave `ir`; empty if none does.
std::string back_end_error(const Snapshot& snapshot, const std::string& path, const Target& target,
                           const std::string& ir, const Rebuild& rebuild);

/// Whether `compile_file` would find its result in the cache.
bool is_compiled(const Snapshot& snapshot, const std::string& path, const Target& target, Preamble preamble);

/// Of the `branches` in `file`, the indices of those that are compiled when `path` is.
std::set<std::size_t> live_branches(const Snapshot& snapshot, const std::string& path, const Target& target,
                                    const std::string& file, const std::vector<Branch>& branches);

}  // namespace pmu::review
