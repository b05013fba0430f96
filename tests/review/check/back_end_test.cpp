// Patches that Clang's front end accepts, and that still do not compile.
#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

const std::string file = "arch/x86/events/probe.c";

/// A series that adds the code with `before` for its "@", and then changes that to `after`.
Outcome check_change(const std::string& code, const std::string& before, const std::string& after,
                     std::vector<std::string> options = {"--arch", "x86_64"}) {
  const std::string start = read_file(debian_tree() / file);
  const auto with = [&](const std::string& part) { return start + replaced(code, "@", part) + "\n"; };
  options.insert(options.begin(), {"check", "-", "--tree", debian_tree()});
  return pmuproof(options, mail_of("[PATCH 1/2] Add", diff_of(file, start, with(before))) +
                               mail_of("[PATCH 2/2] Change", diff_of(file, with(before), with(after))));
}

void check_breaks(const std::string& code, const std::string& before, const std::string& after,
                  const std::string& why) {
  const Outcome outcome = check_change(code, before, after);
  INFO(code);
  CHECK(outcome.status == 2);
  CHECK_CONTAINS(outcome.errors, "Change\": " + file + " does not compile on x86_64 after the patch");
  CHECK_CONTAINS(outcome.errors, why);
}

const std::string limited = "u64 limited(int n)\n{\n\tBUILD_BUG_ON(n > 7);\n\treturn n;\n}\n";

}  // namespace

TEST_CASE("bad assembly does not compile") {
  check_breaks("void f(void) { asm volatile(\"@\"); }", "nop", "frobnicate", "invalid instruction mnemonic");
  check_breaks("asm(\"@\");", "nop", "frobnicate", "invalid instruction mnemonic");
  check_breaks("void f(int x) { asm volatile(\"int %0\" :: \"i\"(@)); }", "3", "x", "constraint 'i'");
  check_breaks("static int on;\nvoid g(void) { on = 1; }\nvoid f(void) { if (on) asm volatile(\"@\"); }", "nop",
               "frobnicate", "invalid instruction mnemonic");
  check_breaks("static void f(void) { asm volatile(\"@\"); }\nvoid (*hook)(void) = f;", "nop", "frobnicate",
               "invalid instruction mnemonic");
}

TEST_CASE("an assertion that only the optimiser settles is settled") {
  const std::string failed = "BUILD_BUG_ON failed: n > 7";
  const std::string inlined = "static __always_inline " + limited;
  check_breaks("void f(void) { BUILD_BUG_ON(@); }", "0", "1", "BUILD_BUG_ON failed: 1");
  check_breaks(inlined + "u64 f(void) { return limited(@); }", "7", "8", failed);
  check_breaks(inlined + "static const int table[] = {@};\nu64 f(void) { return limited(table[0]); }", "7", "8",
               failed);
  check_breaks("static @ int odd(int n) { BUILD_BUG_ON(n == 2); return n; }\nint f(void) { return odd(1) + odd(3); }",
               "__always_inline", "noinline", "BUILD_BUG_ON failed: n == 2");
  check_breaks(
      "#include <linux/bitfield.h>\nstatic int unwritten = 16;\nu64 f(void) { return FIELD_PREP(@, unwritten); }",
      "0xff", "0xf", "value too large for the field");
  // Only the unchanged caller makes the value a constant.
  check_breaks(
      "#include <linux/bitfield.h>\nstatic u64 g(u64 x) { return FIELD_PREP(@, x); }\nu64 f(void) { return g(0x1f); }",
      "0xff", "0xf", "value too large for the field");
}

TEST_CASE("whether a function is inlined is Kbuild's choice, whatever size our models give it") {
  const auto five = [](const std::string& line) { return line + line + line + line + line; };
  const std::string start = "#include <linux/bitfield.h>\n#include <linux/io.h>\nstatic u64 g(u64 *p, u64 n)\n{\n";
  const std::string warnings = start + five("if (WARN_ON_ONCE(*p++)) return 0;\n");
  const std::string twice = "}\nu64 f(u64 *p, u64 *q) { return g(p, 0xf0) + g(q, 0xf); }";
  check_breaks(warnings + "return FIELD_GET(@, *p);" + twice, "0xf", "n", "mask is not constant");
  check_breaks(warnings + "asm(\"int %0\" :: \"i\"(@)); return 0;" + twice, "3", "n", "constraint 'i'");
  check_breaks(start + five("WARN_ON_ONCE(*p++);\n") + five("WARN_ON_ONCE(*p++);\n") +
                   "return n; }\nu64 f(u64 *p, u64 *q) { return g(p, 1) + FIELD_GET(@, *p); }",
               "0xf", "g(q, 0xf)", "mask is not constant");
  check_breaks(start + five("readl(p++); readl(p++); readl(p++);\n") + "return FIELD_PREP(@, n);" + twice, "0xff",
               "0xf", "value too large for the field");
  CHECK(check_change(start + "return FIELD_GET(@, *p);" + twice, "0xf", "n").errors == "");
}

