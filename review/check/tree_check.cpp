#include "review/check/tree_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "review/check/coverage.hpp"
#include "review/check/users.hpp"
#include "review/check/verdict.hpp"
#include "review/kernel/scope.hpp"
#include "review/system/order.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

/// Each costs two compiles. Perf's own headers have fewer users; for others the answer stays undecided.
constexpr std::size_t most_users = 40;

bool changes_debug_message(const FileChange& change) {
  const auto is_one = [](const HunkLine& line) {
    return line.kind != HunkLine::Kind::context && (contains(line.text, "_dbg(") || contains(line.text, "pr_debug("));
  };
  return std::ranges::any_of(change.hunks, [&](const Hunk& hunk) { return std::ranges::any_of(hunk.lines, is_one); });
}

class TreeCheck {
 public:
  TreeCheck(const Patch& patch, const Step& step, const std::set<std::string>& busy_files, const Workspace& workspace,
            const Profiles& profiles)
      : step_(step), busy_files_(busy_files), workspace_(workspace), profiles_(profiles), tally_(patch) {
    for (const FileChange& change : patch.files) {
      if (kind_of_file(change.path()) == FileKind::build_rules) changes_build_rules_ = true;
      const bool is_known = std::ranges::any_of(edits_, [&](const Edit& each) { return each.path() == change.path(); });
      if (is_judged(change.path()) && !is_known) edits_.emplace_back(change, step);
      if (changes_debug_message(change))
        tally_.assume("A debug message that the configuration leaves out is not compared.");
    }
  }

  PatchReport run() && {
    tally_.add_other_files();
    for (const Edit& edit : edits_) {
      if (is_c_file(edit.path())) {
        plan_source(edit);
      } else if (std::ranges::none_of(architectures,
                                      [&](const Architecture& each) { return is_wanted(each, edit.path()); })) {
        add_unbuilt(edit.path());
      }
    }
    plan_users(Reach::perf);
    compare_planned();
    // Outside perf there are no contracts, so once a change is shown, other users have nothing to add.
    if (!tally_.shows_change() && error().empty()) {
      plan_users(Reach::tree);
      compare_planned();
    }
    const std::string failure = error();
    if (failure.empty()) {
      add_broken_builds();
      add_unseen_changes();
    } else {
      tally_.add_gap(failure);
    }
    PatchReport report = std::move(tally_).finish();
    report.error = failure;
    return report;
  }

 private:
  bool is_wanted(const Architecture& architecture, const std::string& path) const {
    return architecture.may_use(path) && (workspace_.chosen() == nullptr || workspace_.chosen() == &architecture);
  }

  void add_unbuilt(const std::string& path) {
    const Architecture* const chosen = workspace_.chosen();
    unbuilt_.push_back(
        fmt::format("{} is not built on {}", path, chosen != nullptr ? chosen->name : "any of our architectures"));
    tally_.add_gap(unbuilt_.back());
  }

  /// The first 64-bit and the first 32-bit architecture that build the file, or the user's.
  std::vector<const Architecture*> architectures_for(const Snapshot& snapshot, const std::string& path,
                                                     const std::string& header) const {
    std::vector<const Architecture*> order;
    for (const Architecture& each : architectures) {
      if (is_wanted(each, header)) order.push_back(&each);
    }
    // Generic code is best seen on the architecture that the rest of the patch is for.
    order_by(order, [&](const Architecture* each) {
      return std::ranges::none_of(
          edits_, [&](const Edit& edit) { return edit.path().starts_with("arch/") && each->may_use(edit.path()); });
    });
    std::vector<const Architecture*> chosen;
    for (const unsigned bits : {64U, 32U}) {
      const auto found = std::ranges::find_if(order, [&](const Architecture* each) {
        if (each->bits != bits) return false;
        return (each == workspace_.chosen() && workspace_.usual_target(snapshot, path, *each)) ||
               workspace_.can_build(snapshot, path, *each);
      });
      if (found != order.end()) chosen.push_back(*found);
    }
    return chosen;
  }

