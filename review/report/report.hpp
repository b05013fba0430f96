// What `check` and `audit` answer, as plain values.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "review/mail/patch.hpp"
#include "review/report/finding.hpp"

namespace pmu::review {

enum class Verdict : std::uint8_t { passed, undecided, refuted };

struct ReportedFinding : Finding {
  std::vector<std::string> architectures;  ///< on which it has this status
  bool in_baseline = false;
};

struct PatchReport {
  Patch patch;
  Verdict verdict = Verdict::undecided;
  Behaviour behaviour = Behaviour::undecided;
  bool conditional = false;  ///< judged from the mail alone
  std::vector<Difference> differences;
  std::vector<ReportedFinding> findings;  ///< the gravest first
  bool breaks_promise = false;            ///< its message says "no functional change", and there is one
  std::vector<std::string> undecided;     ///< why behaviour or the verdict is not known
  std::vector<std::string> architectures;
  std::vector<std::string> checked;
  std::vector<std::string> not_checked;
  std::vector<std::string> assumptions;
  std::string error;  ///< why it could not be checked at all
};

struct FileReport {
  std::string path;
  std::string architecture;
  std::vector<ReportedFinding> findings;
  std::vector<std::string> assumptions;
  std::string skipped;       ///< why; empty if it was inspected
  bool failed = false;       ///< it was skipped though one of our architectures builds it
  bool in_baseline = false;  ///< it failed then too
};

std::string_view name_of(Verdict verdict);
std::string_view name_of(Behaviour behaviour);
std::string_view name_of(Status status);
std::string_view name_of(Likelihood likelihood);

/// Whether the finding counts against the patch, or the file.
bool refutes(const Finding& finding);

/// Higher is graver.
int gravity(const Finding& finding);

/// "path:line"
std::string describe(const Location& location);
/// "a = 1, b = 2"
std::string describe(const NamedValues& values);
/// "return value: 1 before, 2 after"
std::string describe(const Difference& difference);

}  // namespace pmu::review
