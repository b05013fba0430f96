#include <fmt/core.h>

#include <utility>

#include "review/fragment/reader.hpp"
#include "review/system/text.hpp"

namespace pmu::review::fragment {
namespace {

constexpr unsigned deepest_nesting = 250;

bool is_named_as_loop(const std::string& name) {
  const std::string lower = lower_case(name);
  return lower.starts_with("for_") || lower.find("each") != std::string::npos || lower.starts_with("scoped_");
}

}  // namespace

Reader::Nested::Nested(Reader& reader) : depth(reader.nesting_) {
  if (depth == deepest_nesting) throw Unreadable("it nests too deeply");
  ++depth;
}

const Token& Reader::next() {
  if (at_ >= body_.tokens.size()) fail();
  return body_.tokens[at_++];
}

bool Reader::accept(std::string_view text) {
  if (!peek().is(text)) return false;
  ++at_;
  return true;
}

void Reader::expect(std::string_view text) {
  if (!accept(text)) fail();
}

std::string Reader::expect_name() {
  if (!peek().is_name()) fail();
  return next().text;
}

void Reader::fail() const {
  const bool at_end = peek().text.empty() || peek().kind == Token::Kind::seam;
  throw Unreadable(at_end ? "a statement is cut off"
                          : "'" + peek().text + "' on line " + std::to_string(peek().line) + " is not understood");
}

void Reader::refuse(const Token& token, const std::string& what) const {
  if (is_all_shown_) throw Malformed(fmt::format("{}:{}: {}", body_.path, token.line, what));
  throw Unreadable(fmt::format("on line {}, it seems that {}", token.line, what));
}

Reader Reader::reader_of(const Item& item, TokenSpan tokens) const {
  Reader reader(piece_, version_, definitions_, nesting_);
  reader.in_helper_ = true;
  reader.body_ = {.path = item.path, .tokens = definitions_.expanded(tokens)};
  return reader;
}

void Reader::hook(Hook::Kind kind, std::size_t first, std::size_t last, std::string name) {
  Hook& added = body_.hooks.emplace_back(Hook{kind, first, last, std::move(name)});
  for (const auto& scope : scopes_) {
    for (const auto& variable : scope) added.visible.insert(variable.first);
  }
}

Body Reader::function(const Item& item, TokenSpan statements) {
  const Nested nested(*this);
  body_.name = item.name.empty() ? nameless_function : item.name;
  body_.path = item.path;
  signature(item);
  is_all_shown_ = item.has_signature && item.has_start && item.body.size() == 1;
  body_.tokens = definitions_.expanded(statements);
  scopes_.emplace_back();
  for (at_ = 0; at_ < body_.tokens.size();) {
    is_at_top_level_ = peek().indent == tab_width;
    statement();
  }
  return std::move(body_);
}

Reader::Value Reader::block() {
  expect("{");
  scopes_.emplace_back();
  Value last{&shapes_.scalar("void")};
  while (!accept("}")) last = statement();
  scopes_.pop_back();
  return last;
}

void Reader::branch() {
  ++branches_;
  statement();
  --branches_;
}

void Reader::loop_body() {
  ++loops_;
  branch();
  --loops_;
}

void Reader::condition() {
  expect("(");
  expression();
  expect(")");
}

void Reader::for_statement() {
  expect("(");
  scopes_.emplace_back();
  statement();
  for (const char* end : {";", ")"}) {
    if (!peek().is(end)) expression();
    expect(end);
  }
  loop_body();
  scopes_.pop_back();
}

void Reader::jump_statement() {
  const std::size_t first = at_;
  const Token& keyword = next();
  if (keyword.is("return")) {
    hook(Hook::Kind::leave, first, first);
    if (peek().is(";")) {
      Shape& nothing = shapes_.scalar("void");
      note_assigned({&nothing}, *std::exchange(body_.result, &nothing));
    } else {
      const Token& start = peek();
      const bool is_value = start.kind == Token::Kind::number || start.is("-") || (start.is_name() && peek(1).is(";"));
      if (start.novel && is_value && body_.result->root().spelling == "void")
        refuse(start, "a void function returns a value");
      const Value value = expression();
      Shape& returned = *value.shape;
      if (returned.root().spelling == "_Bool" && !start.changed) shapes_.unify(*body_.result, returned);
      hand_over(value, *body_.result);
      shapes_.widen(returned, *body_.result, start.changed);
    }
  } else if (keyword.is("goto")) {
    hook(Hook::Kind::jump, first, first + 3, expect_name());
  } else if (loops_ == 0 && (switches_ == 0 || keyword.is("continue"))) {
    if (keyword.novel && is_at_top_level_) refuse(keyword, "'" + keyword.text + "' is in no loop");
    hook(Hook::Kind::jump, first, first + 2, keyword.text);
  }
  expect(";");
}

void Reader::case_label() {
  in_case_label_ = true;
  do binary(1);
  while (accept("..."));
  in_case_label_ = false;
  expect(":");
}

Reader::Value Reader::expression_statement() {
  const std::size_t first = at_;
  const Token& start = peek();
  // As in a misspelt "return -EINVAL" or "break". The last statement in "({ })" is its value.
  if (start.novel && start.is_name() && peek(1).is_any({"-", "+", "&", "*", ";"}) && local(start.text) == nullptr &&
      !token_at(body_.tokens, find_outside_brackets(body_.tokens, at_, {";"}) + 2).is(")"))
    throw Unreadable("the statement on line " + std::to_string(start.line) + " does nothing");
  // The body of such a macro may start with what would also go on with its value.
  const Token& after_call = token_at(body_.tokens, closing(body_.tokens, at_ + 1) + 1);
  const bool heads_body = start.is_name() && peek(1).is("(") && after_call.is_any({"*", "(", "++", "--"}) &&
                          after_call.starts_line && after_call.indent > start.indent;
  const Value value = heads_body ? bare_call() : expression();
  if (value.symbol != nullptr) value.symbol->acts = true;
  if (value.symbol == nullptr || value.symbol->kind != Symbol::Kind::function || peek().is(";")) {
    expect(";");
    return value;
  }
  // A call that a statement follows is a macro such as for_each_cpu, or else a slip.
  const bool is_laid_out_so = peek().is("{") || peek().indent > start.indent;
  if (!is_named_as_loop(start.text) && (start.novel || (!is_laid_out_so && (start.changed || peek().changed))))
    throw Unreadable("no ';' follows the call on line " + std::to_string(start.line));
  hook(Hook::Kind::iterator_start, first, first);
  hook(Hook::Kind::iterator_end, at_, at_);
  loop_body();
  return {&shapes_.scalar("void")};
}

Reader::Value Reader::statement() {
  const Nested nested(*this);
  if (peek().kind == Token::Kind::seam) {
    hook(Hook::Kind::seam, at_, at_ + 1, peek().text);
    next();
  } else if (peek().is("{")) {
    block();
  } else if (accept("if")) {
    condition();
    branch();
    if (accept("else")) branch();
  } else if (accept("while")) {
    condition();
    loop_body();
  } else if (accept("do")) {
    loop_body();
    expect("while");
    condition();
    expect(";");
  } else if (accept("for")) {
    for_statement();
  } else if (accept("switch")) {
    condition();
    ++switches_;
    branch();
    --switches_;
  } else if (accept("case")) {
    case_label();
  } else if (peek().is_name() && peek(1).is(":")) {
    if (!peek().is("default")) body_.labels.push_back(peek());
    at_ += 2;
  } else if (peek().jumps()) {
    jump_statement();
  } else if (peek().is_any({"asm", "__asm__"})) {
    throw Unreadable("it holds assembly");
  } else if (starts_declaration()) {
    declaration();
  } else if (!accept(";")) {
    return expression_statement();
  }
  return {&shapes_.scalar("void")};
}

void read_function(Piece& piece, Side side, const Definitions& definitions, const Item& function,
                   TokenSpan statements) {
  piece.on(side).main = Reader(piece, piece.on(side), definitions).function(function, statements);
}

}  // namespace pmu::review::fragment
