#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/obligation_report.hpp"
#include "proofs/reference/comparison.hpp"
#include "review/execute/plain_function.hpp"
#include "review/kernel/standalone.hpp"
#include "review/system/files.hpp"
#include "review/system/text.hpp"

namespace pmu::cli {
namespace {

using model::Verdict;

proofs::Candidate as_candidate(const review::PlainFunction& function) {
  proofs::Candidate candidate{
      {}, function.result, function.result_is_signed, function.undefined, function.incomplete, function.replay};
  for (const auto& [name, term, is_signed] : function.parameters)
    candidate.parameters.push_back({name, term, is_signed});
  return candidate;
}

class Compare final : public Command {
  void describe(Options& options) override {
    options.add("FILE", &file_, "A C file. It may use u64, GENMASK_ULL and the like without defining them").required();
    options.add("--with", &reference_, "The reference function; 'pmuproof eval' lists them").takes("NAME").required();
    options.add("--function", &function_, "The function, if the file has several").takes("NAME");
    options.add("--arch", &architecture_, "Compile for this architecture. The default is x86_64").takes("ARCH");
    options.json(json_);
  }

  Exit run() override {
    const proofs::Function& reference = proofs::function_named(reference_);
    const model::TermPool pool;
    const review::PlainFile file(compile());
    const review::PlainFunction function = file.run(function_.empty() ? only_function(file) : function_);
    proofs::Comparison comparison = compare(as_candidate(function), reference);
    if (comparison.verdict == Verdict::undecided && comparison.reason.empty()) {
      comparison.reason = function.incomplete_reason.empty() ? "it may not return" : function.incomplete_reason;
    }
    if (!reference.preconditions.empty())
      comparison.assumptions.emplace(comparison.assumptions.begin(), reference.preconditions);
    json_ ? print_json(function.name, comparison) : print_text(function.name, comparison);
    if (comparison.verdict == Verdict::undecided) return Exit::undecided;
    return comparison.verdict == Verdict::proved ? Exit::as_required : Exit::refuted;
  }

  review::Unit compile() const {
    const std::filesystem::path path = std::filesystem::absolute(file_);
    review::StandaloneSource source{.path = path.filename(),
                                    .text = review::read_file(file_),
                                    .architecture = architecture_,
                                    .flags = {"-femit-all-decls", "-iquote", path.parent_path()},
                                    .trusted = true};
    // Another architecture's C library is rarely installed.
    if (architecture_ != "x86_64") source.flags.emplace_back("-ffreestanding");
    const review::Compilation alone = compile_standalone(source);
    if (alone.unit.ir) return alone.unit;
    source.flags.insert(source.flags.end(), {"-include", "models/plain.h"});
    const review::Compilation helped = compile_standalone(source);
    if (helped.unit.ir) return helped.unit;
    const std::string& fewer =
        helped.diagnostics.size() < alone.diagnostics.size() ? helped.diagnostics : alone.diagnostics;
    throw std::runtime_error(file_ + " does not compile:\n" + review::printable(review::trimmed(fewer)));
  }

  std::string only_function(const review::PlainFile& file) const {
    const std::vector<std::string> names = file.entry_points();
    if (names.size() == 1) return names[0];
    if (names.empty()) throw std::runtime_error(file_ + " defines no function that could be compared");
    throw std::runtime_error(file_ + " defines " + review::joined(names, ", ") + ": choose one with --function");
  }

  void print_text(const std::string& name, const proofs::Comparison& comparison) const {
    const auto& [verdict, strategy, reason, assumptions, counterexample, expected, actual] = comparison;
    const char* relation = verdict == Verdict::proved    ? "equals"
                           : verdict == Verdict::refuted ? "differs from"
                                                         : "against";
    fmt::print("{} {} {} {}: {}\n", painted_verdict(verdict, Verdict::proved), name, relation, reference_,
               verdict == Verdict::undecided ? reason : "by " + strategy);
    if (verdict == Verdict::refuted) {
      fmt::print("  {}\n  {}, where the reference gives {}\n", as_text(counterexample),
                 actual ? fmt::format("it returns {}", *actual) : "C leaves it undefined", expected);
    }
    for (const std::string& assumption : assumptions) fmt::print("  assumed: {}\n", assumption);
  }

  void print_json(const std::string& name, const proofs::Comparison& comparison) const {
    nlohmann::ordered_json result{{"function", name},
                                  {"reference", reference_},
                                  {"result", name_of(comparison.verdict)},
                                  {"strategy", comparison.strategy},
                                  {"assumptions", comparison.assumptions},
                                  {"counterexample", as_json(comparison.counterexample)}};
    if (comparison.verdict == Verdict::undecided) result["reason"] = comparison.reason;
    if (comparison.verdict == Verdict::refuted) {
      result["reference_gives"] = std::to_string(comparison.expected);
      result["function_gives"] = comparison.actual ? std::to_string(*comparison.actual) : "undefined";
    }
    fmt::print("{}\n", result.dump(2));
  }

  std::string file_;
  std::string reference_;
  std::string function_;
  std::string architecture_ = "x86_64";
  bool json_ = false;
};

const Registered<Compare> compare_command{{.name = "compare",
                                           .summary = "Check a plain C function against a reference function",
                                           .examples = {"compare examples/elapsed.c --with counter.elapsed"}}};

}  // namespace
}  // namespace pmu::cli
