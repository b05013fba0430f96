// Patched states of a tree, and compiling them through the cache.
#include "review/kernel/bitcode.hpp"
#include "review/kernel/workspace.hpp"
#include "review/mail/diff.hpp"
#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

Step step_of(const std::string& diff, const Snapshot& before) {
  return apply_patch({.files = parse_diff(diff, {"diff"}).files}, before);
}

}  // namespace

TEST_CASE("patches stack in memory, with new, renamed and deleted files") {
  const FakeTree folder({{"kernel/a.c", "a\n"}, {"kernel/b.c", "b\n"}});
  const Tree tree(folder.path());
  const Step first = step_of(diff_of("kernel/c.c", "", "c\n") + diff_of("kernel/b.c", "b\n", "") +
                                 "diff --git a/kernel/a.c b/kernel/d.c\nrename from kernel/a.c\nrename to kernel/d.c\n",
                             Snapshot(tree));
  const Step second = step_of(diff_of("kernel/d.c", "a\n", "a\nd\n"), first.after);
  CHECK(second.after.files_under("kernel") == std::vector<std::string>{"kernel/c.c", "kernel/d.c"});
  CHECK(second.after.read("kernel/d.c") == "a\nd\n");
  CHECK(second.added == Lines{{"kernel/d.c", {2}}});
  CHECK(Snapshot(tree).files_under("kernel") == std::vector<std::string>{"kernel/a.c", "kernel/b.c"});

  const auto why_not = [&](const std::string& diff) { return failure_of([&] { step_of(diff, first.after); }); };
  CHECK_CONTAINS(why_not(diff_of("kernel/c.c", "", "c\n")), "exists already");
  CHECK_CONTAINS(why_not(diff_of("kernel/b.c", "b\n", "c\n")), "is not in the tree");
  std::filesystem::create_directory_symlink(folder.path() / "kernel", folder.path() / "lib");
  CHECK_CONTAINS(why_not(diff_of("lib/a.c", "a\n", "b\n")), "lib is a symbolic link");
}

TEST_CASE("a patch applies whole or not at all") {
  const std::string text = "a\n1\n2\n3\n4\n5\n6\n7\n8\nb\n";
  const FakeTree folder({{"kernel/a.c", text}});
  const Tree tree(folder.path());
  const Snapshot start(tree);
  const auto why_not = [&](const std::string& diff) { return failure_of([&] { step_of(diff, start); }); };
  const std::string first_edited = edited(text, "a", "x");
  CHECK_CONTAINS(why_not(diff_of("kernel/a.c", edited(text, "b", "c"), edited(first_edited, "b", "d"))), "hunk 2");
  CHECK_CONTAINS(why_not(diff_of("kernel/a.c", text, first_edited) + diff_of("kernel/b.c", "b\n", "c\n")),
                 "kernel/b.c");
  CHECK(start.read("kernel/a.c") == text);
}

TEST_CASE("the assembler includes no file, with or without a precompiled header") {
  const FakeTree outside({{"secret", ".error \"it was read\"\n"}, {"other", ""}});
  const Workspace workspace({.root = debian_tree()});
  const std::string path = "kernel/events/added.c";
  Snapshot snapshot(workspace.tree());
  snapshot.set(
      path, "#include <linux/stringify.h>\nasm(\".include \\\"" + (outside.path() / "secret").string() + "\\\"\");\n");
  const Target target = workspace.target_for(snapshot, path, Architecture::named("x86_64"));
  for (const Preamble preamble : {Preamble::plain, Preamble::precompiled})
    CHECK(compile_file(snapshot, path, target, preamble).error == "");
}

TEST_CASE("the cache never gives a stale unit") {
  const Workspace workspace({.root = debian_tree()});
  const std::string path = "kernel/events/added.c";
  Snapshot snapshot(workspace.tree());
  snapshot.set(path, "#include <linux/stringify.h>\n#include \"added.h\"\nint NAME;\n");
  const Target target = workspace.target_for(snapshot, path, Architecture::named("x86_64"));
  for (const Preamble preamble : {Preamble::plain, Preamble::precompiled}) {
    const auto defines = [&](const std::string& name) {
      const Compiled compiled = compile_file(snapshot, path, target, preamble);
      REQUIRE_MESSAGE(compiled.ir, compiled.error);
      return symbols_in(*compiled.ir).contains(name);
    };
    snapshot.set("kernel/events/added.h", "#ifndef NAME\n#define NAME first\n#endif\n");
    CHECK(defines("first"));
    // A header that was not read before, and comes earlier on the search path than one that was.
    snapshot.set("arch/x86/include/linux/stringify.h", "#include_next <linux/stringify.h>\n#define NAME shadowed\n");
    CHECK(defines("shadowed"));
    snapshot.set("arch/x86/include/linux/stringify.h", std::nullopt);
    snapshot.set("kernel/events/added.h", "#define NAME second\n");
    CHECK(defines("second"));
    snapshot.set("kernel/events/added.h", std::nullopt);
    CHECK_CONTAINS(compile_file(snapshot, path, target, preamble).error,
                   "kernel/events/added.c:2:10: fatal error: 'added.h' file not found");
  }
}

TEST_CASE("a file that the patch deletes is gone for Clang too") {
  const Workspace workspace({.root = debian_tree()});
  const std::string path = "kernel/events/callchain.c";
  Snapshot snapshot(workspace.tree());
  snapshot.set("kernel/events/internal.h", std::nullopt);
  const Target target = workspace.target_for(snapshot, path, Architecture::named("x86_64"));
  CHECK_CONTAINS(compile_file(snapshot, path, target, Preamble::plain).error, "'internal.h' file not found");
}

TEST_CASE("a unit finds the files that define what it only declares") {
  const Workspace workspace({.root = debian_tree()});
  const Snapshot snapshot(workspace.tree());
  const std::string path = "arch/x86/events/msr.c";
  const Target target = workspace.target_for(snapshot, path, Architecture::named("x86_64"));
  const std::vector<Unit> units =
      workspace.unit(snapshot, path, target, {}).definers({"perf_msr_probe", "no_such_function"});
  REQUIRE(units.size() == 1);
  CHECK(units[0].path == "arch/x86/events/probe.c");
  CHECK(symbols_in(*units[0].ir).contains("perf_msr_probe"));
}
