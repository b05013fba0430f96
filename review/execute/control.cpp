// Functions, loops, blocks and joins.
#include <llvm/ADT/SetVector.h>

#include "review/execute/executor.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

constexpr unsigned most_steps = 400'000;
constexpr unsigned most_constant_rounds = 1100;
constexpr std::size_t most_terms = 2'000'000;

/// Not an `Unmodelled` until it has left the executor, since no single path can be given up for it.
struct TooLarge : std::exception {};

bool carries_variables(const llvm::Loop& loop) {
  using Values = llvm::SetVector<const llvm::Value*>;
  const auto with_users = [&](Values values) {
    for (std::size_t next = 0; next < values.size(); ++next) {
      for (const llvm::User* user : values[next]->users()) {
        if (loop.contains(llvm::cast<llvm::Instruction>(user)) && !llvm::isa<llvm::CallBase>(user)) values.insert(user);
      }
    }
    return values;
  };
  const auto variables = llvm::make_pointer_range(loop.getHeader()->phis());
  Values computed = with_users({variables.begin(), variables.end()});
  // To pass a value on unchanged works nothing out.
  computed.remove_if([](const llvm::Value* value) { return llvm::isa<llvm::PHINode>(value); });
  const Values reached = with_users(std::move(computed));
  return llvm::any_of(variables, [&](const llvm::PHINode* variable) { return reached.contains(variable); });
}

}  // namespace

Summary execute(const Program& program, const std::string& function, World& world, const Limits& limits) {
  try {
    return Executor(program, world, limits).run(function);
  } catch (const TooLarge&) {
    throw Unmodelled(function + " is too large to run");
  }
}

Executor::Executor(const Program& program, World& world, const Limits& limits)
    : program_(program),
      code_(program.code()),
      world_(world),
      limits_(limits),
      summary_{.program = &program, .memory = std::make_shared<Memory>(world, constant_data_of(program, world))},
      memory_(*summary_.memory) {}

Summary Executor::run(const std::string& name) {
  const auto& function = *llvm::cast<llvm::Function>(code_.by_symbol.lookup(name));
  const llvm::DISubprogram* source = function.getSubprogram();
  const llvm::DITypeRefArray types = source != nullptr ? source->getType()->getTypeArray() : nullptr;
  const bool typed = types.size() == function.arg_size() + 1;
  summary_.function = name;
  summary_.cut = summary_.past_bound = truth(false);
  summary_.result_label = label_of("return value", types.size() > 0 ? types[0] : nullptr);

  std::vector<Value> arguments;
  std::vector<Term> copies;
  for (const llvm::Argument& parameter : function.args()) {
    const llvm::DIType* type = typed ? types[parameter.getArgNo() + 1] : nullptr;
    const unsigned width = code_.term_width(parameter.getType());
    Label label = label_of(parameter.getName().str(), type);
    const bool is_copy = parameter.hasByValAttr() || (parameter.getType()->isPointerTy() &&
                                                      has_tag(stripped(type), llvm::dwarf::DW_TAG_structure_type) &&
                                                      stripped(type)->getSizeInBits() > width);
    label.is_pointer = parameter.getType()->isPointerTy();
    auto place = std::make_shared<const Place>(target_of(label.name, type));
    // By position, so that a renamed parameter is the same input.
    const Term term =
        model::input("parameter " + std::to_string(parameter.getArgNo()) + " " + std::to_string(width), width);
    arguments.push_back({world_.declare(term, {.label = std::make_shared<const Label>(std::move(label))}), place});
    summary_.parameters.push_back(term);
    if (is_copy) copies.push_back(term);
  }
  const std::optional<Value> result = invoke(function, std::move(arguments), 0);
  for (const Effect& effect : summary_.effects) {
    const auto is_written = [&](Term part) { return llvm::is_contained(copies, part); };
    if (effect.kind == Effect::Kind::store && !copies.empty() &&
        llvm::any_of(model::summands(effect.access.address), is_written))
      throw Unmodelled("a store to a large struct that is passed by value");
  }
  summary_.returns = result ? state_.path.condition() : truth(false);
  summary_.final_memory = state_.memory;
  if (!function.getReturnType()->isVoidTy()) {
    summary_.result =
        result && result->term ? result->term : model::constant(0, code_.term_width(function.getReturnType()));
  }
  return std::move(summary_);
}

