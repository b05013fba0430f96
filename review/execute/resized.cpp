// A field whose integer type a patch changes. Both sides keep it at the wider size and find it holding a value that
// fits the narrower, so they differ only where one of them stores a value that does not fit.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "review/execute/place.hpp"

namespace pmu::review::inline symbolic {
namespace {

struct Member {
  llvm::StructType* record;
  unsigned element;
  const llvm::DIBasicType* type;
  std::vector<llvm::Instruction*> accesses;

  unsigned bits() const { return static_cast<unsigned>(type->getSizeInBits()); }
};

/// False if its address is used in any other way.
bool find_accesses(Program::Code& code, Member& member) {
  for (llvm::Function& function : *code.module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      if (step == nullptr || step->getSourceElementType() != member.record || step->getNumIndices() < 2 ||
          !llvm::cast<llvm::ConstantInt>(step->getOperand(2))->equalsInt(member.element))
        continue;
      for (llvm::User* user : instruction.users()) {
        if (llvm::getLoadStorePointerOperand(user) != step || !llvm::getLoadStoreType(user)->isIntegerTy(member.bits()))
          return false;
        member.accesses.push_back(llvm::cast<llvm::Instruction>(user));
      }
    }
  }
  return true;
}

std::optional<Member> plain_member(Program::Code& code, llvm::StringRef type_name, const std::string& field) {
  const auto [owner, name] = llvm::StringRef(field).split('.');
  llvm::StructType* record = llvm::StructType::getTypeByName(code.context, type_name);
  const llvm::DICompositeType* described = code.structs.lookup(owner);
  if (record == nullptr || !record->isSized() || lies_in_a_global(code, *described)) return std::nullopt;
  for (const llvm::DINode* element : described->getElements()) {
    const auto* declared = llvm::dyn_cast<llvm::DIDerivedType>(element);
    if (declared == nullptr || declared->getName() != name || declared->isBitField()) continue;
    const auto* type = llvm::dyn_cast_or_null<llvm::DIBasicType>(stripped(declared));
    if (type == nullptr || !type->getSignedness()) break;
    Member member{record,
                  code.layout().getStructLayout(record)->getElementContainingOffset(declared->getOffsetInBits() / 8),
                  type};
    if (find_accesses(code, member)) return member;
  }
  return std::nullopt;
}

void widen(llvm::Instruction& access, const Program::Code::Resized& sizes) {
  llvm::IRBuilder<> builder(&access);
  llvm::Type* wide = builder.getIntNTy(sizes.wide_bits);
  if (llvm::isa<llvm::StoreInst>(access)) {
    access.setOperand(0, builder.CreateIntCast(access.getOperand(0), wide, sizes.narrow_is_signed));
    return;
  }
  access.replaceAllUsesWith(builder.CreateTrunc(builder.CreateLoad(wide, access.getOperand(0)), access.getType()));
  access.eraseFromParent();
}

}  // namespace

bool share_resized_field(Program::Code& before, Program::Code& after, llvm::StructType& record,
                         const std::string& field, std::uint64_t offset) {
  const std::optional<Member> was = plain_member(before, record.getName(), field);
  const std::optional<Member> now = plain_member(after, record.getName(), field);
  if (!was || !now) return false;
  const bool grew = was->bits() < now->bits();
  const Member& narrow = grew ? *was : *now;
  const Program::Code::Resized sizes{narrow.bits(), std::max(was->bits(), now->bits()),
                                     narrow.type->getSignedness() == llvm::DIBasicType::Signedness::Signed};
  for (llvm::Instruction* access : narrow.accesses) widen(*access, sizes);
  before.resized[field] = after.resized[field] = sizes;
  if (grew) {
    Program::Code::Layout layout{before.stride(was->record)};
    for (unsigned element = 0; element < was->record->getNumElements(); ++element) {
      layout.offsets.push_back(element == was->element ? offset : before.field_offset(was->record, element));
    }
    before.adopted[was->record] = std::move(layout);
  }
  return true;
}

}  // namespace pmu::review::inline symbolic
