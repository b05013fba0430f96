// When a patch moves a struct's fields, the new code is run with the old offsets, so that a field is the same input
// on both sides.
#include <llvm/IR/InstIterator.h>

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

/// A union is there to give the same bytes two meanings, so a move within it is a real change.
bool overlays_a_number(const Program::Code& code, const llvm::DICompositeType& record) {
  if (has_tag(&record, llvm::dwarf::DW_TAG_union_type)) return true;
  const auto overlay = [&](const llvm::DIType& type) {
    if (!has_tag(&type, llvm::dwarf::DW_TAG_union_type)) return false;
    bool has_record = false;
    bool has_number = false;
    for (const llvm::DINode* element : llvm::cast<llvm::DICompositeType>(type).getElements()) {
      const llvm::DIType* member = stripped(llvm::dyn_cast<llvm::DIType>(element));
      has_record |= member == &record;
      has_number |=
          llvm::isa_and_nonnull<llvm::DIBasicType>(member) && member->getSizeInBits() == record.getSizeInBits();
    }
    return has_record && has_number;
  };
  return llvm::any_of(code.structs, [&](const auto& entry) { return holds(entry.second, overlay); });
}

/// The struct that a pointer is used as, if any.
llvm::StructType* used_as(const llvm::Value& pointer, llvm::DenseSet<const llvm::Value*>& seen) {
  const auto declared = [&](const llvm::Function* function, unsigned position) -> llvm::StructType* {
    const llvm::DISubprogram* source = function != nullptr ? function->getSubprogram() : nullptr;
    if (source == nullptr || position >= source->getType()->getTypeArray().size()) return nullptr;
    return llvm::StructType::getTypeByName(
        pointer.getContext(), "struct." + label_of("", source->getType()->getTypeArray()[position]).pointee);
  };
  if (!seen.insert(&pointer).second) return nullptr;
  for (const llvm::Use& use : pointer.uses()) {
    const llvm::User* user = use.getUser();
    llvm::StructType* found = nullptr;
    if (const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
      found = llvm::dyn_cast<llvm::StructType>(step->getSourceElementType());
    } else if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(user)) {
      found = declared(exit->getFunction(), 0);
    } else if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user)) {
      found = declared(direct_callee(*call), use.getOperandNo() + 1);
    } else if (llvm::isa<llvm::StoreInst>(user) && llvm::isa<llvm::AllocaInst>(user->getOperand(1))) {
      found = used_as(*user->getOperand(1), seen);
    } else if (llvm::isa<llvm::PHINode, llvm::SelectInst>(user) ||
               (llvm::isa<llvm::LoadInst>(user) && llvm::isa<llvm::AllocaInst>(pointer))) {
      found = used_as(*user, seen);
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

std::uint64_t adopted_offset(const Program::Code& code, llvm::Type* type, std::uint64_t offset) {
  auto* record = llvm::dyn_cast<llvm::StructType>(type);
  if (record == nullptr || !record->isSized() || offset >= code.layout().getTypeAllocSize(record)) return offset;
  const llvm::StructLayout& layout = *code.layout().getStructLayout(record);
  const unsigned element = layout.getElementContainingOffset(offset);
  const std::uint64_t within = offset - layout.getElementOffset(element);
  return code.field_offset(record, element) +
         (within == 0 ? 0 : adopted_offset(code, record->getElementType(element), within));
}

/// container_of() steps back by a number of bytes that Clang took from the new layout.
void adopt_steps_back(Program::Code& code) {
  for (llvm::Function& function : *code.module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      if (step == nullptr || !step->getSourceElementType()->isIntegerTy(8)) continue;
      const auto* bytes = llvm::dyn_cast<llvm::ConstantInt>(step->getOperand(1));
      llvm::DenseSet<const llvm::Value*> seen;
      llvm::StructType* container = bytes != nullptr && bytes->getSExtValue() <= 0 ? used_as(*step, seen) : nullptr;
      if (container == nullptr) continue;
      const std::uint64_t offset = adopted_offset(code, container, static_cast<std::uint64_t>(-bytes->getSExtValue()));
      step->setOperand(1, llvm::ConstantInt::getSigned(bytes->getType(), -static_cast<std::int64_t>(offset)));
    }
  }
}

}  // namespace

bool Program::Code::holds_moved_fields(const llvm::DIType* type) const {
  return !moved.empty() && holds(type, [this](const llvm::DIType& inner) { return moved.contains(&inner); });
}

std::set<std::string> Program::adopt_layout(Program& before) {
  std::set<std::string> unsettled;
  std::uint64_t next_new = first_new_field;
  for (llvm::StructType* type : code_->module->getIdentifiedStructTypes()) {
    const llvm::StringRef name = tag_of(*type);
    const llvm::DICompositeType* now = code_->structs.lookup(name);
    const llvm::DICompositeType* was = before.code_->structs.lookup(name);
    if (now == nullptr || was == nullptr || !type->isSized()) continue;
    const Fields new_fields = fields_of(*now);
    const Fields old_fields = fields_of(*was);
    const auto stays = [&](const auto& field) {
      return !old_fields.contains(field.first) || old_fields.at(field.first) == field.second;
    };
    if (now->getSizeInBits() == was->getSizeInBits() && llvm::all_of(new_fields, stays)) continue;
    if (overlays_a_number(*code_, *now)) continue;

    const auto name_of = [&](const auto& field) { return (name + "." + field.first).str(); };
    const auto is_written = [&](const auto& field) { return writes_field(name_of(field)); };
    const auto is_pointer = [](const llvm::DIType& inner) { return has_tag(&inner, llvm::dwarf::DW_TAG_pointer_type); };
    const auto comes_first = [&](const auto& field) {
      const auto old_place = old_fields.find(field.first);
      return old_place != old_fields.end() && (old_place->second.offset == 0) != (field.second.offset == 0);
    };
    // Clang leaves out the step to the first field of a global.
    const bool hidden_step = llvm::any_of(new_fields, comes_first) && lies_in_a_global(*code_, *now);
    // Plain numbers that this file only reads may be laid out by hardware.
    if (hidden_step || (!holds(now, is_pointer) && llvm::none_of(new_fields, is_written))) {
      for (const auto& field : new_fields) {
        if (hidden_step || !stays(field)) unsettled.insert(name_of(field));
      }
      continue;
    }

    code_->moved.insert(now);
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
        // At its old offset, a field that grew would cover its neighbour.
        const bool resized = place.scalar && old_place->second.size != place.size;
        if (resized && !share_resized_field(*before.code_, *code_, *type, held.back(), next_new))
          unsettled.insert(held.back());
        if (!resized || place.size < old_place->second.size) moves.insert(old_place->second.offset - place.offset);
      }
      if (moves.size() > 1 || (moves.size() == 1 && *moves.begin() % 8 != 0)) {
        unsettled.insert(held.begin(), held.end());
        unsettled.insert((name + ".(bits)").str());
      }
      adopted.offsets.push_back(moves.empty() ? next_new : (start + *moves.begin()) / 8);
      if (moves.empty()) next_new += (length / 8 + 15) / 8 * 8;
    }
  }
  if (!code_->adopted.empty()) {
    adopt_steps_back(*code_);
    survey();
  }
  if (!code_->resized.empty()) before.survey();
  return unsettled;
}

}  // namespace pmu::review::inline symbolic
