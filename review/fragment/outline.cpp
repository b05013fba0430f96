#include "review/fragment/outline.hpp"

#include <algorithm>

namespace pmu::review::fragment {
namespace {

/// Without git's hunk headings, two hunks further apart than this are taken to lie in different functions.
constexpr unsigned longest_unheaded_gap = 80;

Tokens copy(TokenSpan tokens) { return {tokens.begin(), tokens.end()}; }

std::string name_in(TokenSpan declaration) { return token_at(declaration, declared_name(declaration)).text; }

bool is_at_margin(TokenSpan tokens, std::size_t at) {
  const bool label = tokens[at].is_name() && token_at(tokens, at + 1).is(":");
  return tokens[at].starts_line && tokens[at].indent == 0 && !label;
}

/// The signature in a hunk's heading, less a parameter that the heading cuts off. Empty if it is no function's.
Tokens signature_in(Tokens heading) {
  const std::size_t open = declared_name(heading) + 1;
  if (!token_at(heading, open).is("(") || contains(heading, "=") || heading[0].directive != 0) return {};
  std::size_t end = closing(heading, open);
  if (end == heading.size()) {
    const TokenSpan parameters = TokenSpan(heading).subspan(open + 1);
    const std::size_t cut = parameters.empty() ? 0 : split_at_commas(parameters).back().size();
    end = std::max(heading.size() - cut - 1, open + 1);
  }
  heading.resize(end);
  append(heading, made_up(")", heading.back()));
  return heading;
}

class Outliner {
 public:
  explicit Outliner(std::string path) : path_(std::move(path)) {}

  void add(const Tokens& tokens, const std::string& heading, unsigned lines_skipped) {
    ++hunks_;
    Tokens code;
    alternatives_.clear();
    for (const TokenSpan part : split_at_directives(tokens)) {
      if (part[0].directive == 0) append(code, part);
      if (part[0].directive != 0) add_directive(part);
    }
    std::size_t at = add_leading_part(code, lex(heading), lines_skipped);
    while (at < code.size()) at += add_item(TokenSpan(code).subspan(at));
  }

  std::vector<Item> finish() {
    std::ranges::move(directives_, std::back_inserter(items_));
    for (Item& item : items_) item.path = path_;
    return std::move(items_);
  }

 private:
  std::string place_key() const { return "hunk " + std::to_string(hunks_); }

  void add_directive(TokenSpan tokens) {
    Item item{.kind = Item::Kind::directive, .key = spelled(tokens), .line = tokens[0].line};
    item.has_end = !contains(tokens, "\\");
    if (token_at(tokens, 1).is_any({"else", "elif"})) alternatives_.push_back(item.line);
    if (token_at(tokens, 1).is("define") && token_at(tokens, 2).is_name()) {
      item.kind = Item::Kind::macro;
      item.name = tokens[2].text;
      item.key = "#define " + item.name;
      tokens = tokens.subspan(3);
      if (token_at(tokens, 0).is("(") && !tokens[0].follows_space) {
        item.head = copy(tokens.first(std::min(closing(tokens, 0) + 1, tokens.size())));
        tokens = tokens.subspan(item.head.size());
      }
    }
    item.body = {{copy(tokens)}};
    directives_.push_back(std::move(item));
  }

  void add_stretch(Item& item, TokenSpan tokens, unsigned lines_skipped = 0) const {
    item.body.push_back({copy(tokens), lines_skipped});
    item.has_alternatives |= !tokens.empty() && std::ranges::any_of(alternatives_, [&](unsigned line) {
      return line > tokens.front().line && line < tokens.back().line;
    });
  }

  /// From its opening brace on. Returns how many tokens that took.
  std::size_t add_function(Item function, TokenSpan tokens) {
    const std::size_t end = closing(tokens, 0);
    function.kind = Item::Kind::function;
    function.key = function.name.empty() ? place_key() : function.name + "()";
    function.line = tokens[0].line;
    function.has_end = end < tokens.size();
    add_stretch(function, tokens.subspan(1, end - 1));
    items_.push_back(std::move(function));
    return end + 1;
  }

  static Item::Kind kind_of_part(TokenSpan part, TokenSpan rest, TokenSpan heading) {
    const bool in_function = !signature_in(copy(heading)).empty();
    const bool ends_declaration = token_at(rest, 0).is("}") && rest.size() > 1 && !rest[1].starts_line;
    const bool has_statements = contains(part, ";");
    if (!rest.empty() && !rest[0].is("}")) return Item::Kind::declaration;
    if (token_at(heading, 0).is("enum") && !in_function) return Item::Kind::declaration;
    if (ends_declaration || (contains(heading, "{") && !in_function)) {
      return has_statements ? Item::Kind::declaration : Item::Kind::table;
    }
    const bool lists = find_outside_brackets(part, 0, {",", ")"}) < find_outside_brackets(part, 0, {")"});
    return !in_function && !has_statements && rest.empty() && lists ? Item::Kind::table : Item::Kind::function;
  }

  bool continues_function(const std::string& name, unsigned lines_skipped) const {
    if (items_.empty() || items_.back().kind != Item::Kind::function || items_.back().has_end) return false;
    return name.empty() ? lines_skipped <= longest_unheaded_gap : name == items_.back().name;
  }

