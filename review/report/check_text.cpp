#include <algorithm>
#include <map>
#include <utility>

#include "review/report/layout.hpp"
#include "review/report/terminal.hpp"
#include "review/system/order.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

constexpr std::size_t label_width = 11;
constexpr std::size_t indent = 2 + label_width + 1;
constexpr std::size_t most_differences = 3;
constexpr std::size_t most_names = 12;

class Page {
 public:
  Page(const PatchReport& report, const Paint& paint) : report_(report), paint_(paint) {}

  std::string text() && {
    heading();
    behaviour();
    // From good news to bad, so that the eye ends on what refutes the patch.
    holding();
    std::vector<ReportedFinding> findings = report_.findings;
    order_by(findings, gravity);
    for (const ReportedFinding& finding : findings) {
      if (finding.status != Status::holds) show(finding);
    }
    if (report_.breaks_promise) row("refuted", Tone::bad, "the message says that there is no functional change");
    for (const std::string& why : report_.undecided) row("undecided", Tone::open, why);
    if (report_.verdict == Verdict::passed && report_.behaviour == Behaviour::changed)
      row("passed", Tone::good, "no contract broke; whether the change is the intended one is for you to judge");
    scope();
    return std::move(text_);
  }

 private:
  void row(std::string_view label, std::optional<Tone> tone, const std::string& text) {
    const std::string lines = wrapped("  " + padded(label, label_width) + " ", text, terminal_width);
    text_ += "  " + (tone ? paint_(label, *tone) : std::string(label)) + lines.substr(2 + label.size());
  }

  void heading() {
    const Tone tone = report_.verdict == Verdict::passed    ? Tone::good
                      : report_.verdict == Verdict::refuted ? Tone::bad
                                                            : Tone::open;
    const std::string subject = printable(joined(words_of(report_.patch.subject), " "));
    constexpr std::size_t verdict_column = 83;
    text_ +=
        paint_(padded(subject, verdict_column), Tone::heading) + "  " + paint_(name_of(report_.verdict), tone) + "\n";
  }

  void behaviour() {
    if (report_.behaviour == Behaviour::same) row("same", Tone::good, "behaviour is the same for all inputs");
    std::vector<std::string> others;
    for (const Difference& each : report_.differences) {
      if (&each >= report_.differences.data() + std::min(most_differences, report_.differences.size())) {
        others.push_back(each.function);
        continue;
      }
      row("changed", Tone::open, each.function + ", " + describe(each));
      if (!each.inputs.empty()) text_ += wrapped_values(padded("", indent) + "with ", each.inputs, terminal_width);
      if (!each.not_replayed.empty()) row("", {}, "not replayed: " + each.not_replayed);
    }
    if (!others.empty()) row("changed", Tone::open, "also " + some_of(others, most_names));
  }

  void holding() {
    std::map<std::string, std::vector<std::string>> properties;
    for (const Finding& finding : report_.findings) {
      if (finding.status == Status::holds) properties[finding.function].push_back(finding.property);
    }
    std::map<std::vector<std::string>, std::vector<std::string>> functions;
    for (const auto& [function, held] : properties) functions[held].push_back(function);
    for (const auto& [held, names] : functions)
      row("holds", Tone::good, joined(held, ", ") + " in " + some_of(names, most_names));
  }

  void show(const ReportedFinding& finding) {
    const bool is_fixed = finding.status == Status::fixed;
    const std::string title = finding.property + " in " + finding.function;
    if (is_fixed) return row("fixed", Tone::good, title + "; before: " + finding.summary);
    const bool on_some = !finding.architectures.empty() && finding.architectures.size() < report_.architectures.size();
    const bool is_old = finding.status == Status::remains && !refutes(finding);
    row(name_of(finding.status), refutes(finding) ? Tone::bad : Tone::open,
        title + ", " + describe(finding.location) + (on_some ? ", on " + joined(finding.architectures, " and ") : "") +
            (is_old ? " (an old defect, not this patch's)" : ""));
    row("", {}, finding.summary);
    if (!is_old) text_ += evidence(finding, indent, terminal_width);
  }

  void scope() {
    if (!report_.checked.empty()) {
      row("checked", {},
          some_of(report_.checked, most_names) +
              (report_.architectures.empty() ? "" : " on " + joined(report_.architectures, " and ")));
    }
    if (!report_.not_checked.empty()) row("not checked", {}, some_of(report_.not_checked, most_names));
    if (report_.conditional) row("conditional", Tone::open, "judged from the mail alone, with no tree");
    std::string_view label = "assumed";
    for (const std::string& assumption : report_.assumptions) {
      text_ += wrapped("  " + padded(std::exchange(label, ""), label_width) + " - ", assumption, terminal_width);
    }
  }

  const PatchReport& report_;
  const Paint& paint_;
  std::string text_;
};

}  // namespace

std::string as_text(const PatchReport& report, const Paint& paint) { return Page(report, paint).text(); }

}  // namespace pmu::review
