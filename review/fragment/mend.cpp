#include "review/fragment/mend.hpp"

#include <algorithm>
#include <map>

namespace pmu::review::fragment {
namespace {

/// Over a longer gap, a block that seems to go on may well have been closed and another opened.
constexpr unsigned longest_gap_within_block = 3;
/// Reading takes time by their square.
constexpr std::size_t most_tokens = 10'000;

/// The brackets of the given kinds that close something above these tokens, innermost first.
std::vector<std::size_t> unmatched(TokenSpan tokens, std::initializer_list<std::string_view> closers) {
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].is_any(closers)) found.push_back(at);
    if (tokens[at].opens()) at = closing(tokens, at);
  }
  return found;
}

/// Whether the tokens before the first semicolon only compute a value, for a statement that began above them.
bool is_tail_of_expression(TokenSpan tokens) {
  if (tokens.empty() || tokens[0].is_keyword() || starts_label(tokens, 0) || tokens[0].is("}")) return false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool declares = at == 0 && tokens[0].is_name() && token_at(tokens, 1).is_name();
    if (tokens[at].assigns() || tokens[at].is_any({"++", "--", "{"}) || declares) return false;
    if (tokens[at].opens()) at = closing(tokens, at);
    if (token_at(tokens, at).is(")") && token_at(tokens, at + 1).is_name()) return false;
  }
  const bool aligned = tokens[0].indent % tab_width != 0;
  if (token_at(tokens, 1).is("*") && tokens.size() == 3 && !tokens[2].follows_space) return false;
  return aligned || !tokens.back().is(")") ||
         find_outside_brackets(tokens, 0, {"|", "&", "+", "-", "<<", ">>", "&&", "||", "?", ":"}) < tokens.size();
}

class Mender {
 public:
  explicit Mender(const Item& function) : here_{.line = function.line} {
    for (const Stretch& stretch : function.body) {
      const bool first = &stretch == &function.body.front();
      Tokens tokens = stretch.tokens;
      if (!first || !function.has_start) complete_first_statement(tokens);
      if (&stretch != &function.body.back() || !function.has_end) complete_last_statement(tokens);
      if (!first) cross_gap(tokens, stretch.lines_skipped);
      copy_with_blocks(tokens);
    }
    if (!open_.empty()) add_seam(seam::cut);
    result_.nesting += " ends " + std::to_string(open_.size()) + (function.has_end ? " closed" : "");
    while (!open_.empty()) close_block();
    add_seam(seam::end);
  }

  Mended take() { return std::move(result_); }

 private:
  struct Block {
    unsigned indent = 0;
    bool is_do = false;
    bool changed = false;
    bool made_up = false;
  };

  std::string fresh(const std::string& stem) {
    const unsigned count = ++made_[stem];
    return "unseen_" + stem + (count == 1 ? "" : std::to_string(count));
  }
  std::string unseen_if() { return "if (" + fresh("condition") + ")"; }
  void add(const std::string& text) { append(result_.tokens, made_up(text, here_)); }
  Token seam_token(std::string_view name) const {
    return {.kind = Token::Kind::seam, .text = std::string(name), .line = here_.line};
  }
  void add_seam(std::string_view name) { result_.tokens.push_back(seam_token(name)); }

  static void replace_start(Tokens& tokens, std::size_t count, const std::string& text) {
    Tokens start = made_up(text, tokens[0]);
    append(start, TokenSpan(tokens).subspan(std::min(count, tokens.size())));
    tokens = std::move(start);
  }

