// Runs that collide, die or find no room leave the cache usable; and commits as a series.
#include "review/mail/range.hpp"
#include "review/system/parallel.hpp"
#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;
namespace fs = std::filesystem;

TEST_CASE("a cache survives a kill, an interrupt, a full disk and two runs at once") {
  const TemporaryFolder cache;
  std::string diff = kernel_diff("arch/x86/events/probe.c", "{\n\treturn 0;", "{\n\treturn 1 - 1;");
  const auto under = [&](const std::string& script) {
    Command command = pmuproof_command({"check", "-", "--tree", debian_tree(), "--arch", "x86_64"}, diff);
    command.environment = {"XDG_CACHE_HOME=" + cache.path().string()};
    command.arguments.insert(command.arguments.begin(), {"sh", "-c", script + " \"$@\"", "sh"});
    return run(command);
  };
  // `timeout` signals the whole process group, as a terminal does. Preparing takes far longer than this.
  CHECK_FALSE(under("timeout -s KILL 0.3").ok());
  CHECK_FALSE(under("timeout -s INT 0.3").ok());
  const Outcome no_room = under("trap '' XFSZ; ulimit -f 8;");
  CHECK(no_room.status == 2);
  CHECK(no_room.output.empty());

  const fs::path scratch = cache.path() / "pmuproof/scratch";
  REQUIRE_FALSE(fs::is_empty(scratch));
  for (const fs::directory_entry& left : fs::directory_iterator(scratch)) {
    fs::last_write_time(left, fs::file_time_type::clock::now() - std::chrono::hours(1));
  }
  std::vector<Outcome> outcomes(2);
  with_threads(2, [&] { for_each_index(2, [&](std::size_t index) { outcomes[index] = under(""); }); });
  for (const Outcome& outcome : outcomes) CHECK_MESSAGE(outcome.status == 0, outcome.output, outcome.errors);
  CHECK(outcomes[0].output == outcomes[1].output);
  CHECK(fs::is_empty(scratch));

  // With the tree prepared, the same befalls a compile and the entry that it leaves.
  for (const std::string script :
       {"timeout -s KILL 0.05", "timeout -s KILL 0.15", "timeout -s INT 0.25", "trap '' XFSZ; ulimit -f 64;"}) {
    diff = kernel_diff("arch/x86/events/probe.c", "{\n\treturn 0;", "{\n\treturn 0 * sizeof \"" + script + "\";");
    const Outcome stopped = under(script);
    CHECK((stopped.ok() ? stopped.output == outcomes[0].output : stopped.status != 1));
    CHECK_MESSAGE(under("").output == outcomes[0].output, script);
  }
  CHECK_FALSE(fs::exists(debian_tree() / "include/generated"));
}

TEST_CASE("a range gives its commits, and the tree that they start from") {
  const FakeTree repository({{"kernel/a.c", "a\n"}, {"kernel/b.c", "b\n"}});
  const auto git = [&](const std::string& script) {
    const Outcome outcome = run({.arguments = {"sh", "-ec", script}, .folder = repository.path()});
    REQUIRE_MESSAGE(outcome.ok(), outcome.errors);
  };
  git("git init -q; git config user.name A; git config user.email a@example.org; git add .; git commit -qm Start;"
      "git tag start; git config diff.noprefix true; git config color.ui always; git config diff.external false;"
      "echo more >> kernel/a.c; git commit -qam One -m 'No functional change.';"
      "git mv kernel/b.c kernel/c.c; git commit -qm Two; echo unsaved > kernel/a.c");
  const CommitRange range = read_range(repository.path(), "start..HEAD");
  REQUIRE(range.series.patches.size() == 2);
  CHECK(range.series.patches[0].subject == "One");
  CHECK_CONTAINS(range.series.patches[0].message, "No functional change.");
  CHECK(range.series.patches[1].files.at(0).new_path == "kernel/c.c");
  CHECK(read_file(range.base / "kernel/a.c") == "a\n");
  CHECK(read_file(repository.path() / "kernel/a.c") == "unsaved\n");
  git("git diff --cached --quiet");
  CHECK_CONTAINS(failure_of([&] { read_range(repository.path(), "HEAD..HEAD"); }), "holds no commits");
  CHECK_CONTAINS(failure_of([&] { read_range(repository.path(), "nowhere..HEAD"); }), "cannot list the commits");
  CHECK_CONTAINS(failure_of([&] { read_range(repository.path(), "--output=x..y"); }), "--range takes A..B");
}
