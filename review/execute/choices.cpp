// Pointers whose type does not tell which field they point at.
#include "review/execute/executor.hpp"

namespace pmu::review::inline symbolic {
namespace {

constexpr unsigned most_arms = 64;

}  // namespace

Executor::Value Executor::choose(Term condition, const Value& first, const Value& second) {
  if (condition.is_constant()) return condition.is_true() ? first : second;
  if (!first.term || (first.term == second.term && first.place)) return first;
  Value chosen{model::ite(condition, first.term, second.term), first.place ? first.place : second.place};
  const auto field = [](const Value& pointer) { return resolve(*pointer.place, 1).label.field; };
  const bool places_differ = first.place && second.place && first.place != second.place;
  if (first.choice || second.choice || (places_differ && field(first) != field(second))) {
    const auto arms = [](const Value& pointer) { return pointer.choice ? pointer.choice->arms : 1; };
    chosen.choice = std::make_shared<const Choice>(
        Choice{condition, first, second, std::min(arms(first) + arms(second), most_arms)});
  }
  return chosen;
}

Executor::Value Executor::on_each_arm(const Value& pointer, llvm::function_ref<Value(const Value&)> work) {
  if (!pointer.choice) return work(pointer);
  const Choice& choice = *pointer.choice;
  if (choice.arms == most_arms) throw Unmodelled("a pointer to one of very many fields");
  const Term condition = state_.path.narrowed(choice.condition);
  if (condition.is_constant()) return on_each_arm(condition.is_true() ? choice.first : choice.second, work);
  const State start = state_;
  try {
    state_.path = start.path.extended(condition);
    const Value first = on_each_arm(choice.first, work);
    const Snapshot after_first = state_.memory;
    state_ = {start.path.extended(~condition), start.memory};
    const Value second = on_each_arm(choice.second, work);
    state_ = {start.path, memory_.join(condition, after_first, state_.memory)};
    return choose(condition, first, second);
  } catch (const Unmodelled&) {
    state_ = start;  // Both arms are given up.
    throw;
  }
}

Executor::Value Executor::recalled(const Value& loaded, unsigned depth) const {
  if (const auto known = stored_pointers_.find(loaded.term); known != stored_pointers_.end()) return known->second;
  if (stored_pointers_.empty() || depth == 0 || loaded.term.op() != model::Op::ite) return loaded;
  return choose(loaded.term[0], recalled({loaded.term[1], loaded.place}, depth - 1),
                recalled({loaded.term[2], loaded.place}, depth - 1));
}

}  // namespace pmu::review::inline symbolic
