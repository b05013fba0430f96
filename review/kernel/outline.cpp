#include "review/kernel/outline.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "review/kernel/tokens.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

using Kind = Definition::Kind;
using Tokens = std::span<const CToken>;

bool is_identifier(std::string_view text) { return is_word_character(text[0]) && !is_digit(text[0]); }

/// Words that stand where a declared name would.
bool is_decoration(std::string_view word) {
  static const std::set<std::string_view> words{"struct",
                                                "union",
                                                "enum",
                                                "void",
                                                "char",
                                                "int",
                                                "long",
                                                "bool",
                                                "u8",
                                                "u16",
                                                "u32",
                                                "u64",
                                                "typeof",
                                                "asm",
                                                "__attribute__",
                                                "__aligned",
                                                "__packed",
                                                "__printf",
                                                "__section",
                                                "__acquires",
                                                "__releases",
                                                "__must_hold",
                                                "__read_mostly",
                                                "__initdata",
                                                "__initconst",
                                                "__ro_after_init",
                                                "__maybe_unused",
                                                "____cacheline_aligned"};
  return words.contains(word);
}

void append(Definition& definition, const CToken& token) {
  if (definition.first_line == 0) definition.first_line = token.line;
  definition.last_line = token.line;
  definition.text.append(token.after_space ? " " : "").append(token.text);
  if (is_identifier(token.text)) definition.mentions.insert(token.text);
}

class Outliner {
 public:
  Outline run(const std::vector<CToken>& tokens) && {
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
      const auto first = token;
      if (token->starts_directive) {
        token = std::find_if(token, tokens.end(), [](const CToken& each) { return each.text == "\n"; });
        directive({first, token}, token->line, {token + 1, tokens.end()});
      } else {
        code(*token);
      }
      for (const CToken& each : Tokens(first, token + 1)) {
        if (each.text != "\n") result_.code_lines.insert(result_.code_lines.end(), each.line);
      }
    }
    finish();
    return std::move(result_);
  }

 private:
  struct OpenIf {
    std::string conditions;  ///< its directives so far
    int depth = 0;           ///< of brackets at its start, where each of its branches starts again
    std::optional<std::size_t> branch;
  };

  std::string conditions() const {
    constexpr std::size_t deepest = 32;
    std::string text;
    for (const OpenIf& each : std::span(ifs_).last(std::min(ifs_.size(), deepest))) text += each.conditions;
    return text;
  }

  void directive(Tokens tokens, unsigned last_line, Tokens following) {
    const std::string keyword = tokens.size() > 1 ? tokens[1].text : "";
    Definition own;
    for (const CToken& token : tokens) append(own, token);
    own.last_line = last_line;
    if (keyword.starts_with("if") || keyword.starts_with("el") || keyword == "endif") {
      const bool is_guard = keyword == "ifndef" && tokens.size() > 2 && result_.definitions.empty() &&
                            following.size() > 3 && following[1].text == "define" &&
                            following[2].text == tokens[2].text && following[3].text == "\n";
      conditional(keyword, own, is_guard);
      // A macro that is tested decides what the lines below mean.
      if (open_.first_line != 0) {
        open_.text += own.text + "\n";
        open_.mentions.merge(own.mentions);
      }
      return;
    }
    if ((keyword == "define" || keyword == "undef") && tokens.size() > 2) {
      own.kind = Kind::macro;
      own.names = {tokens[2].text};
    } else if (keyword == "include") {
      if (!seen_code_ && ifs_.empty()) result_.preamble_lines = last_line;
    }
    own.text = conditions() + own.text;
    result_.definitions.push_back(std::move(own));
  }

  void conditional(const std::string& keyword, const Definition& own, bool is_guard) {
    if (keyword.starts_with("if")) ifs_.push_back({.depth = depth_});
    if (ifs_.empty()) return;
    OpenIf& innermost = ifs_.back();
    if (innermost.branch) result_.branches[*innermost.branch].before_line = own.first_line;
    if (keyword == "endif") {
      ifs_.pop_back();
      return;
    }
    depth_ = innermost.depth;
    constexpr std::size_t longest = 2000;
    if (innermost.conditions.size() < longest) innermost.conditions += own.text + "\n";
    if (is_guard) return;
    innermost.branch = result_.branches.size();
    result_.branches.push_back({own.last_line, ~0U, std::string(trimmed(innermost.conditions))});
  }

  void code(const CToken& token) {
    seen_code_ = true;
    if (open_.first_line == 0) open_.text = conditions();
    const std::string& text = token.text;
    note_name(text);
    append(open_, token);
    if (depth_ == 0) {
      if (text == "=") initialised_ = true;
      if (text == "{" && previous_ == ")" && !initialised_) open_.kind = Kind::function;
      if (text == "{") in_enum_ = open_.mentions.contains("enum") && !initialised_ && open_.kind != Kind::function;
    }
    if (text == "(" || text == "{" || text == "[") ++depth_;
    if (text == ")" || text == "}" || text == "]") depth_ = std::max(depth_ - 1, 0);
    before_previous_ = std::exchange(previous_, text);
    if (depth_ == 0 && (text == ";" || (text == "}" && open_.kind == Kind::function))) finish();
  }

  /// Decides whether the token before `next` is a name being declared.
  void note_name(const std::string& next) {
    if (previous_.empty() || !is_identifier(previous_) || is_decoration(previous_)) return;
    const bool declarator = depth_ == 0 && !initialised_ && !before_previous_.empty() &&
                            (contains("([{=;,", next) || (is_decoration(next) && next.starts_with("__")));
    const bool pointer = depth_ == 1 && next == ")" && before_previous_ == "*" && open_.names.empty();
    const bool enumerator = depth_ == 1 && in_enum_ && (before_previous_ == "{" || before_previous_ == ",");
    if (declarator || pointer || enumerator) open_.names.insert(previous_);
  }

  void finish() {
    if (open_.first_line != 0) result_.definitions.push_back(std::exchange(open_, {}));
    previous_.clear();
    before_previous_.clear();
    initialised_ = in_enum_ = false;
  }

  Outline result_;
  std::vector<OpenIf> ifs_;
  Definition open_;
  std::string previous_;
  std::string before_previous_;
  int depth_ = 0;
  bool initialised_ = false;
  bool in_enum_ = false;
  bool seen_code_ = false;
};

}  // namespace

Outline outline_of(std::string_view text) { return Outliner().run(c_tokens(text)); }

}  // namespace pmu::review
