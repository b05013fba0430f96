#include "review/contracts/terms.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <unordered_set>

namespace pmu::review::inline symbolic {

using model::Op;

std::vector<Term> value_inputs(Term term, bool with_conditions) {
  std::vector<Term> inputs;
  std::unordered_set<Term> seen;
  for (std::vector<Term> pending{term}; !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (!seen.insert(next).second) continue;
    if (next.op() == Op::input) {
      inputs.push_back(next);
    } else {
      pending.insert(pending.end(), next.operands().begin() + (next.op() == Op::ite && !with_conditions ? 1 : 0),
                     next.operands().end());
    }
  }
  return inputs;
}

bool depends_on(Term term, Term input) { return std::ranges::count(model::subterms(term), input) != 0; }

bool is_computed_from(Term term, Term input) {
  std::unordered_set<Term> reached{input};
  for (const Term each : model::subterms(term)) {
    const Op op = each.op();
    const auto values = std::span(each.operands()).subspan(op == Op::ite ? 1 : 0);
    if (op == Op::input || std::ranges::none_of(values, [&](Term value) { return reached.contains(value); })) continue;
    if (op == Op::add || op == Op::sub || multiplies_or_divides(op)) return true;
    reached.insert(each);
  }
  return false;
}

bool depends_on_device(const World& world, Term term) {
  return std::ranges::any_of(model::inputs_of(term), [&](Term each) {
    const Input* input = world.find(each);
    return input != nullptr && input->origin == Origin::device;
  });
}

bool adds_a_case(Term older, Term newer) {
  const auto tests_in = [](Term root) {
    std::set<std::uint32_t> tests;
    for (const Term term : model::subterms_outside_inputs(root)) {
      const model::Op op = term.op();
      const bool joins =
          op == model::Op::bit_and || op == model::Op::bit_or || op == model::Op::bit_not || op == model::Op::ite;
      if (term.width() == 1 && !joins && !term.is_constant()) tests.insert(term.id());
    }
    return tests;
  };
  const auto old_tests = tests_in(older);
  const auto new_tests = tests_in(newer);
  return new_tests.size() > old_tests.size() && std::ranges::includes(new_tests, old_tests);
}

Term is_low_mask(Term value) {
  return ~model::is_zero(value) & model::is_zero(value & (value + model::constant(1, value.width())));
}

Term in_range(Term value, std::uint64_t low, std::uint64_t high) {
  const Term wide = model::resize(value, std::max(64U, value.width()));
  return model::ule(model::constant(low, wide.width()), wide) & model::ule(wide, model::constant(high, wide.width()));
}

Term over_choices(Term root, const std::function<Term(Term)>& change, const std::function<bool(Term)>& opens) {
  model::Substitution done;
  const auto visit = [&](const auto& self, Term term) -> Term {
    if (const auto known = done.find(term); known != done.end()) return known->second;
    if (term.op() != Op::ite || (opens && !opens(term[0]))) return done[term] = change(term);
    const Term if_true = self(self, term[1]);
    const Term if_false = self(self, term[2]);
    return done[term] = !if_true ? if_false : !if_false ? if_true : model::ite(term[0], if_true, if_false);
  };
  return visit(visit, root);
}

}  // namespace pmu::review::inline symbolic
