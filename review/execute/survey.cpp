// Facts about each function and global, and names for them that stay put when other code changes.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include "review/execute/code.hpp"

namespace pmu::review::inline symbolic {
namespace {

constexpr std::uint64_t most_table_entries = 1'000'000;

bool is_literal(const llvm::GlobalValue& value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
  return variable != nullptr && variable->hasInitializer() &&
         (variable->hasPrivateLinkage() || variable->getName().starts_with(".compoundliteral"));
}

/// Without the numbers that Clang and __COUNTER__ append.
std::string unnumbered(const llvm::GlobalValue& value) {
  const llvm::StringRef name = value.getName();
  llvm::StringRef stem = name.rtrim("0123456789");
  const bool counted = name.contains("__UNIQUE_ID_") || name.starts_with("__compiletime_assert_");
  if (name.starts_with("__initcall__")) return "__initcall";
  return (stem.consume_back(".") || counted ? stem : name).str();
}

bool only_read(const llvm::Value& pointer) {
  return llvm::all_of(pointer.users(), [](const llvm::User* user) {
    return llvm::isa<llvm::LoadInst, llvm::ICmpInst>(user) || (llvm::isa<llvm::GEPOperator>(user) && only_read(*user));
  });
}

class Fingerprint {
 public:
  Fingerprint(Program::Code& code, Function& facts) : code_(code), facts_(facts) {}

  std::uint64_t of(const llvm::Function& function) {
    for (const llvm::Argument& argument : function.args()) numbers_.try_emplace(&argument, numbers_.size());
    for (const llvm::BasicBlock& block : function) {
      numbers_.try_emplace(&block, numbers_.size());
      for (const llvm::Instruction& instruction : block) numbers_.try_emplace(&instruction, numbers_.size());
    }
    add(function.getFunctionType());
    for (const llvm::Instruction& instruction : llvm::instructions(function)) add_operation(instruction);
    return hash_;
  }

  std::uint64_t of(llvm::Type* type) {
    add(type);
    return hash_;
  }

 private:
  void mix(std::uint64_t word) { hash_ = llvm::hash_combine(hash_, word); }

  void add(llvm::Type* type) {
    mix(type->getTypeID());
    if (type->isSized()) mix(code_.layout().getTypeSizeInBits(type).getKnownMinValue());
    if (type->isFunctionTy()) llvm::for_each(type->subtypes(), [this](llvm::Type* part) { add(part); });
  }

  void add_operation(const llvm::User& operation) {
    mix(llvm::Operator::getOpcode(&operation));
    add(operation.getType());
    if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(&operation)) {
      const auto [offset, scaled] = code_.offsets(*step);
      add_operand(*step->getPointerOperand());
      mix(offset);
      for (const auto& [index, scale] : scaled) {
        add_operand(*index);
        mix(scale);
      }
      return;
    }
    for (const llvm::Value* operand : operation.operands()) add_operand(*operand);
    if (const auto* compare = llvm::dyn_cast<llvm::CmpInst>(&operation)) mix(compare->getPredicate());
    if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&operation)) add(local->getAllocatedType());
    if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&operation)) mix(update->getOperation());
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&operation)) {
      for (const llvm::BasicBlock* block : phi->blocks()) add_operand(*block);
    }
    if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&operation))
      mix(llvm::hash_value(part->getIndices()));
    if (const auto* part = llvm::dyn_cast<llvm::InsertValueInst>(&operation)) mix(llvm::hash_value(part->getIndices()));
  }

  void add_operand(const llvm::Value& value) {
    mix(value.getValueID());
    if (const auto found = numbers_.find(&value); found != numbers_.end()) {
      mix(found->second);
    } else if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&value)) {
      if (global->getName().starts_with("__compiletime_assert_")) return;
      const std::string& symbol = code_.symbol(*global);
      mix(llvm::hash_value(symbol));
      if (llvm::isa<llvm::GlobalVariable>(global)) facts_.globals.insert(symbol);
    } else if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&value)) {
      mix(llvm::hash_value(number->getValue()));
    } else if (const auto* real = llvm::dyn_cast<llvm::ConstantFP>(&value)) {
      mix(llvm::hash_value(real->getValueAPF()));
    } else if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value)) {
      mix(llvm::hash_value(data->getRawDataValues()));
    } else if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(&value)) {
      if (!assembly->getAsmString().empty()) facts_.assembly.insert(assembly->getAsmString());
      mix(llvm::hash_combine(assembly->getAsmString(), assembly->getConstraintString(), assembly->hasSideEffects()));
    } else if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(value)) {
      add_operation(llvm::cast<llvm::User>(value));
    }
  }

  Program::Code& code_;
  Function& facts_;
  llvm::DenseMap<const llvm::Value*, unsigned> numbers_;
  std::uint64_t hash_ = 0;
};

void survey_call(Program::Code& code, const llvm::CallBase& call, Function& facts) {
  const llvm::Function* callee = direct_callee(call);
  if (callee == nullptr) {
    facts.reads_by_assembly |= call.isInlineAsm() && call.arg_empty() && !call.getType()->isVoidTy();
    facts.writes |= outside_call_writes(call);
    return;
  }
  if (block_operation(call, *callee) != BlockOperation::none) {
    facts.writes |= !llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(call.getArgOperand(0)));
  } else if (!callee->isIntrinsic() && !callee->hasFnAttribute("dontcall-error")) {
    const llvm::Function& run = code.to_run(*callee);
    facts.callees.insert(code.symbol(run));
    facts.writes |= run.isDeclaration() && outside_call_writes(call);
  }
}

}  // namespace

