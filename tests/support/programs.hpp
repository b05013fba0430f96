// For tests that build and run small programs.
#pragma once

#include "tests/support/kernel.hpp"

namespace pmu::test {

inline const std::string source_dir = PMUPROOF_SOURCE_DIR;
inline const std::string build_dir = std::filesystem::path(PMUPROOF_BINARY).parent_path();

/// The output of a command that must succeed.
inline std::string output_of(std::vector<std::string> arguments, const std::string& input = "") {
  const std::string program = arguments[0];
  const review::Outcome outcome =
      review::run({.arguments = std::move(arguments), .input = input, .time_limit = std::chrono::minutes(20)});
  REQUIRE_MESSAGE(outcome.ok(), program, ": ", outcome.output, outcome.errors);
  return outcome.output;
}

inline std::vector<std::string> operator+(std::vector<std::string> first, const std::vector<std::string>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// `compiler` names the language with -x.
inline std::string compile_and_run(const std::vector<std::string>& compiler, const std::string& source,
                                   const std::string& input = "", const std::vector<std::string>& libraries = {}) {
  const review::TemporaryFolder folder;
  const std::string program = folder.path() / "program";
  output_of(compiler + std::vector<std::string>{"-", "-xnone", "-o", program} + libraries, source);
  return output_of({program}, input);
}

}  // namespace pmu::test
