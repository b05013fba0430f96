#include "review/kernel/back_end.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/GlobalStatus.h>

#include "review/kernel/bitcode.hpp"
#include "review/kernel/clang.hpp"

namespace pmu::review {
namespace {

/// About four times LLVM's own, which is more than our models add to a function.
constexpr const char* eager_inline_threshold = "1000";

using Functions = llvm::SetVector<llvm::Function*>;

/// Null for a use in a table.
llvm::Function* function_of(llvm::User* user) {
  auto* const instruction = llvm::dyn_cast<llvm::Instruction>(user);
  return instruction != nullptr ? instruction->getFunction() : nullptr;
}

bool is_always_inlined(const llvm::Function* function) {
  return function->hasFnAttribute(llvm::Attribute::AlwaysInline);
}

bool is_any(const llvm::Function* /*function*/) { return true; }

/// Of those that `passes_on` picks, the added ones included.
void add_callers(Functions& functions, bool (*passes_on)(const llvm::Function*) = is_any) {
  for (std::size_t next = 0; next < functions.size(); ++next) {
    if (!passes_on(functions[next])) continue;
    for (llvm::Use& use : functions[next]->uses()) {
      auto* const call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
      if (call != nullptr && call->isCallee(&use)) functions.insert(call->getFunction());
    }
  }
}

void add_callees(Functions& functions, bool (*is_wanted)(const llvm::Function*) = is_any) {
  for (std::size_t next = 0; next < functions.size(); ++next) {
    for (llvm::Instruction& instruction : llvm::instructions(*functions[next])) {
      for (llvm::Value* operand : instruction.operands()) {
        auto* const callee = llvm::dyn_cast<llvm::Function>(operand);
        if (callee != nullptr && is_wanted(callee)) functions.insert(callee);
      }
    }
  }
}

/// Whether an operand that is not yet a constant may be allowed nothing else.
bool lacks_immediate(const llvm::CallBase& call, const llvm::InlineAsm& assembly) {
  const auto takes_variable = [](llvm::StringRef code) { return code.find_first_of("rmq{0123456789") == 0; };
  const llvm::Use* argument = call.arg_begin();
  for (const llvm::InlineAsm::ConstraintInfo& operand : assembly.ParseConstraints()) {
    if (!operand.hasArg()) continue;
    if (!llvm::isa<llvm::Constant>(*argument) && llvm::none_of(operand.Codes, takes_variable)) return true;
    ++argument;
  }
  return false;
}

/// Whether it builds may depend on which values the optimiser finds to be constants.
bool needs_constants(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    const auto* const call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr) return false;
    const auto* const assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
    return assembly != nullptr ? lacks_immediate(*call, *assembly) : call->hasFnAttr("dontcall-error");
  });
}

Functions needing_constants(llvm::Module& module) {
  Functions found;
  for (llvm::Function& function : module) {
    if (needs_constants(function)) found.insert(&function);
  }
  return found;
}

bool may_be_written(const llvm::GlobalVariable& variable) {
  llvm::GlobalStatus uses;
  return !variable.isConstant() && (llvm::GlobalStatus::analyzeGlobal(&variable, uses) ||
                                    uses.StoredType > llvm::GlobalStatus::InitializerStored);
}

void drop_all_but(llvm::Module& module, const Functions& kept) {
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  // With its writers gone, a variable would look constant, and the code that depends on it dead.
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.hasInternalLinkage() && may_be_written(variable))
      variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  for (llvm::Function& function : module) {
    if (!kept.contains(&function) && !function.isDeclaration()) function.deleteBody();
  }
}

/// Keeps these functions, their callers, and all that any of them calls.
void keep_around(llvm::Module& module, Functions kept) {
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
    const bool has_own_code = !is_always_inlined(function) || function->hasAddressTaken();
    if (has_other_users && has_own_code && at_risk.contains(function) && function->hasLocalLinkage())
      function->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  drop_all_but(module, kept);
}

/// So that an assertion which fails only for a caller's constant is sure to meet that constant.
void inline_eagerly(Functions needy) {
  add_callers(needy);
  for (llvm::Function* function : needy) function->addFnAttr("function-inline-threshold", eager_inline_threshold);
}

/// Keeps what holds the needy code once all that must be inlined is, and lets none of that inline another.
void inline_only_what_must_be(llvm::Module& module, Functions needy) {
  add_callers(needy, is_always_inlined);
  add_callees(needy, is_always_inlined);
  drop_all_but(module, needy);
  for (llvm::Function* function : needy) {
    if (is_always_inlined(function)) continue;
    // Nothing is learnt from the body of a weak function, or from its callers.
    function->setLinkage(llvm::GlobalValue::WeakAnyLinkage);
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

std::unique_ptr<llvm::Module> read_for_back_end(const std::string& ir, llvm::LLVMContext& context) {
  auto module = read_bitcode(ir, context);
  llvm::StripDebugInfo(*module);
  reset_source_places(*module);
  module->setModuleInlineAsm(module->getModuleInlineAsm().substr(assembler_guard.size()));
  return module;
}

/// It assembles nothing, since no target is linked into this program.
std::string written(const llvm::Module& module) {
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(module, stream);
  return bitcode;
}

}  // namespace

std::string whole_for_back_end(const std::string& ir) {
  llvm::LLVMContext context;
  return written(*read_for_back_end(ir, context));
}

std::vector<std::string> trials_for_back_end(const std::string& ir, const Rebuild& rebuild) {
  llvm::LLVMContext context;
  const auto module = read_for_back_end(ir, context);
  Functions changed;
  for (const std::string& name : rebuild.functions) changed.insert(module->getFunction(name));
  // One that Clang numbered is known to us by another name.
  if (!rebuild.whole_file && !changed.contains(nullptr)) keep_around(*module, std::move(changed));
  const Functions needy = needing_constants(*module);
  if (needy.empty()) return {written(*module)};
  // Inlining goes by size, which the models change. So one trial inlines more than Kbuild would, and one less.
  inline_eagerly(needy);
  std::string eager = written(*module);
  inline_only_what_must_be(*module, needy);
  return {std::move(eager), written(*module)};
}

}  // namespace pmu::review
