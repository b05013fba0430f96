#include "review/contracts/rebuild.hpp"

#include <algorithm>

#include "review/contracts/changes.hpp"

namespace pmu::review::inline symbolic {
namespace {

bool compiles_alike(const Program& before, const Program& after, const Function& function) {
  const Function* const old_code = before.function(function.name);
  if (old_code == nullptr) return false;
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

std::set<std::string> assembly_in(const Program& program) {
  std::set<std::string> texts;
  for (const auto& [name, function] : program.functions())
    texts.insert(function.assembly.begin(), function.assembly.end());
  return texts;
}

}  // namespace

Rebuild rebuild_for(const Program& before, const Program& after) {
  // Assembly may define a label or a macro for any other function.
  if (!has_same_file_assembly(before, after) || assembly_in(before) != assembly_in(after)) return {};
  Rebuild rebuild{.whole_file = false};
  for (const auto& [name, function] : after.functions()) {
    if (!compiles_alike(before, after, function)) rebuild.functions.insert(name);
  }
  return rebuild;
}

}  // namespace pmu::review::inline symbolic
