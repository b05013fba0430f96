// What is known by name on one side of a patch, and the expansion of the macros among it.
#pragma once

#include <map>

#include "review/fragment/outline.hpp"

namespace pmu::review::fragment {

class Definitions {
 public:
  /// Starts with perf's core types and the kernel's usual macros.
  Definitions();

  /// A later item hides an earlier one of its name. The items must outlive this object.
  void add(const std::vector<Item>& items);

  /// A function, variable, typedef or enumerator by its name, or a type as "struct tag". Null if not shown in full.
  const Item* find(const std::string& name) const;

  /// As any of those, or as a macro.
  bool has(const std::string& name) const { return macros_.contains(name) || others_.contains(name); }

  /// The first item that defines or declares it, in full or not. Null if none is shown.
  const Item* first_of(const std::string& name) const;

  /// Expands macros here, not in Clang, since the names that they bring in need stand-ins too.
  Tokens expanded(TokenSpan tokens) const;

 private:
  class Expander;

  std::map<std::string, const Item*> macros_;
  std::map<std::string, const Item*> others_;
  std::map<std::string, const Item*> first_;
};

/// Whether the item comes from our own headers.
bool is_built_in(const Item& item);
bool is_x86_built_in(const Item& item);
/// Those headers use it, and no kernel has it.
bool is_our_own(const Token& name);

}  // namespace pmu::review::fragment