void Executor::cut(Term where, const std::string& reason) {
  summary_.cut = summary_.cut | where;
  const Location at = location();
  summary_.cut_reasons.insert(reason + " at " + at.path + ":" + std::to_string(at.line));
}

std::optional<Executor::Value> Executor::invoke(const llvm::Function& function, std::vector<Value> arguments,
                                                std::uint64_t calls) {
  Frame frame;
  frame.body = &code_.body(function);
  frame.name = code_.symbol(function);
  frame.calls = calls;
  frame.caller = frame_;
  if (frame.body->irreducible) throw Unmodelled("a jump into a loop in " + frame.name);
  for (const llvm::Argument& parameter : frame.body->function->args()) {
    frame.values[&parameter] = std::move(arguments[parameter.getArgNo()]);
  }
  const Path entry = state_.path;
  const unsigned ended = ended_paths_;
  frame.pending[frame.body->order.front()].push_back({state_, {}});
  frame_ = &frame;
  run_region(nullptr);
  frame_ = frame.caller;

  for (const Object* object : frame.locals) {
    live_locals_.erase(object);
    escaped_locals_.erase(object);
  }
  if (frame.returns.empty()) return std::nullopt;
  Edge exit = merge(std::move(frame.returns));
  state_ = {ended == ended_paths_ ? entry : exit.state.path,
            memory_.overwrite(exit.state.memory, {.origin = Origin::garbage}, false, std::move(frame.locals))};
  return exit.values.empty() ? Value() : exit.values[0];
}

void Executor::run_region(const llvm::Loop* loop) {
  const Body& body = *frame_->body;
  for (const llvm::BasicBlock* block : body.order) {
    if (!frame_->pending.contains(block)) continue;
    const llvm::Loop* inner = body.loops.getLoopFor(block);
    if (inner == loop) {
      run_block(*block);
    } else if (inner != nullptr && inner->getHeader() == block && inner->getParentLoop() == loop) {
      const unsigned outer_round = round_;
      unroll(*inner);
      round_ = outer_round;
    }
  }
}

void Executor::unroll(const llvm::Loop& loop) {
  const llvm::BasicBlock& header = *loop.getHeader();
  unsigned uncertain_rounds = 0;
  Term last_condition;
  for (unsigned round = 0; frame_->pending.contains(&header); ++round) {
    Edge edge = merge(take_pending(header));
    const Term condition = edge.state.path.condition();
    if (round > 0 && condition != last_condition) ++uncertain_rounds;
    last_condition = condition;
    if (uncertain_rounds >= limits_.rounds || round == most_constant_rounds) {
      state_ = edge.state;
      frame_->at = header.getTerminator();
      if (summary_.past_bound.is_false()) summary_.first_bound = location();
      summary_.past_bound = summary_.past_bound | condition;
      summary_.carries_variables |= carries_variables(loop);
      if (limits_.summarise_loops) summarise_loop(loop, std::move(edge));
      return;
    }
    frame_->pending[&header].push_back(std::move(edge));
    round_ = round;
    run_region(&loop);
  }
}

bool Executor::may_write(const llvm::Loop& loop) const {
  const auto writes = [this](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr) return instruction.mayWriteToMemory() && !llvm::isa<llvm::LoadInst>(instruction);
    const llvm::Function* callee = direct_callee(*call);
    if (callee == nullptr || code_.to_run(*callee).isDeclaration()) return outside_call_writes(*call);
    return program_.writes_memory(code_.symbol(code_.to_run(*callee)));
  };
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) { return llvm::any_of(*block, writes); });
}

/// Locals get their addresses on first use, so this must come before they are overwritten.
std::set<const Object*> Executor::locals_within_reach(const llvm::Loop& loop, const Edge& entry) {
  std::vector<Term> given;
  given.reserve(entry.values.size());
  for (const Value& value : entry.values) given.push_back(value.term);
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      for (const llvm::Value* operand : instruction.operands()) {
        if (llvm::isa<llvm::AllocaInst>(operand) || frame_->values.contains(operand))
          given.push_back(term_of(*operand));
      }
    }
  }
  std::erase(given, Term());
  std::set<const Object*> locals = locals_among(given);
  locals.insert(escaped_locals_.begin(), escaped_locals_.end());
  return locals;
}

