// When a patch moves a struct's fields, the new code is run with the old offsets, so that a field is the same input
// on both sides.
#include "review/execute/place.hpp"

namespace pmu::review::inline symbolic {
namespace {

/// New fields lie beyond any struct, and within the room that each object has.
constexpr std::uint64_t first_new_field = 0x8000;

struct Field {
  std::uint64_t offset;  ///< in bits
  std::uint64_t size;
  bool scalar;
  bool operator==(const Field&) const = default;
};
using Fields = std::map<std::string, Field>;

void add_fields(const llvm::DICompositeType& record, std::uint64_t start, Fields& fields) {
  for (const llvm::DINode* element : record.getElements()) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
    if (member == nullptr) continue;
    const std::uint64_t offset = start + member->getOffsetInBits();
    const auto* inner = llvm::dyn_cast_or_null<llvm::DICompositeType>(stripped(member->getBaseType()));
    const bool is_struct = inner != nullptr && inner->getTag() == llvm::dwarf::DW_TAG_structure_type;
    if (!member->getName().empty()) {
      fields.try_emplace(member->getName().str(), Field{offset, member->getSizeInBits(), !is_struct});
    } else if (inner != nullptr) {
      add_fields(*inner, offset, fields);
    }
  }
}

Fields fields_of(const llvm::DICompositeType& record) {
  Fields fields;
  add_fields(record, 0, fields);
  return fields;
}

}  // namespace

std::set<std::string> Program::adopt_layout(const Program& before) {
  std::set<std::string> unsettled;
  std::uint64_t next_new = first_new_field;
  for (llvm::StructType* type : code_->module->getIdentifiedStructTypes()) {
    const llvm::StringRef name = type->getName().split('.').second.split('.').first;
    const llvm::DICompositeType* now = code_->structs.lookup(name);
    const llvm::DICompositeType* was = before.code_->structs.lookup(name);
    if (now == nullptr || was == nullptr || !type->isSized()) continue;
    const Fields new_fields = fields_of(*now);
    const Fields old_fields = fields_of(*was);
    const auto stays = [&](const auto& field) {
      return !old_fields.contains(field.first) || old_fields.at(field.first) == field.second;
    };
    if (now->getSizeInBits() == was->getSizeInBits() && llvm::all_of(new_fields, stays)) continue;

    const llvm::StructLayout& layout = *code_->layout().getStructLayout(type);
    Code::Layout& adopted = code_->adopted[type];
    adopted.size = was->getSizeInBits() / 8;
    for (unsigned element = 0; element < type->getNumElements(); ++element) {
      const std::uint64_t start = layout.getElementOffsetInBits(element);
      const std::uint64_t length = code_->layout().getTypeAllocSizeInBits(type->getElementType(element));
      // The fields that one element holds must all have moved alike.
      std::set<std::uint64_t> moves;
      std::vector<std::string> held;
      for (const auto& [field, place] : new_fields) {
        if (place.offset - start >= std::max<std::uint64_t>(length, 1)) continue;
        held.push_back((name + "." + field).str());
        const auto old_place = old_fields.find(field);
        if (old_place == old_fields.end()) continue;
        moves.insert(old_place->second.offset - place.offset);
        if (place.scalar && old_place->second.size != place.size) unsettled.insert(held.back());
      }
      if (moves.size() > 1 || (moves.size() == 1 && *moves.begin() % 8 != 0)) {
        unsettled.insert(held.begin(), held.end());
        unsettled.insert((name + ".(bits)").str());
      }
      adopted.offsets.push_back(moves.empty() ? next_new : (start + *moves.begin()) / 8);
      if (moves.empty()) next_new += (length / 8 + 15) / 8 * 8;
    }
  }
  if (!code_->adopted.empty()) survey();
  return unsettled;
}

}  // namespace pmu::review::inline symbolic
