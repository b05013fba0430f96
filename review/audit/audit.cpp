#include "review/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "model/version.hpp"
#include "review/kernel/scope.hpp"
#include "review/report/json.hpp"
#include "review/system/cache.hpp"
#include "review/system/digest.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

/// Relative to the tree, or else to the current folder. Empty for the tree itself.
std::string inside(const Tree& tree, const std::string& given) {
  const fs::path place = fs::exists(tree.root() / given) ? tree.root() / given : fs::path(given);
  if (!fs::exists(place)) throw InputError(printable(given) + " is not in the tree");
  const std::string path = fs::canonical(place).lexically_relative(tree.root());
  if (path.starts_with("..")) throw InputError(printable(given) + " is outside the tree");
  return path == "." ? "" : path;
}

/// This very build of the program, and so its contracts, models and solver.
const std::string& program_identity() {
  static const std::string identity = digest({read_file("/proc/self/exe"), model::z3_version()});
  return identity;
}

std::string fingerprint_of(const std::vector<Unit>& units) {
  std::string all = "units";
  for (const Unit& unit : units) all = digest({all, unit.path, *unit.ir});
  return all;
}

/// Notes in `asked` each list of functions whose definitions are fetched, through this unit or those that it gives.
Unit recording(Unit unit, const std::string& route, std::vector<std::string>& asked, std::mutex& mutex) {
  unit.definers = [definers = unit.definers, route, &asked, &mutex](const std::vector<std::string>& functions) {
    const std::string request = route + joined(functions, ",");
    std::vector<Unit> units = definers(functions);
    for (Unit& each : units) each = recording(each, request + " " + each.path + " ", asked, mutex);
    const std::lock_guard lock(mutex);
    asked.push_back(request);
    return units;
  };
  return unit;
}

/// What a recorded request gives now: "functions", or "functions path functions" for one made through another unit.
std::string repeat(Unit unit, const std::string& request) {
  const std::vector<std::string_view> steps = split(request, ' ');
  for (std::size_t step = 0; step < steps.size(); step += 2) {
    const std::vector<std::string_view> names = split(steps[step], ',');
    const std::vector<Unit> units = unit.definers({names.begin(), names.end()});
    if (step + 1 == steps.size()) return fingerprint_of(units);
    const auto next = std::ranges::find(units, steps[step + 1], &Unit::path);
    if (next == units.end()) break;
    unit = *next;
  }
  return "";
}

Inspection inspect_once(const Unit& unit, const Profiles& profiles) {
  const Memo memo(digest({"inspection", program_identity(), profiles.text(), unit.path, *unit.ir}),
                  [&](const std::string& request) { return repeat(unit, request); });
  if (const auto found = memo.find()) {
    if (auto stored = load_inspection(read_file(found->path))) return std::move(*stored);
  }
  std::vector<std::string> asked;
  std::mutex mutex;
  Inspection inspection = inspect(recording(unit, "", asked, mutex), profiles);
  const TemporaryFolder draft(scratch_folder());
  write_file(draft.path() / "inspection", store_inspection(inspection));
  memo.keep(draft.path() / "inspection", asked, true);
  return inspection;
}

void inspect_into(FileReport& report, const Architecture& architecture, const Workspace& workspace,
                  const Profiles& profiles) {
  const Snapshot snapshot(workspace.tree());
  const Target target = workspace.target_for(snapshot, report.path, architecture);
  const Compiled compiled = compile_file(snapshot, report.path, target, Preamble::plain);
  if (!compiled.ir) throw InputError(fmt::format("does not compile on {}: {}", architecture.name, compiled.error));
  Inspection inspection = inspect_once(workspace.unit(snapshot, report.path, target, compiled), profiles);
  for (Finding& finding : inspection.findings) report.findings.push_back({std::move(finding), {report.architecture}});
  report.assumptions = std::move(inspection.assumptions);
  if (!target.forced.empty())
    report.assumptions.push_back("compiled with " + joined(target.forced, ", ") + " defined by hand");
}

FileReport audit_file(const std::string& path, const Workspace& workspace, const Profiles& profiles) {
  const Snapshot snapshot(workspace.tree());
  FileReport report{.path = path};
  const Architecture* const wanted = workspace.chosen();
  const auto architecture = std::ranges::find_if(architectures, [&](const Architecture& each) {
    return (wanted == nullptr || wanted == &each) && workspace.can_build(snapshot, path, each);
  });
  if (architecture == architectures.end()) {
    report.skipped = fmt::format("not built on {}", wanted != nullptr ? wanted->name : "any of our architectures");
    return report;
  }
  report.architecture = architecture->name;
  try {
    inspect_into(report, *architecture, workspace, profiles);
  } catch (const std::exception& failure) {
    // The other files still deserve their answers.
    report.skipped = failure.what();
    report.failed = true;
  }
  return report;
}

}  // namespace

std::vector<std::string> files_to_audit(const Tree& tree, const std::vector<std::string>& paths) {
  std::set<std::string> files;
  for (const std::string& given : paths.empty() ? std::vector<std::string>{"."} : paths) {
    const std::string path = inside(tree, given);
    if (!fs::is_directory(tree.root() / path)) {
      if (!is_c_file(path)) throw InputError(printable(given) + " is not a C file or a folder");
      files.insert(path);
      continue;
    }
    const std::vector<std::string> found = perf_sources(Snapshot(tree), path);
    if (found.empty()) throw InputError("there is no perf driver in " + printable(given));
    files.insert(found.begin(), found.end());
  }
  return {files.begin(), files.end()};
}

std::vector<FileReport> audit(const std::vector<std::string>& files, const Workspace& workspace,
                              const Profiles& profiles, const Progress& progress) {
  std::vector<FileReport> reports(files.size());
  std::atomic<std::size_t> started = 0;
  for_each_index(files.size(), [&](std::size_t index) {
    progress(fmt::format("{} of {}: {}", ++started, files.size(), files[index]));
    reports[index] = audit_file(files[index], workspace, profiles);
  });
  return reports;
}

}  // namespace pmu::review
