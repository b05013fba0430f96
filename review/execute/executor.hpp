// Symbolic execution. All paths run at once, block by block, and merge where the control flow joins.
#pragma once

#include "review/execute/constant_data.hpp"
#include "review/execute/path.hpp"
#include "review/execute/place.hpp"
#include "review/execute/summary.hpp"

namespace pmu::review::inline symbolic {

class Executor {
 public:
  Executor(const Program& program, World& world, const Limits& limits);
  Summary run(const std::string& function);

 private:
  struct Choice;
  struct Value {
    Term term;
    std::shared_ptr<const Place> place;    ///< of what it points at, if known
    std::shared_ptr<const Choice> choice;  ///< where it points at one field or another
  };
  /// Memory tells accesses apart by their fields, so each arm keeps its own.
  struct Choice {
    Term condition;
    Value first;
    Value second;
    unsigned arms;
  };
  struct State {
    Path path;
    Snapshot memory = nullptr;
  };
  /// A way into a block, with a value for each of its phis; or out of the function, with the result.
  struct Edge {
    State state;
    std::vector<Value> values;
  };
  struct Frame {
    const Body* body;
    std::string name;
    std::uint64_t calls = 0;
    Frame* caller = nullptr;
    const llvm::Instruction* at = nullptr;
    llvm::DenseMap<const llvm::Value*, Value> values;
    llvm::DenseMap<const llvm::BasicBlock*, std::vector<Edge>> pending;
    llvm::DenseMap<const llvm::BasicBlock*, std::pair<Path, unsigned>> entered;
    std::vector<Edge> returns;
    std::set<const Object*> locals;
  };

  // control.cpp
  std::optional<Value> invoke(const llvm::Function& function, std::vector<Value> arguments, std::uint64_t calls);
  void run_region(const llvm::Loop* loop);
  void unroll(const llvm::Loop& loop);
  void summarise_loop(const llvm::Loop& loop, Edge edge);
  std::set<const Object*> locals_within_reach(const llvm::Loop& loop, const Edge& entry);
  bool may_write(const llvm::Loop& loop) const;
  void run_block(const llvm::BasicBlock& block);
  void leave_block(const llvm::Instruction& terminator);
  void go_to(const llvm::BasicBlock& from, const llvm::BasicBlock& to, Term condition);
  Edge merge(std::vector<Edge> edges);
  std::vector<Edge> take_pending(const llvm::BasicBlock& block);
  void cut(Term where, const std::string& reason);

  // instructions.cpp
  Value value_of(const llvm::Value& value);
  Term term_of(const llvm::Value& value) { return value_of(value).term; }
  Value constant_value(const llvm::Constant& constant);
  Value compute(const llvm::User& operation);
  Term arithmetic(const llvm::User& operation);
  Term comparison(const llvm::ICmpInst& test);
  Value step_pointer(const llvm::GEPOperator& step);
  void check_set(const llvm::Instruction& instruction);
  Term is_unset(Term value, std::string& name);
  void trap(Trap::Kind kind, Term fails, Term operand, std::string subject = "");
  Location location() const;
  const Frame& source_frame() const;

  // choices.cpp
  static Value choose(Term condition, const Value& first, const Value& second);
  /// Runs `work` on each arm of a pointer, under that arm's condition.
  Value on_each_arm(const Value& pointer, llvm::function_ref<Value(const Value&)> work);
  /// A pointer that came back from memory, with the place that it had when it was stored.
  Value recalled(const Value& loaded, unsigned depth) const;

  // accesses.cpp
  Value local(Frame& owner, const llvm::AllocaInst& variable);
  Access access_to(const Value& pointer, unsigned size, const llvm::DIType** type = nullptr);
  Value load(const Value& pointer, llvm::Type* type);
  void store(const Value& pointer, Term value, bool is_volatile = false);
  bool run_block_operation(const llvm::CallBase& call, BlockOperation operation);
  void dereference(Term condition, Term pointer);
  Term next_occurrence(const std::string& channel);

  // calls.cpp
  std::optional<Value> call(const llvm::CallBase& call);
  std::optional<Value> call_function(const llvm::CallBase& call, const llvm::Function& callee);
  std::optional<Value> call_pointer(const llvm::CallBase& call, Term target);
  Value call_outside(const llvm::CallBase& call, Effect effect, bool reads, bool writes);
  Value call_hook(const llvm::CallBase& call, llvm::StringRef hook);
  Value call_assembly(const llvm::CallBase& call);
  Value unknown_function(const llvm::CallBase& call, const std::string& channel, const std::string& shown);
  std::vector<Term> argument_terms(const llvm::CallBase& call);
  std::set<const Object*> locals_among(const std::vector<Term>& arguments);
  Effect& record(Effect effect);
  Term take_result(Effect& effect, unsigned width, Origin origin, Label label);

  // intrinsics.cpp
  Value call_intrinsic(const llvm::CallBase& call, const llvm::Function& callee);

  const Program& program_;
  Program::Code& code_;
  World& world_;
  const Limits& limits_;
  Summary summary_;
  Memory& memory_;
  State state_;
  Frame* frame_ = nullptr;
  unsigned steps_ = 0;
  unsigned ended_paths_ = 0;  ///< that will not come to any join
  unsigned round_ = 0;        ///< of the innermost loop
  std::set<const Object*> live_locals_;
  std::set<const Object*> escaped_locals_;
  std::unordered_map<Term, Value> stored_pointers_;  ///< those that point into a struct
  std::set<std::pair<std::uint32_t, std::uint32_t>> dereferenced_;
  std::unordered_map<Term, std::pair<Term, std::string>> unset_;
};

}  // namespace pmu::review::inline symbolic