/// Runs one round from an arbitrary state. Entering and going round are effects, so two loops that have the same
/// effects stay in step by induction.
void Executor::summarise_loop(const llvm::Loop& loop, Edge edge) {
  const llvm::BasicBlock& header = *loop.getHeader();
  const std::set<const Object*> locals = locals_within_reach(loop, edge);
  const auto announce = [&](const Edge& arrival, const char* channel) {
    state_ = arrival.state;
    frame_->at = header.getTerminator();
    Effect effect{
        .kind = Effect::Kind::loop, .channel = channel, .shown = channel, .sees_memory = true, .locals = locals};
    for (const Value& value : arrival.values) effect.arguments.push_back(value.term);
    record(std::move(effect));
  };
  announce(edge, "a loop goes on");
  const Input epoch{.origin = Origin::overwritten, .channel = "loop", .occurrence = next_occurrence("loop")};
  if (may_write(loop)) state_.memory = memory_.overwrite(state_.memory, epoch, true, locals);
  // A local whose address escapes late in one round has escaped early in the next.
  escaped_locals_.insert(locals.begin(), locals.end());
  auto phi = header.phis().begin();
  for (std::size_t index = 0; index < edge.values.size(); ++index, ++phi) {
    if (edge.values[index].choice) {
      cut(state_.path.condition(), "a loop that moves a pointer from field to field");
      return;
    }
    Term& term = edge.values[index].term;
    Input input = epoch;
    input.origin = Origin::loop;
    input.label =
        std::make_shared<const Label>(Label{.name = phi->getName().str(), .is_pointer = phi->getType()->isPointerTy()});
    const std::string name = "loop variable " + std::to_string(index) + " " + std::to_string(term.width());
    std::string unset_name;
    const Term unset = is_unset(term, unset_name);
    const Term arbitrary = world_.declare(model::input(name, term.width(), {epoch.occurrence}), std::move(input));
    if (term.width() == world_.pointer_width()) memory_.may_point_into(arbitrary, locals);
    const Term still_unset = model::input(name + " unset", 1, {epoch.occurrence});
    term = model::ite(unset & still_unset, term, arbitrary);
  }
  edge.state = state_;
  frame_->pending[&header].push_back(std::move(edge));
  round_ = limits_.rounds;
  run_region(&loop);
  if (frame_->pending.contains(&header)) announce(merge(take_pending(header)), "a loop goes round");
  ++ended_paths_;
}

std::vector<Executor::Edge> Executor::take_pending(const llvm::BasicBlock& block) {
  std::vector<Edge> edges = std::move(frame_->pending[&block]);
  frame_->pending.erase(&block);
  return edges;
}

Executor::Edge Executor::merge(std::vector<Edge> edges) {
  // Those that parted last merge first, so that their conditions cancel.
  while (edges.size() > 1) {
    std::size_t first = 0;
    std::size_t second = 1;
    unsigned longest = 0;
    constexpr std::size_t window = 12;
    for (std::size_t a = edges.size() > window ? edges.size() - window : 0; a < edges.size(); ++a) {
      for (std::size_t b = a + 1; b < edges.size(); ++b) {
        const unsigned length = Path::shared_length(edges[a].state.path, edges[b].state.path);
        if (length >= longest) std::tie(first, second, longest) = std::tuple(a, b, length);
      }
    }
    Edge& kept = edges[first];
    const Edge& other = edges[second];
    const Path::Join join = Path::join(kept.state.path, other.state.path);
    kept.state = {join.either, memory_.join(join.took_first, kept.state.memory, other.state.memory)};
    for (std::size_t index = 0; index < kept.values.size(); ++index) {
      kept.values[index] = choose(join.took_first, kept.values[index], other.values[index]);
    }
    edges.erase(edges.begin() + static_cast<std::ptrdiff_t>(second));
  }
  return std::move(edges[0]);
}