  /// The lines before the first at the margin belong to something that began above the hunk.
  std::size_t add_leading_part(TokenSpan code, const Tokens& heading, unsigned lines_skipped) {
    std::size_t end = 0;
    while (end < code.size() && !is_at_margin(code, end)) ++end;
    const TokenSpan part = code.first(end);
    const TokenSpan rest = code.subspan(end);
    const bool closed = token_at(rest, 0).is("}");
    Item item{.head = signature_in(heading), .has_start = false, .has_end = !rest.empty()};
    item.name = name_in(item.head);

    if (token_at(rest, 0).is("{")) {
      if (!part.empty()) {
        if (item.head.empty()) item.head = made_up("( )", part[0]);
        item.head.pop_back();
        if (!item.head.back().is("(")) append(item.head, made_up(",", part[0]));
        append(item.head, part);
      }
      item.has_start = true;
      item.has_signature = part.empty() && !item.head.empty() && same_text(item.head, heading);
      return end + add_function(std::move(item), rest);
    }
    if (part.empty() && !closed) return 0;

    item.kind = kind_of_part(part, rest, heading);
    if (item.kind == Item::Kind::function && continues_function(item.name, lines_skipped)) {
      add_stretch(items_.back(), part, lines_skipped);
      items_.back().has_end = closed;
    } else {
      if (item.kind == Item::Kind::table) item.name = name_in(heading);
      item.key = place_key();
      item.line = code[0].line;
      add_stretch(item, part);
      items_.push_back(std::move(item));
    }
    if (!closed) return end;
    do ++end;
    while (end < code.size() && !code[end].starts_line);
    return end;
  }

  /// Returns how many tokens it took.
  std::size_t add_item(TokenSpan tokens) {
    const std::size_t name = declared_name(tokens);
    const std::size_t stop = find_outside_brackets(tokens, 0, {";", "=", "{"});
    const bool called = name < stop && token_at(tokens, name + 1).is("(");
    const std::size_t call_end = called ? closing(tokens, name + 1) + 1 : 0;
    Item item{.name = token_at(tokens, name).text, .line = tokens[0].line};
    // Some invocations take no semicolon.
    const bool bare = called && call_end < stop && is_at_margin(tokens, call_end);
    if (called && !bare && token_at(tokens, stop).is("{")) {
      item.head = copy(tokens.first(stop));
      return stop + add_function(std::move(item), tokens.subspan(stop));
    }

    const std::size_t end = bare ? call_end : find_outside_brackets(tokens, 0, {";"});
    item.has_end = bare || end < tokens.size();
    TokenSpan body = tokens.first(end);
    item.key = spelled(body);
    if (!bare && token_at(tokens, stop).is("=")) {
      item.kind = Item::Kind::table;
      item.head = copy(body.first(stop));
      item.key = item.name + " =";
      body = body.subspan(stop + 1);
      if (token_at(body, 0).is("{")) body = body.subspan(1, closing(body, 0) - 1);
    } else if (called && item.has_end && (name == 0 || (name == 1 && tokens[0].is("static")))) {
      item.kind = Item::Kind::invocation;
      const std::size_t first_comma = find_outside_brackets(body, name + 2, {",", ")"});
      item.key = spelled(body.first(first_comma)) + ")";
    }
    add_stretch(item, body);
    items_.push_back(std::move(item));
    return bare ? end : end + 1;
  }

  std::string path_;
  unsigned hunks_ = 0;
  std::vector<unsigned> alternatives_;
  std::vector<Item> items_;
  std::vector<Item> directives_;
};

}  // namespace

Tokens Item::all_tokens() const {
  Tokens tokens = head;
  for (const Stretch& stretch : body) append(tokens, stretch.tokens);
  return tokens;
}

std::string Item::title() const {
  if (kind == Kind::invocation) return key;
  return name.empty() ? "the hunk at " + path.substr(path.rfind('/') + 1) + ":" + std::to_string(line) : name;
}

std::size_t declared_name(TokenSpan declaration) {
  std::size_t name = declaration.size();
  unsigned names = 0;
  for (std::size_t at = 0; at < declaration.size(); ++at) {
    const Token& token = declaration[at];
    // After a type and a name, a word such as __read_mostly is not what is declared.
    const bool annotation = token.text.starts_with("__") && names >= 2 && !token_at(declaration, at + 1).is("(");
    if (token.is_any({"__attribute__", "__printf", "__aligned"})) {
      at = closing(declaration, at + 1);
    } else if (token.is("{") && declaration[0].is("typedef")) {
      at = closing(declaration, at);
    } else if (token.is("(") && token_at(declaration, at + 1).is("*")) {
      continue;
    } else if (token.is_any({"(", ")", "[", "{", "=", ";", ","})) {
      break;
    } else if (token.is_name() && !annotation) {
      name = at;
      if (!token.is_any({"static", "extern", "typedef", "const", "struct", "union", "enum", "unsigned"})) ++names;
    }
  }
  return name;
}

std::vector<Line> lines_on(const Hunk& hunk, Side side) {
  const HunkLine::Kind other = side == Side::before ? HunkLine::Kind::added : HunkLine::Kind::removed;
  unsigned number = std::max(side == Side::before ? hunk.old_start : hunk.new_start, 1U);
  std::vector<Line> lines;
  for (const HunkLine& line : hunk.lines) {
    if (line.kind != other) lines.push_back({line.text, number++, line.kind != HunkLine::Kind::context});
  }
  return lines;
}

std::vector<Item> outline(const FileChange& file, Side side) {
  Outliner outliner(file.path());
  unsigned next = 1;
  for (const Hunk& hunk : file.hunks) {
    const std::vector<Line> lines = lines_on(hunk, side);
    const unsigned first = lines.empty() ? next : lines.front().number;
    outliner.add(lex(lines), hunk.heading, first - std::min(next, first));
    next = first + static_cast<unsigned>(lines.size());
  }
  return outliner.finish();
}

std::vector<Item> outline(const std::string& path, std::string_view text) {
  Outliner outliner(path);
  outliner.add(lex(text), "", 0);
  return outliner.finish();
}

}  // namespace pmu::review::fragment
