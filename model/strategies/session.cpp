#include "model/strategies/session.hpp"

#include <malloc.h>

#include "model/strategies/watchdog.hpp"

namespace pmu::model {
namespace {

constexpr unsigned least_milliseconds = 5'000;
constexpr unsigned steps_per_millisecond = 500;

/// The standard library prints no 128-bit numbers.
std::string decimal(Bits value) {
  const char last = static_cast<char>('0' + static_cast<int>(value % 10));
  return value < 10 ? std::string(1, last) : decimal(value / 10) + last;
}

Bits value_of(const z3::expr& value) {
  if (value.is_bool()) return value.is_true() ? 1 : 0;
  Bits number = 0;
  for (const char digit : std::string_view(Z3_get_numeral_string(value.ctx(), value))) {
    number = number * 10 + static_cast<unsigned>(digit - '0');
  }
  return number;
}

}  // namespace

Session::Session() {
  // A context clears 16 MiB of tables. Unless the allocator keeps them, faulting them in again takes 6 ms a query.
  [[maybe_unused]] static const bool kept =
      mallopt(M_MMAP_THRESHOLD, 32 << 20) != 0 && mallopt(M_TRIM_THRESHOLD, 128 << 20) != 0;
}

void Session::define(Term term, const z3::expr& translation) {
  translations_.emplace(term, translation);
  if (term.op() == Op::input) inputs_.push_back(term);
}

z3::expr Session::number(Bits value, const z3::sort& sort) {
  if (value >> 64U == 0) return {context, Z3_mk_unsigned_int64(context, static_cast<std::uint64_t>(value), sort)};
  return {context, Z3_mk_numeral(context, decimal(value).c_str(), sort)};
}

Answer Session::check(z3::solver& solver, unsigned steps, const char* strategy) {
  z3::params limits(context);
  limits.set("rlimit", std::max(steps, 1U));  // 0 would mean no limit
  limits.set("ctrl_c", false);
  solver.set(limits);
  // Z3 counts some work so cheaply that steps alone can take minutes. This is some ten times their usual time.
  Watchdog watchdog(std::chrono::milliseconds(least_milliseconds + steps / steps_per_millisecond),
                    [this] { context.interrupt(); });
  const z3::check_result result = solver.check();
  if (watchdog.stop()) return {.steps = 4ULL * steps};

  Answer answer{.strategy = strategy};
  const z3::stats statistics = solver.statistics();
  for (unsigned index = 0; index < statistics.size(); ++index) {
    if (statistics.key(index) == "rlimit count" && statistics.is_uint(index))
      answer.steps = statistics.uint_value(index);
  }

  if (result == z3::unsat) answer.satisfiable = Satisfiable::no;
  if (result == z3::sat) {
    answer.satisfiable = Satisfiable::yes;
    const z3::model model = solver.get_model();
    for (const Term input : inputs_) answer.witness.emplace(input, value_of(model.eval((*this)[input], true)));
  }
  return answer;
}

std::optional<z3::expr> translate_logic(Session& session, Term term) {
  if (term.op() == Op::ite) return z3::ite(session[term[0]], session[term[1]], session[term[2]]);
  if (term.op() == Op::eq) return session[term[0]] == session[term[1]];
  if (term.width() != 1) return std::nullopt;
  switch (term.op()) {
    case Op::constant: return session.context.bool_val(term.is_true());
    case Op::input: return session.context.constant(session.fresh_name(), session.context.bool_sort());
    case Op::bit_not: return !session[term[0]];
    case Op::bit_and: return session[term[0]] && session[term[1]];
    case Op::bit_or: return session[term[0]] || session[term[1]];
    case Op::bit_xor: return session[term[0]] != session[term[1]];
    default: return std::nullopt;
  }
}

}  // namespace pmu::model
