#include "review/fragment/definitions.hpp"

#include <algorithm>

#include "review/system/resources.hpp"
#include "review/system/text.hpp"

namespace pmu::review::fragment {
namespace {

constexpr std::string_view built_in_path = "fragment/kernel.h";
constexpr std::string_view x86_path = "fragment/kernel_x86.h";
constexpr std::size_t most_tokens = 2'000'000;
constexpr std::size_t deepest_nesting = 100;

using Arguments = std::map<std::string, Tokens>;

Arguments bind(const Item& macro, TokenSpan given) {
  const auto parameters = split_at_commas(TokenSpan(macro.head).subspan(1, macro.head.size() - 2));
  const auto values = split_at_commas(given);
  const bool variadic = contains(macro.head, "...");
  if (variadic ? values.size() + 1 < parameters.size()
               : std::max<std::size_t>(values.size(), 1) != std::max<std::size_t>(parameters.size(), 1)) {
    throw Unreadable(macro.name + " is given another number of arguments than its definition takes");
  }
  Arguments arguments;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const Token& name = token_at(parameters[index], 0);
    if (arguments.contains(name.text)) throw Unreadable(macro.name + " has two parameters of one name");
    Tokens& argument = arguments[name.is("...") ? "__VA_ARGS__" : name.text];
    if (index >= values.size()) continue;
    const bool rest = variadic && index + 1 == parameters.size();
    argument.assign(values[index].begin(), rest ? given.end() : values[index].end());
  }
  return arguments;
}

std::string quoted(TokenSpan tokens) {
  std::string text = "\"";
  for (const char c : spelled(tokens)) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  return text + '"';
}

}  // namespace

class Definitions::Expander {
 public:
  explicit Expander(const Definitions& definitions) : macros_(definitions.macros_) {}

  Tokens expand(TokenSpan tokens) {
    if (++depth_ > deepest_nesting) throw Unreadable("macros nest too deeply");
    Tokens result;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const Token& name = tokens[at];
      const Item* macro = name.is_name() ? inactive_macro(name.text) : nullptr;
      const bool called = macro != nullptr && token_at(tokens, at + 1).is("(");
      const std::size_t end = called ? closing(tokens, at + 1) : tokens.size();
      if (macro == nullptr || (!macro->head.empty() && end == tokens.size())) {
        result.push_back(name);
        continue;
      }
      Arguments arguments;
      if (!macro->head.empty()) {
        arguments = bind(*macro, tokens.subspan(at + 2, end - at - 2));
        at = end;
      }
      const Tokens replaced = substitute(*macro, name, arguments);
      active_.push_back(macro);
      append(result, expand(replaced));
      active_.pop_back();
    }
    produced_ += result.size() + 1;
    if (produced_ > most_tokens) throw Unreadable("macros expand to too much text");
    --depth_;
    return result;
  }

 private:
  const Item* inactive_macro(const std::string& name) const {
    const auto found = macros_.find(name);
    return found == macros_.end() || std::ranges::count(active_, found->second) != 0 ? nullptr : found->second;
  }

  Tokens substitute(const Item& macro, const Token& use, const Arguments& arguments) {
    const Tokens& body = macro.body[0].tokens;
    Tokens result;
    for (std::size_t at = 0; at < body.size(); ++at) {
      if (body[at].is_any({"##", "#"})) continue;
      const Token& previous = token_at(body, at - 1);
      Tokens part{body[at]};
      part[0].line = use.line;
      part[0].changed |= use.changed;
      part[0].novel = use.novel;
      if (const auto argument = arguments.find(body[at].text); argument != arguments.end()) {
        if (previous.is("#")) {
          part[0].kind = Token::Kind::quoted;
          part[0].text = quoted(argument->second);
        } else {
          part = previous.is("##") || token_at(body, at + 1).is("##") ? argument->second : expand(argument->second);
        }
      }
      if (previous.is("##") && !result.empty()) paste(result, part);
      append(result, part);
    }
    return result;
  }

  static void paste(Tokens& left, Tokens& right) {
    if (left.back().is(",")) {
      if (right.empty()) left.pop_back();
    } else if (!right.empty()) {
      const Tokens joined = lex(left.back().text + right[0].text);
      if (joined.size() != 1) throw Unreadable("## does not make one token");
      left.back().text = joined[0].text;
      left.back().changed |= right[0].changed;
      right.erase(right.begin());
    }
  }

  const std::map<std::string, const Item*>& macros_;
  std::vector<const Item*> active_;
  std::size_t depth_ = 0;
  std::size_t produced_ = 0;
};

Definitions::Definitions() {
  const auto items_of = [](std::string_view path) { return outline(std::string(path), resource(path)); };
  static const std::vector<Item> built_in[] = {items_of(built_in_path), items_of(x86_path)};
  for (const std::vector<Item>& items : built_in) add(items);
}

void Definitions::add(const std::vector<Item>& items) {
  std::map<std::string, const Item*> defined_here;
  for (const Item& item : items) {
    if (item.name.empty() || item.kind == Item::Kind::invocation) continue;
    first_.emplace(item.name, &item);
    macros_.erase(item.name);
    if (item.kind == Item::Kind::macro) {
      // Two definitions in one file are alternatives, and the configuration that picks one is unknown.
      const auto [first, is_first] = defined_here.emplace(item.name, &item);
      if (item.whole() && (is_first || same_text(first->second->all_tokens(), item.all_tokens()))) {
        macros_[item.name] = &item;
      }
    } else if (item.whole() || (item.kind == Item::Kind::table && item.has_start)) {
      const Tokens& tokens = item.body[0].tokens;
      const bool tagged = item.kind == Item::Kind::declaration && tokens[0].is_any({"struct", "union", "enum"});
      if (tagged && tokens.size() == 2) continue;
      others_[tagged && token_at(tokens, 2).is("{") ? tokens[0].text + " " + item.name : item.name] = &item;
    } else {
      others_.erase(item.name);
    }
  }
  for (const Item& item : items) {
    const Tokens& tokens = item.body[0].tokens;
    const std::size_t open = find_outside_brackets(tokens, 0, {"{"});
    if (item.kind != Item::Kind::declaration || !item.whole() || open == tokens.size() || !tokens[0].is("enum"))
      continue;
    for (const TokenSpan entry : split_at_commas(TokenSpan(tokens).subspan(open + 1))) {
      if (!token_at(entry, 0).is_name()) continue;
      others_[entry[0].text] = &item;
      first_.emplace(entry[0].text, &item);
    }
  }
}

const Item* Definitions::find(const std::string& name) const {
  const auto found = others_.find(name);
  return found == others_.end() ? nullptr : found->second;
}

const Item* Definitions::first_of(const std::string& name) const {
  const auto found = first_.find(name);
  return found == first_.end() ? nullptr : found->second;
}

Tokens Definitions::expanded(TokenSpan tokens) const { return Expander(*this).expand(tokens); }

bool is_built_in(const Item& item) { return item.path == built_in_path || is_x86_built_in(item); }
bool is_x86_built_in(const Item& item) { return item.path == x86_path; }
bool is_our_own(const Token& name) { return lower_case(name.text).starts_with("pmuproof_"); }

}  // namespace pmu::review::fragment
