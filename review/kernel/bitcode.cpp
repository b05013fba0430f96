#include "review/kernel/bitcode.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "review/kernel/clang.hpp"
#include "review/system/error.hpp"

namespace pmu::review {
namespace {

void require(llvm::Error outcome) {
  if (outcome) throw InputError("cannot read Clang's output: " + llvm::toString(std::move(outcome)));
}

std::unique_ptr<llvm::Module> open_lazily(const std::string& ir, llvm::LLVMContext& context) {
  auto module = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(ir, ""), context, /*ShouldLazyLoadMetadata=*/true);
  require(module.takeError());
  return std::move(*module);
}

using Functions = llvm::SetVector<llvm::Function*>;

/// Null for a use in a table.
llvm::Function* function_of(llvm::User* user) {
  auto* const instruction = llvm::dyn_cast<llvm::Instruction>(user);
  return instruction != nullptr ? instruction->getFunction() : nullptr;
}

void add_callers(Functions& functions) {
  for (std::size_t next = 0; next < functions.size(); ++next) {
    for (llvm::Use& use : functions[next]->uses()) {
      auto* const call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      if (call != nullptr && call->isCallee(&use)) functions.insert(call->getFunction());
    }
  }
}

void add_callees(Functions& functions) {
  for (std::size_t next = 0; next < functions.size(); ++next) {
    for (llvm::Instruction& instruction : llvm::instructions(*functions[next])) {
      for (llvm::Value* operand : instruction.operands()) {
        if (auto* callee = llvm::dyn_cast<llvm::Function>(operand)) functions.insert(callee);
      }
    }
  }
}

/// Whether it builds may depend on which of its arguments the optimiser finds to be constants.
bool needs_constants(llvm::Function& function) {
  const auto needs = [](llvm::Instruction& instruction) {
    const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && (call->hasFnAttr("dontcall-error") || (call->isInlineAsm() && !call->arg_empty()));
  };
  return llvm::any_of(llvm::instructions(function), needs);
}

void keep_only(llvm::Module& module, Functions kept) {
  add_callers(kept);
  Functions at_risk = kept;
  add_callees(kept);
  for (llvm::Function* function : kept) {
    if (needs_constants(*function)) at_risk.insert(function);
  }
  add_callers(at_risk);
  // With its other users gone, a function would be dropped, or take the arguments that are left for constants.
  for (llvm::Function* function : kept) {
    const bool has_other_users =
        llvm::any_of(function->users(), [&](llvm::User* user) { return !kept.contains(function_of(user)); });
    const bool has_own_code = !function->hasFnAttribute(llvm::Attribute::AlwaysInline) || function->hasAddressTaken();
    if (has_other_users && has_own_code && at_risk.contains(function) && function->hasLocalLinkage())
      function->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (llvm::Function& function : module) {
    if (!kept.contains(&function) && !function.isDeclaration()) function.deleteBody();
  }
  // With its writers gone, a variable would look constant, and the code that depends on it dead.
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.hasInternalLinkage() && !variable.isConstant())
      variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
}

/// They are offsets into sources that the next Clang has not read. Without any, it would not report a forbidden call.
void reset_source_places(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  llvm::MDNode* const start = llvm::MDNode::get(
      context, llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), 1)));
  const unsigned kind = context.getMDKindID("srcloc");
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.hasMetadata(kind)) instruction.setMetadata(kind, start);
    }
  }
}

}  // namespace

std::string for_back_end(const std::string& ir, const Rebuild& rebuild) {
  llvm::LLVMContext context;
  const auto module = open_lazily(ir, context);
  require(module->materializeAll());
  Functions changed;
  for (const std::string& name : rebuild.functions) changed.insert(module->getFunction(name));
  // One that Clang numbered is known to us by another name.
  if (!rebuild.whole_file && !changed.contains(nullptr)) keep_only(*module, std::move(changed));
  llvm::StripDebugInfo(*module);
  reset_source_places(*module);
  // Writing assembles nothing here, since no target is linked into this program.
  module->setModuleInlineAsm(module->getModuleInlineAsm().substr(assembler_guard.size()));
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*module, stream);
  return bitcode;
}

std::set<std::string> symbols_in(const std::string& ir) {
  llvm::LLVMContext context;
  const auto module = open_lazily(ir, context);
  std::set<std::string> names;
  for (const llvm::GlobalValue& value : module->global_values()) names.insert(value.getName().str());
  return names;
}

std::set<unsigned> lines_compiled(const std::string& ir, const std::string& function) {
  llvm::LLVMContext context;
  const auto module = open_lazily(ir, context);
  std::set<unsigned> lines;
  llvm::Function* const found = module->getFunction(function);
  if (found == nullptr) return lines;
  require(found->materialize());
  for (const llvm::Instruction& instruction : llvm::instructions(*found)) {
    if (instruction.getDebugLoc()) lines.insert(instruction.getDebugLoc().getLine());
    for (const llvm::DbgRecord& record : instruction.getDbgRecordRange()) lines.insert(record.getDebugLoc().getLine());
  }
  return lines;
}

}  // namespace pmu::review
