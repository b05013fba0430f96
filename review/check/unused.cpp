#include "review/check/unused.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "review/check/compiled_statements.hpp"
#include "review/kernel/bitcode.hpp"

namespace pmu::review {
namespace {

enum class Use : std::uint8_t { none, not_compiled, compiled };

/// The definitions through which compiled code may use what an edit redefines.
class Uses {
 public:
  Uses(const Edit& edit, const Step& step, const Comparisons& comparisons, const std::vector<Definition>& between,
       const std::set<std::string>& symbols)
      : step_(step), comparisons_(comparisons), symbols_(symbols) {
    add(edit.after.definitions, edit.new_path);
    add(edit.before.definitions, edit.old_path, &Comparison::before);
    add(between, "");
    for (const Comparison* comparison : comparisons) {
      const std::string& path = comparison->path();
      if (path == edit.path() || users_.contains(path)) continue;
      add((users_[path] = outline_of(step.after.read(path).value_or(""))).definitions, path);
    }
  }

  /// Of a definition that is no symbol itself: the most that any of its names is used.
  Use of(const Definition& definition) const {
    if (definition.kind == Definition::Kind::function) return Use::not_compiled;
    Use use = Use::none;
    for (const std::string& name : definition.names) use = std::max(use, of(name));
    return use;
  }

  /// Follows a name to the definitions that use it, until one of them is compiled code.
  Use of(const std::string& name) const {
    if (symbols_.contains(name)) return Use::compiled;
    Names reached{name};
    bool is_used = false;
    for (std::size_t known = 0; known < reached.size();) {
      known = reached.size();
      for (const Site& site : sites_) {
        const Definition& user = *site.definition;
        if (!uses_any(user, reached)) continue;
        is_used = true;
        // With no names, a macro makes something of it, whose name we cannot tell.
        if (user.names.empty() || (is_symbol(user) && compiles_a_use(site, reached))) return Use::compiled;
        if (user.kind != Definition::Kind::function) reached.insert(user.names.begin(), user.names.end());
      }
    }
    return is_used ? Use::not_compiled : Use::none;
  }

  bool is_symbol(const Definition& definition) const {
    return std::ranges::any_of(definition.names, [&](const std::string& name) { return symbols_.contains(name); });
  }

 private:
  struct Site {
    const Definition* definition;
    std::string path;  ///< empty if it is not known
    Comparison::Side Comparison::* side;
  };

  void add(const std::vector<Definition>& definitions, const std::string& path,
           Comparison::Side Comparison::* side = &Comparison::after) {
    for (const Definition& each : definitions) sites_.push_back({&each, path, side});
  }

  bool compiles_a_use(const Site& site, const Names& names) const {
    if (site.definition->kind != Definition::Kind::function || site.path.empty()) return true;
    const Snapshot& snapshot = site.side == &Comparison::after ? step_.after : step_.before;
    const std::vector<Statement> statements =
        statements_of(*site.definition, c_tokens(snapshot.read(site.path).value_or("")), comparisons_, site.side);
    return std::ranges::any_of(statements, [&](const Statement& each) {
      return each.is_compiled &&
             std::ranges::any_of(each.words, [&](const std::string& word) { return names.contains(word); });
    });
  }

  const Step& step_;
  const Comparisons& comparisons_;
  const std::set<std::string>& symbols_;
  std::map<std::string, Outline> users_;
  std::vector<Site> sites_;
};

}  // namespace

std::vector<std::string> unused_changes(const Edit& edit, const Step& step, const Comparisons& comparisons,
                                        const std::vector<Definition>& between) {
  if (edit.redefined.empty()) return {};
  std::set<std::string> symbols;
  for (const Comparison* comparison : comparisons) {
    for (const Comparison::Side* side : {&comparison->before, &comparison->after}) {
      if (side->compiled.ir) symbols.merge(symbols_in(*side->compiled.ir));
    }
    if (std::ranges::includes(symbols, edit.redefined)) return {};
  }
  std::vector<std::string> unseen;
  const Uses uses(edit, step, comparisons, between, symbols);
  for (const Definition& definition : edit.after.definitions) {
    const auto name =
        std::ranges::find_if(definition.names, [&](const std::string& each) { return edit.redefined.contains(each); });
    if (name == definition.names.end() || uses.is_symbol(definition)) continue;
    // A macro or a type that no text names changes nothing, or else is pasted together and was compared.
    if (uses.of(definition) == Use::not_compiled)
      unseen.push_back(fmt::format("no compiled code uses {}, which changes in {}", *name, edit.path()));
  }
  return unseen;
}

}  // namespace pmu::review
