// Values and the operations on them, with the conditions under which C leaves these undefined.
#include <llvm/IR/Constants.h>

#include "review/execute/executor.hpp"

namespace pmu::review::inline symbolic {
namespace {

using llvm::Instruction;
using model::constant;
using model::Op;

Op operation_of(unsigned opcode) {
  switch (opcode) {
    case Instruction::Add: return Op::add;
    case Instruction::Sub: return Op::sub;
    case Instruction::Mul: return Op::mul;
    case Instruction::UDiv: return Op::udiv;
    case Instruction::SDiv: return Op::sdiv;
    case Instruction::URem: return Op::urem;
    case Instruction::SRem: return Op::srem;
    case Instruction::Shl: return Op::shl;
    case Instruction::LShr: return Op::lshr;
    case Instruction::AShr: return Op::ashr;
    case Instruction::And: return Op::bit_and;
    case Instruction::Or: return Op::bit_or;
    case Instruction::Xor: return Op::bit_xor;
    default: throw Unmodelled(std::string("the instruction ") + Instruction::getOpcodeName(opcode));
  }
}

Term compare(llvm::CmpInst::Predicate predicate, Term a, Term b) {
  using llvm::CmpInst;
  switch (predicate) {
    case CmpInst::ICMP_EQ: return model::eq(a, b);
    case CmpInst::ICMP_NE: return model::ne(a, b);
    case CmpInst::ICMP_ULT: return model::ult(a, b);
    case CmpInst::ICMP_ULE: return model::ule(a, b);
    case CmpInst::ICMP_SLT: return model::slt(a, b);
    case CmpInst::ICMP_SLE: return model::sle(a, b);
    default: return compare(CmpInst::getSwappedPredicate(predicate), b, a);
  }
}

/// As the address of a member is, which is never null.
bool is_inside_an_object(const World& world, Term address) {
  const Pointer parts = world.split(address);
  if (parts.object != nullptr) return true;
  return parts.stem && parts.offset != 0 && llvm::any_of(model::summands(parts.stem), [&](Term part) {
           const Input* input = world.find(part);
           return input != nullptr && input->label->is_pointer;
         });
}

const Object* symbol_at(const World& world, Term address) {
  const Object* object =
      address.is_constant() && address.width() == world.pointer_width() ? world.object_near(address.value()) : nullptr;
  return object != nullptr && object->kind == Object::Kind::symbol ? object : nullptr;
}

bool is_error_number(Term number) {
  return number.value() >= model::all_ones(number.width()) - (largest_error_number - 1);
}

bool is_library_code(const llvm::DILocation* location) {
  return location == nullptr || location->getFilename().contains("include/") ||
         location->getFilename().contains("models/");
}

}  // namespace

const Executor::Frame& Executor::source_frame() const {
  const Frame* frame = frame_;
  while (frame->caller != nullptr && (frame->at == nullptr || is_library_code(frame->at->getDebugLoc())))
    frame = frame->caller;
  return *frame;
}

Location Executor::location() const {
  const Frame& frame = source_frame();
  const llvm::DILocation* at = frame.at == nullptr ? nullptr : frame.at->getDebugLoc().get();
  if (at == nullptr || at->getLine() == 0) return program_.function(frame.name)->location;
  return {at->getFilename().str(), at->getLine()};
}

void Executor::trap(Trap::Kind kind, Term fails, Term operand, std::string subject) {
  fails = state_.path.narrowed(fails);
  if (fails.is_false()) return;
  summary_.traps.push_back(
      {kind, state_.path.condition(), fails, operand, std::move(subject), location(), source_frame().name});
}

Term Executor::is_unset(Term value, std::string& name) {
  if (value.op() != Op::ite) {
    const Input* input = world_.find(value);
    const bool unset = input != nullptr && (input->origin == Origin::unset ||
                                            (input->origin == Origin::garbage && input->label->whole_variable));
    if (unset) name = input->label->name;
    return model::truth(unset);
  }
  if (!unset_.contains(value)) {
    std::string found;
    const Term if_true = is_unset(value[1], found);
    unset_[value] = {model::ite(value[0], if_true, is_unset(value[2], found)), found};
  }
  const auto& [unset, found] = unset_.at(value);
  if (!found.empty()) name = found;
  return unset;
}

void Executor::check_set(const Instruction& instruction) {
  for (const llvm::Value* operand : instruction.operands()) {
    if (!llvm::isa<llvm::PHINode, llvm::CallInst, llvm::LoadInst>(operand)) continue;
    const Term value = term_of(*operand);
    std::string name;
    if (const Term unset = is_unset(value, name); !unset.is_false()) trap(Trap::Kind::unset, unset, value, name);
  }
}

Executor::Value Executor::value_of(const llvm::Value& value) {
  if (const auto* fixed = llvm::dyn_cast<llvm::Constant>(&value)) return constant_value(*fixed);
  if (const auto known = frame_->values.find(&value); known != frame_->values.end()) return known->second;
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&value);
  if (variable == nullptr) throw Unmodelled("an operand that is no C value");
  return frame_->values[&value] = local(*frame_, *variable);
}

