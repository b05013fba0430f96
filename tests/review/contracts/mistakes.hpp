// A right driver and a wrong one, in one text.
#pragma once

#include <algorithm>

#include "tests/review/contracts/driver.hpp"
#include "tests/support/programs.hpp"

namespace pmu::test {

using review::Finding;
using review::Status;

/// The code before the patch is right, and the code after it breaks the property.
struct Mistake {
  std::string property;
  std::string what;
  std::string text;
  std::string profile;
};

inline const Finding* find(const std::vector<Finding>& findings, const std::string& property, Status status) {
  const auto found = std::ranges::find_if(
      findings, [&](const Finding& finding) { return finding.property == property && finding.status == status; });
  return found == findings.end() ? nullptr : &*found;
}

inline void check_reproducer(const Finding& finding) {
  if (finding.reproducer.empty()) return;
  const std::string printed = compile_and_run({"cc", "-Wall", "-Werror", "-xc"}, finding.reproducer);
  CHECK(review::contains(printed, "actual: "));
  for (const auto& [name, value] : finding.counterexample) {
    if (name != "expected" && name != "actual") continue;
    const std::string line = name + ": " + std::to_string(std::stoull(value, nullptr, 0)) + " ";
    CHECK_MESSAGE(review::contains(printed, line), line, "is not in ", printed);
  }
}

inline void check_right(const std::string& property, const std::string& text, Side side, const std::string& profile) {
  const std::vector<Finding> findings = inspect_side(text, side, profile).findings;
  INFO(account_of({.findings = findings}));
  CHECK(find(findings, property, Status::holds) != nullptr);
  CHECK(std::ranges::all_of(findings, [&](const Finding& finding) {
    return finding.status == Status::holds || (finding.status == Status::undecided && finding.property != property);
  }));
}

inline void check_all(const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    INFO(mistake.what);
    check_right(mistake.property, mistake.text, Side::before, mistake.profile);
    const review::Judgement judgement = judge_patch(mistake.text, mistake.profile);
    INFO(account_of(judgement));
    CHECK(judgement.behaviour == review::Behaviour::changed);
    const Finding* introduced = find(judgement.findings, mistake.property, Status::introduced);
    CHECK(introduced != nullptr);
    if (introduced == nullptr) continue;
    CHECK_FALSE(introduced->counterexample.empty());
    check_reproducer(*introduced);
  }
}

inline void check_unblamed(const std::string& text) {
  const review::Judgement judgement = judge_patch(text);
  CHECK(judgement.behaviour == review::Behaviour::changed);
  CHECK_MESSAGE(std::ranges::count(judgement.findings, Status::introduced, &Finding::status) == 0, text,
                account_of(judgement));
}

inline std::string reader(const std::string& body) {
  return "void update(struct perf_event *event) {\n struct chip *chip = chip_of(event);\n"
         "local64_t *saved = &event->hw.prev_count, *count = &event->count;\n u64 old, now;\n" +
         body + "\n}";
}

inline const std::string read_32 = "old = local64_read(saved); now = readl(chip->base); local64_set(saved, now);\n";
inline const std::string read_64 = "now = readq(chip->base); old = local64_xchg(saved, now);\n";

}  // namespace pmu::test
