// Questions about terms that several contracts ask.
#pragma once

#include <functional>

#include "review/execute/world.hpp"

namespace pmu::review::inline symbolic {

/// The inputs whose bits flow into `term`: not those that only choose an address, or, unless asked, a branch.
std::vector<Term> value_inputs(Term term, bool with_conditions = false);
bool depends_on(Term term, Term input);
/// Whether the input flows into `term` through a sum, a product or a quotient.
bool is_computed_from(Term term, Term input);
bool depends_on_device(const World& world, Term term);
/// Whether `newer` makes every test that `older` does to choose its value, and more.
bool adds_a_case(Term older, Term newer);
/// 1, 3, 7 and so on.
Term is_low_mask(Term value);
Term in_range(Term value, std::uint64_t low, std::uint64_t high);

/// Rebuilds a tree of choices with `change` applied to what is chosen; an empty result drops that choice.
/// A choice whose condition `opens` refuses counts as chosen.
Term over_choices(Term root, const std::function<Term(Term)>& change, const std::function<bool(Term)>& opens = {});

}  // namespace pmu::review::inline symbolic