Executor::Value Executor::constant_value(const llvm::Constant& fixed) {
  const unsigned width = code_.term_width(fixed.getType());
  if (width == 0) throw Unmodelled("a value of 0 bits");
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&fixed))
    return {constant(to_bits(number->getValue()), width)};
  if (const auto* symbol = llvm::dyn_cast<llvm::GlobalValue>(&fixed);
      symbol != nullptr && symbol->hasExternalWeakLinkage())
    throw Unmodelled("the address of a weak symbol, which may be null,");
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&fixed)) {
    return {world_.address(code_.address(world_, code_.symbol(*variable))),
            std::make_shared<const Place>(place_of(code_, *variable))};
  }
  if (llvm::isa<llvm::ConstantExpr>(fixed)) return compute(fixed);
  std::vector<Global::Part> parts;
  code_.flatten(fixed, 0, parts);
  return {initial_bytes(program_, world_, parts, 0, (width + 7) / 8, width)};
}

Executor::Value Executor::step_pointer(const llvm::GEPOperator& step) {
  const Value base = value_of(*step.getPointerOperand());
  const auto [offset, scaled] = code_.offsets(step);
  Term distance = world_.address(offset);
  for (const auto& [index, scale] : scaled) {
    distance = distance + model::sign_extend(term_of(*index), world_.pointer_width()) * world_.address(scale);
  }
  const auto name_of = [this](const llvm::Value* value) {
    while (!frame_->body->names.contains(value) && llvm::isa<llvm::CastInst>(value))
      value = llvm::cast<llvm::CastInst>(value)->getOperand(0);
    return frame_->body->names.lookup(value).str();
  };
  const auto constant_of = [this](const llvm::Value* value) {
    const Term index = model::sign_extend(term_of(*value), 64);
    return index.is_constant() ? std::optional(static_cast<std::int64_t>(index.value())) : std::nullopt;
  };
  return on_each_arm(base, [&](const Value& arm) {
    const Pointer start = world_.split(arm.term);
    const Term bias = world_.address(start.offset + world_.split(distance).offset);
    if (start.object != nullptr && world_.split(bias).object != start.object)
      throw Unmodelled("an offset that leads far from its array");
    return Value{arm.term + distance, std::make_shared<const Place>(advance(code_, arm.place ? *arm.place : Place(),
                                                                            step, name_of, constant_of))};
  });
}

Term Executor::arithmetic(const llvm::User& operation) {
  const Op op = operation_of(llvm::Operator::getOpcode(&operation));
  const Term a = term_of(*operation.getOperand(0));
  const Term b = term_of(*operation.getOperand(1));
  const unsigned width = a.width();
  const bool keeps_offsets =
      op == Op::add ||
      (op == Op::sub && (symbol_at(world_, b) == nullptr || symbol_at(world_, a) == symbol_at(world_, b)));
  if (!keeps_offsets && (symbol_at(world_, a) != nullptr || symbol_at(world_, b) != nullptr))
    summary_.uses_of_addresses.insert({llvm::Operator::getOpcode(&operation), a.id(), b.id()});
  if (is_shift(op)) {
    const Term count = term_of(*shift_count(operation));
    trap(Trap::Kind::shift, model::ule(constant(width, count.width()), count), count);
  } else if (op == Op::udiv || op == Op::urem) {
    trap(Trap::Kind::division, model::is_zero(b), b);
  } else if (op == Op::sdiv || op == Op::srem) {
    const Term overflows = model::eq(a, constant(Bits(1) << (width - 1), width)) & model::is_zero(~b);
    trap(Trap::Kind::division, model::is_zero(b) | overflows, b);
  }
  return model::binary(op, a, b);
}

