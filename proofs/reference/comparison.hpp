// Someone's function against a reference function, for all inputs that meet the reference's preconditions.
#pragma once

#include "model/obligation.hpp"
#include "model/solver.hpp"
#include "proofs/reference/functions.hpp"

namespace pmu::proofs {

/// A function as terms of the current pool.
struct Candidate {
  struct Parameter {
    std::string name;
    model::Term variable;
    bool is_signed = false;
  };

  std::vector<Parameter> parameters;
  model::Term result;
  bool result_is_signed = false;
  model::Term undefined;
  model::Term unknown;  ///< where its result could not be followed
  /// Runs it. Empty if that gives what the terms do; otherwise, how they part.
  std::function<std::string(const model::Assignment&)> replay;
};

struct Comparison {
  model::Verdict verdict = model::Verdict::undecided;
  std::string strategy;
  std::string reason;                    ///< for being undecided; empty if the candidate's `unknown` is why
  std::vector<std::string> assumptions;  ///< beyond the preconditions
  model::NamedValues counterexample;     ///< the smallest, replayed on both
  u64 expected = 0;
  std::optional<u64> actual;  ///< nothing if the candidate is undefined there
};

/// Parameters are matched by name. It is an error if the names differ, or the reference has no single result.
Comparison compare(const Candidate& candidate, const Function& reference,
                   model::Effort effort = {.with_diagrams = true});

}  // namespace pmu::proofs