  void plan_source(const Edit& edit) {
    std::vector<const Architecture*> chosen =
        architectures_for(edit.new_path.empty() ? step_.before : step_.after, edit.path(), "");
    // Some drivers are offered for compile tests alone, and the user may want just that.
    const Architecture* const fallback = workspace_.chosen() != nullptr ? workspace_.chosen() : &architectures.front();
    if (chosen.empty() && fallback->may_use(edit.path())) chosen.push_back(fallback);
    if (chosen.empty()) add_unbuilt(edit.path());
    if (!edit.old_path.empty() && edit.old_path != edit.new_path && !changes_build_rules_) {
      tally_.add_gap(edit.old_path + " goes away, and the patch changes no Makefile that may list it");
    }
    for (const Architecture* each : chosen) comparisons_.push_back({{edit.old_path}, {edit.new_path}, each});
  }

  void plan_users(Reach reach) {
    for (const Edit& edit : edits_) {
      if (!is_header(edit.path())) continue;
      if (edit.only_comments) {
        tally_.mention(edit.path() + " (only comments change)");
        continue;
      }
      const Users& users = users_[edit.path()] = users_of(edit, step_, reach);
      if (users.files.empty() && reach == Reach::tree) tally_.leave_out(edit.path() + " (no C file uses it)");
      if (!users.incomplete.empty()) tally_.add_gap(users.incomplete);
      std::map<Plan, std::vector<std::string>> files;
      for (const std::string& path : users.files) files[plan_user(path, edit.path(), reach)].push_back(path);
      const auto named = [&](Plan plan) {
        return fmt::format("{} is also used by {}", edit.path(), some_of(files[plan], 4));
      };
      const bool is_last_search = reach == Reach::tree || users_planned_ >= most_users;
      if (files.contains(Plan::left_out) && is_last_search) tally_.add_gap(named(Plan::left_out) + ", not compared");
      if (files.contains(Plan::not_built) && is_last_search) {
        // Who names an architecture asks about that one alone.
        if (workspace_.chosen() == nullptr)
          tally_.add_gap(named(Plan::not_built) + ", not built on our architectures");
        else
          tally_.leave_out(named(Plan::not_built) + ", on other architectures");
      }
      tally_.assume("A changed header affects only the files that name, or whose headers name, what changed.");
    }
  }

  enum class Plan : std::uint8_t { settled, left_out, not_built };

  Plan plan_user(const std::string& path, const std::string& header, Reach reach) {
    const auto is_planned = [&](const Comparison& each) {
      return each.path() == path && each.architecture->may_use(header);
    };
    if (std::ranges::any_of(comparisons_, is_planned)) return Plan::settled;
    if (users_planned_ >= most_users) return Plan::left_out;
    std::vector<const Architecture*> chosen = architectures_for(step_.after, path, header);
    // If the header's architecture does not build it, it has the same word for something else.
    if (chosen.empty()) return header.starts_with("arch/") ? Plan::settled : Plan::not_built;
    // A configuration of its own is too dear for a file outside perf.
    if (reach == Reach::tree) {
      std::erase_if(chosen,
                    [&](const Architecture* each) { return !workspace_.usual_target(step_.after, path, *each); });
    }
    const bool is_new = !step_.before.read(path);
    for (const Architecture* each : chosen) comparisons_.push_back({{is_new ? "" : path}, {path}, each});
    if (chosen.empty()) return Plan::left_out;
    ++users_planned_;
    return Plan::settled;
  }

  void compare_planned() {
    const bool changes_header = std::ranges::any_of(edits_, [](const Edit& each) { return is_header(each.path()); });
    for_each_index(comparisons_.size() - compared_, [&](std::size_t index) {
      Comparison& each = comparisons_[compared_ + index];
      const Reuse reuse = changes_header                      ? Reuse::never
                          : busy_files_.contains(each.path()) ? Reuse::often
                                                              : Reuse::perhaps;
      compare(each, step_, reuse, workspace_, profiles_);
    });
    for (; compared_ < comparisons_.size(); ++compared_) {
      const Comparison& each = comparisons_[compared_];
      if (!each.judgement) continue;
      tally_.add(*each.judgement, std::string(each.architecture->name));
      if (each.judgement->checked.empty() && each.judgement->behaviour == Behaviour::same) tally_.mention(each.path());
      tally_.assume("The configuration is " + workspace_.describe_config() + ".");
      if (each.target.forced.empty()) continue;
      tally_.assume(fmt::format("{} is compiled on {} with {} defined by hand", each.path(), each.architecture->name,
                                joined(each.target.forced, ", ")));
    }
  }

