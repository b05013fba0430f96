// Small drivers, compiled with no kernel and judged.
#pragma once

#include <string>
#include <vector>

#include "review/contracts/judge.hpp"

namespace pmu::test {

/// In a driver's text, `[[old|||new]]` stands for one thing before the patch and another after it.
enum class Side : std::uint8_t { before, after };

/// The file is "drivers/perf/small.c".
review::Revision revision_of(const std::string& text);
/// `profile` is TOML, without its `files`.
review::Judgement judge_patch(const std::string& text, const std::string& profile = "");
review::Inspection inspect_side(const std::string& text, Side side, const std::string& profile = "");

/// For the message of a failed test.
std::string account_of(const review::Judgement& judgement);

}  // namespace pmu::test
