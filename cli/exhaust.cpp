#include <fmt/core.h>

#include "cli/obligation_report.hpp"
#include "cli/terminal.hpp"
#include "review/system/text.hpp"

namespace pmu::cli {
namespace {

model::InstructionSet instruction_set(const std::string& name) {
  std::vector<std::string_view> known;
  for (const model::InstructionSet set : model::instruction_sets()) {
    if (name_of(set) == name) return set;
    known.emplace_back(name_of(set));
  }
  throw std::runtime_error("this machine has no instruction set " + name + "; it has " + review::joined(known, ", "));
}

class Exhaust final : public Command {
  void describe(Options& options) override {
    options.add("GLOB", &glob_, "Only the obligations with such a name");
    options.add("--max-width", &how_.max_width, "The widest word, in bits")
        .takes("N")
        .between(1, model::widest_enumerated);
    options.add("--budget", &how_.budget, "Allow N times the usual work, for obligations with many inputs")
        .takes("N")
        .between(1, 1U << 20U);
    options
        .add("--instructions", &instructions_,
             "scalar, vector128, avx2 or avx512; by default, the best that this machine has")
        .takes("SET");
    options.jobs(how_.jobs);
    options.json(json_);
  }

  Exit run() override {
    if (!instructions_.empty()) how_.instructions = instruction_set(instructions_);
    ObligationReport report(proofs::obligations_matching(glob_), json_);
    for (const model::Obligation* obligation : report.obligations()) {
      how_.progress = [obligation, shown = std::string()](unsigned width, double share) mutable {
        const std::string line = fmt::format("{} at {} bits: {:.0f}%", obligation->name, width, 100 * share);
        if (std::exchange(shown, line) != line) show_progress(line);
      };
      const model::Enumeration enumeration = exhaust(*obligation, how_);
      show_progress("");
      report.add(enumeration);
    }
    return report.finish();
  }

  std::string glob_ = "*";
  std::string instructions_;
  model::ExhaustOptions how_;
  bool json_ = false;
};

const Registered<Exhaust> exhaust_command{{.name = "exhaust",
                                           .summary = "Run every case of the obligations, on words of up to 16 bits",
                                           .examples = {"exhaust freeze.read", "exhaust --max-width 8"}}};

}  // namespace
}  // namespace pmu::cli