  void complete_first_statement(Tokens& tokens) {
    if (const std::size_t end = find_outside_brackets(tokens, 0, {";"});
        token_at(tokens, end - 1).is("}") && token_at(tokens, 0).is(".")) {
      if (any_changed(TokenSpan(tokens).first(end)))
        throw Unreadable("an initialiser changes whose start is not shown");
      replace_start(tokens, end + 1, "");
    }
    if (tokens.empty()) return;
    const std::vector<std::size_t> closers = unmatched(tokens, {")", "]"});
    const std::size_t after = closers.empty() ? 0 : closers.back() + 1;
    const Token& next = token_at(tokens, after);
    const bool condition = after != 0 && (next.is_name() || next.is("{") || (next.starts_line && next.is("*")));
    const std::size_t end = condition ? after : find_outside_brackets(tokens, after, {";"});
    const TokenSpan part = TokenSpan(tokens).first(end);
    if (!closers.empty() || is_tail_of_expression(part)) {
      if (!any_changed(part)) {
        replace_start(tokens, condition ? end : end + 1, condition ? unseen_if() : "");
      } else {
        std::string start = condition ? "if (" : fresh("result") + " = ";
        for (std::size_t count = condition ? 1 : 0; count < closers.size(); ++count) start += fresh("call") + "(";
        const bool needs_operand =
            tokens[0].kind == Token::Kind::punctuation && !tokens[0].is_any({"(", "~", "!", "*"});
        if (needs_operand && (!tokens[0].is("&") || token_at(tokens, 1).follows_space)) start += fresh("operand");
        replace_start(tokens, 0, start);
        return;
      }
    }
    if (tokens.empty()) return;
    const bool simple = !tokens[0].is_keyword() && !starts_label(tokens, 0) && !tokens[0].is_any({"{", "}"});
    const std::size_t first_end = find_outside_brackets(tokens, 0, {";", "{"});
    // A label's indentation tells nothing.
    const std::size_t second =
        first_end + (token_at(tokens, first_end + 2).is(":") && !tokens[first_end + 1].is("default") ? 3 : 1);
    const bool dedents = second < tokens.size() && !tokens[first_end].is("{") && !tokens[second].is("}") &&
                         !starts_label(tokens, second) && tokens[second].indent < tokens[0].indent;
    if (tokens[0].is("else")) {
      replace_start(tokens, 0, unseen_if() + ";");
    } else if (tokens[0].jumps() || (simple && dedents)) {
      // A line that both sides have must be read alike on both.
      if (!tokens[0].changed && simple) result_.nesting += "?";
      replace_start(tokens, 0, unseen_if());
    }
  }