void Executor::run_block(const llvm::BasicBlock& block) {
  Frame& frame = *frame_;
  Edge edge = merge(take_pending(block));
  state_ = edge.state;
  const auto twin = frame.entered.find(frame.body->twin.lookup(&block));
  if (twin != frame.entered.end() && twin->second.second == ended_paths_) state_.path = twin->second.first;
  frame.entered[&block] = {state_.path, ended_paths_};

  auto incoming = edge.values.begin();
  unsigned last_line = 0;
  try {
    for (const llvm::Instruction& instruction : block) {
      if (++steps_ > most_steps || model::TermPool::size() > most_terms) throw TooLarge();
      if (llvm::isa<llvm::PHINode>(instruction)) {
        frame.values[&instruction] = std::move(*incoming++);
        continue;
      }
      frame.at = &instruction;
      if (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr && at->getLine() != last_line) {
        last_line = at->getLine();
        Term& reached = summary_.line_reached[{at->getFilename().str(), last_line}];
        reached = reached ? reached | state_.path.condition() : state_.path.condition();
      }
      check_set(instruction);
      if (const auto* site = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        std::optional<Value> result = call(*site);
        if (!result) return;
        frame.values[&instruction] = std::move(*result);
      } else if (!instruction.isTerminator() && !llvm::isa<llvm::AllocaInst>(instruction)) {
        Value result = compute(instruction);
        frame.values[&instruction] = std::move(result);
      }
    }
    leave_block(*block.getTerminator());
  } catch (const Unmodelled& unmodelled) {
    frame_ = &frame;
    cut(state_.path.condition(), unmodelled.what());
  }
}

void Executor::go_to(const llvm::BasicBlock& from, const llvm::BasicBlock& to, Term condition) {
  if (condition.is_false()) return;
  Edge edge{{state_.path.extended(condition), state_.memory}, {}};
  if (edge.state.path.condition().is_false()) return;
  for (const llvm::PHINode& phi : to.phis()) {
    Value& value = edge.values.emplace_back(value_of(*phi.getIncomingValueForBlock(&from)));
    value.term = edge.state.path.narrowed(value.term);
  }
  frame_->pending[&to].push_back(std::move(edge));
}

void Executor::leave_block(const llvm::Instruction& terminator) {
  const llvm::BasicBlock& from = *terminator.getParent();
  // Takes the branch if the condition holds, and goes on with the rest.
  const auto branch_off = [&](Term condition, const llvm::BasicBlock& to) {
    condition = state_.path.narrowed(condition);
    if (!condition.is_constant()) summary_.tests.push_back(condition);
    go_to(from, to, condition);
    state_.path = state_.path.extended(~condition);
  };
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
    if (branch->isConditional()) branch_off(term_of(*branch->getCondition()), *branch->getSuccessor(0));
    go_to(from, *branch->getSuccessor(branch->isConditional() ? 1 : 0), truth(true));
  } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
    const Term chosen = state_.path.narrowed(term_of(*choice->getCondition()));
    llvm::MapVector<const llvm::BasicBlock*, Term> targets;
    for (const auto& option : choice->cases()) {
      Term& condition = targets.try_emplace(option.getCaseSuccessor(), truth(false)).first->second;
      condition = condition | model::eq(chosen, term_of(*option.getCaseValue()));
    }
    for (const auto& [target, condition] : targets) branch_off(condition, *target);
    go_to(from, *choice->getDefaultDest(), truth(true));
  } else if (const auto* jump = llvm::dyn_cast<llvm::CallBrInst>(&terminator)) {
    Effect taken{.kind = Effect::Kind::unknown, .channel = "asm goto", .shown = "the label that assembly jumps to"};
    taken.occurrence = next_occurrence(taken.channel);
    const Term label = take_result(record(taken), 8, Origin::result, {.name = taken.shown});
    for (unsigned index = 0; index < jump->getNumIndirectDests(); ++index) {
      branch_off(model::eq(label, model::constant(index + 1, 8)), *jump->getIndirectDest(index));
    }
    go_to(from, *jump->getDefaultDest(), truth(true));
  } else if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&terminator)) {
    frame_->returns.push_back(
        {state_, {exit->getReturnValue() != nullptr ? value_of(*exit->getReturnValue()) : Value()}});
  } else if (llvm::isa<llvm::UnreachableInst>(terminator)) {
    ++ended_paths_;
  } else {
    throw Unmodelled(std::string("the instruction ") + terminator.getOpcodeName());
  }
}

}  // namespace pmu::review::inline symbolic
