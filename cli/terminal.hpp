// Colour and progress, for people at a terminal only.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pmu::cli {

enum class Colour : std::uint8_t { bold = 1, red = 31, green = 32, yellow = 33 };

/// The text in this colour, if standard output is a terminal that can show it, and NO_COLOR is unset or empty.
std::string painted(std::string_view text, Colour colour);

/// Replaces the progress line on standard error, if that is a terminal. An empty line clears it.
void show_progress(std::string_view line);

}  // namespace pmu::cli
