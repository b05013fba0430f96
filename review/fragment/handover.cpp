#include "review/fragment/handover.hpp"

#include <algorithm>

#include "review/fragment/mend.hpp"

namespace pmu::review::fragment {
namespace {

std::vector<const Use*> uses_of(const Version& version, const std::string& variable) {
  std::vector<const Use*> found;
  for (const Use& use : version.uses) {
    if (use.kind == Use::Kind::variable && !use.in_helper && use.name == variable && (use.reads || use.writes)) {
      found.push_back(&use);
    }
  }
  return found;
}

bool hands_on(const Version& version, const Version& opposite, const std::string& variable) {
  if (version.read_later.contains(variable)) return true;
  const std::vector<const Use*> uses = uses_of(version, variable);
  // A plain store that the patch drops may well have been a dead one.
  return !uses.empty() && uses.back()->writes &&
         (uses.back()->updates || std::ranges::any_of(uses_of(opposite, variable), &Use::writes));
}

}  // namespace

bool is_parameter(const Piece& piece, const Symbol& symbol) {
  if (symbol.kind != Symbol::Kind::variable || symbol.shared || piece.whole || symbol.is_constant()) return false;
  const bool only_pointed_at = symbol.address_taken && !symbol.read && !symbol.written;
  return !only_pointed_at && !symbol.shape->is(Shape::Kind::record);
}

std::set<std::string> variables_set(const Piece& piece) {
  std::set<std::string> names;
  for (const Version& version : piece.versions) {
    for (const Use& use : version.uses) {
      if (use.kind != Use::Kind::variable || !use.writes || use.in_helper) continue;
      if (version.declared.contains(use.name) && !piece.is_private(use.name)) names.insert(use.name);
    }
    for (const Hook& hook : version.main.hooks) {
      // It may be set through its address.
      if (hook.kind == Hook::Kind::no_initialiser && !piece.is_private(hook.name) &&
          version.declared.contains(hook.name) && !uses_of(version, hook.name).empty()) {
        names.insert(hook.name);
      }
    }
  }
  for (const Symbol& symbol : piece.symbols) {
    if (is_parameter(piece, symbol) && (symbol.written || symbol.address_taken)) names.insert(symbol.name);
  }
  return names;
}

std::set<std::string> variables_handed_on(const Piece& piece) {
  std::set<std::string> names = variables_set(piece);
  const auto& [before, after] = piece.versions;
  std::erase_if(names, [&before = before, &after = after](const std::string& name) {
    return !hands_on(before, after, name) && !hands_on(after, before, name);
  });
  return names;
}

std::map<const Hook*, std::vector<std::string>> variables_left_unset(const Version& version) {
  std::map<const Hook*, std::vector<std::string>> unset;
  for (const Hook& declaration : version.main.hooks) {
    if (declaration.kind != Hook::Kind::no_initialiser || !version.declared.contains(declaration.name)) continue;
    const Shape& shape = *version.declared.at(declaration.name);
    const std::vector<const Use*> uses = uses_of(version, declaration.name);
    if (uses.empty() || (uses[0]->writes && !uses[0]->updates)) continue;
    if (!shape.is_integer() && !shape.is(Shape::Kind::pointer)) continue;
    const Hook* setter = uses[0]->is_argument ? &declaration : nullptr;
    for (const Hook& gap : version.main.hooks) {
      if (gap.name == seam::gap && gap.first < uses[0]->position && gap.visible.contains(declaration.name))
        setter = &gap;
    }
    if (setter != nullptr) unset[setter].push_back(declaration.name);
  }
  for (auto& [hook, names] : unset) std::ranges::sort(names);
  return unset;
}

bool awaits_exchange(const Body& body, const Hook& hook) {
  bool after_read = false;
  for (std::size_t at = 0; at < body.tokens.size(); ++at) {
    const bool exchanges = body.tokens[at].text.ends_with("cmpxchg");
    if (exchanges && at > hook.first) return after_read;
    if (at < hook.first) after_read = !exchanges && (after_read || body.tokens[at].is("local64_read"));
  }
  return false;
}

bool reads_counter(const Piece& piece, const Symbol& function) {
  for (const Version& version : piece.versions) {
    const Tokens& tokens = version.main.tokens;
    std::set<std::string> stored;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (!tokens[at].is("prev_count") || !token_at(tokens, at + 1).is(",")) continue;
      for (std::size_t next = at; next < tokens.size() && !tokens[next].is(";"); ++next)
        stored.insert(tokens[next].text);
    }
    for (std::size_t at = 2; at < tokens.size(); ++at) {
      if (tokens[at].is(function.name) && tokens[at - 1].is("=") && stored.contains(tokens[at - 2].text)) return true;
    }
  }
  return false;
}

}  // namespace pmu::review::fragment
