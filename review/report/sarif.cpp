#include <set>

#include "review/report/json.hpp"
#include "review/report/json_value.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

/// In a SARIF message, brackets make links and braces placeholders.
std::string as_plain_message(std::string_view text) {
  std::string plain;
  for (const char c : printable(text)) {
    if (c == '[' || c == ']' || c == '\\') plain += '\\';
    if (c == '{' || c == '}') plain += c;
    plain += c;
  }
  return plain;
}

class Log {
 public:
  /// `level` is "error", "warning" or "note".
  Json& add(const std::string& rule, const char* level, const std::string& message, const Location& location) {
    rules_.insert(rule);
    Json result{{"ruleId", rule}, {"level", level}, {"message", {{"text", as_plain_message(message)}}}};
    if (!location.path.empty()) {
      Json place{{"artifactLocation", {{"uri", location.path}, {"uriBaseId", "SRCROOT"}}}};
      if (location.line != 0) place["region"] = {{"startLine", location.line}};
      result["locations"] = Json::array({{{"physicalLocation", place}}});
    }
    return results_.emplace_back(std::move(result));
  }

  void add(const ReportedFinding& finding, const std::string& context) {
    if (finding.status == Status::holds) return;
    const char* const level = refutes(finding) ? "error" : finding.status == Status::remains ? "warning" : "note";
    std::string message =
        context + std::string(name_of(finding.status)) + " in " + finding.function + ": " + finding.summary;
    if (!finding.counterexample.empty()) message += " (" + describe(finding.counterexample) + ")";
    Json& result = add(finding.property, level, message, finding.location);
    result["partialFingerprints"] = {{"function/v1", finding.function}};
    result["properties"] = {{"status", name_of(finding.status)}, {"architectures", finding.architectures}};
    if (finding.in_baseline) result["baselineState"] = "unchanged";
  }

  std::string text(const std::string& version) const {
    Json rules = Json::array();
    for (const std::string& rule : rules_) rules.push_back({{"id", rule}});
    const Json driver{{"name", "pmuproof"}, {"version", version}, {"rules", rules}};
    return text_of(
        {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"},
         {"version", "2.1.0"},
         {"runs", Json::array({{{"tool", {{"driver", driver}}}, {"results", results_}}})}});
  }

 private:
  std::set<std::string> rules_;
  Json results_ = Json::array();
};

}  // namespace

std::string as_sarif(const std::vector<PatchReport>& reports, const std::string& version) {
  Log log;
  for (const PatchReport& report : reports) {
    const std::string context = report.patch.subject + (report.conditional ? " (from the mail alone): " : ": ");
    for (const ReportedFinding& finding : report.findings) log.add(finding, context);
    for (const Difference& each : report.differences) {
      log.add("behaviour.changed", report.breaks_promise ? "error" : "note",
              context + each.function + " changes " + describe(each) +
                  (each.inputs.empty() ? "" : " (" + describe(each.inputs) + ")"),
              each.location);
    }
    for (const std::string& why : report.undecided) {
      log.add("behaviour.undecided", "warning", context + why,
              {report.patch.files.empty() ? "" : report.patch.files.front().path()});
    }
  }
  return log.text(version);
}

std::string as_sarif(const std::vector<FileReport>& reports, const std::string& version) {
  Log log;
  for (const FileReport& report : reports) {
    for (const ReportedFinding& finding : report.findings) log.add(finding, "");
    if (!report.skipped.empty())
      log.add("audit.skipped", report.failed && !report.in_baseline ? "warning" : "note", report.skipped,
              {report.path});
  }
  return log.text(version);
}

}  // namespace pmu::review
