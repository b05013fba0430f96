#include "review/fragment/rebuild.hpp"

#include <algorithm>

#include "review/fragment/assumptions.hpp"
#include "review/fragment/changes.hpp"
#include "review/fragment/consensus.hpp"
#include "review/fragment/needs.hpp"
#include "review/fragment/spellings.hpp"
#include "review/fragment/tables.hpp"
#include "review/kernel/architecture.hpp"
#include "review/system/lists.hpp"
#include "review/system/parallel.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

using namespace fragment;

/// Each change is weighed against every other, and compiled several times.
constexpr std::size_t most_changes = 500;

constexpr const char* probe_name = "changed_value";

Judgement undecided(const std::string& reason) { return {.undecided = {reason}}; }

Judgement may_not_compile(Needs needs) {
  constexpr std::size_t most_named = 3;
  const std::string more = needs.size() > most_named ? ", among other things" : "";
  needs.resize(std::min(needs.size(), most_named));
  return {.behaviour = Behaviour::same,
          .undecided = {"it compiles only if " + joined(needs, " and ") + more + "; only a tree can tell"},
          .may_not_compile = true};
}

bool moves_comment_border(const Hunk& hunk) {
  const std::vector<Line> before = lines_on(hunk, Side::before);
  const std::vector<Line> after = lines_on(hunk, Side::after);
  return ends_in_comment(before) != ends_in_comment(after) ||
         (!before.empty() && !after.empty() && starts_in_comment(before) != starts_in_comment(after));
}

/// A function that returns the value, so that the judge can compare it.
Item probe(const Item& owner, const Tokens& value) {
  const Token place{.line = value.empty() ? owner.line : value[0].line};
  const bool is_statement =
      token_at(value, 0).is_any({"do", "if"}) || find_outside_brackets(value, 0, {";"}) < value.size();
  Tokens body = made_up(is_statement ? "" : "return", place);
  append(body, value);
  append(body, made_up(";", place));
  return {.kind = Item::Kind::function,
          .path = owner.path,
          .name = probe_name,
          .line = place.line,
          .head = made_up(is_statement ? "void f(void)" : "u64 f(void)", place),
          .body = {{body}}};
}

class Rebuilder {
 public:
  Rebuilder(const Patch& patch, const MailOnly& options, const Profiles& profiles)
      : options_(options), profiles_(profiles) {
    for (const auto& [name, text] : options.context) context_.push_back(outline(name, text));
    for (const FileChange& file : patch.files) {
      const std::string& path = file.path();

      const bool moves = !file.old_path.empty() && !file.new_path.empty() && file.old_path != file.new_path;
      if (moves)
        results_.push_back(undecided(file.old_path + " becomes " + path + ", and only a tree can tell what builds it"));
      if (file.new_path.empty() && file.hunks.empty())
        results_.push_back(undecided(path + " is deleted, and its lines are not shown"));
      for (const Hunk& hunk : file.hunks) {
        if (crosses_conditional(hunk))
          results_.push_back(undecided(path + ": code may move across an #if, and the configuration is unknown"));
        if (moves_comment_border(hunk))
          results_.push_back(undecided(path + ": a comment takes in lines that are not shown, on one side only"));
      }
      const BySide<std::vector<Item>>& items = files_[path] = {outline(file, Side::before), outline(file, Side::after)};
      if (path.ends_with(".h")) headers_.insert(path);
      add_changes(items[0], items[1], changes_);
      if (const Needs needs = needs_of_moves(file, items); !needs.empty()) results_.push_back(may_not_compile(needs));
    }
  }

  std::vector<Judgement> run() {
    if (changes_.size() > most_changes) {
      return {undecided("without a tree, at most " + std::to_string(most_changes) + " changed definitions are judged")};
    }
    std::vector<std::vector<Judgement>> answers(changes_.size());
    for_each_index(changes_.size(), [&](std::size_t at) { answers[at] = answer(changes_[at]); });
    for (std::vector<Judgement>& some : answers) std::ranges::move(some, std::back_inserter(results_));
    if (!results_.empty()) std::ranges::copy(stand_ins_.sentences(), std::back_inserter(results_.back().assumptions));
    return std::move(results_);
  }

 private:
  /// What a file sees: the user's headers, then the patch's, then its own lines.
  BySide<Definitions> definitions_for(const std::string& path) const {
    BySide<Definitions> definitions;
    for (std::size_t side = 0; side < definitions.size(); ++side) {
      for (const std::vector<Item>& items : context_) definitions[side].add(items);
      for (const std::string& header : headers_) {
        if (header != path) definitions[side].add(files_.at(header)[side]);
      }
      definitions[side].add(files_.at(path)[side]);
    }
    return definitions;
  }

