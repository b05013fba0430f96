#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "review/report/layout.hpp"
#include "review/report/terminal.hpp"
#include "review/system/lists.hpp"
#include "review/system/order.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

constexpr std::size_t cell_width = 11;
constexpr std::size_t indent = 6;

std::string topic_of(const Finding& finding) { return finding.property.substr(0, finding.property.find('.')); }

std::string table(const std::vector<FileReport>& reports, const Paint& paint) {
  std::vector<std::string> topics;
  std::size_t path_width = 0;
  for (const FileReport& report : reports) {
    for (const Finding& finding : report.findings) {
      add_once(topics, topic_of(finding));
      path_width = std::max(path_width, report.path.size() + 2);
    }
  }
  if (topics.empty()) return "";
  // Undefined behaviour is no contract of a device's, so it comes last.
  std::ranges::sort(topics, {}, [](const std::string& topic) { return std::pair(topic == "defined", topic); });
  constexpr std::size_t architecture_width = 9;
  std::string header = padded("file", path_width) + padded("arch", architecture_width);
  for (const std::string& topic : topics) header += padded(topic, cell_width);
  std::string text = paint(trimmed(header), Tone::heading) + "\n";
  for (const FileReport& report : reports) {
    if (report.findings.empty()) continue;
    text += padded(printable(report.path), path_width) + padded(report.architecture, architecture_width);
    for (const std::string& topic : topics) {
      const Finding* worst = nullptr;
      for (const Finding& finding : report.findings) {
        if (topic_of(finding) == topic && (worst == nullptr || gravity(finding) > gravity(*worst))) worst = &finding;
      }
      const std::string_view word = worst == nullptr ? "-" : name_of(worst->status);
      text += worst == nullptr ? "-"
                               : paint(word, refutes(*worst)                  ? Tone::bad
                                             : worst->status == Status::holds ? Tone::good
                                                                              : Tone::open);
      text += &topic == &topics.back() ? "\n" : std::string(cell_width - word.size(), ' ');
    }
  }
  return text;
}

std::vector<const ReportedFinding*> with_status(const std::vector<FileReport>& reports, Status status) {
  std::vector<const ReportedFinding*> found;
  for (const FileReport& report : reports) {
    for (const ReportedFinding& finding : report.findings) {
      if (finding.status == status) found.push_back(&finding);
    }
  }
  order_by(found, &Finding::likelihood);
  return found;
}

std::string title_of(const Finding& finding) {
  return finding.property + " in " + finding.function + ", " + describe(finding.location);
}

/// A tree leaves hundreds of shifts and indices undecided, so their reasons are given only for a single file.
std::string open_questions(const std::vector<FileReport>& reports) {
  std::string text;
  std::string in_brief;
  for (const FileReport& report : reports) {
    std::set<std::string> functions;
    for (const ReportedFinding& finding : report.findings) {
      if (finding.status != Status::undecided || finding.in_baseline) continue;
      if (topic_of(finding) == "defined" && reports.size() > 1) {
        functions.insert(finding.function);
      } else {
        text += wrapped("  - ", title_of(finding) + ": " + finding.summary, terminal_width);
      }
    }
    if (!functions.empty())
      in_brief +=
          wrapped("    ", report.path + ": " + some_of({functions.begin(), functions.end()}, 3), terminal_width);
  }
  if (in_brief.empty()) return text;
  return text + "  - Undefined behaviour in these functions. For the reasons, audit one file or give --json.\n" +
         in_brief;
}

std::string skipped(const std::vector<FileReport>& reports) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const FileReport& report : reports) {
    if (!report.skipped.empty()) by_reason[report.skipped].push_back(report.path);
  }
  std::string text;
  for (const auto& [reason, paths] : by_reason) {
    text += wrapped("  ", reason + ":", terminal_width) + wrapped("    ", joined(paths, ", "), terminal_width);
  }
  return text;
}

}  // namespace

std::string as_text(const std::vector<FileReport>& reports, const Paint& paint) {
  std::string text = table(reports, paint);
  const auto section = [&](const std::string& title, const std::string& body) {
    if (!body.empty()) text += (text.empty() ? "" : "\n") + paint(title, Tone::heading) + "\n" + body;
  };
  const std::vector<const ReportedFinding*> refuted = with_status(reports, Status::refuted);
  const std::vector<const ReportedFinding*> undecided = with_status(reports, Status::undecided);
  std::map<Likelihood, std::string> defects;
  std::size_t shown = 0;
  for (const ReportedFinding* finding : refuted) {
    if (finding->in_baseline) continue;
    defects[finding->likelihood] +=
        "\n" + wrapped(fmt::format("{:>{}}. ", ++shown, indent - 2), title_of(*finding), terminal_width) +
        wrapped(std::string(indent, ' '), finding->summary, terminal_width) +
        evidence(*finding, indent, terminal_width);
  }
  for (const auto& [likelihood, body] : defects) section(fmt::format("Wrong {}", name_of(likelihood)), body);
  section("Undecided", open_questions(reports));
  section("Skipped", skipped(reports));

  const auto inspected = static_cast<std::size_t>(std::ranges::count(reports, "", &FileReport::skipped));
  return text + fmt::format("{}{} inspected, {} skipped: {} hold, {} refuted{}, {} undecided\n",
                            text.empty() ? "" : "\n", counted(inspected, "file"), reports.size() - inspected,
                            with_status(reports, Status::holds).size(), refuted.size(),
                            shown < refuted.size() ? fmt::format(" ({} new)", shown) : "", undecided.size());
}

}  // namespace pmu::review
