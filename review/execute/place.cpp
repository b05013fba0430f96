#include "review/execute/place.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>

namespace pmu::review::inline symbolic {
namespace {

namespace dwarf = llvm::dwarf;
using llvm::DICompositeType;
using llvm::DIDerivedType;
using llvm::DIType;

std::int64_t bytes(const DIType* type) {
  type = stripped(type);
  return type == nullptr ? 0 : static_cast<std::int64_t>(type->getSizeInBits() / 8);
}

const DICompositeType* as_record(const DIType* type) {
  const bool is_record = has_tag(type, dwarf::DW_TAG_structure_type) || has_tag(type, dwarf::DW_TAG_union_type);
  return is_record ? llvm::cast<DICompositeType>(type) : nullptr;
}

/// Its tag; or, for one that is more than a wrapper, the typedef that it is declared by.
llvm::StringRef record_name(const DICompositeType& record, const DIType* declared) {
  llvm::StringRef name = record.getName();
  if (!name.empty() || record.getElements().size() == 1) return name;
  for (; declared != &record; declared = llvm::cast<DIDerivedType>(declared)->getBaseType()) {
    if (has_tag(declared, dwarf::DW_TAG_typedef)) name = declared->getName();
  }
  return name;
}

std::vector<const DIDerivedType*> members_at(const DICompositeType& record, std::int64_t offset, unsigned size) {
  std::vector<const DIDerivedType*> found;
  for (const llvm::DINode* element : record.getElements()) {
    const auto* member = llvm::dyn_cast<DIDerivedType>(element);
    if (member == nullptr) continue;
    const auto low = static_cast<std::int64_t>(member->getOffsetInBits());
    const auto length = static_cast<std::int64_t>(member->getSizeInBits());
    const std::int64_t reach = member->isBitField() ? std::int64_t{size} * 8 : 1;
    const bool open_array = length == 0 && has_tag(stripped(member->getBaseType()), dwarf::DW_TAG_array_type);
    if (low < offset * 8 + reach && (offset * 8 < low + length || (open_array && found.empty())))
      found.push_back(member);
  }
  return found;
}

/// Clang numbers the values that share a name.
bool is_named(const DIDerivedType& member, llvm::ArrayRef<llvm::StringRef> hints) {
  return !member.getName().empty() && llvm::any_of(hints, [&](llvm::StringRef hint) {
    return hint.consume_front(member.getName()) && llvm::all_of(hint, [](char c) { return c >= '0' && c <= '9'; });
  });
}

/// How well a member of a union explains an access.
int fit(const DIDerivedType& member, std::int64_t offset, unsigned size, llvm::ArrayRef<llvm::StringRef> hints) {
  const std::int64_t inner_offset = offset - static_cast<std::int64_t>(member.getOffsetInBits() / 8);
  int score = member.isBitField() ? 0 : bytes(member.getBaseType()) == size ? 1 : 0;
  if (const DICompositeType* record = as_record(stripped(member.getBaseType()))) {
    score = -1;
    for (const auto* inner : members_at(*record, inner_offset, size)) {
      score = std::max(score, fit(*inner, inner_offset, size, hints));
    }
  }
  // Where nothing else tells, perf code means the config words and not the breakpoint fields that share their place.
  return score + (is_named(member, hints) ? 4 : 0) + (member.getName().starts_with("config") ? 1 : 0);
}

std::string member_path(const std::string& object, llvm::StringRef member) {
  return object.starts_with('*') ? object.substr(1) + "->" + member.str() : object + "." + member.str();
}

std::string element_path(const std::string& object, const std::string& index) {
  return (object.starts_with('*') ? object.substr(1) : object) + "[" + index + "]";
}

bool holds_struct(const DIType* type, std::int64_t offset, const DICompositeType& wanted) {
  type = stripped(type);
  if (has_tag(type, dwarf::DW_TAG_array_type)) {
    const DIType* element = llvm::cast<DICompositeType>(type)->getBaseType();
    return bytes(element) > 0 && holds_struct(element, offset % bytes(element), wanted);
  }
  const DICompositeType* record = as_record(type);
  if (record == nullptr) return false;
  if (offset == 0 && record->getName() == wanted.getName()) return true;
  return llvm::any_of(members_at(*record, offset, 1), [&](const DIDerivedType* member) {
    return holds_struct(member->getBaseType(), offset - static_cast<std::int64_t>(member->getOffsetInBits() / 8),
                        wanted);
  });
}

const DICompositeType* named_struct(const Program::Code& code, llvm::Type* type) {
  const auto* record = llvm::dyn_cast<llvm::StructType>(type);
  if (record == nullptr || !record->hasName()) return nullptr;
  return code.structs.lookup(tag_of(*record));
}

}  // namespace

const DIType* stripped(const DIType* type) {
  while (const auto* derived = llvm::dyn_cast_or_null<DIDerivedType>(type)) {
    if (derived->getTag() == dwarf::DW_TAG_pointer_type) break;
    type = derived->getBaseType();
  }
  return type;
}

bool holds(const DIType* type, llvm::function_ref<bool(const DIType&)> wanted) {
  type = stripped(type);
  if (type == nullptr) return false;
  if (wanted(*type)) return true;
  if (has_tag(type, dwarf::DW_TAG_array_type)) return holds(llvm::cast<DICompositeType>(type)->getBaseType(), wanted);
  const DICompositeType* record = as_record(type);
  return record != nullptr && llvm::any_of(record->getElements(), [&](const llvm::DINode* element) {
           return holds(llvm::dyn_cast<DIDerivedType>(element), wanted);
         });
}

std::string field_named(Program::Code& code, const llvm::Instruction& user, const llvm::Value& operand) {
  if (llvm::isa<llvm::GetElementPtrInst>(user) || !llvm::isa<llvm::GEPOperator, llvm::GlobalVariable>(operand))
    return "";
  return resolve(static_place(code, operand), 1).label.field;
}

bool lies_in_a_global(Program::Code& code, const llvm::DICompositeType& record) {
  return llvm::any_of(code.module->globals(), [&](const llvm::GlobalVariable& variable) {
    return holds(place_of(code, variable).type, [&](const llvm::DIType& type) { return &type == &record; });
  });
}

Label label_of(std::string name, const DIType* type) {
  Label label{.name = std::move(name)};
  type = stripped(type);
  if (const auto* basic = llvm::dyn_cast_or_null<llvm::DIBasicType>(type)) {
    label.is_signed = basic->getSignedness() == llvm::DIBasicType::Signedness::Signed;
  } else if (has_tag(type, dwarf::DW_TAG_pointer_type)) {
    const DIType* pointee = stripped(llvm::cast<DIDerivedType>(type)->getBaseType());
    label.is_pointer = true;
    if (pointee != nullptr) label.pointee = pointee->getName().str();
  }
  return label;
}

Place target_of(const std::string& name, const DIType* pointer_type) {
  pointer_type = stripped(pointer_type);
  const bool known = has_tag(pointer_type, dwarf::DW_TAG_pointer_type);
  return {.type = known ? llvm::cast<DIDerivedType>(pointer_type)->getBaseType() : nullptr,
          .object = name.starts_with('*') ? "*(" + name + ")" : "*" + name};
}

Place place_of(Program::Code& code, const llvm::GlobalVariable& variable) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> described;
  variable.getDebugInfo(described);
  if (described.empty()) return {.type = named_struct(code, variable.getValueType()), .object = code.symbol(variable)};
  return {.type = described[0]->getVariable()->getType(), .object = code.symbol(variable)};
}

