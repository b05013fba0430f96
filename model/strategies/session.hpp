// One query to Z3.
#pragma once

#include <z3++.h>

#include <optional>
#include <unordered_map>

#include "model/solver.hpp"

namespace pmu::model {

/// Z3's search depends on all that its context has seen, so each query gets a new one.
class Session {
 public:
  Session();

  /// A truth value is a Z3 boolean.
  z3::expr operator[](Term term) const { return translations_.at(term); }
  void define(Term term, const z3::expr& translation);
  z3::symbol fresh_name() { return context.int_symbol(names_++); }
  z3::expr number(Bits value, const z3::sort& sort);

  Answer check(z3::solver& solver, unsigned steps, const char* strategy);

  z3::context context;

 private:
  std::unordered_map<Term, z3::expr> translations_;
  std::vector<Term> inputs_;
  int names_ = 0;
};

/// A connective or a choice, which mean the same in every theory; or nothing, for any other term.
std::optional<z3::expr> translate_logic(Session& session, Term term);

}  // namespace pmu::model
