// `pmuproof check` on the real tree: what is compared, what is said not to be, and what is refused.
#include <nlohmann/json.hpp>

#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;
using Json = nlohmann::json;

namespace {

const std::string file = "arch/x86/events/probe.c";
const std::string last_line = "EXPORT_SYMBOL_GPL(perf_msr_probe);";

Outcome check(const std::string& input, std::vector<std::string> more = {"--arch", "x86_64"}) {
  more.insert(more.begin(), {"check", "-", "--tree", debian_tree(), "--json"});
  return pmuproof(more, input);
}

Json report_of(const Outcome& outcome, std::size_t index = 0) {
  REQUIRE_MESSAGE(!outcome.output.empty(), outcome.errors);
  return Json::parse(outcome.output).at("patches").at(index);
}

std::string appending(const std::string& code) { return kernel_diff(file, last_line, last_line + "\n" + code); }

void check_refused(const Outcome& outcome, const std::string& why) {
  CHECK(outcome.status == 2);
  CHECK(outcome.output.empty());
  CHECK_CONTAINS(outcome.errors, why);
}

}  // namespace

TEST_CASE("lines that only move leave behaviour the same") {
  const Outcome outcome = check(kernel_diff(file, "static umode_t", "/* One\n * more comment */\nstatic umode_t"));
  CHECK(outcome.status == 0);
  CHECK(report_of(outcome)["behaviour"] == "same");
}

TEST_CASE("a series is checked in order, each patch on top of the last") {
  const std::string start = read_file(debian_tree() / file);
  const std::string first = edited(start, "{\n\treturn 0;", "{\n\treturn 1;");
  const std::string second = edited(first, "return 1;", "return 2 - 1;");
  const Outcome outcome = check(mail_of("[PATCH 2/2] Same", diff_of(file, first, second)) +
                                mail_of("[PATCH 1/2] Other", diff_of(file, start, first)));
  CHECK(report_of(outcome, 0)["behaviour"] == "changed");
  CHECK(report_of(outcome, 1)["behaviour"] == "same");
  CHECK(read_file(debian_tree() / file) == start);
}

TEST_CASE("a header's change is found in the file that uses it") {
  const Json report = report_of(
      check(kernel_diff("arch/x86/include/asm/perf_event.h", "IBS_OP_VAL\t\t(1ULL<<18)", "IBS_OP_VAL\t\t(1ULL<<20)")));
  CHECK(report["behaviour"] == "changed");
}

TEST_CASE("changes that are never compiled are named, and do not pass") {
  const auto why_undecided = [](const std::string& diff) {
    const Outcome outcome = check(diff);
    CHECK(outcome.status == 3);
    return report_of(outcome)["undecided"].dump();
  };
  CHECK_CONTAINS(why_undecided(appending("#ifdef CONFIG_X86_32\nint added;\n#endif")),
                 "compiles out what is added at " + file);
  const auto under = [](const std::string& option) {
    return kernel_diff(file, "{\n\treturn 0;",
                       "{\n\tif (IS_ENABLED(" + option + ")) {\n\t\treturn 1 -\n\t\t       1;\n\t}\n\treturn 0;");
  };
  CHECK_CONTAINS(why_undecided(under("CONFIG_X86_32")), "under IS_ENABLED()");
  const std::string start = read_file(debian_tree() / file);
  const auto with_unused = [&](const std::string& value) {
    return start + "#define VALUE " + value + "\nstatic inline int unused(void)\n{\n\treturn VALUE;\n}\n";
  };
  const Outcome outcome = check(mail_of("[PATCH 1/2] Add", diff_of(file, start, with_unused("1"))) +
                                mail_of("[PATCH 2/2] Change", diff_of(file, with_unused("1"), with_unused("2"))));
  CHECK(report_of(outcome, 0)["verdict"] == "passed");
  CHECK_CONTAINS(report_of(outcome, 1)["undecided"].dump(), "no compiled code uses VALUE");
  CHECK(check(under("CONFIG_X86_64")).status == 0);
  CHECK(check(appending("#ifdef CONFIG_X86_64\n#define ADDED 1\n#endif")).status == 0);
}