Resolved resolve(const Place& place, unsigned size) {
  Label path{.name = place.object};
  const DIType* declared = place.type;
  const DIType* type = stripped(declared);
  std::int64_t offset = place.offset;
  std::size_t indices_used = 0;
  const auto index_by = [&](std::int64_t stride) {
    const bool variable = indices_used < place.indices.size();
    path.name = element_path(path.name, variable ? place.indices[indices_used++] : std::to_string(offset / stride));
    offset %= stride;
  };
  if (!has_tag(type, dwarf::DW_TAG_array_type) && bytes(type) > 0 && offset >= 0) {
    const DICompositeType* record = as_record(type);
    const bool indexed = !place.indices.empty() && place.indices[0].starts_with('*');
    if (indexed) path.name = element_path(path.name, place.indices[indices_used++].substr(1));
    if (offset >= bytes(type) && (record == nullptr || members_at(*record, offset, size).empty()))
      index_by(bytes(type));
  }

  std::string owner;
  std::int64_t offset_in_owner = 0;
  bool wrapped = false;
  bool in_array = false;
  while (type != nullptr && offset >= 0) {
    if (has_tag(type, dwarf::DW_TAG_array_type)) {
      declared = llvm::cast<DICompositeType>(type)->getBaseType();
      type = stripped(declared);
      in_array = true;
      if (bytes(type) == 0) break;
      index_by(bytes(type));
      continue;
    }
    const DICompositeType* record = as_record(type);
    if (record == nullptr) break;
    const auto members = members_at(*record, offset, size);
    if (members.empty()) break;
    const auto rank = [&](const DIDerivedType* member) { return fit(*member, offset, size, place.members); };
    const DIDerivedType* member = members.size() == 1 ? members[0] : *std::ranges::max_element(members, {}, rank);
    if (const llvm::StringRef name = record_name(*record, declared); !name.empty()) {
      owner = name.str();
      offset_in_owner = offset;
      // The search for a field's writers knows a struct only by its tag.
      path.file_private = !record->getName().empty() && is_c_file(record->getFilename());
      wrapped = false;
    }
    path.in_union |= record->getTag() == dwarf::DW_TAG_union_type;
    // local64_t and the like wrap one number in nameless structs, which add nothing to its name.
    wrapped |= record->getName().empty() && record->getElements().size() == 1;
    if (member->isBitField()) {
      for (const DIDerivedType* bits : members) {
        const std::int64_t low = static_cast<std::int64_t>(bits->getOffsetInBits()) - offset * 8;
        if (!bits->isBitField() || low < 0) continue;
        path.bit_fields.push_back({member_path(path.name, bits->getName()), static_cast<unsigned>(low),
                                   static_cast<unsigned>(bits->getSizeInBits())});
      }
      path.field = owner.empty() ? "" : owner + ".(bits)";
      path.start = offset_in_owner;
      path.end = path.start + size;
      path.name = member_path(path.name, members.size() == 1 ? member->getName() : "(bit-fields)");
      return {.label = std::move(path)};
    }
    if (!member->getName().empty() && !wrapped) {
      path.name = member_path(path.name, member->getName());
      if (!owner.empty()) path.field = owner + "." + member->getName().str();
      path.start = offset_in_owner - offset + static_cast<std::int64_t>(member->getOffsetInBits() / 8);
      path.end = path.start + bytes(member->getBaseType());
    }
    offset -= static_cast<std::int64_t>(member->getOffsetInBits() / 8);
    declared = member->getBaseType();
    type = stripped(declared);
  }

  const bool scalar = as_record(type) == nullptr && offset >= 0 && offset < bytes(type);
  const Label typed = label_of("", scalar && offset == 0 ? type : nullptr);
  path.is_signed = typed.is_signed && !wrapped;
  path.whole_variable = scalar && type == stripped(place.type);
  path.is_pointer = typed.is_pointer;
  path.pointee = typed.pointee;
  // An index into no array, as when a struct is read as one, may lead to any field.
  if (indices_used < place.indices.size() && as_record(stripped(place.type)) != nullptr && !in_array && !path.in_union)
    path.field.clear();
  if (offset != 0) path.name += " at byte " + std::to_string(offset);
  return {std::move(path), scalar ? type : nullptr, scalar ? static_cast<unsigned>(bytes(type) - offset) : 0};
}

