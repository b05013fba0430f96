// The runs and the solver queries about one function.
#pragma once

#include <deque>
#include <optional>

#include "model/solver.hpp"
#include "review/contracts/allowance.hpp"
#include "review/execute/replay.hpp"

namespace pmu::review::inline symbolic {

/// A summary, perhaps with some of its inputs replaced: one call in a counterexample.
struct Call {
  const Summary* summary;
  model::Substitution inputs;
  Extent replayed = Extent::whole;
};

inline constexpr const char* solver_limit = "the solver's limit was reached";

struct Search {
  model::Satisfiable found = model::Satisfiable::unknown;
  /// Small, with a value for every input, and replayed.
  model::Assignment witness;
  std::string obstacle;  ///< why the answer is unknown

  explicit operator bool() const { return found == model::Satisfiable::yes; }
  bool impossible() const { return found == model::Satisfiable::no; }
};

class Inquiry {
 public:
  /// Solver steps for one query: for what the answer rests on, and for what would only add to it.
  static constexpr unsigned thorough = 8'000'000;
  static constexpr unsigned brief = 150'000;

  explicit Inquiry(const Program& program, unsigned steps = thorough, Allowance* allowance = nullptr)
      : world_(program.pointer_width(), program.big_endian()), steps_(steps), allowance_(allowance) {}

  World& world() { return world_; }
  const Summary& run(const Program& program, const std::string& function, const Limits& limits);

  const model::Answer& solve(Term formula, unsigned most_steps = thorough);
  /// Where not knowing only makes the answer more careful.
  bool plainly_never(Term formula);
  bool never(Term formula) { return solve(formula).satisfiable == model::Satisfiable::no; }
  bool sometimes(Term formula) { return solve(formula).satisfiable == model::Satisfiable::yes; }

  /// If an input that makes `formula` true is easily found, later searches start from there.
  bool start_where(Term formula);
  /// An input that makes `formula` true and on which the calls replay. The terms of `least` are minimised in order.
  Search find(Term formula, const std::vector<Call>& calls, const std::vector<Term>& least = {});

  /// Kept for acceptance.cpp, since they are costly. Null for one that cannot be run.
  std::map<std::pair<const Program*, std::string>, const Summary*> callback_runs;

 private:
  unsigned steps_allowed(unsigned most) const;
  void spend(std::uint64_t steps);
  Term sensible_pointers(Term formula, bool may_coincide);
  model::Assignment completed(Term formula, const model::Assignment& witness);
  std::string replayed(const std::vector<Call>& calls, const model::Assignment& witness);

  model::TermPool pool_;
  World world_;
  unsigned steps_;
  Allowance* allowance_;
  model::Assignment start_;  ///< each pointer at its home
  std::size_t homed_ = 0;
  model::Assignment last_witness_;
  std::deque<Summary> summaries_;
  std::unordered_map<Term, model::Answer> answers_;
  std::unordered_map<Term, unsigned> steps_given_;
  std::uint64_t steps_spent_ = 0;
};

}  // namespace pmu::review::inline symbolic
