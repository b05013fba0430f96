// Brings a function into the form that is run. No pass here may use undefined behaviour to simplify.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "review/execute/code.hpp"

namespace pmu::review::inline symbolic {
namespace {

llvm::CallInst* add_marker(llvm::Instruction& before, llvm::StringRef name, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments) {
  auto* type = llvm::FunctionType::get(result, true);
  return llvm::CallInst::Create(before.getModule()->getOrInsertFunction(name, type), arguments, "",
                                before.getIterator());
}

const llvm::Function* first_callee(const llvm::BasicBlock& block) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(block.getFirstNonPHIOrDbg());
  return call == nullptr ? nullptr : direct_callee(*call);
}

/// A failed bounds check becomes a marker, and the code goes on. An assertion that only the optimiser settles is
/// dropped: a kernel in which it fails does not build.
void straighten_checks(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (branch == nullptr || !branch->isConditional()) continue;
    for (const unsigned side : {0U, 1U}) {
      const llvm::Function* callee = first_callee(*branch->getSuccessor(side));
      const bool bounds = callee != nullptr && callee->getIntrinsicID() == llvm::Intrinsic::ubsantrap && side == 1;
      if (!bounds && (callee == nullptr || !callee->hasFnAttribute("dontcall-error"))) continue;
      if (bounds) {
        add_marker(*branch, bounds_marker, branch->getType(), branch->getCondition())
            ->setDebugLoc(branch->getDebugLoc());
      }
      branch->getSuccessor(side)->removePredecessor(&block);
      llvm::ReplaceInstWithInst(branch, llvm::BranchInst::Create(branch->getSuccessor(1 - side)));
      break;
    }
  }
  llvm::EliminateUnreachableBlocks(function);
}

/// Each scalar starts as a marker, which would otherwise be an `undef` that promotion picks a value for.
void promote_scalars(llvm::Function& function, llvm::DominatorTree& dominators) {
  std::vector<llvm::AllocaInst*> scalars;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (local != nullptr && llvm::isAllocaPromotable(local)) scalars.push_back(local);
  }
  std::vector<llvm::CallInst*> markers;
  for (llvm::AllocaInst* local : scalars) {
    const std::string name = local->getName().str();
    llvm::Instruction& next = *local->getNextNode();
    markers.push_back(add_marker(next, unset_marker, local->getAllocatedType(), {}));
    markers.back()->setName(name + ".unset");
    new llvm::StoreInst(markers.back(), local, next.getIterator());
  }
  llvm::PromoteMemToReg(scalars, dominators);
  for (llvm::CallInst* marker : markers) {
    if (marker->use_empty()) marker->eraseFromParent();
  }
}

void collect_names(Body& body) {
  for (const llvm::Instruction& instruction : llvm::instructions(*body.function)) {
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      if (record.getNumVariableLocationOps() != 1) continue;
      const llvm::Value* value = record.isDbgAssign() ? record.getAddress() : record.getVariableLocationOp(0);
      const llvm::StringRef name = record.getVariable()->getName();
      if (value == nullptr || llvm::isa<llvm::Constant>(value) || name.starts_with("_")) continue;
      if (llvm::isa<llvm::AllocaInst>(value)) {
        if (record.isDbgValue()) continue;
        body.local_types.try_emplace(value, record.getVariable()->getType());
      }
      body.names.try_emplace(value, name);
    }
  }
}

void find_twins(Body& body, const llvm::DominatorTree& dominators) {
  const llvm::PostDominatorTree post_dominators(*body.function);
  for (const llvm::BasicBlock* block : body.order) {
    if (block->getSinglePredecessor() != nullptr || body.loops.isLoopHeader(block)) continue;
    const llvm::Loop* loop = body.loops.getLoopFor(block);
    if (loop != nullptr && !loop->isOutermost()) continue;
    for (const auto* above = dominators.getNode(block)->getIDom(); above != nullptr; above = above->getIDom()) {
      if (!post_dominators.dominates(block, above->getBlock())) break;
      if (body.loops.getLoopFor(above->getBlock()) != loop) continue;
      // In a loop, the block must follow within the same round, not merely in the last one.
      llvm::SmallVector<llvm::BasicBlock*> latches;
      if (loop != nullptr) loop->getLoopLatches(latches);
      if (llvm::all_of(latches, [&](const llvm::BasicBlock* latch) { return dominators.dominates(block, latch); })) {
        body.twin[block] = above->getBlock();
      }
      break;
    }
  }
}

}  // namespace

const Body& Program::Code::body(const llvm::Function& original) {
  std::unique_ptr<Body>& body = bodies[&original];
  if (body) return *body;
  if (!copies) {
    copies = std::make_unique<llvm::Module>("copies", context);
    copies->setDataLayout(layout());
    copies->setIsNewDbgInfoFormat(module->IsNewDbgInfoFormat);
  }
  body = std::make_unique<Body>();
  llvm::Function& function =
      *llvm::Function::Create(original.getFunctionType(), llvm::Function::ExternalLinkage, original.getName(), *copies);
  body->function = &function;
  llvm::ValueToValueMapTy copied;
  for (const llvm::Argument& argument : original.args()) {
    copied[&argument] = function.getArg(argument.getArgNo());
    function.getArg(argument.getArgNo())->setName(argument.getName());
  }
  for (const llvm::BasicBlock& block : original) copied[&block] = llvm::CloneBasicBlock(&block, copied, "", &function);
  llvm::SmallVector<llvm::BasicBlock*> blocks(llvm::make_pointer_range(function));
  llvm::remapInstructionsInBlocks(blocks, copied);
  function.setAttributes(original.getAttributes());

  straighten_checks(function);
  llvm::DominatorTree dominators(function);
  promote_scalars(function, dominators);
  body->loops.analyze(dominators);
  for (llvm::Loop* loop : body->loops) llvm::formLCSSARecursively(*loop, dominators, &body->loops, nullptr);

  llvm::ReversePostOrderTraversal<const llvm::Function*> order(&function);
  body->order.assign(order.begin(), order.end());
  body->irreducible = llvm::containsIrreducibleCFG<const llvm::BasicBlock*>(order, body->loops);
  collect_names(*body);
  find_twins(*body, dominators);
  return *body;
}

}  // namespace pmu::review::inline symbolic