Place advance(const Program::Code& code, Place base, const llvm::GEPOperator& step,
              llvm::function_ref<std::string(const llvm::Value*)> name_of,
              llvm::function_ref<std::optional<std::int64_t>(const llvm::Value*)> constant_of) {
  llvm::Type* source = step.getSourceElementType();
  while (source->isArrayTy()) source = source->getArrayElementType();
  const DICompositeType* record = named_struct(code, source);
  if (record != nullptr && !holds_struct(base.type, base.offset, *record)) {
    // A cast or container_of led here, so the place so far says nothing about this struct.
    std::string name = name_of(step.getPointerOperand());
    if (name.empty())
      name = base.object.starts_with('*') && base.offset == 0 ? base.object.substr(1) : record->getName().str();
    const bool is_global = llvm::isa<llvm::GlobalVariable>(step.getPointerOperand());
    base = {.type = record, .object = is_global ? base.object : "*" + name};
  }
  bool first = true;
  for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index, first = false) {
    const auto constant = constant_of(index.getOperand());
    if (llvm::StructType* fields = index.getStructTypeOrNull()) {
      const auto offset = code.layout().getStructLayout(fields)->getElementOffset(static_cast<unsigned>(*constant));
      base.offset += static_cast<std::int64_t>(offset.getFixedValue());
    } else if (constant) {
      base.offset +=
          *constant * static_cast<std::int64_t>(index.getSequentialElementStride(code.layout()).getFixedValue());
    } else {
      const std::string name = name_of(index.getOperand());
      const bool whole_object = first && base.offset == 0 && base.indices.empty() && base.members.empty() &&
                                !has_tag(stripped(base.type), dwarf::DW_TAG_array_type) &&
                                (as_record(stripped(base.type)) == nullptr || source->isStructTy());
      base.indices.push_back((whole_object ? "*" : "") + (name.empty() ? "i" : name));
    }
  }
  if (step.hasName()) base.members.push_back(step.getName());
  return base;
}

Place static_place(Program::Code& code, const llvm::Value& pointer) {
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&pointer)) return place_of(code, *variable);
  const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&pointer);
  if (step == nullptr) return {};
  const auto constant_of = [](const llvm::Value* value) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value);
    return number == nullptr ? std::nullopt : std::optional(number->getSExtValue());
  };
  const auto nameless = [](const llvm::Value*) { return std::string(); };
  return advance(code, static_place(code, *step->getPointerOperand()), *step, nameless, constant_of);
}

}  // namespace pmu::review::inline symbolic