  std::string architecture_for(const std::string& path) const {
    if (!options_.architecture.empty()) return options_.architecture;
    const auto fitting = std::ranges::find_if(architectures, [&](const Architecture& a) { return a.may_use(path); });
    return std::string((fitting == architectures.end() ? architectures.front() : *fitting).name);
  }

  Judgement compare(const Change& change, const Item& before, const Item& after, const Surroundings& around,
                    const Doubts& more) const {
    const std::unique_ptr<Piece> piece = assemble(before, after, around, definitions_for(after.path));
    Doubts doubts = doubts_about(*piece, reshaped_names(change, changes_));
    std::ranges::copy(more.of_change, std::back_inserter(doubts.of_change));
    std::ranges::copy(more.of_sameness, std::back_inserter(doubts.of_sameness));
    doubts.stand_ins.widths = names_of_widths(before, after);
    stand_ins_.add(*piece, doubts.stand_ins);
    return judge_piece(*piece, doubts, architecture_for(after.path), profiles_);
  }

  Judgement compare_functions(const Change& change) const {
    Doubts doubts;
    if (!same_text(change.before->head, change.after->head)) {
      doubts.of_change = doubts.of_sameness = {"its signature changes, and its callers are not all shown"};
    } else if (mentioned_elsewhere(change.item().name, change, changes_)) {
      doubts.of_change = {"the patch changes its callers too, and they may make up for it"};
    } else if (const std::string word = moved_word(change, changes_); !word.empty()) {
      doubts.of_change = {"code with " + word + " seems to move between functions"};
    }
    if (changes_container_member(*change.before, *change.after))
      doubts.of_sameness.emplace_back("container_of() is given another member, and the layout of the struct is needed");
    const Surroundings usual = usual_surroundings(*change.before, *change.after);
    Judgement result = compare(change, *change.before, *change.after, usual, doubts);
    const Surroundings fuller = contract_surroundings(*change.before, *change.after);
    if (result.behaviour != Behaviour::changed || fuller.assumptions == usual.assumptions) return result;

    Judgement in_role = compare(change, *change.before, *change.after, fuller, doubts);
    result.findings = std::move(in_role.findings);
    result.assumptions.insert(result.assumptions.end(), in_role.assumptions.begin(), in_role.assumptions.end());
    std::ranges::move(in_role.undecided, std::back_inserter(result.undecided));
    return result;
  }

  Judgement compare_values(const Change& change, const ValueChange& value, const Doubts& doubts = {}) const {
    const Item& item = change.item();
    const auto shown = [](const Tokens& tokens) { return tokens.empty() ? "absent" : spelled(tokens); };
    Judgement result;
    if (value.before.empty() || value.after.empty() || value.is_text()) {
      const Tokens& present = value.after.empty() ? value.before : value.after;
      result = {.behaviour = Behaviour::changed,
                .differences = {{.location = {item.path, token_at(present, 0).line},
                                 .before = shown(value.before),
                                 .after = shown(value.after),
                                 .not_replayed = "it is constant data"}}};
      if (!doubts.of_change.empty()) withhold(result, doubts.of_change);
      for (const Token& token : present) {
        if (token.is_name() && mentioned_elsewhere(token.text, change, changes_)) {
          withhold(result, {"other changed lines use " + token.text + ", and may make up for it"});
        }
      }
    } else {
      Item before = probe(item, value.before);
      Item after = probe(item, value.after);
      mark_novel(before, after);
      result = compare(change, before, after, {}, doubts);
      result.findings.clear();
    }
    for (Difference& difference : result.differences) difference.observed = value.what;
    if (!result.differences.empty()) result.assumptions.push_back("Lines that are not shown use " + item.title() + ".");
    return result;
  }

  Judgement compare_macros(const Change& change) const {
    const Item& before = *change.before;
    const Item& after = *change.after;
    if (!before.whole() || !after.whole()) throw Unreadable("the macro is not shown in full");
    if (before.body[0].tokens.empty() || after.body[0].tokens.empty()) throw Unreadable("its uses are not shown");
    Doubts doubts{.of_sameness = {"the macro changes, and not all of its uses are shown"}};
    if (!same_text(before.head, after.head) || mentioned_elsewhere(after.name, change, changes_)) {
      doubts.of_change = {"the macro changes with its uses, and others may not be shown"};
    }
    return compare_values(change, {"value", before.body[0].tokens, after.body[0].tokens}, doubts);
  }

