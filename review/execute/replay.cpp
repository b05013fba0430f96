#include "review/execute/replay.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>

#include "review/execute/constant_data.hpp"
#include "review/execute/flat_memory.hpp"

namespace pmu::review::inline symbolic {
namespace {

using llvm::APInt;
using llvm::Instruction;

constexpr unsigned most_steps = 5'000'000;

struct Mismatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};
/// The run reached a function that never returns.
struct Stopped : std::exception {};

class Interpreter {
 public:
  Interpreter(const Summary& summary, World& world, model::Evaluator& values)
      : summary_(summary),
        code_(summary.program->code()),
        world_(world),
        values_(values),
        memory_(*summary.program, world) {}

  void check() {
    // On a path that is not taken, an index may lead out of its array and onto a field. The field comes first.
    for (const bool indexed : {false, true}) {
      load_inputs(
          [&](const Input& input) {
            return (input.origin == Origin::memory || input.origin == Origin::garbage) &&
                   is_indexed(input.address) == indexed;
          },
          false);
    }
    std::vector<APInt> arguments;
    arguments.reserve(summary_.parameters.size());
    for (const Term parameter : summary_.parameters) arguments.push_back(value(parameter));
    bool returned = true;
    try {
      const APInt result = run(*llvm::cast<llvm::Function>(code_.by_symbol.lookup(summary_.function)), arguments, 0);
      if (summary_.result && result != value(summary_.result)) throw Mismatch("another return value");
    } catch (const Stopped&) {
      returned = false;
    }
    if (next_effect() != nullptr) throw Mismatch("no " + next_effect()->shown);
    compare_stores("at the end");
    if (returned != (values_(summary_.returns) != 0)) throw Mismatch("another way out");
    for (const auto kind : {Trap::Kind::shift, Trap::Kind::division, Trap::Kind::index, Trap::Kind::unset}) {
      const bool predicted = values_(summary_.trapped(kind)) != 0;
      // Only the use of an unset register is seen here, not of unset memory.
      if (predicted != traps_.contains(kind) && (kind != Trap::Kind::unset || !predicted))
        throw Mismatch("other undefined behaviour");
    }
  }

  bool met_foreseen_bad_index() {
    return traps_.contains(Trap::Kind::index) && values_(summary_.trapped(Trap::Kind::index)) != 0;
  }

 private:
  struct Frame {
    std::uint64_t calls;
    llvm::DenseMap<const llvm::Value*, APInt> values;
    llvm::DenseSet<const llvm::Value*> unset;
  };

  APInt value(Term term) {
    const Bits bits = values_(term);
    return {term.width(), {static_cast<std::uint64_t>(bits), static_cast<std::uint64_t>(bits >> 64U)}};
  }

  bool is_indexed(Term address) const {
    const Pointer pointer = world_.split(address);
    return pointer.stem && pointer.stem.op() != model::Op::input;
  }

  /// A table's entry has an unknown for the indices outside it, which must not hide the entries inside.
  bool lies_in_fixed_data(const Input& input) {
    const Bits address = values_(input.address);
    const Object* object = world_.split(input.address).object;
    const Global* global = object != nullptr ? summary_.program->global(object->name) : nullptr;
    return global != nullptr && address - object->address < global->size &&
           is_fixed(*summary_.program, *global, *input.label);
  }

  template <typename Wanted>
  void load_inputs(Wanted wanted, bool replace) {
    for (const Term term : world_.inputs()) {
      const Input& input = *world_.find(term);
      if (!input.address || !wanted(input) || lies_in_fixed_data(input)) continue;
      const Term held = term.width() == input.label->narrow_bits ? widened(term, *input.label) : term;
      memory_.preset(value(input.address).getZExtValue(), value(held), replace);
    }
  }

  /// The next predicted effect that the run must meet, after noting the stores before it.
  const Effect* next_effect() {
    for (; position_ < summary_.effects.size(); ++position_) {
      const Effect& effect = summary_.effects[position_];
      if (values_(effect.guard) == 0) continue;
      if (effect.kind != Effect::Kind::store) return &effect;
      memory_.write(predicted_, value(effect.access.address).getZExtValue(), value(effect.arguments[0]));
    }
    return nullptr;
  }

