#include "cli/obligation_report.hpp"

namespace pmu::cli {
namespace {

class List final : public Command {
  void describe(Options& options) override {
    options.add("GLOB", &glob_, "Only the obligations with such a name");
    options.json(json_);
  }

  Exit run() override {
    ObligationReport report(proofs::obligations_matching(glob_), json_);
    for (std::size_t left = report.obligations().size(); left != 0; --left) report.add_claim();
    return report.finish();
  }

  std::string glob_ = "*";
  bool json_ = false;
};

const Registered<List> list{
    {.name = "list", .summary = "List the obligations, each with its claim", .examples = {"list 'freeze.*'"}}};

}  // namespace
}  // namespace pmu::cli
