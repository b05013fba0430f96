// Kernel configurations, and conditions on them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pmu::review {

/// Options that are on or off, named without "CONFIG_". A module counts as on.
using Settings = std::map<std::string, bool, std::less<>>;

/// The options that a .config turns on.
Settings settings_in(std::string_view config);

/// The .config with these settings in place of its own.
std::string with_settings(std::string_view config, const Settings& settings);

struct Condition {
  enum class Kind : std::uint8_t { all, any, negation, option };

  Kind kind = Kind::all;  ///< so the default is true
  std::string name;
  std::vector<Condition> parts;

  static Condition option(std::string_view name) { return {Kind::option, std::string(name), {}}; }
  static Condition negation(Condition part) { return {Kind::negation, "", {std::move(part)}}; }
  /// Reads a Kconfig expression. What says nothing of options, such as a test of the compiler, counts as true.
  static Condition parse(std::string_view expression);

  bool holds(const Settings& settings) const;
  /// The options that it names outside any negation.
  std::vector<std::string> options() const;
};

}  // namespace pmu::review