  void compare_stores(const std::string& when) {
    if (memory_.take_stores() != std::exchange(predicted_, {})) throw Mismatch("other stores " + when);
  }

  bool is_predicted(const Instruction& site) const {
    for (std::size_t index = position_; index < summary_.effects.size(); ++index) {
      const Effect& effect = summary_.effects[index];
      if (effect.kind != Effect::Kind::store && values_(effect.guard) != 0) return effect.site == &site;
    }
    return false;
  }

  /// Outside the code, the counterexample says what happens.
  APInt follow_script(Frame& frame, const llvm::CallBase& call) {
    const Effect& effect = *next_effect();
    ++position_;
    for (unsigned index = 0; index < effect.arguments.size() && index < call.arg_size(); ++index) {
      if (get(frame, *call.getArgOperand(index)) != value(effect.arguments[index]))
        throw Mismatch("other arguments to " + effect.shown);
    }
    compare_stores("before " + effect.shown);
    if (effect.writes_memory) {
      load_inputs(
          [&](const Input& input) {
            // A run that is replayed lets calls write only to locals; the other inputs are those of a proof.
            return input.origin == Origin::overwritten && input.channel == effect.channel &&
                   effect.locals.contains(world_.split(input.address).object) &&
                   values_(input.occurrence) == values_(effect.occurrence);
          },
          true);
    }
    return effect.result ? value(effect.result) : APInt();
  }

