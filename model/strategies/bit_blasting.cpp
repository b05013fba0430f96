#include <bit>
#include <numeric>
#include <stdexcept>

#include "model/smt2.hpp"
#include "model/strategies/session.hpp"
#include "model/strategies/strategies.hpp"

namespace pmu::model {
namespace {

z3::expr as_vector(const z3::expr& value) {
  return value.is_bool() ? z3::ite(value, value.ctx().bv_val(1, 1), value.ctx().bv_val(0, 1)) : value;
}

/// Z3 hardly counts the gates that it makes, though they may take longer than the search, and some 5 KiB each.
constexpr std::uint64_t steps_per_gate = 4;
constexpr std::uint64_t most_gates = 150'000;

std::uint64_t gates_in(Term term) {
  if (term.op() == Op::input || term.operands().size() < 2) return 0;
  const std::uint64_t bits = term[1].width();
  const bool by_constant = term[1].is_constant();
  switch (term.op()) {
    case Op::udiv:
    case Op::urem:
    case Op::sdiv:
    case Op::srem: return 6 * bits * bits;
    case Op::mul: return by_constant ? 4 * bits : bits * bits;
    case Op::shl:
    case Op::lshr:
    case Op::ashr: return by_constant ? 0 : bits * std::bit_width(bits);
    case Op::add:
    case Op::sub: return by_constant ? bits : 2 * bits;
    case Op::ite: return bits;
    default: return by_constant ? 1 + bits / 8 : bits;
  }
}

z3::expr translate_operation(Session& session, Term term) {
  const z3::expr a = as_vector(session[term[0]]);
  const z3::expr b = as_vector(session[term.operands().back()]);
  switch (term.op()) {
    case Op::bit_not: return ~a;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::udiv: return z3::udiv(a, b);
    case Op::urem: return z3::urem(a, b);
    case Op::sdiv: return a / b;
    case Op::srem: return z3::srem(a, b);
    case Op::shl: return z3::shl(a, b);
    case Op::lshr: return z3::lshr(a, b);
    case Op::ashr: return z3::ashr(a, b);
    case Op::ult: return z3::ult(a, b);
    case Op::slt: return a < b;
    case Op::zext: return z3::zext(a, term.width() - term[0].width());
    case Op::sext: return z3::sext(a, term.width() - term[0].width());
    case Op::trunc: return a.extract(term.width() - 1, 0);
    default: throw std::logic_error("not a bit-vector operation");
  }
}

z3::expr translate_term(Session& session, Term term) {
  if (const auto logic = translate_logic(session, term)) return *logic;
  if (term.is_constant()) return session.number(term.value(), session.context.bv_sort(term.width()));
  if (term.op() == Op::input)
    return session.context.constant(session.fresh_name(), session.context.bv_sort(term.width()));
  const z3::expr result = translate_operation(session, term);
  return term.width() == 1 && !result.is_bool() ? result == 1 : result;
}

}  // namespace

Answer by_bit_blasting(Term formula, unsigned steps) {
  const std::vector<Term> terms = subterms_outside_inputs(formula);
  const std::uint64_t gates =
      std::transform_reduce(terms.begin(), terms.end(), std::uint64_t{0}, std::plus(), gates_in);
  const std::uint64_t building = gates * steps_per_gate;
  if (building >= steps || gates > most_gates) return {};
  Session session;
  for (const Term term : terms) session.define(term, translate_term(session, term));
  z3::tactic pipeline(session.context, "simplify");
  for (const char* stage : {"propagate-values", "solve-eqs", "elim-uncnstr", "simplify", "bit-blast", "sat"}) {
    pipeline = pipeline & z3::tactic(session.context, stage);
  }
  z3::solver solver = pipeline.mk_solver();
  solver.add(session[formula]);
  Answer answer = session.check(solver, steps - static_cast<unsigned>(building), "bit-blasting");
  answer.steps += building;
  return answer;
}

std::string smt2_query(Term formula) {
  Session session;
  z3::context& context = session.context;
  for (const Term term : subterms_outside_inputs(formula)) {
    if (term.op() != Op::input) {
      session.define(term, translate_term(session, term));
    } else if (term.operands().empty()) {
      const z3::sort sort = term.width() == 1 ? context.bool_sort() : context.bv_sort(term.width());
      session.define(term, context.constant(term.name().c_str(), sort));
    } else {
      throw std::logic_error("only variables can be exported");
    }
  }
  return Z3_benchmark_to_smtlib_string(context, nullptr, "QF_BV", "unknown", "", 0, nullptr, session[formula]);
}

}  // namespace pmu::model