  static bool is_broken(const Comparison& each) { return each.after.fails() && !each.before.fails(); }

  /// Whether this patch, or one before it in the series, changes such a file. Headers come from the unpatched tree.
  bool has_patched(FileKind kind) const {
    return std::ranges::any_of(step_.after.patched(),
                               [&](const auto& file) { return kind_of_file(file.first) == kind; });
  }

  /// Why the patch builds on no chosen architecture; empty if it builds on one.
  std::string error() const {
    const auto builds_on = [&](const Comparison& one) {
      return !one.after.fails() && std::ranges::none_of(comparisons_, [&](const Comparison& other) {
        return other.architecture == one.architecture && is_broken(other);
      });
    };
    if (std::ranges::any_of(comparisons_, builds_on)) return "";
    if (comparisons_.empty()) return unbuilt_.empty() ? "" : unbuilt_.front();
    if (has_patched(FileKind::generator)) return "";
    const auto broken = std::ranges::find_if(comparisons_, is_broken);
    return describe_failure(broken == comparisons_.end() ? comparisons_.front() : *broken);
  }

  static std::string describe_failure(const Comparison& each) {
    return fmt::format("{} does not compile on {} {} the patch: {}", each.path(), each.architecture->name,
                       is_broken(each)      ? "after"
                       : each.after.fails() ? "before or after"
                                            : "before",
                       (each.after.fails() ? each.after : each.before).compiled.error);
  }

  void add_broken_builds() {
    for (const Comparison& each : comparisons_) {
      if (each.judgement) continue;
      if (has_patched(FileKind::generator)) {
        tally_.add_gap(describe_failure(each) + "; generated headers are those of the unpatched tree");
        continue;
      }
      // With options forced, or build rules that we did not run, the failure may be of our making.
      if (each.before.fails() == each.after.fails() || has_patched(FileKind::build_rules) ||
          !each.target.forced.empty()) {
        tally_.add_gap(describe_failure(each));
        continue;
      }
      const std::string architecture(each.architecture->name);
      tally_.add({.undecided = {fmt::format("{} was not compared on {}", each.path(), architecture)},
                  .findings = {{.property = "defined.build",
                                .function = each.path().substr(each.path().rfind('/') + 1),
                                .status = is_broken(each) ? Status::introduced : Status::fixed,
                                .location = {each.path()},
                                .summary = describe_failure(each),
                                .counterexample = {{"architecture", architecture}}}}},
                 architecture);
    }
  }

  void add_unseen_changes() {
    for (const Edit& edit : edits_) {
      if (edit.only_comments) continue;
      Comparisons relevant;
      for (const Comparison& each : comparisons_) {
        if (each.judgement && (is_header(edit.path()) || each.path() == edit.path())) relevant.push_back(&each);
      }
      if (relevant.empty() && is_c_file(edit.path())) continue;  // said already
      for (const std::string& why : unseen_changes(edit, step_, relevant, users_[edit.path()].between))
        tally_.add_gap(why);
    }
  }

  const Step& step_;
  const std::set<std::string>& busy_files_;
  const Workspace& workspace_;
  const Profiles& profiles_;
  Tally tally_;
  std::vector<Edit> edits_;
  bool changes_build_rules_ = false;
  std::map<std::string, Users> users_;
  std::size_t users_planned_ = 0;
  std::deque<Comparison> comparisons_;
  std::size_t compared_ = 0;
  std::vector<std::string> unbuilt_;
};

}  // namespace

PatchReport check_in_tree(const Patch& patch, const Step& step, const std::set<std::string>& busy_files,
                          const Workspace& workspace, const Profiles& profiles) {
  return TreeCheck(patch, step, busy_files, workspace, profiles).run();
}

}  // namespace pmu::review
