#include <iostream>

#include "cli/command.hpp"
#include "proofs/obligations.hpp"
#include "proofs/reference/functions.hpp"

namespace pmu::cli {
namespace {

class Emit final : public Command {
  void describe(Options& options) override {
    options.add("FORM", &form_, "c: the reference as one header. smt2: an obligation's query")
        .required()
        .one_of({"c", "smt2"});
    options.add("NAME", &name_, "For smt2, the obligation");
  }

  Exit run() override {
    if (form_ == "c") {
      if (!name_.empty()) throw std::runtime_error("'emit c' prints the whole reference, and takes no name");
      std::cout << proofs::c_header();
      return Exit::as_required;
    }
    const auto matching = proofs::obligations_matching(name_.empty() ? "*" : name_);
    if (matching.size() != 1)
      throw std::runtime_error("'emit smt2' needs the name of one obligation; see 'pmuproof list'");
    std::cout << "; " << matching[0]->name << ": " << matching[0]->claim
              << "\n; unsat if the claim holds and nothing is undefined\n"
              << smt2_query(*matching[0]);
    return Exit::as_required;
  }

  std::string form_;
  std::string name_;
};

const Registered<Emit> emit{{.name = "emit",
                             .summary = "Print the reference as C, or an obligation as an SMT-LIB query",
                             .examples = {"emit c > pmu.h", "emit smt2 freeze.read | z3 -in"}}};

}  // namespace
}  // namespace pmu::cli
