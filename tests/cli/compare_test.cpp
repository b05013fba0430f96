#include <nlohmann/json.hpp>

#include "tests/support/programs.hpp"

using namespace pmu::review;
using namespace pmu::test;
using nlohmann::json;

namespace {

Outcome compare(const std::string& text, const std::string& options = "--with counter.elapsed") {
  const FakeTree folder({{"my idea.c", text}, {"local.h", "#define ONE 1ULL\n"}});
  return pmuproof(std::vector<std::string>{"compare", folder.path() / "my idea.c", "--json"} + shell_words(options));
}

std::string read_as(const std::string& body) {
  return "static inline u64 f(int width, u64 reading, u64 previous) {" + body + "}\n";
}

}  // namespace

TEST_CASE("other ways to write a read are proved equal") {
  CHECK(compare(read_as("int s = 64 - width; return ((reading << s) - (previous << s)) >> s;")).status == 0);
  CHECK(compare(read_as("u64 m = 0; while (width--) m = 2 * m + 1; return (reading - previous) & m;")).status == 0);
  CHECK(compare("\xef\xbb\xbf#include <stdint.h>\r\n#include \"local.h\"\r\ntypedef unsigned long long u64;\r\n" +
                read_as("return (reading - previous) & ((ONE << (width - 1) << 1) - 1);"))
            .status == 0);
  CHECK(
      compare("u64 f(u64 period, u64 target) { s64 d = target - period; return period + (d + (d < 0 ? -7 : 7)) / 8; }",
              "--with period.kernel_filter")
          .status == 0);
}

TEST_CASE("an undefined shift refutes, at the width of long") {
  const std::string text = read_as("return (reading - previous) & ((1UL << width) - 1);");
  for (const auto& [architecture, width] : {std::pair("x86_64", "64"), std::pair("i386", "32")}) {
    const Outcome outcome = compare(text, std::string("--with counter.elapsed --arch ") + architecture);
    REQUIRE_MESSAGE(outcome.status == 1, outcome.output, outcome.errors);
    CHECK(json::parse(outcome.output)["counterexample"]["width"] == width);
    CHECK(json::parse(outcome.output)["function_gives"] == "undefined");
  }
}

TEST_CASE("a narrow parameter is an assumption, and a narrow result is not") {
  const Outcome parameter = compare("u64 f(u32 a, u32 b) { return max(a, b); }", "--with bits.larger");
  CHECK(parameter.status == 0);
  CHECK_CONTAINS(parameter.output, "a fits its 32-bit type");
  CHECK(compare("u32 f(u64 a, u64 b) { return max(a, b); }", "--with bits.larger").status == 1);
}

TEST_CASE("what cannot be followed is undecided") {
  CHECK(compare("u64 outside(u64);\n" + read_as("return outside(reading - previous);")).status == 3);
  CHECK(compare("u64 f(u64 a, u64 b) { while (a < b) a++; return a; }", "--with bits.larger").status == 3);
}

TEST_CASE("compare refuses what it cannot match") {
  const std::string right = read_as("return (reading - previous) & GENMASK_ULL(width - 1, 0);");
  const std::string two = right + "int g(void) { return 0; }\n";
  CHECK(compare(two, "--with counter.elapsed --function f").status == 0);
  const std::pair<Outcome, std::string> refusals[] = {
      {compare(two), "choose one with --function"},
      {compare(""), "defines no function"},
      {compare("Dear all,"), "does not compile"},
      {compare("u64 f(u64 old, u64 now, int width) { return now - old; }"), "(old, now, width) are not those of"},
      {compare(right, "--with counter.update"), "no single result"},
      {compare(right, "--with counter.elapsed --arch vax"), "vax"},
  };
  for (const auto& [outcome, reason] : refusals) {
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.errors, reason);
  }
}
