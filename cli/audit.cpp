#include "review/audit/audit.hpp"

#include <algorithm>
#include <iostream>

#include "cli/review_options.hpp"
#include "review/audit/baseline.hpp"
#include "review/report/json.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::cli {
namespace {

using namespace review;

Exit exit_for(const std::vector<FileReport>& reports) {
  Exit exit = Exit::as_required;
  for (const FileReport& report : reports) {
    if (report.failed && !report.in_baseline) exit = Exit::undecided;
    for (const ReportedFinding& finding : report.findings) {
      if (finding.in_baseline) continue;
      if (refutes(finding)) return Exit::refuted;
      if (finding.status == Status::undecided) exit = Exit::undecided;
    }
  }
  return exit;
}

class Audit final : public Command {
 public:
  void describe(Options& options) override {
    options.add("PATH", &paths_, "Only these files, and the perf drivers in these folders");
    common_.describe(options);
    options.add("--baseline", &baseline_, "An earlier --json report; only what is new since counts").takes("FILE");
  }

  Exit run() override {
    return common_.run([&] {
      if (common_.tree.empty()) throw InputError("this folder is not a kernel tree; give --tree DIR");
      const Profiles profiles = Profiles::load(common_.profiles);
      const std::optional<Baseline> baseline = baseline_.empty() ? std::nullopt : std::optional(Baseline(baseline_));
      const Workspace workspace(common_.tree_options());
      tell_progress("looking for perf drivers");
      std::vector<FileReport> reports =
          audit(files_to_audit(workspace.tree(), paths_), workspace, profiles, tell_progress);
      if (std::ranges::count(reports, "", &FileReport::skipped) == 0) {
        throw InputError("nothing could be audited; " + reports.front().path + ": " + reports.front().skipped);
      }
      if (baseline) baseline->mark(reports);
      print(reports);
      return exit_for(reports);
    });
  }

 private:
  void print(const std::vector<FileReport>& reports) const {
    tell_progress("");
    std::cout << (common_.json    ? as_json(reports)
                  : common_.sarif ? as_sarif(reports, PMUPROOF_VERSION)
                                  : as_text(reports, paint));
    common_.write_programs(reports);
  }

  ReviewOptions common_;
  std::vector<std::string> paths_;
  std::string baseline_;
};

const Registered<Audit> registered{
    {.name = "audit",
     .summary = "Run the contracts on every perf driver of a tree as it stands",
     .examples = {"audit --tree ~/linux", "audit drivers/perf --arch arm64 --json > known.json",
                  "audit drivers/perf --arch arm64 --baseline known.json"}}};

}  // namespace
}  // namespace pmu::cli
