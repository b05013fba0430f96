#include <atomic>

#include "review/system/digest.hpp"
#include "review/system/error.hpp"
#include "review/system/parallel.hpp"
#include "review/system/resources.hpp"
#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;

TEST_CASE("a process gets its input, and gives back both streams and its status") {
  const std::string large(1 << 20, 'x');
  const Outcome outcome = run(
      {.arguments = {"sh", "-c", "cat; echo \"$GIVEN$HOME\" >&2; exit 3"}, .input = large, .environment = {"GIVEN=1"}});
  CHECK(outcome.output == large);
  CHECK(outcome.errors == "1\n");
  CHECK(outcome.status == 3);
  CHECK(run({.arguments = {"sleep", "600"}, .time_limit = std::chrono::seconds(0)}).timed_out);
  CHECK_CONTAINS(failure_of([] { run({.arguments = {"no-such-program"}}); }), "no-such-program is needed");
}

TEST_CASE("control characters are spelled out") {
  CHECK(printable("a\x1b[2J\r\x07\xc2\x9b\xe2\x80\xae\xff") == "a\\x1b[2J\\x0d\\x07\\x9b\\u202e\\xff");
  CHECK(printable("Andr\xc3\xa9\t\n") == "Andr\xc3\xa9\t\n");
}

TEST_CASE("a digest tells where its parts are divided") { CHECK(digest({"ab", "c"}) != digest({"a", "bc"})); }

TEST_CASE("the resources are the project's files") {
  for (const Resource& each : resources()) {
    CHECK(each.text == read_file(PMUPROOF_SOURCE_DIR "/review/" + std::string(each.path)));
    CHECK(each.text == read_file(resource_folder() / each.path));
  }
  CHECK_FALSE(resource("models/primitives.h").empty());
}

TEST_CASE("a memo finds a result only while its inputs are the same") {
  const TemporaryFolder drafts(scratch_folder());
  std::map<std::string, std::string> state{{"header", "1"}};
  const Memo memo(digest({drafts.path().string()}), [&](const std::string& input) { return state[input]; });
  const auto keep = [&](const std::string& result, bool held_still) {
    write_file(drafts.path() / result, result);
    memo.keep(drafts.path() / result, {"header", "absent"}, held_still);
  };
  keep("edited meanwhile", false);
  CHECK_FALSE(memo.find());
  keep("first", true);
  state["header"] = "2";
  CHECK_FALSE(memo.find());
  keep("second", true);
  state["header"] = "1";
  CHECK(read_file(memo.find()->path) == "first");
  state["absent"] = "present";
  CHECK_FALSE(memo.find());
}

TEST_CASE("threads make a value once, and the first failure is the one that is thrown") {
  with_threads(4, [] {
    OnceEach<std::size_t, std::size_t> squares;
    std::atomic<int> made = 0;
    std::atomic<std::size_t> sum = 0;
    for_each_index(100, [&](std::size_t index) {
      sum += squares.get(index % 5, [&] {
        for_each_index(3, [&](std::size_t) { ++made; });
        return (index % 5) * (index % 5);
      });
    });
    CHECK(made == 15);
    CHECK(sum == 600);
    const auto fail_from_ten = [](std::size_t index) {
      if (index >= 10) throw InputError(std::to_string(index));
    };
    CHECK(failure_of([&] { for_each_index(100, fail_from_ten); }) == "10");
  });
}
