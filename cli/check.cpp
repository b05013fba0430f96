#include "review/check/check.hpp"

#include <algorithm>
#include <iostream>

#include "cli/review_options.hpp"
#include "review/mail/range.hpp"
#include "review/report/json.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::cli {
namespace {

using namespace review;

class Check final : public Command {
 public:
  void describe(Options& options) override {
    options.add("PATCH", &inputs_, "A mail, mailbox, diff or folder of them; \"-\" is standard input");
    options.add("--range", &range_, "Check these commits of the tree's git repository").takes("A..B");
    common_.describe(options);
    options.add("--reply", &reply_, "Print a review mail for each patch");
    options.add("--no-tree", &no_tree_, "Judge from the mail alone, even in a kernel tree");
    options.add("--context", &context_, "With no tree: a header with what the mail does not show; may be repeated")
        .takes("FILE.h");
  }

  Exit run() override {
    if (no_tree_ && !common_.tree.empty()) throw InputError("--no-tree takes the place of --tree; give only one");
    return common_.run([&] {
      if (no_tree_) common_.tree.clear();
      refuse_conflicts();
      check(Profiles::load(common_.profiles));
      return conclude();
    });
  }

 private:
  void refuse_conflicts() const {
    if (inputs_.empty() == range_.empty())
      throw InputError("give either patches or --range; see 'pmuproof check --help'");
    if (reply_ && (common_.json || common_.sarif)) throw InputError("give only one of --json, --sarif and --reply");
    if (common_.tree.empty() && !range_.empty()) throw InputError("--range needs a tree; give --tree DIR");
    if (common_.tree.empty() && !common_.config.empty()) throw InputError("--config needs a tree; give --tree DIR");
    if (!common_.tree.empty() && !context_.empty())
      throw InputError("--context is for checking without a tree; give --no-tree");
  }

  void check(const Profiles& profiles) {
    Series series;
    if (range_.empty()) {
      series = read_series(inputs_);
    } else {
      tell_progress("exporting the tree that the range starts from");
      CommitRange range = read_range(common_.tree, range_);
      series = std::move(range.series);
      common_.tree = range.base;
    }
    for (const std::string& text : series.remarks) remark(text);
    total_ = series.patches.size();
    const ReportSink sink = [&](PatchReport report) { take(std::move(report)); };
    if (!common_.tree.empty()) return check_series(series.patches, Workspace(common_.tree_options()), profiles, sink);
    MailOnly options{.architecture = common_.architecture};
    for (const std::string& file : context_) options.context[file] = read_file(file);
    check_mails(series.patches, options, profiles, sink);
  }

  void take(PatchReport report) {
    // With other patches to report on, one that does not build is shown among them, and the exit code still says so.
    if (!report.error.empty() && total_ == 1) throw InputError(report.error);
    tell_progress("");
    if (reply_ && total_ > 1) std::cout << "From pmuproof Mon Sep 17 00:00:00 2001\n";
    if (!common_.json && !common_.sarif) {
      std::cout << (reply_ ? as_reply(report) : as_text(report, paint)) << (reports_.size() + 1 < total_ ? "\n" : "")
                << std::flush;
    }
    reports_.push_back(std::move(report));
    tell_progress("checked " + std::to_string(reports_.size()) + " of " + counted(total_, "patch"));
  }

  Exit conclude() const {
    tell_progress("");
    if (common_.json) std::cout << as_json(reports_);
    if (common_.sarif) std::cout << as_sarif(reports_, PMUPROOF_VERSION);
    common_.write_programs(reports_);
    const auto count = [&](Verdict verdict) { return std::ranges::count(reports_, verdict, &PatchReport::verdict); };
    if (total_ > 1 && !common_.json && !common_.sarif && !reply_) {
      std::cout << '\n'
                << counted(total_, "patch") << ": " << count(Verdict::passed) << " passed, " << count(Verdict::refuted)
                << " refuted, " << count(Verdict::undecided) << " undecided\n";
    }
    for (const PatchReport& report : reports_) {
      if (!report.error.empty()) throw InputError(quoted_line(report.patch.subject) + ": " + report.error);
    }
    return count(Verdict::refuted) > 0     ? Exit::refuted
           : count(Verdict::undecided) > 0 ? Exit::undecided
                                           : Exit::as_required;
  }

  ReviewOptions common_;
  std::vector<std::string> inputs_;
  std::string range_;
  std::vector<std::string> context_;
  bool reply_ = false;
  bool no_tree_ = false;
  std::size_t total_ = 0;
  std::vector<PatchReport> reports_;
};

const Registered<Check> check{{.name = "check",
                               .summary = "Tell whether each patch changes behaviour, and whether it breaks a contract",
                               .examples = {"check fix.patch --tree ~/linux", "check --range v6.12..HEAD --arch arm64",
                                            "check - --reply < series.mbox"}}};

}  // namespace
}  // namespace pmu::cli
