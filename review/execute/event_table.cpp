#include "review/execute/event_table.hpp"

#include <algorithm>

#include "review/execute/place.hpp"

namespace pmu::review::inline symbolic {
namespace {

std::uint64_t events_held(const llvm::DIType* type) {
  if (!has_tag(type, llvm::dwarf::DW_TAG_array_type)) return 0;
  const llvm::DIType* element = stripped(llvm::cast<llvm::DICompositeType>(type)->getBaseType());
  if (!has_tag(element, llvm::dwarf::DW_TAG_pointer_type)) return 0;
  const llvm::DIType* target = stripped(llvm::cast<llvm::DIDerivedType>(element)->getBaseType());
  return target != nullptr && target->getName() == "perf_event" ? type->getSizeInBits() / element->getSizeInBits() : 0;
}

}  // namespace

std::uint64_t longest_event_table(const Program& program) {
  std::uint64_t longest = 0;
  for (const auto& record : program.code().structs) {
    for (const llvm::DINode* node : record.second->getElements()) {
      const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(node);
      const std::uint64_t length = member != nullptr ? events_held(stripped(member->getBaseType())) : 0;
      if (length <= longest) continue;
      const std::string field = (record.first() + "." + member->getName()).str();
      const auto names = [&](const auto& function) { return program.field_use(function.first).named.contains(field); };
      if (std::ranges::any_of(program.functions(), names)) longest = length;
    }
  }
  return longest;
}

}  // namespace pmu::review::inline symbolic