  /// A definition that comes or goes is judged where the patch uses it.
  bool is_judged_in_place(const Change& change) const {
    const Item& item = change.item();
    const bool defines = item.kind == Item::Kind::macro || item.kind == Item::Kind::function;
    return defines && item.whole() && mentioned_elsewhere(item.name, change, changes_);
  }

  std::vector<Judgement> judgements_of(const Change& change) const {
    const Item::Kind kind = change.item().kind;
    if (kind == Item::Kind::directive)
      throw Unreadable("a preprocessor line changes, and what it governs is not shown");
    if (kind == Item::Kind::declaration) throw Unreadable("a declaration changes, and not all of its uses are shown");
    if (!change.is_paired()) {
      if (is_judged_in_place(change)) return {};
      throw Unreadable(std::string(change.after ? "it is new" : "it is removed") + ", and its uses are not all shown");
    }
    if (kind == Item::Kind::function) return {compare_functions(change)};
    if (kind == Item::Kind::macro) return {compare_macros(change)};
    std::vector<Judgement> judgements;
    for (const ValueChange& value : value_changes(*change.before, *change.after)) {
      judgements.push_back(compare_values(change, value));
    }
    return judgements;
  }

  /// What the new side needs in order to compile, and the old side does not show.
  Needs needs_of(const Change& change) const {
    const BySide<Definitions> definitions = definitions_for(change.item().path);
    Needs needs = needs_of_place(change, definitions[1]);
    const auto add = [&](const Needs& more) {
      for (const std::string& need : more) add_once(needs, need);
    };
    add(needs_of_headers(change, definitions[1], headers_));
    add(needs_as_written(change));
    if (!change.is_paired()) return needs;
    const Item& before = *change.before;
    const Item& after = *change.after;
    if (after.kind == Item::Kind::function) {
      add(needs_of_code(before, after, definitions));
    } else if (after.kind == Item::Kind::macro) {
      add(needs_of_code(probe(before, before.body[0].tokens), probe(after, after.body[0].tokens), definitions));
    } else {
      add(needs_of_entries(before, after, definitions[1]));
    }
    return needs;
  }

  /// Both sides are rebuilt with one set of declarations, and with all code under an #if.
  bool errors_are_certain(const std::string& path) const {
    return std::ranges::all_of(changes_,
                               [](const Change& change) { return change.item().kind == Item::Kind::function; }) &&
           std::ranges::count(files_.at(path)[1], Item::Kind::directive, &Item::kind) == 0;
  }

  std::vector<Judgement> answer(const Change& change) const {
    std::vector<Judgement> judgements;
    Needs needs;
    try {
      judgements = judgements_of(change);
      needs = needs_of(change);
    } catch (const Malformed& error) {
      if (errors_are_certain(change.item().path)) throw;
      return {undecided(change.item().title() + ": it seems not to compile: " + error.what())};
    } catch (const Unreadable& obstacle) {
      return {undecided(change.item().title() + ": " + obstacle.what())};
    }
    if (!needs.empty()) judgements.push_back(may_not_compile(needs));
    // The judge knows the code by the name that we made up for it.
    const std::string title = change.item().title();
    for (Judgement& judgement : judgements) {
      judgement.checked = {title};
      for (Difference& difference : judgement.differences) difference.function = title;
      for (Finding& finding : judgement.findings) finding.function = title;
      for (std::string& reason : judgement.undecided) {
        for (const std::string& known_as : {title, std::string(nameless_function), std::string(probe_name)}) {
          if (reason.starts_with(known_as + ": ")) reason.erase(0, known_as.size() + 2);
        }
        reason.insert(0, title + ": ");
      }
    }
    return judgements;
  }

  const MailOnly& options_;
  const Profiles& profiles_;
  std::vector<std::vector<Item>> context_;
  std::map<std::string, BySide<std::vector<Item>>> files_;
  std::set<std::string> headers_;
  std::vector<Change> changes_;
  std::vector<Judgement> results_;
  mutable StandInList stand_ins_;
};

}  // namespace

std::vector<Judgement> judge_from_mail(const Patch& patch, const MailOnly& options, const Profiles& profiles) {
  return Rebuilder(patch, options, profiles).run();
}

}  // namespace pmu::review
