#include "review/contracts/judge.hpp"

#include <algorithm>

#include "review/contracts/behaviour.hpp"
#include "review/contracts/findings.hpp"
#include "review/contracts/formats.hpp"
#include "review/contracts/rebuild.hpp"
#include "review/execute/summary.hpp"
#include "review/system/error.hpp"
#include "review/system/lists.hpp"
#include "review/system/parallel.hpp"

namespace pmu::review {
namespace {

constexpr const char* standing_assumption =
    "Unrelated pointers lead to the same bytes only through the same field, and nothing else runs but an interrupt "
    "before an exchange.";

void append_new(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& entry : more) add_once(list, entry);
}

std::vector<std::string> notes_on_unused_facts(const Setting& setting) {
  std::vector<std::string> notes;
  for (const Profile::Counter& counter : setting.profile.counters) {
    for (const std::string& name : counter.functions) {
      if (setting.after->function(name) == nullptr && setting.stand_ins() == nullptr)
        notes.push_back("A profile names " + name + ", which is not compiled here, so its facts go unused.");
    }
  }
  return notes;
}

Inspection all_contracts(const Setting& setting, const Changes* changes, Program* before, Program& after,
                         bool proved_same = false) {
  Inspection found = run_contracts(setting, changes, proved_same);
  // Last, since it may link other files into the programs.
  std::ranges::move(check_formats(before, after, changes, setting.revision != nullptr),
                    std::back_inserter(found.findings));
  // A private function may fail by itself on an input that no caller gives it, or take bits that none uses.
  std::erase_if(found.findings, [&](const Finding& finding) {
    return proved_same &&
           (finding.status == Status::introduced || finding.status == Status::fixed || finding.outputs_changed);
  });
  std::vector<std::string> assumptions = notes_on_unused_facts(setting);
  append_new(assumptions, found.assumptions);
  found.assumptions = std::move(assumptions);
  return found;
}

Judgement whole_file(const Revision& revision, const Profiles& profiles) {
  const bool added = revision.after.ir != nullptr;
  const std::string& path = (added ? revision.after : revision.before).path;
  Judgement judgement{.behaviour = Behaviour::changed, .checked = {path}};
  judgement.differences.push_back({.function = path,
                                   .location = {path, 1},
                                   .observed = "the file",
                                   .before = added ? "absent" : "present",
                                   .after = added ? "present" : "absent",
                                   .not_replayed = "only one side has code to run"});
  if (!added) return judgement;
  Program program(revision.after);
  Inspection found = all_contracts({nullptr, &program, profiles.for_file(path), &revision}, nullptr, nullptr, program);
  judgement.findings = std::move(found.findings);
  judgement.assumptions = std::move(found.assumptions);
  return judgement;
}

void note_linking(const Setting& setting, std::vector<std::string>& assumptions) {
  for (const auto& [name, function] : setting.after->functions()) {
    const Function* old_code = setting.before->function(name);
    if (old_code == nullptr) continue;
    if (old_code->section != function.section)
      assumptions.push_back(name + " moves to another section, and is still there whenever it is called.");
    if (old_code->exported != function.exported)
      assumptions.push_back(name + " is static on one side only, and no other file uses or defines that name.");
  }
}

void use_new_names(const Changes& changes, Judgement& judgement) {
  const auto update = [&](std::string& name) {
    if (changes.new_names.contains(name)) name = changes.new_names.at(name);
  };
  for (Finding& finding : judgement.findings) update(finding.function);
  for (Difference& difference : judgement.differences) update(difference.function);
  std::ranges::for_each(judgement.checked, update);
}

Judgement both_sides(const Revision& revision, const Profiles& profiles, Program& before, Program& after) {
  const Changes changes = find_changes(before, after);
  const Setting setting{&before, &after, profiles.for_file(revision.after.path), &revision};
  Judgement judgement = judge_behaviour(setting, changes);

  Inspection found = all_contracts(setting, &changes, &before, after, judgement.behaviour == Behaviour::same);
  judgement.findings = std::move(found.findings);
  append_new(found.assumptions, judgement.assumptions);
  note_linking(setting, found.assumptions);
  if (!changes.functions.empty()) found.assumptions.emplace_back(standing_assumption);
  judgement.assumptions = std::move(found.assumptions);
  use_new_names(changes, judgement);
  return judgement;
}

}  // namespace

Judgement judge(const Revision& revision, const Profiles& profiles,
                const std::function<void(const Rebuild&)>& meanwhile) try {
  Judgement judgement{.behaviour = Behaviour::same};
  if (!revision.before.ir || !revision.after.ir) {
    with_deep_stack([&] { judgement = whole_file(revision, profiles); });
  } else if (*revision.before.ir != *revision.after.ir) {
    std::optional<Program> sides[2];
    for_each_index(2, [&](std::size_t side) { sides[side].emplace(side == 0 ? revision.before : revision.after); });
    // Now, since judging may link other files into the programs.
    const Rebuild rebuild = meanwhile ? rebuild_for(*sides[0], *sides[1]) : Rebuild();
    for_each_index(meanwhile ? 2 : 1, [&](std::size_t task) {
      if (task == 1) return meanwhile(rebuild);
      with_deep_stack([&] { judgement = both_sides(revision, profiles, *sides[0], *sides[1]); });
    });
  }
  return judgement;
} catch (const InputError&) {
  throw;
} catch (const Unmodelled& unmodelled) {
  return {.undecided = {revision.after.path + ": " + unmodelled.what()}};
} catch (const std::exception& fault) {
  // The rest of the series still deserves its answers.
  return {.undecided = {"the checker failed on " + revision.after.path + ": " + fault.what()}};
}

Inspection inspect(const Unit& unit, const Profiles& profiles) {
  Inspection inspection;
  with_deep_stack([&] {
    Program program(unit);
    inspection = all_contracts({nullptr, &program, profiles.for_file(unit.path)}, nullptr, nullptr, program);
  });
  return inspection;
}

}  // namespace pmu::review
