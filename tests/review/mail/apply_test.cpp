#include <random>

#include "review/mail/diff.hpp"
#include "tests/review/mail/sample.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

Applied applied(const std::string& diff, const std::string& text) {
  return apply_hunks(parse_diff(diff, {"diff"}).files.at(0), text);
}

std::string why_not(const std::string& text) {
  return failure_of([&] { applied(sample_diff(), text); });
}

}  // namespace

TEST_CASE("a hunk applies at an offset, and the changed lines are numbered as in the files") {
  const Applied result = applied(sample_diff(), "int one;\nint two;\n" + old_text);
  CHECK(result.text == "int one;\nint two;\n" + new_text);
  CHECK(result.removed == std::set<unsigned>{9});
  CHECK(result.added == std::set<unsigned>{9});
  CHECK(applied(sample_diff(), old_text + old_text).text == new_text + old_text);
}

TEST_CASE("a hunk that does not apply says why") {
  CHECK(why_not(new_text) == "hunk 1 of drivers/perf/sample.c (at line 4): it is already applied, at line 4");
  const std::string differing = why_not("\n" + replaced(old_text, "- 1;", "- 2;"));
  CHECK_CONTAINS(differing, "these lines differ\n  patch, line 7: \"u64 mask = BIT_ULL(width) - 1;\"");
  CHECK_CONTAINS(differing, "tree, line 6: \"u64 mask = BIT_ULL(width) - 2;\"");
  CHECK_CONTAINS(why_not(replaced(old_text, "u64 mask", "u64\tmask")), "tabs were turned into spaces");
  CHECK_CONTAINS(why_not(replaced(old_text, "int last;", "int last; ")), "white space");
  CHECK_CONTAINS(why_not("int other;\n"), "none of its lines");
}

TEST_CASE("an addition at the end of a file is not applied twice") {
  const std::string diff = diff_of(sample_path, old_text, old_text + "int more;\n");
  CHECK_CONTAINS(failure_of([&] { applied(diff, old_text + "int more;\n"); }), "already applied");
}

TEST_CASE("whatever diff says of two texts turns the one into the other") {
  std::mt19937 random(1);
  const std::vector<std::string> lines{"a\n",    "b\n",           "\n",    "-- \n",     "- \n", "++ x\n",
                                       "-- x\n", "@@ -1 +1 @@\n", "\tc\n", "diff -u\n", "1\n"};
  const auto any_line = [&] { return lines[random() % lines.size()]; };
  for (int round = 0; round < 300; ++round) {
    std::string before = "first\n";
    std::string after = round % 3 == 0 ? "other\n" : before;
    for (int line = 0; line < 40; ++line) {
      const std::string common = any_line();
      if (random() % 12 != 0) before += common;
      after += random() % 12 != 0 ? common : any_line();
    }
    if (round % 4 == 0) before += "no newline";
    if (round % 6 == 0) after += "no newline";
    const std::string diff = diff_of("kernel/x.c", before, after);
    INFO(diff);
    if (before != after) CHECK(applied(diff, before).text == after);
  }
}
