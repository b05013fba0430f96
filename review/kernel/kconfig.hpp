// Works out which options make Kconfig offer another. It only proposes: the kernel's own tool has the last word.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "review/kernel/architecture.hpp"
#include "review/kernel/condition.hpp"
#include "review/kernel/tree.hpp"

namespace pmu::review {

/// One "config" entry. Its conditions are expressions, left as text until they are needed.
struct KconfigEntry {
  std::string depends;
  std::optional<std::string> prompt;  ///< when the user is asked
  std::vector<std::string> defaults;  ///< each turns it on
  std::optional<std::size_t> choice;
};

/// The options that one architecture's Kconfig files define.
struct Kconfig {
  std::unordered_map<std::string, std::vector<KconfigEntry>> entries;
  std::unordered_map<std::string, std::vector<std::string>> selected_by;
  std::vector<std::vector<std::string>> choices;
};

Kconfig read_kconfig(const Snapshot& snapshot, std::string_view architecture_folder);

enum class Changes : std::uint8_t {
  additions_only,  ///< nothing that is on goes off
  any,
};

/// What to change in `present` for `goal` to hold. Nothing if this architecture cannot get there, short of
/// COMPILE_TEST.
std::optional<Settings> settings_for(const Condition& goal, const Kconfig& kconfig, const Architecture& architecture,
                                     const Settings& present, Changes allowed);

}  // namespace pmu::review