TEST_CASE("a change behind any constant condition does not pass") {
  const std::string start = read_file(debian_tree() / file);
  const auto verdict = [&](const std::string& code) {
    const auto with = [&](const std::string& value) { return start + replaced(code, "@", value); };
    return report_of(check(mail_of("[PATCH 1/2] Add", diff_of(file, start, with("3"))) +
                           mail_of("[PATCH 2/2] Change", diff_of(file, with("3"), with("(1 + 2)")))),
                     1)["verdict"];
  };
  const auto function = [](const std::string& body) { return "u64 f(u64 a)\n{\n" + body + "\n\treturn a;\n}\n"; };
  for (const std::string condition : {"BITS_PER_LONG == 32", "IS_ENABLED(CONFIG_X86_32)", "BITS_PER_LONG == 64"}) {
    const std::string test = "\tif (" + condition + ")\n";
    for (const std::string& code :
         {function(test + "\t\ta <<= @;"), "#define SHIFT @\n" + function(test + "\t\ta <<= SHIFT;"),
          "static u64 g(u64 a)\n{\n\treturn a << @;\n}\n" + function(test + "\t\ta = g(a);")}) {
      CHECK_MESSAGE(verdict(code) == (condition.ends_with("64") ? "passed" : "undecided"), code);
    }
  }
  CHECK(verdict("#define SHIFT @\n" + function("#ifdef CONFIG_X86_32\n\ta <<= SHIFT;\n#endif")) == "undecided");
  CHECK(verdict(function("\ta = IS_ENABLED(CONFIG_X86_32) ? a << @ : a;")) == "undecided");
  CHECK(verdict(function("\ta = IS_ENABLED(CONFIG_X86_32) && a > @;")) == "undecided");
  CHECK(verdict(function("\ta = IS_ENABLED(CONFIG_X86_64) && a > @;")) == "passed");
}

TEST_CASE("a build that may need a header which the patch generates is not blamed") {
  const Outcome outcome =
      check(appending("int added = GENERATED;") + diff_of("arch/x86/lib/table.txt", "", "GENERATED\n"));
  CHECK(outcome.status == 3);
  CHECK_CONTAINS(outcome.output, "generated headers are those of the unpatched tree");
}

TEST_CASE("code that reads user memory is run") {
  const std::string start = read_file(debian_tree() / file);
  const auto reading = [&](const std::string& result) {
    return start +
           "#include <linux/uaccess.h>\nint added(u32 __user *at)\n{\n\tu32 size;\n\treturn get_user(size, at) ?: " +
           result + ";\n}\n";
  };
  const Outcome outcome = check(mail_of("[PATCH 1/2] Add", diff_of(file, start, reading("size % 8"))) +
                                mail_of("[PATCH 2/2] Mask", diff_of(file, reading("size % 8"), reading("size & 7"))));
  CHECK(report_of(outcome, 1)["behaviour"] == "same");
}

TEST_CASE("an index that is in range is the same with a guard against speculation") {
  const std::string diff =
      kernel_diff("arch/x86/events/msr.c", "cfg = array_index_nospec((unsigned long)cfg, PERF_MSR_EVENT_MAX);", "");
  CHECK_CONTAINS(pmuproof({"check", "-", "--tree", debian_tree(), "--arch", "x86_64"}, diff).output,
                 "behaviour is the same");
}

TEST_CASE("a per-CPU update that stops being safe from interrupts is not the same") {
  const std::string start = read_file(debian_tree() / file);
  const auto behaviour = [&](const std::string& update) {
    const auto with = [&](const std::string& code) {
      return start + "static DEFINE_PER_CPU(u16, uses);\nvoid added(void)\n{\n\t" + code + ";\n}\n";
    };
    const std::string first = with("this_cpu_inc(uses)");
    return report_of(check(mail_of("[PATCH 1/2] Add", diff_of(file, start, first)) +
                           mail_of("[PATCH 2/2] Change", diff_of(file, first, with(update)))),
                     1)["behaviour"];
  };
  CHECK(behaviour("*this_cpu_ptr(&uses) += 1") == "undecided");
  CHECK(behaviour("this_cpu_sub(uses, 0xffff)") == "same");
  CHECK(behaviour("this_cpu_add(uses, 2)") == "changed");
}

