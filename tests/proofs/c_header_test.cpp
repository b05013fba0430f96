#include <algorithm>

#include "proofs/reference/comparison.hpp"
#include "review/execute/plain_function.hpp"
#include "review/kernel/clang.hpp"
#include "review/kernel/standalone.hpp"
#include "review/kernel/workspace.hpp"
#include "tests/support/programs.hpp"

using namespace pmu;
using namespace pmu::test;

namespace {

/// A function of plain values that calls the printed one, and gives its `output`th result.
std::string caller_of(const proofs::Function& function, std::size_t output) {
  const model::NamedValues shown = function.run({}, 64).shown;
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const model::Input& input : function.parameters()) {
    const bool stored = std::ranges::count(shown, input.name, [](const auto& one) { return one.first; }) != 0;
    parameters.push_back((input.kind == model::Input::Kind::flag ? "bool " : "uint64_t ") + std::string(input.name));
    arguments.push_back((stored ? "&" : "") + std::string(input.name));
  }
  const std::string call = function.c_name() + "(" + review::joined(arguments, ", ") + ")";
  const std::string head =
      "uint64_t " + function.c_name() + std::to_string(output) + "(" + review::joined(parameters, ", ") + ")";
  return head + ";\n" + head + " { return " + call +
         (shown.size() == 1 ? "" : ", " + std::string(shown[output].first)) + "; }\n";
}

template <class Visit>
void for_each_output(Visit visit) {
  for (const proofs::Function& function : proofs::functions()) {
    if (function.c_function == nullptr) continue;
    for (std::size_t output = 0; output < function.run({}, 64).shown.size(); ++output) visit(function, output);
  }
}

std::string with_callers() {
  std::string text = proofs::c_header();
  for_each_output([&](const proofs::Function& function, std::size_t output) { text += caller_of(function, output); });
  return text;
}

}  // namespace

TEST_CASE("the printed C, read back, equals the templates") {
  const review::Compilation compiled =
      review::compile_standalone({.path = "pmu.c", .text = with_callers(), .trusted = true});
  REQUIRE_MESSAGE(compiled.unit.ir, compiled.diagnostics);
  const review::PlainFile file(compiled.unit);
  for_each_output([&](const proofs::Function& function, std::size_t output) {
    const model::TermPool pool;
    const review::PlainFunction c = file.run(function.c_name() + std::to_string(output));
    const model::Formula reference = function.formula();
    model::Substitution arguments;
    for (std::size_t index = 0; index < c.parameters.size(); ++index) {
      arguments[c.parameters[index].term] = resize(reference.variables[index], c.parameters[index].term.width());
    }
    const model::Term wrong = c.undefined | c.incomplete | ne(c.result, reference.shown[output].second);
    CHECK_MESSAGE(solve(reference.assumed & substitute(wrong, arguments)).satisfiable == model::Satisfiable::no,
                  function.name);
  });
}

TEST_CASE("it compiles in user space without a warning, beside a program's own u64") {
  const std::string text = "typedef unsigned long long u64;\n" + with_callers() + "u64 after;\n";
  for (const char* compiler : {"gcc", "clang-19"}) {
    output_of(
        {compiler, "-xc", "-std=c99", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", "-fsyntax-only", "-"},
        text);
  }
  CHECK(compile_and_run({"g++", "-xc++"},
                        proofs::c_header() +
                            "int main() { __builtin_printf(\"%d\", int(pmu_counter_elapsed(250, 4, 8))); }") == "10");
}

TEST_CASE("it links in the kernel, on i386 too") {
  const review::Workspace workspace({.root = debian_tree()});
  const review::TemporaryFolder folder;
  const std::string object = folder.path() / "printed.o";
  const std::string path = "kernel/events/core.c";
  for (const char* architecture : {"x86_64", "i386"}) {
    const review::Prepared& prepared =
        *workspace.target_for(review::Snapshot(workspace.tree()), path, review::Architecture::named(architecture))
             .prepared;
    // Kbuild's own flags, on the real folders and without our models.
    std::vector<std::string> command{"clang-19", "-O2", "-c", "-o", object, "-xc", "-"};
    for (const std::string& flag : prepared.flags(path)) {
      if (review::contains(flag, review::resource_root)) continue;
      command.push_back(review::replaced(review::replaced(flag, review::source_root, (debian_tree() / "").string()),
                                         review::generated_root, (prepared.generated().root() / "").string()));
    }
    output_of(command, "#include <linux/perf_event.h>\n" + with_callers());
    CHECK_CONTAINS(output_of({"llvm-nm-19", "--defined-only", object}), "pmu_period_target0");
    // A 64-bit `/` would call the compiler's __udivdi3, which the kernel does not have.
    const std::string needed = output_of({"llvm-nm-19", "--undefined-only", "--just-symbol-name", object});
    for (const std::string_view symbol : review::lines_of(needed)) {
      CHECK_MESSAGE((symbol == "div64_u64" || symbol == "__fentry__" || symbol.starts_with("__x86_")), symbol);
    }
  }
}
