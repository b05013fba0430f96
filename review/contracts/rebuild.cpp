#include "review/contracts/rebuilt.hpp"

#include <algorithm>

namespace pmu::review::inline symbolic {
namespace {

bool compiles_alike(const Program& before, const Program& after, const Function& function) {
  const Function* const old_code = before.function(function.name);
  if (old_code == nullptr) return function.modelled;
  const auto is_alike = [&](const std::string& name) {
    const Global* const old_data = before.global(name);
    const Global* const data = after.global(name);
    return old_data == nullptr || data == nullptr ||
           (old_data->never_written == data->never_written && (!data->never_written || old_data->parts == data->parts));
  };
  return old_code->fingerprint == function.fingerprint && old_code->attributes == function.attributes &&
         old_code->exported == function.exported && old_code->address_taken == function.address_taken &&
         std::ranges::all_of(function.globals, is_alike);
}

}  // namespace

std::set<std::string> rebuilt_functions(const Program& before, const Program& after) {
  std::vector<const Function*> pending;
  for (const auto& [name, function] : after.functions()) {
    if (!compiles_alike(before, after, function)) pending.push_back(&function);
  }
  std::set<const Function*> seen;
  std::set<std::string> entries;
  while (!pending.empty()) {
    const Function* const function = pending.back();
    pending.pop_back();
    if (!seen.insert(function).second) continue;
    const std::vector<const Function*> callers = after.callers(function->name);
    if (function->exported || function->address_taken || callers.empty()) entries.insert(function->name);
    pending.insert(pending.end(), callers.begin(), callers.end());
  }
  return entries;
}

}  // namespace pmu::review::inline symbolic
