// Calls: those that are run, and those that become effects.
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include "review/execute/executor.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Op;

constexpr unsigned deepest_call = 48;

bool has_few_targets(Term target, unsigned depth) {
  if (target.op() != Op::ite) return target.is_constant();
  return depth > 0 && (has_few_targets(target[1], depth - 1) || has_few_targets(target[2], depth - 1));
}

/// The models' own outside functions are named for what they stand for.
std::string shown_name(llvm::StringRef name) {
  name.consume_front("pmuproof_");
  return name.str();
}

bool is_library_helper(llvm::StringRef name) {
  constexpr std::array stems{"bitmap_",   "find_",      "cpumask_",       "sw_hweight", "div64_",
                             "div_",      "mul_",       "int_",           "gcd",        "lcm",
                             "str",       "mem",        "llvm.mem",       "test_and_",  "set_bit",
                             "clear_bit", "change_bit", "pmuproof_scan_", "sort",       "bsearch"};
  return llvm::any_of(stems, [name = name.ltrim('_')](const char* stem) { return name.starts_with(stem); });
}

bool takes_lock(const llvm::CallBase& call, llvm::StringRef name) {
  return !call.arg_empty() && call.getArgOperand(0)->getType()->isPointerTy() &&
         ((name.starts_with("_raw_") && name.contains("_lock")) || name.starts_with("mutex_lock") ||
          name.starts_with("down_read") || name.starts_with("down_write"));
}

/// The field that a pointer is as the function found it; null for any other pointer.
const Label* field_of(const World& world, Term pointer) {
  const Input* input = world.find(pointer);
  return input != nullptr && !input->label->field.empty() ? input->label.get() : nullptr;
}

bool chooses_a_field(const World& world, Term choice) {
  const Label* first = field_of(world, choice[1]);
  const Label* second = field_of(world, choice[2]);
  return first != nullptr && second != nullptr && first->field != second->field;
}

}  // namespace

Effect& Executor::record(Effect effect) {
  effect.guard = state_.path.condition();
  effect.memory = state_.memory;
  effect.location = location();
  effect.function = source_frame().name;
  effect.site = frame_->at;
  return summary_.effects.emplace_back(std::move(effect));
}

Term Executor::take_result(Effect& effect, unsigned width, Origin origin, Label label) {
  const Term term = model::input(effect.channel + " " + std::to_string(width), width, {effect.occurrence});
  return effect.result = world_.declare(term, {.origin = origin,
                                               .label = std::make_shared<const Label>(std::move(label)),
                                               .channel = effect.channel,
                                               .occurrence = effect.occurrence});
}

std::vector<Term> Executor::argument_terms(const llvm::CallBase& call) {
  std::vector<Term> terms;
  for (const llvm::Value* argument : call.args()) {
    if (!argument->getType()->isMetadataTy()) terms.push_back(state_.path.narrowed(term_of(*argument)));
  }
  return terms;
}

std::set<const Object*> Executor::locals_among(const std::vector<Term>& arguments) {
  std::set<const Object*> given;
  for (const Term argument : arguments) {
    const auto& locals = memory_.locals_in(argument);
    given.insert(locals.begin(), locals.end());
    given.merge(memory_.locals_behind(argument));
  }
  std::erase_if(given, [this](const Object* object) { return !live_locals_.contains(object); });
  return given;
}

std::optional<Executor::Value> Executor::call(const llvm::CallBase& call) {
  if (summary_.effects.size() > limits_.most_effects && !llvm::isa<llvm::IntrinsicInst>(call))
    throw Unmodelled("a call far past the change");
  if (call.isInlineAsm()) return call_assembly(call);
  if (const llvm::Function* callee = direct_callee(call)) return call_function(call, *callee);
  return call_pointer(call, state_.path.narrowed(term_of(*call.getCalledOperand())));
}

std::optional<Executor::Value> Executor::call_pointer(const llvm::CallBase& call, Term target) {
  if (const Object* object = target.is_constant() ? world_.object_near(target.value()) : nullptr) {
    const auto* callee = llvm::dyn_cast_or_null<llvm::Function>(code_.by_symbol.lookup(object->name));
    if (callee != nullptr && object->address == target.value()) return call_function(call, *callee);
  }
  if (target.op() == Op::ite && (has_few_targets(target, 4) || chooses_a_field(world_, target))) {
    const State start = state_;
    std::vector<Edge> returns;
    for (const auto& [condition, arm] : {std::pair(target[0], target[1]), std::pair(~target[0], target[2])}) {
      state_ = {start.path.extended(condition), start.memory};
      if (const auto result = call_pointer(call, arm)) returns.push_back({state_, {*result}});
    }
    if (returns.empty()) return std::nullopt;
    const Edge merged = merge(std::move(returns));
    state_ = merged.state;
    return merged.values[0];
  }
  const Value pointer = value_of(*call.getCalledOperand());
  Effect effect{.kind = Effect::Kind::call,
                .channel = "call through " + (pointer.place ? pointer.place->origin : ""),
                .shown = pointer.place && pointer.place->object.starts_with('*') ? pointer.place->object.substr(1)
                                                                                 : "a function pointer",
                .arguments = argument_terms(call),
                .target = target};
  if (const Label* arm = target != pointer.term ? field_of(world_, target) : nullptr) {
    effect.channel = "call through " + arm->field;
    effect.shown = arm->name;
  }
  trap(Trap::Kind::null, model::is_zero(target), target);
  return call_outside(call, std::move(effect), true, true);
}

