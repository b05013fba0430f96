#include "review/check/check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "review/check/tree_check.hpp"
#include "review/check/verdict.hpp"
#include "review/fragment/syntax.hpp"
#include "review/mail/cut_off.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

void report_in_order(std::size_t count, const std::function<PatchReport(std::size_t)>& check, const ReportSink& sink) {
  std::mutex mutex;
  std::map<std::size_t, PatchReport> waiting;
  std::size_t next = 0;
  for_each_index(count, [&](std::size_t index) {
    PatchReport report = check(index);
    const std::lock_guard lock(mutex);
    waiting.emplace(index, std::move(report));
    for (; waiting.contains(next); ++next) sink(std::move(waiting.extract(next).mapped()));
  });
}

/// Those that the series has more than two versions of.
std::set<std::string> busy_files_of(const std::vector<Step>& steps) {
  std::map<std::string, std::set<std::string>> patched_versions;
  for (const Step& step : steps) {
    for (const auto& [path, file] : step.after.patched()) patched_versions[path].insert(step.after.fingerprint(path));
  }
  std::set<std::string> busy;
  for (const auto& [path, versions] : patched_versions) {
    if (versions.size() > 1) busy.insert(path);
  }
  return busy;
}

void refuse_syntax_fault(const FileChange& file) {
  if (const auto fault = fragment::new_syntax_fault(file))
    throw fragment::Malformed(fmt::format("{}:{}: {}", file.path(), fault->line, fault->what));
}

PatchReport check_mail(Patch code, const MailOnly& options, const Profiles& profiles) {
  Tally tally(code);
  tally.add_other_files();
  std::erase_if(code.files, [](const FileChange& change) { return !is_judged(change.path()); });
  std::string error;
  try {
    std::ranges::for_each(code.files, refuse_syntax_fault);
    for (const Judgement& judgement : judge_from_mail(code, options, profiles))
      tally.add(judgement, options.architecture);
    if (!code.files.empty())
      tally.assume("The files include the headers that they need, and no unseen line clashes with the patch.");
  } catch (const fragment::Malformed& fault) {
    error = printable(fmt::format("the patched code does not compile: {}", fault.what()));
    tally.add_gap(error);
  }
  PatchReport report = std::move(tally).finish();
  report.conditional = true;
  report.error = error;
  return report;
}

}  // namespace

void check_series(const std::vector<Patch>& patches, const Workspace& workspace, const Profiles& profiles,
                  const ReportSink& sink) {
  std::vector<Step> steps;
  for (const Patch& patch : patches) {
    try {
      steps.push_back(apply_patch(patch, steps.empty() ? Snapshot(workspace.tree()) : steps.back().after));
    } catch (const CutOff&) {
      throw;
    } catch (const InputError& failure) {
      throw InputError(fmt::format("{} does not apply to {}: {}\nWith --no-tree, it is judged from the mail alone.",
                                   quoted_line(patch.subject), workspace.tree().root().string(), failure.what()));
    }
  }
  const std::set<std::string> busy_files = busy_files_of(steps);
  report_in_order(
      patches.size(),
      [&](std::size_t index) { return check_in_tree(patches[index], steps[index], busy_files, workspace, profiles); },
      sink);
}

void check_mails(const std::vector<Patch>& patches, const MailOnly& options, const Profiles& profiles,
                 const ReportSink& sink) {
  for (const Patch& patch : patches) std::ranges::for_each(patch.files, refuse_cut_line);
  report_in_order(
      patches.size(), [&](std::size_t index) { return check_mail(patches[index], options, profiles); }, sink);
}

}  // namespace pmu::review
