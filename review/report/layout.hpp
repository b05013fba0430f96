// Pieces of text that the reports for people share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "review/report/report.hpp"

namespace pmu::review {

/// Breaks at spaces. The first line starts with `lead`, and the others are indented as far. Ends with a newline.
std::string wrapped(std::string_view lead, std::string_view text, std::size_t width);

/// Spaces are added up to this many characters.
std::string padded(std::string_view text, std::size_t width);

/// "a = 1, b = 2", broken only between values.
std::string wrapped_values(std::string_view lead, const NamedValues& values, std::size_t width);

/// A finding's counterexample or timeline, and its conditions.
std::string evidence(const Finding& finding, std::size_t indent, std::size_t width);

}  // namespace pmu::review
