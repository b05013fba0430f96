// Each stated limit gives a refusal or `undecided`, under a cap on memory and time.
#include "review/mail/limits.hpp"

#include <fmt/core.h>

#include "review/kernel/clang.hpp"
#include "tests/review/mail/sample.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

/// A minute, and this much address space.
Outcome within_caps(std::vector<std::string> arguments, const std::string& input = "",
                    [[maybe_unused]] std::uint64_t mebibytes = 1024) {
  arguments.insert(arguments.end(), {"--jobs", "1"});
  Command command = pmuproof_command(std::move(arguments), input);
  command.time_limit = std::chrono::minutes(1);
#ifndef PMUPROOF_SANITIZED  // ASan reserves terabytes of addresses
  command.memory_limit = mebibytes << 20;
#endif
  return run(command);
}

Outcome check_within_caps(const std::string& input, std::uint64_t mebibytes = 1024) {
  return within_caps({"check", "-"}, input, mebibytes);
}

}  // namespace

TEST_CASE("a claim that is too hard is undecided within 1 GiB and a minute") {
  // Only the factors of a large number tell the two sides apart.
  const Outcome outcome =
      check_within_caps(diff_of("kernel/events/hard.c", "int f(u32 a, u32 b)\n{\n\treturn 0;\n}\n",
                                "int f(u32 a, u32 b)\n{\n\treturn (u64)a * b == 0xbdbe8f114e44eadfULL;\n}\n"));
  CHECK_MESSAGE(outcome.status == 3, outcome.errors);
  CHECK_CONTAINS(outcome.output, "the solver's limit was reached");
}

#ifndef PMUPROOF_SANITIZED
TEST_CASE("too little memory is an error, not a verdict") {
  const Outcome outcome = check_within_caps(
      diff_of("kernel/events/x.c", "int f(void)\n{\n\treturn 0;\n}\n", "int f(void)\n{\n\treturn 1;\n}\n"), 500);
  CHECK(outcome.status == 2);
  CHECK_CONTAINS(outcome.errors, "pmuproof: ");
}
#endif

TEST_CASE("the limits hold within 1 GiB and a minute") {
  const auto capped = [](const std::string& input) {
    const Outcome outcome = check_within_caps(input);
    CHECK(outcome.status == 2);
    return outcome.errors;
  };
  const auto repeated = [](const std::string& text, std::size_t times) { return joined(std::vector(times, text), ""); };
  const std::string mebibyte = run({.arguments = {"gzip"}, .input = std::string(std::size_t{1} << 20, 'x')}).output;
  CHECK_CONTAINS(capped(repeated(mebibyte, 4096)), "larger than the limit of 64 MiB");
  CHECK_CONTAINS(capped(repeated(sample_mail(), most_mails + 1)), "more than 5000 mails");
  CHECK_CONTAINS(capped(repeated("commit 0123456789\n" + sample_diff(), most_patches + 1)),
                 "more than the limit of 1000");
  CHECK_CONTAINS(capped(repeated(sample_diff(), most_files_in_patch + 1)), "more than 2000 files");
  CHECK_CONTAINS(capped(std::string(std::size_t{60} << 20, '\n') + "x"), "no unified diff");
  CHECK_CONTAINS(capped("x" + std::string(std::size_t{60} << 20, '\n')), "lines");
}

TEST_CASE("a range of too many commits is refused") {
  const FakeTree repository({{"Makefile", ""}, {"Kconfig", ""}});
  std::string commits;
  for (std::size_t count = 0; count < most_patches + 2; ++count)
    commits += "commit refs/heads/main\ncommitter A <a@example.org> 0 +0000\ndata 0\n\n";
  REQUIRE(
      run({.arguments = {"sh", "-ec", "git init -q; git fast-import"}, .input = commits, .folder = repository.path()})
          .ok());
  const Outcome outcome = within_caps({"check", "--tree", repository.path(), "--range", "main~1001..main"});
  CHECK(outcome.status == 2);
  CHECK_CONTAINS(outcome.errors, "1001 commits are more than the limit of 1000");
}

namespace {

/// Defines `TWICE_<depth>` as 2^depth copies of a text.
std::string doubling_macros(const std::string& text, int depth) {
  std::string macros = "#define TWICE_0 " + text + "\n";
  for (int level = 0; level < depth; ++level)
    macros += fmt::format("#define TWICE_{} TWICE_{} TWICE_{}\n", level + 1, level, level);
  return macros;
}

/// The diff of a file that is shown whole, with its "@" changed from 1 to 2.
std::string changing(const std::string& code) {
  return diff_of("kernel/events/x.c", replaced(code, "@", "1"), replaced(code, "@", "2"));
}

}  // namespace

TEST_CASE("Clang is stopped at its time limit") {
  const std::string endless = doubling_macros("", 60) + "TWICE_60\n";
  ClangJob job{.product = ClangJob::Product::messages, .path = "endless.c", .texts = {{"endless.c", &endless}}};
  CHECK(job.time_limit == std::chrono::seconds(120));
  job.time_limit = std::chrono::seconds(1);
  CHECK(failure_of([&] { run_clang(job); }) == "Clang did not finish endless.c in 1 s");
}

TEST_CASE("Clang is stopped at its memory limit, in the front end and in the assembler") {
  const std::string text = "\"" + std::string(1 << 16, 'x') + "\"";
  const std::vector<std::string> arguments{"check", "-", "--tree", debian_tree(), "--arch", "x86_64"};
  pmuproof(arguments, diff_of("kernel/events/x.c", "", "int prepared;\n"));
  for (const std::string& code : {doubling_macros(text, 15) + "char large[] = TWICE_15;\n",
                                  "asm(\".rept 1000000\\n.ascii \\\"\" " + text + " \"\\\"\\n.endr\");\n"}) {
    const Outcome outcome = within_caps(arguments, diff_of("kernel/events/x.c", "", code), 4096);
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.errors, "its 2 GiB of memory");
  }
}

TEST_CASE("a table that is too large is undecided") {
  const Outcome outcome = check_within_caps(
      changing("int f(int i)\n{\n\tstatic const int table[1000001] = {[1000000] = @};\n\treturn table[i];\n}\n"));
  CHECK_MESSAGE(outcome.status == 3, outcome.errors);
  CHECK_CONTAINS(outcome.output, "more than 1000000 entries");
}