std::optional<Executor::Value> Executor::call_function(const llvm::CallBase& call, const llvm::Function& named) {
  if (named.getName() == bounds_marker) {
    const auto* test = llvm::dyn_cast<llvm::ICmpInst>(call.getArgOperand(0));
    const Term inside = term_of(*call.getArgOperand(0));
    trap(Trap::Kind::index, ~inside, test != nullptr ? term_of(*test->getOperand(0)) : inside);
    return Value{inside};
  }
  if (named.getName() == unset_marker) {
    const unsigned width = code_.width(call.getType());
    if (width == 0 || width > model::max_term_width) return Value{model::truth(false)};
    Effect& effect = record({.kind = Effect::Kind::unknown, .channel = "unset"});
    const std::string name = call.getName().split('.').first.str();
    effect.result = model::input("unset " + name + " " + std::to_string(width), width);
    return Value{world_.declare(
        effect.result, {.origin = Origin::unset, .label = std::make_shared<const Label>(Label{.name = name})})};
  }
  if (const BlockOperation operation = block_operation(call, named); operation != BlockOperation::none) {
    if (run_block_operation(call, operation))
      return call.getType()->isVoidTy() ? Value() : value_of(*call.getArgOperand(0));
  } else if (named.isIntrinsic()) {
    return call_intrinsic(call, named);
  }
  if (named.hasFnAttribute("dontcall-error")) throw Unmodelled("an assertion that only the optimiser settles");
  if (llvm::StringRef hook = named.getName(); hook.consume_front(hook_prefix)) return call_hook(call, hook);

  const llvm::Function& callee = code_.to_run(named);
  const std::string& name = code_.symbol(callee);
  const Function* facts = program_.function(name);
  if (facts == nullptr && call.doesNotAccessMemory() && !call.getType()->isVoidTy())
    return unknown_function(call, name, shown_name(name) + "()");

  unsigned depth = 0;
  bool recursive = false;
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller, ++depth) recursive |= frame->name == name;
  const bool can_run = facts != nullptr && facts->runnable && !facts->weak && !recursive && depth < deepest_call &&
                       callee.getFunctionType() == call.getFunctionType();
  if (can_run && (name.starts_with(model_prefix) || !limits_.summarise || !limits_.summarise(name))) {
    std::vector<Value> arguments;
    for (const llvm::Use& argument : call.args()) {
      if (call.isByValArgument(call.getArgOperandNo(&argument))) throw Unmodelled("a large struct passed by value");
      arguments.push_back(value_of(*argument));
    }
    return invoke(callee, std::move(arguments), descend(frame_->calls, &call));
  }
  // A guard() tests its lock for null only when it lets go.
  if (facts == nullptr && takes_lock(call, name)) access_to(value_of(*call.getArgOperand(0)), 1);
  const bool writes = facts != nullptr ? program_.writes_memory(name) : outside_call_writes(call);
  Effect effect{.kind = Effect::Kind::call,
                .channel = name,
                .shown = shown_name(name),
                .arguments = argument_terms(call),
                .summarised = facts != nullptr && !facts->weak,
                .only_computes = facts == nullptr && is_library_helper(name)};
  return call_outside(call, std::move(effect), true, writes);
}

