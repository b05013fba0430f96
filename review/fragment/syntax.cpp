#include "review/fragment/syntax.hpp"

#include <algorithm>
#include <map>

#include "review/fragment/outline.hpp"

namespace pmu::review::fragment {
namespace {

using Fault = std::optional<SyntaxFault>;

/// One side of a file's hunks.
struct Shown {
  /// For each hunk, the stretches of code between its conditional directives.
  std::vector<std::vector<Tokens>> hunks;
  bool has_alternatives = false;
};

/// What such a directive governs, or its #else does, need not be C.
bool may_hide_other_text(TokenSpan directive) {
  return (directive.size() == 3 && directive[2].is("0")) || std::ranges::any_of(directive, [](const Token& token) {
           return token.text.find("ASSEMBL") != std::string::npos || token.is_any({"LINKER_SCRIPT", "__cplusplus"});
         });
}

bool is_directive_name(const Token& token) {
  return !token.is_name() || token.is_any({"define", "undef", "pragma", "error", "warning", "line", "ident", "embed",
                                           "include_next", "import"});
}

bool has_prose(TokenSpan code) {
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (starts_prose(code.subspan(at))) return true;
  }
  return false;
}

bool starts_with_code(const std::vector<Line>& lines) {
  const auto is_statement = [](const Line& line) { return !line.changed && line.text.ends_with(';'); };
  return !starts_in_comment(lines) && std::ranges::any_of(lines, is_statement);
}

Shown shown_on(const FileChange& file, Side side) {
  Shown shown;
  bool comment_may_be_open = false;
  for (const Hunk& hunk : file.hunks) {
    std::vector<Tokens>& stretches = shown.hunks.emplace_back(1);
    const std::vector<Line> lines = lines_on(hunk, side);
    // Where the old side starts with code, a "*/" that the patch leaves alone closes nothing.
    const bool is_code = side == Side::after && !comment_may_be_open && starts_with_code(lines_on(hunk, Side::before));
    const Tokens tokens = is_code ? lex(lines, false) : lex(lines);
    comment_may_be_open |= ends_in_comment(lines);
    for (const TokenSpan part : split_at_directives(tokens)) {
      const Token& name = token_at(part, 1);
      if (part[0].directive != 0 &&
          name.is_any({"if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif", "include"})) {
        shown.has_alternatives |= part[1].text.starts_with("el") || may_hide_other_text(part);
        if (may_hide_other_text(part)) break;
        stretches.emplace_back();
      } else if (part[0].directive == 0 || !is_directive_name(name)) {
        append(stretches.back(), part);
      }
    }
  }
  return shown;
}

/// How many more of each kind of bracket are opened than closed.
std::map<char, int> left_open(std::span<const std::vector<Tokens>> hunks) {
  std::map<char, int> open{{'(', 0}, {'[', 0}, {'{', 0}};
  for (const std::vector<Tokens>& stretches : hunks) {
    for (const Tokens& code : stretches) {
      for (const Token& token : code) {
        if (token.opens()) ++open[token.text[0]];
        if (token.closes()) --open[token.opener()];
      }
    }
  }
  return open;
}

std::set<std::string> called_as_statements(const Shown& shown) {
  std::set<std::string> names;
  for (const std::vector<Tokens>& stretches : shown.hunks) {
    for (const Tokens& code : stretches) {
      for (std::size_t at = 0; at + 1 < code.size(); ++at) {
        if (code[at].starts_line && code[at + 1].is("(") && token_at(code, closing(code, at + 1) + 1).is(";"))
          names.insert(code[at].text);
      }
    }
  }
  return names;
}

/// A hunk whose old side has a fault too may be no code at all, as in the middle of a comment.
template <class Find>
Fault first_new(const Shown& before, const Shown& after, const Find& find) {
  for (std::size_t hunk = 0; hunk < after.hunks.size(); ++hunk) {
    if (std::ranges::any_of(before.hunks[hunk], [&](const Tokens& code) { return has_prose(code) || find(code); }))
      continue;
    for (const Tokens& code : after.hunks[hunk]) {
      if (Fault fault = find(code)) return fault;
    }
  }
  return std::nullopt;
}

/// Where the new side ends too soon for its layout to tell, the old side may show the pair that the patch breaks.
Fault parted_braces(const Shown& before, const Shown& after, const FileChange& file) {
  std::vector<std::size_t> uneven;
  for (std::size_t hunk = 0; hunk < before.hunks.size(); ++hunk) {
    if (left_open({&before.hunks[hunk], 1}).at('{') != left_open({&after.hunks[hunk], 1}).at('{'))
      uneven.push_back(hunk);
  }
  if (uneven.size() != 1) return std::nullopt;
  const std::vector<Tokens>& old_code = before.hunks[uneven[0]];
  const auto is_doubtful = [](const Tokens& code) { return has_prose(code) || misplaced_bracket(code); };
  if (std::ranges::any_of(old_code, is_doubtful) || std::ranges::none_of(old_code, parts_braces)) return std::nullopt;
  return {{file.hunks[uneven[0]].new_start, "a brace in this hunk loses its partner"}};
}

}  // namespace

Fault new_syntax_fault(const FileChange& file) {
  if (file.path().ends_with(".lds.h")) return std::nullopt;  // a part of a linker script
  const Shown before = shown_on(file, Side::before);
  const Shown after = shown_on(file, Side::after);
  // The counts show that one side is wrong, and the layout shows which.
  if (!before.has_alternatives && !after.has_alternatives && left_open(before.hunks) != left_open(after.hunks)) {
    if (Fault fault = first_new(before, after, misplaced_bracket)) return fault;
    if (Fault fault = parted_braces(before, after, file)) return fault;
    if (file.old_path.empty())
      return SyntaxFault{static_cast<unsigned>(file.hunks.front().lines.size()), "its brackets do not pair up"};
  }
  const std::set<std::string> functions = called_as_statements(before);
  return first_new(before, after, [&](TokenSpan code) { return misplaced_token(code, functions); });
}

}  // namespace pmu::review::fragment
