// Small patches, written as bare hunks, and what the mode without a tree says of them.
#pragma once

#include <algorithm>
#include <string>

#include "review/check/verdict.hpp"
#include "review/fragment/rebuild.hpp"
#include "review/system/text.hpp"

namespace pmu::review::test {

/// A line "@@ N heading" starts a hunk at line N, and "@@ path" a file. Other lines are a diff's.
inline Patch patch_of(std::string_view text) {
  Patch patch{.files = {{.old_path = "drivers/perf/demo.c", .new_path = "drivers/perf/demo.c"}}};
  int growth = 0;
  for (std::string_view line : lines_of(text.substr(text.starts_with('\n') ? 1 : 0))) {
    std::vector<Hunk>& hunks = patch.files.back().hunks;
    if (!consume(line, "@@ ")) {
      if (hunks.empty()) hunks.push_back({.old_start = 100, .new_start = 100});
      using Kind = HunkLine::Kind;
      const Kind kind = consume(line, "-") ? Kind::removed : consume(line, "+") ? Kind::added : Kind::context;
      if (kind == Kind::context) consume(line, " ");
      growth += kind == Kind::added ? 1 : kind == Kind::removed ? -1 : 0;
      hunks.back().lines.push_back({kind, std::string(line)});
    } else if (is_digit(line[0])) {
      const int start = std::stoi(std::string(line));
      const std::string heading(trimmed(line.substr(std::min(line.find(' '), line.size()))));
      hunks.push_back({static_cast<unsigned>(start), static_cast<unsigned>(start + growth), heading});
    } else {
      patch.files.push_back({.old_path = std::string(line), .new_path = std::string(line)});
      growth = 0;
    }
  }
  return patch;
}

inline PatchReport judged(std::string_view hunks, const MailOnly& options = {}) {
  const Patch patch = patch_of(hunks);
  Tally tally(patch);
  for (const Judgement& judgement : judge_from_mail(patch, options, Profiles::load({}))) tally.add(judgement, "");
  return std::move(tally).finish();
}

/// "same", "changed", or "undecided: " and why.
inline std::string behaviour_of(std::string_view hunks, const MailOnly& options = {}) {
  const PatchReport report = judged(hunks, options);
  if (report.behaviour == Behaviour::undecided) return "undecided: " + joined(report.undecided, "; ");
  return report.behaviour == Behaviour::same ? "same" : "changed";
}

inline bool has(const PatchReport& report, std::string_view property, Status status) {
  return std::ranges::any_of(report.findings, [&](const Finding& finding) {
    return finding.property.starts_with(property) && finding.status == status;
  });
}

}  // namespace pmu::review::test