TEST_CASE("a build that the unchanged rest of the file breaks is found") {
  check_breaks(
      "static noinline u64 g(int n) { BUILD_BUG_ON(!__builtin_constant_p(n)); return n; }\n"
      "u64 unchanged(void) { return g(1); }\nu64 f(void) { return @; }",
      "0", "g(2)", "BUILD_BUG_ON failed");
  check_breaks("void unchanged(void) { asm(\"taken:\"); }\nvoid f(void) { asm(\"@:\"); }", "free", "taken",
               "already defined");
  check_breaks("asm(\".macro @\\n.endm\");\nvoid unchanged(void) { asm(\"first\"); }", "first", "second",
               "mnemonic 'first'");
}

TEST_CASE("a model hides no operand of the wrong type") {
  check_breaks("#include <linux/perf_event.h>\nlong f(struct perf_event *e) { return @(&e->count, 0); }",
               "local64_xchg", "local_xchg", "error");
  check_breaks("struct two { u64 a, b; };\nDEFINE_PER_CPU(struct two, two);\nu64 f(void) { return @; }",
               "this_cpu_read(two.a)", "this_cpu_read(two).a", "error");
}

TEST_CASE("a build that only our own flags break is not blamed") {
  const std::string mark = "asm(\"mark_\" __stringify(__LINE__) \":\");\n";
  CHECK(check_change(mark + "@", "", mark).errors == "");
}

TEST_CASE("code that builds only beside the unchanged rest is not blamed") {
  const Outcome outcome = check_change(
      "static int limit = 3;\nstatic __always_inline " + limited + "u64 f(void) { return limited(limit) + @; }", "0",
      "1 - 1");
  CHECK_CONTAINS(outcome.output + outcome.errors, "behaviour is the same");
}

TEST_CASE("assembly for one architecture breaks the build on another") {
  const Outcome outcome = check_change("void f(void) { asm volatile(\"@\"); }", "nop", "movq %rax, %rax", {});
  CHECK(outcome.status == 1);
  CHECK_CONTAINS(outcome.output, "defined.build");
  CHECK_CONTAINS(outcome.output, "does not compile on i386");
}

TEST_CASE("the assembler reads no file, however it is asked") {
  const FakeTree outside({{"secret", ".error \"it was read\"\n"}, {"other", ""}});
  const std::string name = "\\\"" + (outside.path() / "secret").string() + "\\\"";
  for (const std::string code : {"asm(\"@\");", "void f(void) { asm volatile(\"@\"); }"}) {
    check_breaks(code, "nop", ".include " + name, "Could not find include file");
    check_breaks(code, "nop", ".incbin " + name, "Could not find incbin file");
    check_breaks(code, "nop", R"(.irp rest,lude\n.inc\\rest )" + name + "\\n.endr", "Could not find include file");
  }
}

TEST_CASE("with no tree, a new assertion is not taken to hold") {
  const auto with = [](const std::string& lines) { return "int f(int n)\n{\n" + lines + "\treturn n;\n}\n"; };
  const auto status = [&](const std::string& before, const std::string& after) {
    return pmuproof({"check", "-"}, diff_of(file, with(before), with(after))).status;
  };
  for (const std::string assertion : {"BUILD_BUG_ON(1)", "MAYBE_BUILD_BUG_ON(1)", "compiletime_assert(0, \"no\")"})
    CHECK(status("", "\t" + assertion + ";\n") == 3);
  CHECK(status("\tBUILD_BUG_ON(A >\n\t\t     2);\n", "\tBUILD_BUG_ON(A >\n\t\t     1);\n") == 3);
  CHECK(status("\tBUILD_BUG_ON(A > 2);\n\tn++;\n", "\tn += 1;\n\tBUILD_BUG_ON(A > 2);\n") == 0);
  CHECK(status("\tBUILD_BUG_ON(A > 2);\n", "") == 0);
}

TEST_CASE("with no tree, a fault of syntax is bad input") {
  const auto with = [](const std::string& line) { return "int f(int n)\n{\n\t" + line + "\n\treturn n;\n}\n"; };
  const Outcome outcome = pmuproof({"check", "-"}, diff_of(file, with("n += 1;"), with("n += 2")));
  CHECK(outcome.status == 2);
  CHECK_CONTAINS(outcome.errors, "does not compile: " + file + ":3: ';' is missing after '2'");
  CHECK(pmuproof({"check", "-"}, diff_of(file, with("n += 1;"), with("const int m = 1; m = n;"))).status == 2);
}
