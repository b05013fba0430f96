#include <algorithm>
#include <utility>

#include "review/fragment/reader.hpp"

namespace pmu::review::fragment {
namespace {

using Kind = Shape::Kind;

/// For an array whose length is an unknown constant.
constexpr std::string_view stand_in_length = "4096";

}  // namespace

Shape* Reader::local(const std::string& name) const {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->find(name); found != scope->end()) return found->second;
  }
  return nullptr;
}

Symbol* Reader::known(const std::string& name) {
  const Item* item = definitions_.find(name);
  if (item != nullptr && item->kind == Item::Kind::function) {
    // Each side has its own text of a helper. It is listed first, so that recursion ends.
    if (std::ranges::count(version_.helpers, name, &Body::name) == 0) {
      const std::size_t index = version_.helpers.size();
      version_.helpers.push_back({.name = name});
      Body helper = reader_of(*item, {}).function(*item, item->body[0].tokens);
      version_.helpers[index] = std::move(helper);
    }
  } else if (item != nullptr && piece_.symbol(name) == nullptr) {
    define(*item);
  }
  const auto found = std::ranges::find(piece_.symbols, name, &Symbol::name);
  return found == piece_.symbols.end() ? nullptr : &*found;
}

void Reader::define(const Item& item) {
  Reader reader = reader_of(item, item.kind == Item::Kind::table ? item.head : item.body[0].tokens);
  const bool is_type = contains(reader.body_.tokens, "typedef");
  Shape& base = reader.specifiers();
  Shape::Member declared = reader.declarator(base);
  if (is_built_in(item) && contains(reader.body_.tokens, "volatile")) {
    declared.shape = &shapes_.make(base);
    declared.shape->cell = declared.name;
  }
  if (declared.name.empty() || piece_.symbol(declared.name) != nullptr) return;
  const bool is_function = declared.shape->is(Kind::function);
  add_symbol({.kind = is_type       ? Symbol::Kind::type
                      : is_function ? Symbol::Kind::function
                                    : Symbol::Kind::variable,
              .name = declared.name,
              .shape = declared.shape,
              .stand_in = !is_type && !is_built_in(item),
              .is_declared = true,
              .shared = true,
              .acts = is_function && is_built_in(item) && !contains(reader.body_.tokens, "__const__")});
}

Shape& Reader::tagged(const std::string& keyword, const std::string& tag) {
  const std::string spelling = keyword + " " + tag;
  const auto [entry, is_new] = piece_.tagged.emplace(spelling, nullptr);
  if (!is_new) return *entry->second;
  entry->second =
      keyword == "enum" ? &shapes_.scalar("int") : &shapes_.make({.kind = Kind::record, .spelling = spelling});
  entry->second->is_union = keyword == "union";
  entry->second->made_up = true;
  const Item* item = definitions_.find(spelling);
  if (item != nullptr && !peek().is("{")) define(*item);
  return *entry->second;
}

bool Reader::starts_type(std::size_t ahead) {
  const Token& token = peek(ahead);
  if (token.is_type_word() || token.is_qualifier() || token.is_tag_word()) return true;
  if (token.is_any({"typeof", "__auto_type"})) return true;
  if (!token.is_name() || local(token.text) != nullptr) return false;
  const Item* item = definitions_.find(token.text);
  if (item != nullptr) return token_at(item->body[0].tokens, 0).is("typedef");
  if (const Symbol* symbol = piece_.symbol(token.text)) return symbol->kind == Symbol::Kind::type;
  return (token.text.ends_with("_t") && !peek(ahead + 1).is("(")) ||
         (peek(ahead + 1).is("*") && peek(ahead + 2).is(")"));
}

bool Reader::starts_declaration() {
  if (starts_type()) return true;
  if (!peek().is_name() || local(peek().text) != nullptr || peek().is("sizeof")) return false;
  return peek(1).is_name() || (peek(1).is("*") && peek(2).is_name() && peek(3).is_any({"=", ";", ","}));
}

void Reader::skip_qualifiers() {
  while (peek().is_qualifier()) {
    if (next().is("__attribute__")) at_ = closing(body_.tokens, at_) + 1;
  }
}

Shape& Reader::specifiers() {
  const Nested nested(*this);
  std::string words;
  for (skip_qualifiers(); peek().is_type_word(); skip_qualifiers()) words += (words.empty() ? "" : " ") + next().text;
  if (!words.empty()) return shapes_.scalar(words);
  if (peek().is_tag_word()) return record_or_enum();
  if (accept("__auto_type")) return shapes_.unknown();
  if (accept("typeof")) {
    expect("(");
    Shape& shape = starts_type() ? type_name() : *expression().shape;
    expect(")");
    return shape;
  }
  const std::string name = expect_name();
  if (const Symbol* symbol = known(name)) return *symbol->shape;
  return *add_symbol({.kind = Symbol::Kind::type, .name = name, .shape = &shapes_.unknown(name), .stand_in = true})
              .shape;
}