const std::string& Program::Code::symbol(const llvm::GlobalValue& value) {
  if (const auto known = symbols.find(&value); known != symbols.end()) return known->second;
  std::string name = unnumbered(value);
  if (is_literal(value)) {
    const llvm::Constant* initial = llvm::cast<llvm::GlobalVariable>(value).getInitializer();
    const auto* text = llvm::dyn_cast<llvm::ConstantDataSequential>(initial);
    if (text != nullptr && text->isCString()) {
      name = '"' + text->getAsCString().str() + '"';
    } else {
      symbols[&value] = "itself";
      std::vector<Global::Part> parts;
      flatten(*initial, 0, parts);
      name = "{";
      for (const Global::Part& part : parts) {
        name += " +" + std::to_string(part.offset) + ": " + part.symbol;
        if (part.number != 0) name += "0x" + llvm::utohexstr(static_cast<std::uint64_t>(part.number), true);
      }
      name += " } of " + std::to_string(stride(initial->getType())) + " bytes";
    }
  } else {
    const std::string stem = name;
    for (unsigned twin = 2; by_symbol.contains(name); ++twin) name = stem + "#" + std::to_string(twin);
  }
  by_symbol.try_emplace(name, &value);
  return symbols[&value] = std::move(name);
}

void Program::Code::flatten(const llvm::Constant& value, std::uint64_t offset, std::vector<Global::Part>& parts) {
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
  llvm::Type* type = value.getType();
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned index = 0; index < record->getNumElements(); ++index) {
      flatten(*value.getAggregateElement(index), offset + field_offset(record, index), parts);
    }
    return;
  }
  if (type->isArrayTy()) {
    if (type->getArrayNumElements() > most_table_entries || parts.size() > most_table_entries)
      throw Unmodelled("a table of more than " + std::to_string(most_table_entries) + " entries");
    const std::uint64_t step = stride(type->getArrayElementType());
    for (unsigned index = 0; index < type->getArrayNumElements(); ++index) {
      flatten(*value.getAggregateElement(index), offset + index * step, parts);
    }
    return;
  }
  Global::Part part{.offset = offset, .size = static_cast<unsigned>(layout().getTypeStoreSize(type))};
  const llvm::Value* inner = &value;
  llvm::APInt addend(layout().getPointerSizeInBits(), 0);
  while (true) {
    if (inner->getType()->isPointerTy()) inner = inner->stripAndAccumulateConstantOffsets(layout(), addend, true);
    const auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(inner);
    if (cast == nullptr || !cast->isCast()) break;
    inner = cast->getOperand(0);
  }
  part.number = to_bits(addend);
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(inner)) {
    part.number += to_bits(number->getValue());
  } else if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(inner)) {
    part.symbol = symbol(*global);
  } else if (const auto* label = llvm::dyn_cast<llvm::BlockAddress>(inner)) {
    part.symbol = "label " + label->getBasicBlock()->getName().str();
  } else if (!llvm::isa<llvm::ConstantPointerNull>(inner)) {
    llvm::raw_string_ostream(part.symbol) << *inner;
  }
  parts.push_back(std::move(part));
}

Function survey_function(Program::Code& code, const llvm::Function& function) {
  Function facts{.name = code.symbol(function),
                 .section = function.getSection().str(),
                 .exported = !function.hasLocalLinkage(),
                 .weak = function.isInterposable(),
                 .address_taken = function.hasAddressTaken(nullptr, false, true, true),
                 .modelled = &code.to_run(function) != &function,
                 .borrowed = code.borrowed.contains(function.getName().str()),
                 .writes = function.isInterposable(),
                 .runnable = !function.isVarArg()};
  if (const llvm::DISubprogram* source = function.getSubprogram()) {
    facts.location = {source->getFilename().str(), source->getLine()};
  }
  facts.attributes = function.getAttributes().getAsString(llvm::AttributeList::FunctionIndex);
  facts.fingerprint = Fingerprint(code, facts).of(function);
  facts.signature = Fingerprint(code, facts).of(function.getFunctionType());
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(function, back_edges);
  facts.loops = !back_edges.empty();
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    llvm::Type* type = instruction.getType();
    const llvm::Value* accessed = llvm::getLoadStorePointerOperand(&instruction);
    const bool on_local = accessed != nullptr && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(accessed));
    if (!on_local && !llvm::isa<llvm::AllocaInst, llvm::BranchInst>(instruction)) ++facts.size;
    if (type->isFloatingPointTy() || (type->isSized() && code.width(type) > model::max_term_width))
      facts.runnable = false;
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      survey_call(code, *call, facts);
    } else if (!llvm::isa<llvm::LoadInst>(instruction) && instruction.mayWriteToMemory() && !on_local) {
      facts.writes = true;
    }
  }
  return facts;
}

Global survey_global(Program::Code& code, const llvm::GlobalVariable& variable) {
  Global global{.name = code.symbol(variable),
                .defined = variable.hasInitializer(),
                .weak = variable.isInterposable(),
                .exported = !variable.hasLocalLinkage(),
                .literal = is_literal(variable)};
  const llvm::StringRef section = variable.getSection();
  global.per_cpu = section.contains("percpu");
  global.kept = !section.empty() && !section.contains("data");
  global.only_indexed = !global.exported && only_read(variable);
  global.never_written = variable.isConstant() || global.only_indexed;
  if (variable.getValueType()->isSized()) global.size = code.stride(variable.getValueType());
  if (global.defined) code.flatten(*variable.getInitializer(), 0, global.parts);
  std::ranges::sort(global.parts, {}, &Global::Part::offset);
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> described;
  variable.getDebugInfo(described);
  if (!described.empty()) {
    global.location = {described[0]->getVariable()->getFilename().str(), described[0]->getVariable()->getLine()};
  }
  return global;
}

}  // namespace pmu::review::inline symbolic
