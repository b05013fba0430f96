#include "review/fragment/doubts.hpp"

#include <algorithm>

#include "review/fragment/mend.hpp"
#include "review/fragment/spellings.hpp"
#include "review/fragment/types.hpp"

namespace pmu::review::fragment {
namespace {

using std::ranges::any_of;

bool is_constant(const Piece& piece, const Use& use) {
  return use.kind == Use::Kind::variable && use.stand_in && piece.symbol(use.name)->is_constant();
}

bool changes_mention(const Version& version, const Use& wanted) {
  return any_of(version.uses, [&](const Use& use) {
    return use.changed && use.name == wanted.name && use.kind == wanted.kind && (use.writes || !wanted.writes);
  });
}

/// Whether these tokens could be what some name on the other side stands for.
bool has_substance(TokenSpan tokens) {
  return !std::ranges::all_of(tokens, [](const Token& token) {
    return token.is_any({"0", "1", "0UL", "0LL", "0ULL", "true", "false", "NULL", "(", ")", "{", "}", ";", ","});
  });
}

bool is_telling_number(const Token& token) {
  return token.kind == Token::Kind::number && (has_substance({&token, 1}) || token.is("1"));
}

/// The novelties of one side, weighed against what stands in their place on the other.
class Comparison {
 public:
  Comparison(const Piece& piece, Side side) : piece_(piece), own_(piece.on(side)), opposite_(piece.on(other(side))) {}

  /// The patch plainly adds or drops code, so that no unknown name can be another way to write the other side.
  bool stands_alone() const {
    const bool whole_operand =
        any_of(own_.uses, [&](const Use& use) { return use.novel && !is_constant(piece_, use); });
    return !has_substance(opposite_.novel) && whole_operand &&
           !any_of(own_.uses, [&](const Use& use) { return only_wraps(use); });
  }

  /// A name that the patch redefines may make up for a change in its use.
  void add_redefinitions(Doubts& doubts, const std::set<std::string>& reshaped) const {
    const bool replaces = has_substance(opposite_.novel);
    for (const Use& use : own_.uses) {
      if (!use.changed || !use.stand_in || (!replaces && !changes_mention(opposite_, use))) continue;
      const bool other_arguments = use.kind == Use::Kind::call && changes_mention(opposite_, use) &&
                                   piece_.symbol(use.name)->shape->root().variadic;
      if (reshaped.contains(use.name) || other_arguments)
        doubts.of_change.push_back("the definition of " + use.name + " changes too, and is needed");
    }
  }

  void add_to(Doubts& doubts) const {
    for (const Use& use : own_.uses) {
      if (use.changed && is_constant(piece_, use)) weigh_constant(use, doubts);
      if (!use.novel || !use.stand_in || changes_mention(opposite_, use)) continue;
      if (use.kind == Use::Kind::call) {
        weigh_call(use, doubts);
      } else if (const Use* alias =
                     is_input(use) ? novel_opposite([&](const Use& u) { return is_input(u); }) : nullptr) {
        doubts.of_change.push_back("unseen lines may give " + use.name + " the value of " + alias->name);
      } else if (is_plain_number(use) && is_input(use) && any_of(opposite_.novel, is_telling_number)) {
        doubts.of_change.push_back(use.name + " may be a constant, whose value is needed");
      }
    }
    for (const Hook& hook : own_.main.hooks) {
      if (hook.kind != Hook::Kind::jump || !token_at(own_.main.tokens, hook.last - 2).novel ||
          contains(own_.main.labels, hook.name) || !has_substance(opposite_.novel))
        continue;
      doubts.of_change.push_back(own_.main.tokens[hook.first].is("goto")
                                     ? "the lines at the label " + hook.name + " are needed"
                                     : "the block that '" + hook.name + "' leaves is needed");
    }
  }

