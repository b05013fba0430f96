// Reports for people. No control character of a mail is left in them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "review/report/report.hpp"

namespace pmu::review {

enum class Tone : std::uint8_t { good, bad, open, heading };

/// Returns the text, in colour or not.
using Paint = std::function<std::string(std::string_view text, Tone tone)>;

inline constexpr std::size_t terminal_width = 110;

std::string as_text(const PatchReport& report, const Paint& paint);

/// A table of files against contracts, then the findings, the likeliest first, then the skipped files.
std::string as_text(const std::vector<FileReport>& reports, const Paint& paint);

/// A review mail, wrapped at 72 columns, that quotes the hunks which it is about.
std::string as_reply(const PatchReport& report);

}  // namespace pmu::review