  APInt get(Frame& frame, const llvm::Value& operand) {
    if (const auto known = frame.values.find(&operand); known != frame.values.end()) return known->second;
    const unsigned width = code_.width(operand.getType());
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&operand)) return number->getValue();
    if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&operand)) return compute(frame, *expression);
    if (const auto* fixed = llvm::dyn_cast<llvm::Constant>(&operand)) return memory_.constant(*fixed, width);
    const auto local = summary_.local_addresses.find(descend(frame.calls, &operand));
    if (local == summary_.local_addresses.end()) throw Mismatch("a local that was not foreseen");
    return {width, local->second};
  }

  APInt arithmetic(Frame& frame, const llvm::User& operation) {
    const unsigned opcode = llvm::Operator::getOpcode(&operation);
    const APInt a = get(frame, *operation.getOperand(0));
    const APInt b = get(frame, *operation.getOperand(1));
    // After a trap the run goes on with the value that the solver gives the operation.
    if (Instruction::isShift(opcode)) {
      if (get(frame, *shift_count(operation)).uge(a.getBitWidth())) traps_.insert(Trap::Kind::shift);
      return opcode == Instruction::Shl ? a.shl(b) : opcode == Instruction::LShr ? a.lshr(b) : a.ashr(b);
    }
    const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    if (Instruction::isIntDivRem(opcode) && (b.isZero() || (is_signed && a.isMinSignedValue() && b.isAllOnes()))) {
      traps_.insert(Trap::Kind::division);
      if (opcode == Instruction::URem || opcode == Instruction::SRem) return b.isZero() ? a : APInt(a.getBitWidth(), 0);
      return !b.isZero()                   ? a
             : is_signed && a.isNegative() ? APInt(a.getBitWidth(), 1)
                                           : APInt::getAllOnes(a.getBitWidth());
    }
    llvm::Constant* folded = llvm::ConstantFoldBinaryOpOperands(
        opcode, llvm::ConstantInt::get(code_.context, a), llvm::ConstantInt::get(code_.context, b), code_.layout());
    return llvm::cast<llvm::ConstantInt>(folded)->getValue();
  }

  APInt compute(Frame& frame, const llvm::User& operation) {
    const unsigned opcode = llvm::Operator::getOpcode(&operation);
    const auto operand = [&](unsigned index) { return get(frame, *operation.getOperand(index)); };
    const unsigned width = operation.getType()->isSized() ? code_.width(operation.getType()) : 0;
    if (Instruction::isBinaryOp(opcode)) return arithmetic(frame, operation);
    if (opcode == Instruction::SExt) return operand(0).sext(width);
    if (Instruction::isCast(opcode) || opcode == Instruction::Freeze) return operand(0).zextOrTrunc(width);
    switch (opcode) {
      case Instruction::Load: return memory_.load(operand(0).getZExtValue(), (width + 7) / 8).zextOrTrunc(width);
      case Instruction::Store: memory_.store(operand(1).getZExtValue(), operand(0)); return APInt();
      case Instruction::Select: return operand(operand(0).isZero() ? 2 : 1);
      case Instruction::ICmp:
        return {1, llvm::ICmpInst::compare(operand(0), operand(1), llvm::cast<llvm::ICmpInst>(operation).getPredicate())
                       ? 1U
                       : 0U};
      case Instruction::GetElementPtr: {
        const auto [offset, scaled] = code_.offsets(llvm::cast<llvm::GEPOperator>(operation));
        APInt address = operand(0) + offset;
        for (const auto& [index, scale] : scaled) address += get(frame, *index).sextOrTrunc(width) * scale;
        return address;
      }
      case Instruction::ExtractValue:
        return operand(0).extractBits(
            width, code_.element_position(operation.getOperand(0)->getType(),
                                          llvm::cast<llvm::ExtractValueInst>(operation).getIndices()));
      case Instruction::InsertValue: {
        APInt whole = operand(0);
        whole.insertBits(operand(1), code_.element_position(operation.getType(),
                                                            llvm::cast<llvm::InsertValueInst>(operation).getIndices()));
        return whole;
      }
      default: throw Mismatch(std::string("the instruction ") + Instruction::getOpcodeName(opcode));
    }
  }

  APInt call_intrinsic(Frame& frame, const llvm::CallBase& call) {
    if (const llvm::Value* same = settled_intrinsic(call)) return get(frame, *same);
    if (is_inert(call)) return APInt();
    std::vector<llvm::Constant*> operands;
    for (const llvm::Value* argument : call.args()) {
      // The one-bit operands only turn results into poison.
      const APInt number = get(frame, *argument);
      operands.push_back(llvm::ConstantInt::get(code_.context, number.getBitWidth() == 1 ? APInt(1, 0) : number));
    }
    const llvm::Constant* folded = llvm::ConstantFoldCall(&call, call.getCalledFunction(), operands);
    if (folded == nullptr) throw Mismatch("a built-in function");
    return memory_.constant(*folded, code_.width(call.getType()));
  }

  APInt call(Frame& frame, const llvm::CallBase& call) {
    const llvm::Function* callee = direct_callee(call);
    if (callee != nullptr && callee->getName() == unset_marker) frame.unset.insert(&call);
    if (is_predicted(call)) return follow_script(frame, call);
    if (call.isInlineAsm() || frame.unset.contains(&call)) return APInt();
    std::vector<APInt> arguments;
    if (callee == nullptr) {
      const Object* object = world_.object_near(get(frame, *call.getCalledOperand()).getZExtValue());
      callee =
          object == nullptr ? nullptr : llvm::dyn_cast_or_null<llvm::Function>(code_.by_symbol.lookup(object->name));
      if (callee == nullptr) throw Mismatch("a call through a pointer");
    }
    const BlockOperation operation = block_operation(call, *callee);
    if (callee->isIntrinsic() && operation == BlockOperation::none) return call_intrinsic(frame, call);
    for (const llvm::Value* argument : call.args()) arguments.push_back(get(frame, *argument));
    if (callee->getName() == bounds_marker) {
      if (arguments[0].isZero()) traps_.insert(Trap::Kind::index);
      return arguments[0];
    }
    if (operation != BlockOperation::none) {
      memory_.run(operation, arguments[0].getZExtValue(), arguments[1].getZExtValue(), arguments[2].getZExtValue());
      return arguments[0];
    }
    if (code_.to_run(*callee).isDeclaration()) throw Mismatch("a call of " + callee->getName().str());
    return run(code_.to_run(*callee), arguments, descend(frame.calls, &call));
  }

  const llvm::BasicBlock* successor(Frame& frame, const Instruction& terminator) {
    if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
      return branch->getSuccessor(branch->isConditional() && get(frame, *branch->getCondition()).isZero() ? 1 : 0);
    }
    if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
      return choice->findCaseValue(llvm::ConstantInt::get(code_.context, get(frame, *choice->getCondition())))
          ->getCaseSuccessor();
    }
    const auto* jump = llvm::dyn_cast<llvm::CallBrInst>(&terminator);
    if (jump == nullptr) throw Stopped();
    if (!is_predicted(*jump)) throw Mismatch("a jump in assembly");
    const std::uint64_t label = follow_script(frame, *jump).getZExtValue();
    return jump->getSuccessor(label <= jump->getNumIndirectDests() ? static_cast<unsigned>(label) : 0);
  }

  void forget_locals(const Body& body, std::uint64_t calls) {
    for (const Instruction& instruction : body.function->getEntryBlock()) {
      const auto local = summary_.local_addresses.find(descend(calls, &instruction));
      if (local == summary_.local_addresses.end()) continue;
      const Object* object = world_.object_near(local->second);
      load_inputs(
          [&](const Input& input) {
            return input.origin == Origin::garbage && world_.split(input.address).object == object;
          },
          true);
    }
  }

  APInt run(const llvm::Function& function, const std::vector<APInt>& arguments, std::uint64_t calls) {
    const Body& body = code_.body(function);
    Frame frame;
    frame.calls = calls;
    for (const llvm::Argument& parameter : body.function->args())
      frame.values[&parameter] = arguments[parameter.getArgNo()];
    for (const llvm::BasicBlock* block = body.order.front();;) {
      for (const Instruction& instruction : *block) {
        if (++steps_ > most_steps) throw Mismatch("no end");
        if (llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction)) continue;
        if (llvm::any_of(instruction.operands(),
                         [&](const llvm::Use& used) { return frame.unset.contains(used.get()); })) {
          traps_.insert(Trap::Kind::unset);
        }
        const auto* site = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (site == nullptr && instruction.isTerminator()) continue;
        APInt result = site != nullptr ? call(frame, *site) : compute(frame, instruction);
        frame.values[&instruction] = std::move(result);
      }
      if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block->getTerminator())) {
        forget_locals(body, calls);
        return exit->getReturnValue() != nullptr ? get(frame, *exit->getReturnValue()) : APInt();
      }
      const llvm::BasicBlock* next = successor(frame, *block->getTerminator());
      std::vector<std::tuple<const llvm::Value*, APInt, bool>> incoming;
      for (const llvm::PHINode& phi : next->phis()) {
        const llvm::Value* source = phi.getIncomingValueForBlock(block);
        incoming.emplace_back(&phi, get(frame, *source), frame.unset.contains(source));
      }
      for (const auto& [phi, number, unset] : incoming) {
        frame.values[phi] = number;
        unset ? frame.unset.insert(phi).second : frame.unset.erase(phi);
      }
      block = next;
    }
  }

  const Summary& summary_;
  Program::Code& code_;
  World& world_;
  model::Evaluator& values_;
  FlatMemory memory_;
  FlatMemory::Bytes predicted_;
  std::size_t position_ = 0;
  unsigned steps_ = 0;
  std::set<Trap::Kind> traps_;
};

}  // namespace

std::string replay(const Summary& summary, World& world, model::Evaluator& values, Extent extent) {
  Interpreter interpreter(summary, world, values);
  try {
    interpreter.check();
    return "";
  } catch (const Mismatch& mismatch) {
    if (extent == Extent::to_bad_index && interpreter.met_foreseen_bad_index()) return "";
    return std::string("a concrete run of ") + summary.function + " met " + mismatch.what();
  }
}

}  // namespace pmu::review::inline symbolic