Shape& Reader::record_or_enum() {
  const std::size_t start = at_;
  const std::string keyword = next().text;
  skip_qualifiers();
  const std::string tag = peek().is_name() ? next().text : "";
  Shape& shape = !tag.empty()        ? tagged(keyword, tag)
                 : keyword == "enum" ? shapes_.scalar("int")
                                     : shapes_.make({.kind = Kind::record, .is_union = keyword == "union"});
  if (!peek().is("{")) return shape;
  if (!in_helper_ && (!tag.empty() || keyword == "enum")) throw Unreadable("it defines a type inside a function");
  const std::size_t end = closing(body_.tokens, at_);
  if (end == body_.tokens.size()) fail();
  if (keyword == "enum" && piece_.symbol(peek(1).text) == nullptr) {
    for (const TokenSpan entry : split_at_commas(TokenSpan(body_.tokens).subspan(at_ + 1, end - at_ - 1))) {
      if (!entry.empty()) add_symbol({.kind = Symbol::Kind::enumerator, .name = entry[0].text, .shape = &shape});
    }
    append(piece_.enumerations.emplace_back(), TokenSpan(body_.tokens).subspan(start, end + 1 - start));
  }
  shape.made_up = false;
  if (keyword != "enum" && shape.members.empty()) members(shape);
  at_ = end + 1;
  return shape;
}

void Reader::members(Shape& record) {
  expect("{");
  while (!peek().is("}")) {
    Shape& base = specifiers();
    do {
      Shape::Member member = declarator(base);
      if (accept(":")) member.bits = next().text;
      record.members.push_back(std::move(member));
    } while (accept(","));
    expect(";");
  }
}

Shape::Member Reader::declarator(Shape& base) {
  const Nested nested(*this);
  Shape* shape = &base;
  for (skip_qualifiers(); accept("*"); skip_qualifiers()) shape = &shapes_.pointer_to(*shape);
  Shape::Member declared;
  if (peek().is("(") && peek(1).is("*")) {
    // What follows the parentheses applies first.
    const std::size_t inside = at_ + 1;
    at_ = closing(body_.tokens, at_) + 1;
    shape = &suffixes(*shape);
    const std::size_t end = std::exchange(at_, inside);
    declared = declarator(*shape);
    at_ = end;
  } else {
    if (peek().is_name()) declared.name = next().text;
    declared.shape = &suffixes(*shape);
  }
  skip_qualifiers();
  return declared;
}

Shape& Reader::suffixes(Shape& base) {
  const Nested nested(*this);
  if (accept("[")) {
    std::string length(stand_in_length);
    if (!peek().is("]")) {
      if (const auto literal = expression().literal) length = std::to_string(*literal);
    }
    expect("]");
    return shapes_.make({.kind = Kind::array, .spelling = length, .target = &suffixes(base)});
  }
  if (!accept("(")) return base;
  Shape& function = shapes_.make({.kind = Kind::function, .target = &base});
  if (peek().is("void") && peek(1).is(")")) next();
  while (!accept(")")) {
    function.variadic = accept("...");
    const bool is_const = peek().is("const") && peek(1).is("struct");
    if (!function.variadic) function.members.emplace_back(declarator(specifiers())).is_const = is_const;
    accept(",");
  }
  return function;
}

void Reader::declaration() {
  const bool takes_initialisers_type = peek().is("__auto_type");
  Shape& base = specifiers();
  do {
    const Token& start = peek();
    const Shape::Member declared = declarator(base);
    if (declared.name.empty()) fail();
    if (start.novel && scopes_.size() == 2 && is_at_top_level_ && scopes_[0].contains(declared.name))
      refuse(start, declared.name + " is a parameter, and is declared again");
    if (takes_initialisers_type) {
      expect("=");
      scopes_.back()[declared.name] = assignment().shape;
      continue;
    }
    scopes_.back()[declared.name] = declared.shape;
    if (!in_helper_ && !declared.name.starts_with("__")) version_.declared[declared.name] = declared.shape;
    if (!accept("=")) {
      hook(Hook::Kind::no_initialiser, at_, at_, declared.name);
      continue;
    }
    initialiser(*declared.shape);
    Use& use = version_.uses[note(Use::Kind::variable, start, false)];
    use.name = declared.name;
    use.reads = false;
    use.writes = true;
  } while (accept(","));
  expect(";");
}

void Reader::initialiser(Shape& target) {
  const Nested nested(*this);
  if (!accept("{")) return hand_over(assignment(), target);
  while (!accept("}")) {
    Shape* part = target.is(Kind::array) ? target.root().target : &shapes_.unknown();
    if (peek().is_any({".", "["})) {
      for (part = &target; !accept("=");) {
        if (accept(".")) {
          part = member(*part).shape;
          continue;
        }
        expect("[");
        expression();
        expect("]");
        part = &shapes_.pointee(*part);
      }
    }
    initialiser(*part);
    accept(",");
  }
}

void Reader::signature(const Item& item) {
  body_.result = &shapes_.make({.spelling = "the result", .receives = true});
  if (item.head.empty()) return;
  body_.tokens = definitions_.expanded(item.head);
  const std::size_t name = item.name.empty() ? 0 : declared_name(body_.tokens);
  Shape* function = nullptr;
  try {
    // The result's type may stand on an earlier line, which a hunk's heading leaves out.
    if (name == 0 && !item.name.empty()) next();
    function = name == 0 ? &suffixes(*body_.result) : declarator(specifiers()).shape;
    if (!function->is(Kind::function)) fail();
  } catch (const Unreadable&) {
    if (in_helper_) throw;
    return;
  }
  body_.result = function->target;
  body_.variadic = function->variadic;
  for (Shape::Member parameter : function->members) {
    if (parameter.name.empty()) parameter.name = "__unnamed" + std::to_string(body_.parameters.size());
    body_.parameters.push_back(parameter);
    scopes_.back()[parameter.name] = parameter.shape;
    if (!in_helper_ && !parameter.name.starts_with("__")) version_.declared[parameter.name] = parameter.shape;
  }
  if (in_helper_ && piece_.symbol(item.name) == nullptr) {
    add_symbol({.kind = Symbol::Kind::function, .name = item.name, .shape = function});
  }
}

}  // namespace pmu::review::fragment
