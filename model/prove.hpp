// Deciding an obligation for all inputs, on 64-bit words.
#pragma once

#include <string>

#include "model/obligation.hpp"
#include "model/solver.hpp"

namespace pmu::model {

struct Proof {
  Verdict verdict = Verdict::undecided;
  std::string strategy;                  ///< the one that decided
  std::string reason;                    ///< why none did
  std::optional<Replay> counterexample;  ///< the smallest, replayed
};

/// Proved means: some input meets the assumptions, and on all that do, the claim holds and nothing is undefined.
Proof prove(const Obligation& obligation, Effort effort = {});

/// The SMT-LIB query that `prove` decides. It is unsatisfiable if the claim holds.
std::string smt2_query(const Obligation& obligation);

}  // namespace pmu::model