 private:
  /// An unknown function is put around, or taken from around, something that stays. It may do nothing.
  bool only_wraps(const Use& use) const {
    if (use.kind != Use::Kind::call || !use.novel || !use.stand_in || use.in_helper) return false;
    const TokenSpan tokens = own_.main.tokens;
    const std::size_t end = closing(tokens, use.position);
    return any_of(tokens.subspan(use.position, end - use.position),
                  [](const Token& t) { return t.is_name() && !t.novel; });
  }

  bool is_plain_number(const Use& use) const {
    return use.kind == Use::Kind::variable && piece_.symbol(use.name)->shape->is_integer();
  }

  bool is_input(const Use& use) const {
    const auto sets = [&](const Use& other) { return other.writes && other.name == use.name; };
    return use.kind != Use::Kind::call && use.reads && !is_constant(piece_, use) && !any_of(own_.uses, sets) &&
           !any_of(opposite_.uses, sets);
  }

  template <class Predicate>
  const Use* novel_opposite(Predicate wanted) const {
    const auto found = std::ranges::find_if(
        opposite_.uses, [&](const Use& use) { return use.novel && wanted(use) && !changes_mention(own_, use); });
    return found == opposite_.uses.end() ? nullptr : &*found;
  }

  void weigh_constant(const Use& use, Doubts& doubts) const {
    const Symbol& symbol = *piece_.symbol(use.name);
    const bool on_both_sides = changes_mention(opposite_, use);
    if (symbol.in_case_label && !on_both_sides && has_substance(opposite_.novel)) {
      doubts.of_change.push_back("the value of " + use.name + " is needed");
    }
    doubts.stand_ins.deciding.insert(use.name);
    if (symbol.used_as_mask || on_both_sides) doubts.stand_ins.not_zero.insert(use.name);
  }

  void weigh_call(const Use& use, Doubts& doubts) const {
    const Use* effect = novel_opposite([](const Use& other) {
      return other.kind == Use::Kind::call || (other.kind == Use::Kind::member && other.writes);
    });
    if (effect != nullptr || piece_.symbol(use.name)->acts) {
      doubts.of_change.push_back("the definition of " + use.name +
                                 " is needed, since it takes the place of other code");
    }
    doubts.stand_ins.deciding.insert(use.name);
  }

