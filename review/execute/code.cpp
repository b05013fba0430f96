// What the executor and the replay must read alike in the IR.
#include "review/execute/code.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

namespace pmu::review::inline symbolic {

Program::Code::~Code() {
  bodies.clear();
  copies.reset();
}

const llvm::Function& Program::Code::to_run(const llvm::Function& function) const {
  const llvm::Function* stand_in = module->getFunction((model_prefix + function.getName()).str());
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a module owns each function, so none is a temporary.
  return stand_in != nullptr && stand_in->getFunctionType() == function.getFunctionType() ? *stand_in : function;
}

std::uint64_t Program::Code::address(World& world, const std::string& symbol) const {
  const auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(by_symbol.lookup(symbol));
  const bool sized = variable != nullptr && variable->getValueType()->isSized();
  const std::uint64_t size = sized ? layout().getTypeAllocSize(variable->getValueType()).getFixedValue() : 0;
  return world.object(Object::Kind::symbol, symbol, size).address;
}

unsigned Program::Code::width(llvm::Type* type) const {
  return static_cast<unsigned>(layout().getTypeSizeInBits(type).getKnownMinValue());
}

unsigned Program::Code::term_width(llvm::Type* type) const {
  const unsigned bits = type->isSized() ? width(type) : 0;
  if (bits > model::max_term_width) throw Unmodelled("a value of " + std::to_string(bits) + " bits");
  return bits;
}

unsigned Program::Code::element_position(llvm::Type* aggregate, llvm::ArrayRef<unsigned> indices) const {
  std::uint64_t offset = 0;
  llvm::Type* type = aggregate;
  for (const unsigned index : indices) {
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    type = record != nullptr ? record->getElementType(index) : type->getArrayElementType();
    offset += record != nullptr ? layout().getStructLayout(record)->getElementOffset(index)
                                : layout().getTypeAllocSize(type) * index;
  }
  if (layout().isBigEndian()) offset = width(aggregate) / 8 - offset - layout().getTypeStoreSize(type);
  return static_cast<unsigned>(offset * 8);
}

std::uint64_t Program::Code::field_offset(llvm::StructType* record, unsigned index) const {
  const auto found = adopted.find(record);
  return found != adopted.end() ? found->second.offsets[index]
                                : layout().getStructLayout(record)->getElementOffset(index).getFixedValue();
}

std::uint64_t Program::Code::stride(llvm::Type* type) const {
  if (type->isArrayTy()) return type->getArrayNumElements() * stride(type->getArrayElementType());
  const auto found = adopted.find(type);
  return found != adopted.end() ? found->second.size : layout().getTypeAllocSize(type).getFixedValue();
}

Program::Code::Offsets Program::Code::offsets(const llvm::GEPOperator& step) const {
  Offsets found;
  for (auto index = llvm::gep_type_begin(step); index != llvm::gep_type_end(step); ++index) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(index.getOperand());
    if (llvm::StructType* record = index.getStructTypeOrNull()) {
      found.constant += field_offset(record, static_cast<unsigned>(number->getZExtValue()));
      continue;
    }
    const std::uint64_t scale = stride(index.getIndexedType());
    if (number != nullptr) {
      found.constant += static_cast<std::uint64_t>(number->getSExtValue()) * scale;
    } else {
      found.scaled.emplace_back(index.getOperand(), scale);
    }
  }
  return found;
}

Bits to_bits(const llvm::APInt& number) {
  const llvm::APInt wide = number.zextOrTrunc(model::max_term_width);
  return Bits(wide.extractBitsAsZExtValue(64, 64)) << 64U | wide.extractBitsAsZExtValue(64, 0);
}

const llvm::Function* direct_callee(const llvm::CallBase& call) {
  return llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

bool clobbers_memory(const llvm::InlineAsm& assembly) {
  return llvm::StringRef(assembly.getConstraintString()).contains("~{memory}");
}

bool outside_call_writes(const llvm::CallBase& call) {
  if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
    const auto in_memory = [](const llvm::InlineAsm::ConstraintInfo& constraint) { return constraint.isIndirect; };
    const auto is_pointer = [](const llvm::Use& argument) { return argument->getType()->isPointerTy(); };
    // Under a "memory" clobber it may also go through any pointer that it is given.
    return llvm::any_of(assembly->ParseConstraints(), in_memory) ||
           (clobbers_memory(*assembly) && llvm::any_of(call.args(), is_pointer));
  }
  const llvm::Function* callee = direct_callee(call);
  if (callee == nullptr || block_operation(call, *callee) != BlockOperation::none) return true;
  // These write to a log, or only read their arguments.
  static const std::set<llvm::StringRef> readers = {
      "_printk",     "_dev_emerg", "_dev_alert",  "_dev_crit",     "_dev_err",       "_dev_warn",
      "_dev_notice", "_dev_info",  "_dev_printk", "__warn_printk", "strcmp",         "strncmp",
      "strlen",      "strnlen",    "memcmp",      "bcmp",          "__bitmap_weight"};
  const llvm::StringRef name = callee->getName();
  return !call.onlyReadsMemory() && !callee->isIntrinsic() && !name.starts_with(hook_prefix) && name != unset_marker &&
         name != bounds_marker && !readers.contains(name) && !callee->hasFnAttribute("dontcall-error");
}

std::uint64_t descend(std::uint64_t calls, const llvm::Value* next) { return llvm::hash_combine(calls, next); }

BlockOperation block_operation(const llvm::CallBase& call, const llvm::Function& callee) {
  llvm::StringRef name = callee.getName();
  // A function of such a name may be declared with, or cast to, any type.
  const auto points = [&](unsigned index) { return call.getArgOperand(index)->getType()->isPointerTy(); };
  if (!callee.isDeclaration() || call.arg_size() < 3 || !points(0)) return BlockOperation::none;
  if (name.consume_front("llvm.")) name = name.split('.').first;
  name.consume_front("__");
  if (name == "memset") return BlockOperation::fill;
  if (!points(1)) return BlockOperation::none;
  return name == "memcpy" ? BlockOperation::copy : name == "memmove" ? BlockOperation::move : BlockOperation::none;
}

const llvm::Value* shift_count(const llvm::User& shift) {
  const auto* narrowed = llvm::dyn_cast<llvm::TruncInst>(shift.getOperand(1));
  return narrowed != nullptr && narrowed->getName().starts_with("sh_prom") ? narrowed->getOperand(0)
                                                                           : shift.getOperand(1);
}

const llvm::Value* settled_intrinsic(const llvm::CallBase& call) {
  switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::expect: return call.getArgOperand(0);
    case llvm::Intrinsic::is_constant: return llvm::Constant::getNullValue(call.getType());
    case llvm::Intrinsic::objectsize:  // unknown
      return llvm::cast<llvm::Constant>(call.getArgOperand(1))->isNullValue()
                 ? llvm::Constant::getAllOnesValue(call.getType())
                 : llvm::Constant::getNullValue(call.getType());
    default: return nullptr;
  }
}

bool is_inert(const llvm::CallBase& call) {
  return call.getType()->isVoidTy() &&
         (llvm::cast<llvm::IntrinsicInst>(call).isAssumeLikeIntrinsic() ||
          call.getIntrinsicID() == llvm::Intrinsic::prefetch ||
          // The kernel writes only the stack pointer so, and only back as it was, to keep assembly after the prologue.
          call.getIntrinsicID() == llvm::Intrinsic::write_register);
}

}  // namespace pmu::review::inline symbolic