  void complete_last_statement(Tokens& tokens) {
    std::size_t start = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].is_any({";", "{", "}"}) || (tokens[at].is(":") && starts_label(tokens, start))) start = at + 1;
      if (tokens[at].is_any({"(", "["})) at = closing(tokens, at);
    }
    std::size_t body = start;
    while (token_at(tokens, body).is_any({"if", "else", "for", "while", "switch"})) {
      const std::size_t end = tokens[body].is("else") ? body : closing(tokens, body + 1);
      if (end == tokens.size()) break;
      body = end + 1;
    }
    if (body < tokens.size()) result_.nesting += "...";
    if (any_changed(TokenSpan(tokens).subspan(body))) return close_expression(tokens, body);

    const bool keeps_head = any_changed(TokenSpan(tokens).subspan(start));
    for (const Token& token : TokenSpan(tokens).subspan(start)) result_.read_later.insert(token.text);
    tokens.resize(keeps_head ? body : start);
    if (keeps_head) append(tokens, made_up("goto unseen_branch;", tokens.back()));
  }

  void close_expression(Tokens& tokens, std::size_t start) {
    std::string rest =
        tokens.back().kind == Token::Kind::punctuation && !tokens.back().closes() ? fresh("operand") : "";
    std::string brackets;
    for (const Token& token : TokenSpan(tokens).subspan(start)) {
      if (token.opens()) brackets.insert(0, token.is("(") ? ")" : "]");
      if (token.closes()) brackets.erase(0, 1);
    }
    append(tokens, made_up(rest + brackets + (tokens[start].is("if") ? "goto unseen_branch;" : ";"), tokens.back()));
  }

  void close_block() {
    add(open_.back().is_do ? "; } while (0);" : "; }");
    open_.pop_back();
  }

  void cross_gap(TokenSpan next, unsigned lines_skipped) {
    // An unseen label may follow a jump, so the jump must not cut off the next stretch.
    Tokens& tokens = result_.tokens;
    const auto last =
        std::ranges::find_if(tokens.rbegin() + (tokens.empty() ? 0 : 1), tokens.rend(), [](const Token& t) {
          return t.is_any({";", "{", "}", ":"});
        }).base();
    if (last != tokens.end() && last->jumps()) {
      const Tokens condition = made_up(unseen_if(), *last);
      tokens.insert(last, condition.begin(), condition.end());
    }
    const auto first = std::ranges::find_if(next, [](const Token& token) { return token.indent >= tab_width; });
    const unsigned level = first == next.end() ? 0 : first->indent + (first->is_any({"}", "case", "default"}) ? 1 : 0);
    while (!open_.empty() &&
           (open_.back().indent >= level || (lines_skipped > longest_gap_within_block && !open_.back().changed))) {
      add_seam(seam::block);
      close_block();
      result_.nesting += "}";
    }
    add_seam(seam::gap);
  }

  /// Opens, outermost first, the blocks that the tokens close or have case labels of.
  void open_unseen_blocks(Tokens& tokens) {
    std::vector<std::size_t> closers = unmatched(tokens, {"}"});
    std::erase_if(closers, [&](std::size_t at) { return !open_.empty() && tokens[at].indent <= open_.back().indent; });
    if (open_.empty()) closers.push_back(tokens.size());
    for (std::size_t level = closers.size(); level-- > 0;) {
      const std::size_t end = closers[level];
      const std::size_t label = find_outside_brackets(tokens, level == 0 ? 0 : closers[level - 1], {"case", "default"});
      if (label >= end && end == tokens.size()) continue;
      if (label < end) {
        add("switch (" + fresh("selector") + ") { case " + std::to_string(unseen_case_value) + ":;");
      } else if (token_at(tokens, end + 1).is("while") && !tokens[end + 1].starts_line) {
        add("{");
        const std::size_t semicolon = closing(tokens, end + 2) + 1;
        tokens[end + 1].text = "if";
        const Tokens jump = made_up("goto " + fresh("loop_start"), tokens[end]);
        tokens.insert(tokens.begin() + static_cast<std::ptrdiff_t>(std::min(semicolon, tokens.size())), jump.begin(),
                      jump.end());
      } else {
        add(unseen_if() + "{");
      }
      open_.push_back({.indent = token_at(tokens, std::min(label, end)).indent, .made_up = true});
      result_.nesting += "{";
    }
  }

  void copy_with_blocks(Tokens& tokens) {
    if (!tokens.empty()) here_ = tokens[0];
    open_unseen_blocks(tokens);
    const Token* head = &token_at(tokens, 0);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      here_ = tokens[at];
      if (here_.starts_line && token_at(tokens, at - 1).is_any({";", "{", "}", ":"})) head = &tokens[at];
      if (here_.is("{")) {
        open_.push_back({head->indent, token_at(tokens, at - 1).is("do"), head->changed || here_.changed});
      }
      if (!here_.is("}")) {
        result_.tokens.push_back(here_);
        continue;
      }
      if (open_.empty()) throw Unreadable("the braces do not match the indentation");
      if (open_.back().made_up && !token_at(tokens, at + 1).is("else") && !here_.changed) add_seam(seam::block);
      result_.tokens.push_back(here_);
      if (open_.back().is_do && !token_at(tokens, at + 1).is("while")) {
        add("while (0);");
        result_.nesting += " while";
      }
      open_.pop_back();
    }
  }

  Mended result_;
  Token here_;
  std::vector<Block> open_;
  std::map<std::string, unsigned> made_;
};

}  // namespace

Mended mend(const Item& function) {
  if (function.has_alternatives) throw Unreadable("an #else runs through it, and the configuration is unknown");
  if (function.all_tokens().size() > most_tokens)
    throw Unreadable("without a tree, at most " + std::to_string(most_tokens) + " tokens of a function are read");
  return Mender(function).take();
}

}  // namespace pmu::review::fragment
