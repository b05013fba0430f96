// Parses the command line, runs one command, and turns its failure into a message and an exit code.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include "cli/command.hpp"
#include "cli/manual.hpp"
#include "cli/terminal.hpp"
#include "proofs/version.hpp"
#include "review/system/fatal.hpp"
#include "review/system/text.hpp"
#include "review/version.hpp"

namespace pmu::cli {
namespace {

constexpr const char* exit_codes =
    "Exit codes: 0 all as required, 1 refuted, 2 bad usage or input, 3 nothing refuted but something undecided.";

void add_option(CLI::App& parser, const Option& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    parser.add_flag(option.name, **flag, option.help);
    return;
  }
  CLI::Option* added =
      std::visit([&](auto* target) { return parser.add_option(option.name, *target, option.help); }, option.target);
  added->type_name(option.value_name)->required(option.is_required);
  // "--context a.h fix.patch" names one header and one patch.
  if (added->nonpositional()) added->allow_extra_args(false);
  // An unset shell variable must not choose the default.
  added->check([](const std::string& value) { return value.empty() ? "it is empty" : ""; });
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
  if (std::holds_alternative<unsigned*>(option.target)) {
    added->check(CLI::Range(option.bounds.first, option.bounds.second).description(""));
  }
}

std::string example_lines(const std::vector<std::string>& examples) {
  std::string text = "Examples:\n";
  for (const std::string& example : examples) text += "  pmuproof " + example + "\n";
  return text + "\n" + exit_codes;
}

void add_commands(CLI::App& program) {
  std::ranges::sort(commands(), {}, [](const Registration& entry) { return entry.help.name; });
  std::vector<std::string> first_examples;
  for (const auto& [help, command] : commands()) {
    CLI::App* parser = program.add_subcommand(help.name, help.summary)->footer(example_lines(help.examples));
    Options options;
    command->describe(options);
    for (const Option& option : options.all()) add_option(*parser, option);
    if (!help.examples.empty()) first_examples.push_back(help.examples.front());
  }
  program.footer(example_lines(first_examples));
}

Exit run(int argc, char** argv) {
  CLI::App program{"Proves the arithmetic of Linux perf drivers, and checks patches against it.", "pmuproof"};
  program.require_subcommand(0, 1);
  program.set_version_flag("--version", [] {
    return "pmuproof " PMUPROOF_VERSION " (Z3 " + proofs::z3_version() + ", LLVM " + review::llvm_version() + ")";
  });
  program.add_flag_callback(
      "--man",
      [] {
        std::cout << manual();
        throw CLI::Success();
      },
      "Print the man page, in roff");
  add_commands(program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return Exit::as_required;
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.get_subcommands();
    const std::string command = chosen.empty() ? "" : chosen.front()->get_name() + " ";
    throw std::runtime_error(std::string(error.what()) + "; see 'pmuproof " + command + "--help'");
  }
  for (const auto& [help, command] : commands()) {
    if (program.got_subcommand(help.name)) return command->run();
  }
  std::cerr << program.help();
  return Exit::bad_input;
}

}  // namespace
}  // namespace pmu::cli

int main(int argc, char** argv) {
  using pmu::cli::Exit;
  // LLVM would abort, or exit with the code for "refuted".
  pmu::review::on_fatal_error([](const char* reason) {
    std::cerr << "pmuproof: " << reason << '\n';
    std::_Exit(static_cast<int>(Exit::bad_input));
  });
  try {
    const Exit outcome = pmu::cli::run(argc, argv);
    // A report lost to a full disk must not look like a pass.
    if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::runtime_error("cannot write to standard output");
    }
    return static_cast<int>(outcome);
  } catch (const std::exception& error) {
    pmu::cli::show_progress("");
    const bool out_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::cerr << "pmuproof: " << pmu::review::printable(out_of_memory ? "out of memory" : error.what()) << '\n';
    return static_cast<int>(Exit::bad_input);
  }
}