  const Piece& piece_;
  const Version& own_;
  const Version& opposite_;
};

/// A bound, a sign or a jump is turned around, which no value of a constant makes into a rewording.
bool swaps_operator(const Piece& piece) {
  const auto is_lone_operator = [](const Version& version) {
    return version.novel.size() == 1 && version.novel[0].is_any({"<", "<=", ">", ">=", "+", "-", "break", "continue"});
  };

  return std::ranges::all_of(piece.versions, is_lone_operator);
}

void weigh_declarations(const Piece& piece, Doubts& doubts) {
  const TypePrinter types(piece.shapes, {});
  const Version& before = piece.on(Side::before);
  const Version& after = piece.on(Side::after);
  for (const auto& [name, shape] : after.declared) {
    const auto old = before.declared.find(name);
    if (old != before.declared.end() && types.declare(*old->second, name) != types.declare(*shape, name) &&
        !seams_that_see(piece, Side::after, name).empty()) {
      doubts.of_sameness.push_back("the type of " + name + " changes, and lines that are not shown may use it");
    }
  }
  for (const Symbol& symbol : piece.symbols) {
    if (symbol.stand_in && piece.is_private(symbol.name)) {
      doubts.of_change.push_back("the other declaration of " + symbol.name + " is needed");
      doubts.of_sameness.push_back(doubts.of_change.back());
    }
    if (symbol.in_case_label && symbol.is_constant() &&
        !changes_mention(before, {.name = symbol.name}) != !changes_mention(after, {.name = symbol.name})) {
      doubts.of_sameness.push_back("the value of " + symbol.name + " is needed");
    }
  }
  for (const auto& [tag, shape] : piece.tagged) {
    const auto sets_member = [](const Use& use) { return use.changed && use.writes && use.kind == Use::Kind::member; };
    if (shape->is_union && shape->made_up && (any_of(before.uses, sets_member) || any_of(after.uses, sets_member))) {
      doubts.of_sameness.push_back("the definition of " + tag + " is needed");
    }
  }
  if (before.uses.empty() && after.uses.empty() && !after.declared.empty()) {
    doubts.of_sameness.emplace_back("the changed declarations may be members of a struct");
  }
}

}  // namespace

std::set<std::string> seams_that_see(const Piece& piece, Side side, const std::string& variable) {
  std::set<std::string> seams;
  for (const Hook& hook : piece.on(side).main.hooks) {
    const bool unseen_follow =
        hook.name == seam::gap || hook.name == seam::cut || (hook.name == seam::end && !piece.has_end);
    if ((unseen_follow || (hook.kind == Hook::Kind::jump && !piece.whole)) && hook.visible.contains(variable))
      seams.insert(unseen_follow ? hook.name : std::string(seam::jump));
  }
  return seams;
}

bool has_gap(const Piece& piece) {
  return std::ranges::count(piece.on(Side::after).main.hooks, seam::gap, &Hook::name) != 0;
}

Doubts doubts_about(const Piece& piece, const std::set<std::string>& reshaped) {
  Doubts doubts;
  for (const Symbol& symbol : piece.symbols) {
    if (symbol.is_constant()) doubts.stand_ins.constants.insert(symbol.name);
    if (symbol.stand_in && symbol.kind == Symbol::Kind::function) doubts.stand_ins.functions.insert(symbol.name);
  }
  doubts.stand_ins.partial = !piece.has_start || !piece.has_end;
  const Comparison before(piece, Side::before);
  const Comparison after(piece, Side::after);
  if (!before.stands_alone() && !after.stands_alone() && !swaps_operator(piece)) {
    before.add_to(doubts);
    after.add_to(doubts);
  }
  before.add_redefinitions(doubts, reshaped);
  after.add_redefinitions(doubts, reshaped);
  weigh_declarations(piece, doubts);
  if (swaps_operator(piece)) return doubts;
  for (const Version& version : piece.versions) weigh_spellings(piece, version, doubts);
  return doubts;
}

std::string new_input(const Piece& piece) {
  const std::vector<Use>& old_uses = piece.on(Side::before).uses;
  for (const Use& use : piece.on(Side::after).uses) {
    if (use.changed && use.stand_in && use.reads && std::ranges::count(old_uses, use.name, &Use::name) == 0)
      return use.name;
  }
  return "";
}

bool bounds_are_shown(const Piece& piece, unsigned line) {
  const Version& before = piece.on(Side::before);
  const Version& after = piece.on(Side::after);
  const auto on_line_with = [](const Version& version, const Use& use, std::initializer_list<std::string_view> texts) {
    return any_of(version.main.tokens,
                  [&](const Token& token) { return token.line == use.line && token.is_any(texts); });
  };
  return any_of(after.uses, [&](const Use& operand) {
    if (operand.line != line || operand.in_helper || !operand.reads || is_constant(piece, operand)) return false;
    if (token_at(after.main.tokens, operand.position).is_any({".", "->"})) return false;
    const auto tests = [&](const Version& version) {
      return any_of(version.uses, [&](const Use& use) {
        return use.changed && use.name == operand.name && on_line_with(version, use, {"if"});
      });
    };
    // The patch drops a test of it, or shifts by it in a new way beside an old shift that tells its range.
    const bool shifts_by_it = any_of(after.uses, [&](const Use& use) {
      return !use.changed && use.kind == Use::Kind::member && use.name == operand.name &&
             on_line_with(after, use, {"<<", ">>"});
    });
    return operand.changed ? shifts_by_it : tests(before) && !tests(after);
  });
}

}  // namespace pmu::review::fragment
