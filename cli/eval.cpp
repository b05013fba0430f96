#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/obligation_report.hpp"
#include "proofs/reference/functions.hpp"

namespace pmu::cli {
namespace {

class Eval final : public Command {
  void describe(Options& options) override {
    options.add("NAME", &name_, "The function. With none, list them all");
    options.add("ARGUMENT", &arguments_, "key=value, for each parameter");
    options.add("--path", &path_, "For a period filter: print every period until it rests");
    options.json(json_);
  }

  Exit run() override {
    if (name_.empty()) {
      print_functions();
    } else if (path_) {
      print_path(proofs::function_named(name_));
    } else {
      print_result(evaluate(proofs::function_named(name_), arguments_).shown);
    }
    return Exit::as_required;
  }

  void print_functions() const {
    nlohmann::ordered_json all;
    for (const proofs::Function& function : proofs::functions()) {
      if (!json_) fmt::print("{}\n    {}\n", function.signature(), function.summary);
      auto& entry = all["functions"].emplace_back(nlohmann::ordered_json{
          {"name", function.name}, {"summary", function.summary}, {"preconditions", function.preconditions}});
      for (const model::Input& parameter : function.parameters()) entry["parameters"].push_back(parameter.name);
    }
    if (json_) fmt::print("{}\n", all.dump(2));
  }

  void print_result(const model::NamedValues& shown) const {
    if (json_) {
      fmt::print("{}\n", as_json(shown).dump());
    } else {
      fmt::print("{}\n", shown.size() == 1 ? std::to_string(shown[0].second) : as_text(shown));
    }
  }

  void print_path(const proofs::Function& filter) const {
    const std::vector<u64> path = filter_path(filter, arguments_);
    const u64 target = std::max<u64>(evaluate(filter, arguments_).given[1].second, 1);
    if (!json_) {
      fmt::print("{}\n{} {} after {} steps\n", fmt::join(path, " "), path.back() == target ? "reaches" : "sticks at",
                 path.back(), path.size() - 1);
      return;
    }
    nlohmann::ordered_json result{{"reaches_target", path.back() == target}};
    for (const u64 period : path) result["path"].push_back(std::to_string(period));
    fmt::print("{}\n", result.dump());
  }

  std::string name_;
  std::vector<std::string> arguments_;
  bool path_ = false;
  bool json_ = false;
};

const Registered<Eval> eval{{.name = "eval",
                             .summary = "Run a reference function",
                             .examples = {"eval counter.elapsed previous=250 reading=4 width=8",
                                          "eval period.filter period=1000 target=9 --path", "eval"}}};

}  // namespace
}  // namespace pmu::cli
