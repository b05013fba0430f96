#include "review/fragment/spellings.hpp"

#include <algorithm>

#include "review/fragment/mend.hpp"
#include "review/system/text.hpp"

namespace pmu::review::fragment {
namespace {

std::set<std::pair<std::string, std::string>> containers_in(const Item& item) {
  const Tokens all = item.all_tokens();
  const TokenSpan tokens = all;
  std::set<std::pair<std::string, std::string>> found;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if ((!tokens[at].is("container_of") && !review::contains(tokens[at].text, "list_entry")) || !tokens[at + 1].is("("))
      continue;
    const std::vector<TokenSpan> arguments = split_at_commas(tokens.subspan(at + 2, closing(tokens, at + 1) - at - 2));
    if (arguments.size() == 3) found.emplace(spelled(arguments[1]), spelled(arguments[2]));
  }
  return found;
}

/// No shown line tells it from a function or an array.
bool is_undeclared(const Piece& piece, const Token& token) {
  const Symbol* symbol = piece.symbol(token.text);
  return symbol != nullptr && symbol->stand_in && !symbol->written;
}

/// The block that ends may be the one that the jump leaves, and then the jump does nothing.
bool jumps_before_unseen_end(const Body& body) {
  const auto is_novel_jump = [&](const Hook& hook) {
    return hook.kind == Hook::Kind::jump && body.tokens[hook.first].novel && !body.tokens[hook.first].is("goto");
  };
  const auto jump = std::ranges::find_if(body.hooks, is_novel_jump);
  return std::ranges::find(jump, body.hooks.end(), seam::block, &Hook::name) != body.hooks.end();
}

}  // namespace

void weigh_spellings(const Piece& piece, const Version& version, Doubts& doubts) {
  const TokenSpan tokens = version.main.tokens;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const Token& previous = token_at(tokens, at - 1);
    const Token& next = token_at(tokens, at + 1);
    if (!token.novel) continue;
    if (token.is("static") && !next.is("const"))
      doubts.of_sameness.emplace_back("a local is static on one side only, and lines that are not shown may set it");
    if (token.is("&") && !next.novel && is_undeclared(piece, next) &&
        token_at(tokens, at + 2).is_any({";", ",", ")"}) && previous.is_any({"=", ",", "(", "return"}))
      doubts.of_change.push_back(next.text + " may be a function or an array, which is its own address");
    const auto measures = [](const Version& side) {
      return std::ranges::any_of(side.main.tokens, [](const Token& each) { return each.changed && each.is("sizeof"); });
    };
    if (token.is("sizeof") && is_undeclared(piece, token_at(tokens, at + 2)) &&
        !std::ranges::all_of(piece.versions, measures))
      doubts.of_change.push_back("the size of " + tokens[at + 2].text + " is needed");
    const auto steps = [&](const Token& each) { return each.line == token.line && each.is_any({"+", "-", "["}); };
    if (token.is("*") && next.is(")") && std::ranges::any_of(tokens.subspan(at), steps) && !piece.whole)
      doubts.of_sameness.emplace_back(
          "a pointer is cast on one side only, and the size of what it points to is needed");
  }
  for (std::size_t at = 0; at < version.novel.size(); ++at) {
    if (version.novel[at].is("true") && token_at(version.novel, at - 1).is_any({"==", "!="}))
      doubts.of_change.emplace_back("what is compared with true may be a bool");
  }
  const auto ends_with_inner_block = [](const Token& token) {
    return token.is_any({"guard", "__free", "CLASS"}) && token.indent > tab_width;
  };
  if (std::ranges::any_of(tokens, ends_with_inner_block))
    doubts.of_sameness.emplace_back("something is released where its block ends, and its definition is needed");
  if (jumps_before_unseen_end(version.main))
    doubts.of_change.emplace_back("the head of the block that a break or continue leaves is needed");
}

bool changes_container_member(const Item& before, const Item& after) {
  const auto older = containers_in(before);
  return std::ranges::any_of(containers_in(after), [&](const auto& use) {
    return !older.contains(use) &&
           std::ranges::count(older, use.first, &std::pair<std::string, std::string>::first) != 0;
  });
}

bool crosses_conditional(const Hunk& hunk) {
  using Kind = HunkLine::Kind;
  // The kinds of change in each stretch between such directives.
  std::vector<std::set<Kind>> stretches(1);
  for (const HunkLine& line : hunk.lines) {
    const bool is_conditional =
        line.text.starts_with("#if") || line.text.starts_with("#el") || line.text.starts_with("#endif");
    if (line.kind == Kind::context && is_conditional) stretches.emplace_back();
    if (line.kind != Kind::context && !trimmed(line.text).empty()) stretches.back().insert(line.kind);
  }
  const auto with = [&](Kind kind) {
    return std::ranges::count_if(stretches, [&](const auto& kinds) { return kinds.contains(kind); });
  };
  const auto changed = std::ranges::count_if(stretches, [](const auto& kinds) { return !kinds.empty(); });
  return changed > 1 && with(Kind::added) != 0 && with(Kind::removed) != 0;
}

}  // namespace pmu::review::fragment
