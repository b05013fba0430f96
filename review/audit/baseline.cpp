#include "review/audit/baseline.hpp"

#include <set>

#include "review/report/json_value.hpp"
#include "review/system/error.hpp"
#include "review/system/files.hpp"
#include "review/system/text.hpp"

namespace pmu::review {

Baseline::Baseline(const std::string& file) {
  try {
    const Json report = Json::parse(read_file(file));
    for (const Json& each : report.at("files")) {
      for (const Json& finding : each.at("findings")) {
        known_.push_back({each.at("path"), finding.at("property"), finding.at("function"), finding.at("status")});
      }
    }
    for (const Json& each : report.value("skipped", Json::array()))
      if (each.value("failed", true)) known_.push_back({each.at("path").get<std::string>()});
  } catch (const Json::exception& failure) {
    throw InputError(file + " is not a report of 'pmuproof audit --json': " + printable(failure.what()));
  }
}

void Baseline::mark(std::vector<FileReport>& reports) const {
  // Each entry excuses one finding, so a second defect of the same kind in a function is new.
  std::multiset<std::vector<std::string>> unused(known_.begin(), known_.end());
  for (FileReport& report : reports) {
    report.in_baseline = unused.contains({report.path});
    for (ReportedFinding& finding : report.findings) {
      if (finding.status == Status::holds) continue;
      finding.in_baseline =
          !unused.extract({report.path, finding.property, finding.function, std::string(name_of(finding.status))})
               .empty();
    }
  }
}

}  // namespace pmu::review
