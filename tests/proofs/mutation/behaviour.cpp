// Linked by scripts/mutate-impl with the table of reference functions. Prints an SMT-LIB query for each, that holds
// for the arguments and the results of its calls.
#include <iostream>

#include "model/smt2.hpp"
#include "proofs/reference/functions.hpp"

int main() {
  using namespace pmu::model;
  for (const pmu::proofs::Function& function : pmu::proofs::functions()) {
    const TermPool pool;
    const Formula formula = function.formula();
    Term call = formula.assumed;
    for (const auto& [name, value] : formula.shown) call = call & eq(value, input("new_" + std::string(name), 64));
    std::cout << smt2_query(call) << '\f';
  }
}