TEST_CASE("a renamed file is compared with its old self") {
  const std::string moved = "arch/x86/events/moved.c";
  const std::string rename =
      "diff --git a/" + file + " b/" + moved + "\nrename from " + file + "\nrename to " + moved + "\n";
  const Json report = report_of(check(rename + kernel_diff(file, "{\n\treturn 0;", "{\n\treturn 1;")));
  CHECK(report["differences"][0]["function"] == "not_visible");
  CHECK_CONTAINS(report["undecided"].dump(), "changes no Makefile");
}

TEST_CASE("a build that breaks on one architecture is a finding, and on all an error") {
  const std::string diff = appending("_Static_assert(sizeof(long) == 8, \"narrow\");");
  const Outcome outcome = check(diff, {});
  CHECK(outcome.status == 1);
  const Json finding = report_of(outcome)["findings"][0];
  CHECK(finding["property"] == "defined.build");
  CHECK(finding["status"] == "introduced");
  CHECK(finding["counterexample"]["architecture"] == "i386");
  check_refused(check(diff, {"--arch", "i386"}), "does not compile on i386 after the patch");
  check_refused(check(diff, {"--arch", "riscv"}), "is not built on riscv");
}

TEST_CASE("a patch that does not apply says why, and offers the other mode") {
  const std::string start = read_file(debian_tree() / file);
  const Outcome outcome = check(diff_of(file, edited(start, "{\n\treturn 0;", "{\n\treturn 1;"), start));
  check_refused(outcome, "hunk 1 of " + file);
  CHECK_CONTAINS(outcome.errors, "already applied");
  CHECK_CONTAINS(outcome.errors, "--no-tree");
}

TEST_CASE("bad options") {
  const std::string diff = appending("int added;");
  check_refused(pmuproof({"check", "-", "--tree", "/usr"}, diff), "not the top of a Linux source tree");
  check_refused(pmuproof({"check", "-", "--tree", ""}, diff), "--tree: it is empty");
  check_refused(check(diff, {"--arch", "vax"}), "vax");
  check_refused(check(diff, {"--reply"}), "only one of");
  const FakeTree folder({{"prose", "nothing\n"}, {"arm64", "CONFIG_ARM64=y\n"}, {"bad.toml", "= ="}});
  check_refused(check(diff, {"--config", folder.path() / "prose"}), "not a kernel configuration");
  check_refused(check(diff, {"--config", folder.path() / "arm64", "--arch", "x86_64"}), "is for arm64");
  check_refused(check(diff, {"--profile", folder.path() / "bad.toml"}), "bad.toml");
  check_refused(pmuproof({"check"}), "give either patches or --range");
  Command no_clang = pmuproof_command({"check", "-", "--tree", debian_tree()}, diff);
  no_clang.arguments.insert(no_clang.arguments.begin(), {"env", "PATH=" + folder.path().string()});
  check_refused(run(no_clang), "clang-19 is needed");
}

TEST_CASE("a patch's build rules are read, and never run") {
  const TemporaryFolder folder;
  const std::string trap = "$(shell touch " + (folder.path() / "ran").string() + ")\n";
  const std::string first_line = "# SPDX-License-Identifier: GPL-2.0";
  std::string diff =
      diff_of("arch/x86/events/added.c", "", "#ifndef CONFIG_ADDED\n#error\n#endif\nint added(void) { return 1; }\n");
  diff += kernel_diff("arch/x86/events/Makefile", "obj-y\t\t\t\t\t+= amd/\n",
                      "obj-y += amd/\nobj-$(CONFIG_ADDED) += added.o\n" + trap);
  diff += kernel_diff("arch/x86/events/Kconfig", "endmenu", "config ADDED\n\tbool \"added\"\n" + trap + "endmenu");
  diff += kernel_diff("scripts/Makefile.build", first_line, trap + first_line);
  const Json report = report_of(check(diff));
  CHECK(report["not_checked"].size() == 3);
  CHECK(report["behaviour"] != "same");
  CHECK_CONTAINS(report["assumptions"].dump(), "ADDED defined by hand");
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a patch cannot include a file from outside the tree") {
  const FakeTree folder({{"secret", "int hidden;\n"}, {"other", ""}});
  const std::string secret = folder.path() / "secret";
  const std::string from_tree = std::filesystem::path(secret).lexically_relative(debian_tree() / "arch/x86/events");
  for (const std::string& name : {secret, from_tree})
    check_refused(check(appending("#include \"" + name + "\"")), "file not found");
}