Term Executor::comparison(const llvm::ICmpInst& test) {
  const Term a = state_.path.narrowed(term_of(*test.getOperand(0)));
  const Term b = state_.path.narrowed(term_of(*test.getOperand(1)));
  // The linker orders the symbols, and may give two that it defines one address.
  const Object* first = symbol_at(world_, a);
  const Object* second = symbol_at(world_, b);
  if (first != nullptr && second != nullptr && first != second) {
    const Global* global = program_.global(first->name);
    if (!test.isEquality() || (global != nullptr && global->size == 0))
      summary_.uses_of_addresses.insert({test.getPredicate(), a.id(), b.id()});
  }
  const bool asks_for_error = b.is_constant() && is_error_number(b) && test.getPredicate() == llvm::CmpInst::ICMP_UGE;
  const auto is_allocation = [this](const auto& choice) {
    const Input* input = world_.find(choice.second);
    return choice.second.is(0) || (input != nullptr && input->label->is_allocation);
  };
  if (asks_for_error && llvm::all_of(memory_.cases(a), is_allocation)) return model::truth(false);
  const auto is_inside = [this](const auto& choice) { return is_inside_an_object(world_, choice.second); };
  const bool is_not_null =
      test.getOperand(0)->getType()->isPointerTy() && b.is(0) && llvm::all_of(memory_.cases(a), is_inside);
  return compare(test.getPredicate(), is_not_null ? world_.address(1) : a, b);
}

Executor::Value Executor::compute(const llvm::User& operation) {
  llvm::Type* type = operation.getType();
  if (type->isFloatingPointTy() || type->isVectorTy()) throw Unmodelled("floating-point or vector code");
  const unsigned width = code_.term_width(type);
  const auto operand = [&](unsigned index) { return value_of(*operation.getOperand(index)); };

  switch (llvm::Operator::getOpcode(&operation)) {
    case Instruction::Load: return load(operand(0), type);
    case Instruction::Store: {
      const Value value = operand(0);
      if (value.choice || (value.place && !value.place->members.empty())) stored_pointers_[value.term] = value;
      store(operand(1), model::resize(value.term, (value.term.width() + 7) / 8 * 8),
            llvm::cast<llvm::StoreInst>(operation).isVolatile());
      return {};
    }
    case Instruction::GetElementPtr: return step_pointer(llvm::cast<llvm::GEPOperator>(operation));
    case Instruction::ICmp: return {comparison(llvm::cast<llvm::ICmpInst>(operation))};
    case Instruction::Select: {
      const Term condition = state_.path.narrowed(operand(0).term);
      const Value if_true = operand(1);
      const Value if_false = operand(2);
      summary_.tests.push_back(condition);
      return choose(condition, if_true, if_false);
    }
    case Instruction::SExt: return {model::sign_extend(operand(0).term, width)};
    case Instruction::ZExt:
    case Instruction::Trunc:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::BitCast:
    case Instruction::AddrSpaceCast:
    case Instruction::Freeze: {
      const Value source = operand(0);
      return {model::resize(source.term, width), source.place, width == source.term.width() ? source.choice : nullptr};
    }
    case Instruction::ExtractValue: {
      const auto indices = llvm::cast<llvm::ExtractValueInst>(operation).getIndices();
      return {
          model::extract(operand(0).term, code_.element_position(operation.getOperand(0)->getType(), indices), width)};
    }
    case Instruction::InsertValue: {
      const unsigned low = code_.element_position(type, llvm::cast<llvm::InsertValueInst>(operation).getIndices());
      const Term part = operand(1).term;
      const Term others = operand(0).term & constant(~(model::all_ones(part.width()) << low), width);
      return {others | model::shl(model::resize(part, width), constant(low, width))};
    }
    case Instruction::Add:  // Per-CPU pointers are added to as integers.
      return {arithmetic(operation), operand(0).place};
    default: return {arithmetic(operation)};
  }
}

}  // namespace pmu::review::inline symbolic
