// What the program prints for a person: colour, help and versions.
#include "tests/support/programs.hpp"

using namespace pmu::review;
using namespace pmu::test;

TEST_CASE("colour follows the terminal and NO_COLOR") {
  const auto is_coloured = [](const std::string& setting) {
    const std::string command = setting + " '" PMUPROOF_BINARY "' prove counter.elapsed";
    const std::string shown = output_of({"script", "--quiet", "--return", "--command", command, "/dev/null"});
    CHECK_CONTAINS(shown, "proved");
    return contains(shown, "\033[32m");
  };
  CHECK(is_coloured("TERM=xterm"));
  CHECK(is_coloured("TERM=xterm NO_COLOR="));
  CHECK_FALSE(is_coloured("TERM=xterm NO_COLOR=1"));
  CHECK_FALSE(is_coloured("TERM=dumb"));
  CHECK_FALSE(contains(pmuproof({"prove", "counter.elapsed"}).output, "\033"));
}

TEST_CASE("each command's help has an example of it") {
  for (const std::string command :
       {"list", "prove", "exhaust", "check", "audit", "compare", "eval", "pack", "unpack", "emit"}) {
    CHECK_CONTAINS(pmuproof({command, "--help"}).output, "Examples:\n  pmuproof " + command);
  }
}
