#include "cli/obligation_report.hpp"

namespace pmu::cli {
namespace {

class Prove final : public Command {
  void describe(Options& options) override {
    options.add("GLOB", &glob_, "Only the obligations with such a name");
    options.add("--steps", &effort_.steps, "The solver's limit for one strategy; five million is about a second")
        .takes("N")
        .between(1, ~0U);
    options.jobs(jobs_);
    options.json(json_);
  }

  Exit run() override {
    ObligationReport report(proofs::obligations_matching(glob_), json_);
    const auto& obligations = report.obligations();
    std::vector<model::Proof> results(obligations.size());
    model::in_parallel(results.size(), jobs_,
                       [&](std::size_t index) { results[index] = prove(*obligations[index], effort_); });
    for (const model::Proof& proof : results) report.add(proof);
    return report.finish();
  }

  std::string glob_ = "*";
  model::Effort effort_;
  unsigned jobs_ = 0;
  bool json_ = false;
};

const Registered<Prove> prove_command{{.name = "prove",
                                       .summary = "Prove the obligations for all inputs",
                                       .examples = {"prove", "prove 'period.*' --json"}}};

}  // namespace
}  // namespace pmu::cli
