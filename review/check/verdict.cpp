#include "review/check/verdict.hpp"

#include <algorithm>

#include "review/mail/cut_off.hpp"
#include "review/mail/file_kind.hpp"
#include "review/mail/promise.hpp"
#include "review/system/lists.hpp"
#include "review/system/order.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

void add_unless_empty(std::vector<std::string>& list, const std::string& item) {
  if (!item.empty()) add_once(list, item);
}

/// An assumption such as "unknown functions: f, g". Those with the same label are shown as one.
struct NameList {
  std::string label;
  std::vector<std::string> names;
};

std::optional<NameList> name_list(std::string_view assumption) {
  const std::size_t colon = assumption.find(": ");
  if (colon == std::string_view::npos) return std::nullopt;
  NameList list{std::string(assumption.substr(0, colon + 2))};
  for (const std::string_view name : split(assumption.substr(colon + 2), ',')) {
    if (words_of(name).size() != 1) return std::nullopt;
    list.names.emplace_back(trimmed(name));
  }
  return list;
}

const char* why_not_judged(FileKind kind) {
  switch (kind) {
    case FileKind::document: return "documentation";
    case FileKind::tool: return "not kernel code";
    case FileKind::build_rules: return "build rules, never run";
    case FileKind::assembly: return "assembly";
    default: return "not kernel C";
  }
}

}  // namespace

bool is_judged(const std::string& path) { return kind_of_file(path) == FileKind::c; }

void Tally::add(const Judgement& judgement, const std::string& architecture) {
  add_unless_empty(report_.architectures, architecture);
  if (judgement.behaviour == Behaviour::undecided) has_gap_ = true;
  if (judgement.behaviour != Behaviour::same) all_compared_ = false;
  may_not_compile_ |= judgement.may_not_compile;
  const std::size_t earlier_differences = report_.differences.size();
  for (const Difference& difference : judgement.differences) {
    const auto end = report_.differences.begin() + static_cast<std::ptrdiff_t>(earlier_differences);
    const bool is_known = std::any_of(report_.differences.begin(), end, [&](const Difference& other) {
      return other.function == difference.function && other.location.path == difference.location.path &&
             (other.may_refute() || !difference.may_refute());
    });
    if (!is_known) report_.differences.push_back(difference);
  }
  const std::size_t earlier_findings = report_.findings.size();
  for (const Finding& finding : judgement.findings) add(finding, architecture, earlier_findings);
  for (const std::string& why : judgement.undecided) add_unless_empty(report_.undecided, why);
  for (const std::string& name : judgement.checked) mention(name);
  for (const std::string& assumption : judgement.assumptions) assume(assumption);
}

void Tally::add(const Finding& finding, const std::string& architecture, std::size_t earlier_findings) {
  const auto end = report_.findings.begin() + static_cast<std::ptrdiff_t>(earlier_findings);
  auto known = std::find_if(report_.findings.begin(), end, [&](const Finding& other) {
    return other.property == finding.property && other.function == finding.function &&
           other.location.path == finding.location.path &&
           (other.location.line == finding.location.line || other.status == Status::holds ||
            finding.status == Status::holds);
  });
  if (known == end) {
    known = report_.findings.insert(report_.findings.end(), {finding});
  } else if (gravity(finding) > gravity(*known)) {
    *known = {finding};
  }
  if (gravity(finding) == gravity(*known)) add_unless_empty(known->architectures, architecture);
}

void Tally::add_gap(const std::string& why) {
  has_gap_ = true;
  all_compared_ = false;
  add_unless_empty(report_.undecided, why);
}

void Tally::add_other_files() {
  if (const std::string missing = shortfall(report_.patch); !missing.empty()) add_gap(missing);
  for (const FileChange& change : report_.patch.files) {
    for (const std::string& path : {change.old_path, change.new_path}) {
      if (path.empty() || is_judged(path)) continue;
      add_unless_empty(report_.not_checked, path + " (" + why_not_judged(kind_of_file(path)) + ")");
      if (kind_of_file(path) == FileKind::document) continue;
      all_compared_ = false;
      add_unless_empty(report_.undecided, "what the change to " + path + " does is not known");
    }
  }
}

void Tally::assume(const std::string& assumption) {
  const std::optional<NameList> more = name_list(assumption);
  for (std::string& known : report_.assumptions) {
    std::optional<NameList> list = name_list(known);
    if (!more || !list || list->label != more->label) continue;
    for (const std::string& name : more->names) add_unless_empty(list->names, name);
    known = list->label + joined(list->names, ", ");
    return;
  }
  add_unless_empty(report_.assumptions, assumption);
}

void Tally::leave_out(const std::string& what) { add_unless_empty(report_.not_checked, what); }

void Tally::mention(const std::string& what_was_checked) { add_unless_empty(report_.checked, what_was_checked); }

PatchReport Tally::finish() && {
  PatchReport& report = report_;
  report.behaviour = shows_change() ? Behaviour::changed : all_compared_ ? Behaviour::same : Behaviour::undecided;
  order_by(report.findings, [](const Finding& each) { return -gravity(each); });
  order_by(report.differences,
           [](const Difference& each) { return std::pair(!each.not_replayed.empty(), !each.may_refute()); });
  if (shows_change() && promises_no_change(report.patch)) {
    const Difference& first = report.differences.front();
    report.breaks_promise = first.may_refute();
    if (!report.breaks_promise) {
      add_gap("the message promises no functional change, and a difference was found but " +
              (first.not_replayed.empty() ? "only with " + first.out_of_reach : "not replayed"));
    }
  }
  const bool has_open_finding =
      std::ranges::any_of(report.findings, [](const Finding& each) { return each.status == Status::undecided; });
  if (report.breaks_promise || std::ranges::any_of(report.findings, refutes)) {
    report.verdict = Verdict::refuted;
  } else if (!may_not_compile_ &&
             (report.behaviour == Behaviour::same || (shows_change() && !has_gap_ && !has_open_finding))) {
    report.verdict = Verdict::passed;
  }
  return std::move(report);
}

}  // namespace pmu::review
