#include "review/fragment/assemble.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "review/fragment/mend.hpp"
#include "review/fragment/reader.hpp"
#include "review/system/lists.hpp"

namespace pmu::review::fragment {
namespace {

/// Beyond this many pairs of tokens, all changed tokens count as novel.
constexpr std::size_t most_pairs = 4'000'000;

struct Changed {
  Token* token;
  bool is_member;  ///< and so not the variable of the same name
};

std::vector<Changed> changed_tokens(Item& item) {
  std::vector<Changed> tokens;
  for (Stretch& stretch : item.body) {
    bool after_arrow = false;
    for (Token& token : stretch.tokens) {
      token.novel = token.changed;
      if (token.changed) tokens.push_back({&token, after_arrow});
      after_arrow = token.is_any({".", "->"});
    }
  }
  return tokens;
}

/// The result's type is one on both sides, and void where no value is ever returned.
void agree_on_result(Piece& piece) {
  Shape*& before = piece.on(Side::before).main.result;
  Shape*& after = piece.on(Side::after).main.result;
  const bool returns =
      std::ranges::any_of(piece.versions, [](const Version& v) { return contains(v.main.tokens, "return"); });
  const bool is_void = before->root().spelling == "void" || after->root().spelling == "void";
  for (Shape** result : {&before, &after}) {
    if ((*result)->is(Shape::Kind::unknown) && (is_void || !returns)) *result = &piece.shapes.scalar("void");
  }
  piece.shapes.unify(*before, *after);
}

/// One that the old code lacks as well may come from a macro.
void require_labels(const Piece& piece) {
  const auto is_lost = [](const Body& body, const std::string& label) {
    return std::ranges::count(body.hooks, label, &Hook::name) != 0 && !contains(body.labels, label);
  };
  const Body& before = piece.on(Side::before).main;
  const Body& main = piece.on(Side::after).main;
  for (const Hook& hook : main.hooks) {
    if (hook.kind != Hook::Kind::jump || !main.tokens[hook.first].is("goto") || !is_lost(main, hook.name) ||
        is_lost(before, hook.name))
      continue;
    if (piece.whole)
      throw Malformed(fmt::format("{}:{}: there is no label {}", main.path, main.tokens[hook.first].line, hook.name));
    if (contains(before.labels, hook.name))
      throw Unreadable("the label " + hook.name + " goes, and a jump to it stays");
  }
}

bool is_only_tested(TokenSpan tokens, std::size_t at) {
  const Token& previous = token_at(tokens, at - 1);
  const Token& next = token_at(tokens, at + 1);
  if (previous.is("(") && next.is(")")) return token_at(tokens, at - 2).is_any({"if", "while"});
  return previous.is_any({"(", "!", "&&", "||"}) && next.is_any({")", "&&", "||", ";"});
}

/// Where only its truth is used, a variable's type cannot matter, and the contracts know a flag by its type.
void find_flags(Piece& piece) {
  for (const Symbol& symbol : piece.symbols) {
    if (symbol.kind != Symbol::Kind::variable || symbol.shared || !symbol.shape->is(Shape::Kind::unknown)) continue;
    const auto only_tests = [&](const Version& version) {
      return std::ranges::all_of(version.uses, [&](const Use& use) {
        return use.name != symbol.name || (!use.in_helper && is_only_tested(version.main.tokens, use.position - 1));
      });
    };
    if (!symbol.written && !symbol.is_constant() && std::ranges::all_of(piece.versions, only_tests)) {
      piece.shapes.unify(*symbol.shape, piece.shapes.scalar("_Bool"));
    }
  }
}

}  // namespace

void mark_novel(Item& before, Item& after) {
  const std::vector<Changed> left = changed_tokens(before);
  const std::vector<Changed> right = changed_tokens(after);
  if (left.size() * right.size() > most_pairs) return;
  const auto alike = [](const Changed& a, const Changed& b) {
    return a.token->is(b.token->text) && a.is_member == b.is_member;
  };
  for (const auto& [i, j] : common_subsequence(left, right, alike))
    left[i].token->novel = right[j].token->novel = false;
}

std::unique_ptr<Piece> assemble(const Item& before, const Item& after, const Surroundings& around,
                                const BySide<Definitions>& definitions) {
  const BySide<const Item*> items{&before, &after};
  BySide<Mended> mended{mend(before), mend(after)};
  if (mended[0].nesting != mended[1].nesting || before.has_start != after.has_start) {
    throw Unreadable("the patch opens or closes a block or a statement whose other end is not shown");
  }
  auto piece = std::make_unique<Piece>();
  piece->whole = after.whole();
  piece->has_end = after.has_end;
  piece->has_start = after.has_start;
  piece->assumptions = around.assumptions;
  for (const Side side : both_sides) {
    const auto index = static_cast<std::size_t>(side);
    Tokens statements = made_up(around.above, {.line = items[index]->line});
    const TokenSpan shown = mended[index].tokens;
    append(statements, shown.first(shown.size() - 1));
    append(statements, made_up(around.below, shown.back()));
    statements.push_back(shown.back());
    try {
      read_function(*piece, side, definitions[index], *items[index], statements);
    } catch (const Malformed& fault) {
      if (side == Side::after) throw;
      throw Unreadable(std::string("before the patch, ") + fault.what());
    }
    piece->on(side).read_later = std::move(mended[index].read_later);
    std::ranges::copy_if(statements, std::back_inserter(piece->on(side).novel), &Token::novel);
  }
  require_labels(*piece);
  agree_on_result(*piece);
  piece->shapes.settle();
  find_flags(*piece);
  return piece;
}

}  // namespace pmu::review::fragment