Executor::Value Executor::call_outside(const llvm::CallBase& call, Effect effect, bool reads, bool writes) {
  const std::set<const Object*> given = locals_among(effect.arguments);
  if (writes) escaped_locals_.insert(given.begin(), given.end());
  effect.sees_memory = reads;
  effect.writes_memory = writes;
  effect.locals = escaped_locals_;
  effect.locals.insert(given.begin(), given.end());
  effect.occurrence = next_occurrence(effect.channel);
  Effect& recorded = record(std::move(effect));

  if (writes) {
    const Input epoch{.origin = Origin::overwritten, .channel = recorded.channel, .occurrence = recorded.occurrence};
    const bool all = limits_.calls_overwrite_memory;
    state_.memory = memory_.overwrite(state_.memory, epoch, all, all ? escaped_locals_ : given);
  }
  if (call.getType()->isVoidTy()) return {};
  const llvm::Function* callee = direct_callee(call);
  const llvm::DISubprogram* source = callee != nullptr ? callee->getSubprogram() : nullptr;
  const llvm::DIType* type = source != nullptr ? source->getType()->getTypeArray()[0] : nullptr;
  const bool from_device = recorded.kind == Effect::Kind::assembly;
  Label label = label_of(recorded.shown + (from_device ? "" : "()"), type);
  label.is_pointer = call.getType()->isPointerTy();
  label.is_allocation = call.returnDoesNotAlias() || call.hasFnAttr(llvm::Attribute::AllocSize);
  label.is_signed |= source == nullptr && !from_device && call.getType()->isIntegerTy(32);
  const llvm::StringRef variable = frame_->body->names.lookup(&call);
  const auto place = std::make_shared<const Place>(target_of(variable.empty() ? label.name : variable.str(), type));
  const Term result =
      take_result(recorded, code_.term_width(call.getType()), from_device ? Origin::device : Origin::result, label);
  if (!label.is_pointer) return {result};
  memory_.may_point_into(result, given);
  return {result, place};
}

Executor::Value Executor::unknown_function(const llvm::CallBase& call, const std::string& channel,
                                           const std::string& shown) {
  if (call.getType()->isVoidTy()) return {};
  const unsigned width = code_.term_width(call.getType());
  const std::vector<Term> arguments = argument_terms(call);
  std::string name = "function " + channel + " " + std::to_string(width);
  for (const Term argument : arguments) name += " " + std::to_string(argument.width());
  const auto label = std::make_shared<const Label>(Label{.name = shown, .is_pointer = call.getType()->isPointerTy()});
  const Term result = world_.declare(model::input(name, width, arguments),
                                     {.origin = Origin::result, .label = label, .channel = channel});
  record({.kind = Effect::Kind::unknown, .channel = channel, .result = result});
  memory_.may_point_into(result, locals_among(arguments));
  return {result, label->is_pointer ? std::make_shared<const Place>(target_of(shown, nullptr)) : nullptr};
}

/// The few functions that the models are built on: `read_<space>`, `write_<space>`, `interference` and `note_<what>`.
Executor::Value Executor::call_hook(const llvm::CallBase& call, llvm::StringRef hook) {
  Effect effect{.channel = hook.str(), .shown = hook.split('_').second.str(), .arguments = argument_terms(call)};
  if (hook.starts_with("interference")) {
    effect.kind = Effect::Kind::unknown;
    const unsigned width = code_.width(call.getType());
    if (!limits_.interrupts || round_ > 0) return {record(effect).result = model::constant(0, width)};
    effect.occurrence = next_occurrence(effect.channel);
    return {take_result(record(effect), width, Origin::interference,
                        {.name = "added by an interrupt before the exchange"})};
  }
  if (hook.starts_with("note_")) {
    effect.kind = Effect::Kind::call;
    return call_outside(call, std::move(effect), false, false);
  }
  effect.kind = hook.starts_with("read_") ? Effect::Kind::device_read : Effect::Kind::device_write;
  if (effect.kind == Effect::Kind::device_write) {
    // The write may raise an interrupt, whose handler looks at memory.
    effect.sees_memory = true;
    record(std::move(effect));
    return {};
  }
  effect.occurrence = next_occurrence(effect.channel);
  const Location at = location();
  const std::string name = effect.shown + " read at line " + std::to_string(at.line);
  return {take_result(record(std::move(effect)), code_.width(call.getType()), Origin::device, {.name = name})};
}

/// Assembly is never interpreted. Its operands say what it may touch, and its text only tells it from other assembly.
Executor::Value Executor::call_assembly(const llvm::CallBase& call) {
  const auto& assembly = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  const std::string channel = "asm " + assembly.getAsmString() + " : " + assembly.getConstraintString();
  const std::string shown = "assembly at line " + std::to_string(location().line);
  if (assembly.getAsmString().empty() && call.getType()->isVoidTy()) {
    if (!clobbers_memory(assembly)) return {};
    record({.kind = Effect::Kind::assembly, .channel = "barrier", .shown = "barrier", .sees_memory = true});
    return {};
  }
  if (call.doesNotAccessMemory() && !assembly.hasSideEffects()) return unknown_function(call, channel, shown);

  Effect effect{.kind = Effect::Kind::assembly, .channel = channel, .shown = shown, .arguments = argument_terms(call)};
  const bool writes = outside_call_writes(call);
  effect.only_computes = writes;
  return call_outside(call, std::move(effect), writes || clobbers_memory(assembly), writes);
}

}  // namespace pmu::review::inline symbolic
