// What a counterexample shows, and what replaying it must not do.
#include "tests/review/contracts/driver.hpp"
#include "tests/support/programs.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

Difference difference_in(const std::string& text) {
  const Judgement judgement = judge_patch(text);
  REQUIRE_MESSAGE(judgement.differences.size() == 1, account_of(judgement));
  return judgement.differences[0];
}

}  // namespace

TEST_CASE("the reproducer of a difference prints both results") {
  CHECK(compile_and_run({"cc", "-xc"},
                        difference_in("u32 f(u32 x) { return x == 77 ? x * [[3|||5]] : 0; }").reproducer) ==
        "before: 231 (0xe7)\nafter: 385 (0x181)\n");
}

TEST_CASE("a stranger's names stay text in a reproducer") {
  const Difference difference = difference_in(R"(
    u32 source(void) asm("*/ \" %n\n#error");
    u32 f(void) asm("\"*/ %n\n#error");
    u32 f(void) { return source() + [[1|||2]]; })");
  CHECK(compile_and_run({"cc", "-Wall", "-Werror", "-xc"}, difference.reproducer) ==
        "before: 1 (0x1)\nafter: 2 (0x2)\n");
}

TEST_CASE("a replay runs no call and no assembly") {
  const TemporaryFolder folder;
  const Difference difference =
      difference_in("int system(const char *);\nint f(void) { system(\"touch " + (folder.path() / "ran").string() +
                    "\"); asm volatile(\"ud2\"); return [[1|||2]]; }");
  CHECK(difference.not_replayed.empty());
  CHECK(difference.after == "2");
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a union's bytes are named by the member that the code uses") {
  const auto input_of = [](const std::string& member) {
    return difference_in(
               "struct s { union { u64 address; struct { u32 low, high; }; u64 config1; }; };\n"
               "u64 f(struct s *p) { return p->" +
               member + " + [[1|||2]]; }")
        .inputs.at(0)
        .first;
  };
  CHECK(input_of("config1") == "p->config1");
  CHECK(input_of("low") == "p->low");
  CHECK(input_of("high") == "p->high");
}
