// The ways to write a field without naming it.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "review/execute/place.hpp"

namespace pmu::review::inline symbolic {
namespace {

/// Beyond this, the elements of an array only repeat their fields.
constexpr std::uint64_t longest_scan = 1U << 16U;

void add_fields(Place place, std::uint64_t size, std::set<std::string>& fields) {
  const auto is_private = [](const llvm::DIType& type) { return is_c_file(type.getFilename()); };
  if (!holds(place.type, is_private)) return;
  for (const std::int64_t end = place.offset + static_cast<std::int64_t>(std::min(size, longest_scan));
       place.offset < end;) {
    Resolved found = resolve(place, 1);
    fields.insert(std::move(found.label.field));
    place.offset += std::max(found.bytes_left, 1U);
  }
}

void add_block(Program::Code& code, const llvm::CallBase& call, std::set<std::string>& fields) {
  const llvm::Value& target = *call.getArgOperand(0);
  if (llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(&target))) return;
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(2));
  const Place place = static_place(code, target);
  if (place.type != nullptr && (length != nullptr || place.members.empty())) {
    add_fields(place, length != nullptr ? length->getZExtValue() : stripped(place.type)->getSizeInBits() / 8, fields);
  } else if (length != nullptr) {
    for (const auto& [name, record] : code.structs) {
      if (record->getSizeInBits() / 8 == length->getZExtValue())
        add_fields({.type = record}, length->getZExtValue(), fields);
    }
  }
}

/// A function that is given a global and a length, as copy_from_user() is.
void add_sized_arguments(Program::Code& code, const llvm::CallBase& call, std::set<std::string>& fields) {
  for (const llvm::Value* argument : call.args()) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(argument);
    if (variable == nullptr || variable->isConstant() || !variable->hasInitializer()) continue;
    const std::uint64_t size = code.layout().getTypeAllocSize(variable->getValueType());
    for (const llvm::Value* other : call.args()) {
      if (!other->getType()->isIntegerTy(code.layout().getPointerSizeInBits())) continue;
      const auto* number = llvm::dyn_cast<llvm::ConstantInt>(other);
      add_fields(place_of(code, *variable), number != nullptr ? number->getLimitedValue(size) : size, fields);
    }
  }
}

}  // namespace

std::set<std::string> fields_written_unnamed(const Program& program) {
  Program::Code& code = program.code();
  std::set<std::string> fields;
  for (const llvm::Function& function : *code.module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr) continue;
      const llvm::Function* callee = direct_callee(*call);
      if (callee != nullptr && block_operation(*call, *callee) != BlockOperation::none) {
        add_block(code, *call, fields);
      } else {
        add_sized_arguments(code, *call, fields);
      }
    }
  }
  for (const auto& [name, table] : program.globals()) {
    for (const Global::Part& part : table.parts) {
      const Global* target = program.global(part.symbol);
      if (target != nullptr && !target->never_written)
        fields.insert(program.label(*target, {static_cast<std::uint64_t>(part.number), 1}).field);
    }
  }
  return fields;
}

}  // namespace pmu::review::inline symbolic
