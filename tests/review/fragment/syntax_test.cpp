// Patches that the mail alone shows not to compile, and look-alikes that may.
#include "review/fragment/syntax.hpp"

#include <doctest/doctest.h>

#include <map>

#include "tests/review/fragment/hunks.hpp"

using namespace pmu::review;
using namespace pmu::review::test;

namespace {

std::string fault_in(const std::string& hunks) {
  const auto fault = fragment::new_syntax_fault(patch_of(hunks).files.back());
  return fault ? std::to_string(fault->line) + ": " + fault->what : "";
}

/// A hunk that adds the lines, from line 102 on.
std::string adding(const std::string& lines) {
  std::string hunk = " \tmask = 0;\n \tenable(pmu);\n";
  for (const std::string_view line : lines_of(lines)) hunk += "+\t" + std::string(line) + "\n";
  return hunk + " \tcount = 1;\n \treturn count;\n }\n";
}

}  // namespace

TEST_CASE("a missing semicolon is a fault") {
  CHECK(fault_in(adding("mask = 1")) == "102: ';' is missing after '1'");
  for (const std::string line : {"mask |= BIT(3)", "mask++", "return MASK", "if (a)\n\tbreak", "goto out", "u64 delta",
                                 "struct pmu *other", "enable(other)", "if (a) {\n\tmask = a\n}"}) {
    INFO(line);
    CHECK(contains(fault_in(adding(line)), "';' is missing"));
  }
}

TEST_CASE("a missing operand, a stray mark and prose are faults") {
  CHECK(fault_in(adding("mask = ;")) == "102: a value is missing between '=' and ';'");
  CHECK(fault_in(adding("mask = 1 2;")) == "102: an operator is missing between 1 and 2");
  CHECK(fault_in(adding("if mask\n\tmask = 1;")) == "102: '(' is missing after 'if'");
  CHECK(fault_in(adding("name = \"cycles;")) == "102: a quote is not closed");
  CHECK(fault_in(adding("static extern int mask;")) == "102: 'extern' cannot follow 'static'");
  CHECK(fault_in(adding("mask = @ 1;")) == "102: '@' is no C");
  CHECK(fault_in(adding("this is not code")) == "102: 'this is not code' is no C");
  for (const std::string line : {"if (a &&)\n\tb++;", "if ()\n\tb++;", "a = b + / c;", "<<<<<<< HEAD",
                                 "/ * a comment */", "if (a) && (b)\n\tc++;", "a = b * ;"}) {
    INFO(line);
    CHECK(contains(fault_in(adding(line)), "a value is missing"));
  }
}

TEST_CASE("a statement that lacks a part, or has one too many, is a fault") {
  for (const auto& [line, fault] :
       std::map<std::string, std::string>{{"do {\n\ta--;\n} while (a)", "';' is missing after ')'"},
                                          {"local64_set(cell, 0)", "';' is missing after ')'"},
                                          {"for (a = 0, a < 3, a++)\n\tb++;", "'for' takes two ';'"},
                                          {"for (a = 0; a < 3)\n\tb++;", "'for' takes two ';'"},
                                          {"if (a;)\n\tb++;", "'if' takes no ';'"},
                                          {"switch (a) {\ncase 1;\n\tbreak;\n}", "'case' lacks its ':'"},
                                          {"a = b ? 1;", "'?' lacks its ':'"},
                                          {"a = b ? 1 : ;", "a value is missing"},
                                          {"a = 1:", "':' follows no '?'"},
                                          {"if (a)\n\tb = 1;\n\tc = 1;\nelse\n\tb = 2;", "'else' follows no 'if'"},
                                          {"a = b c;", "an operator is missing"},
                                          {"a->b. = 1;", "a name is missing after '.'"},
                                          {"a = GENMASK(7 0);", "an operator is missing"},
                                          {"local64_set(cell, a +);", "a value is missing"},
                                          {"local64_set(cell, 0,);", "a value is missing"},
                                          {"local64_set(cell; 0);", "';' stands inside brackets"},
                                          {"a = (b + 1;\nc = c + 1);", "';' stands inside brackets"},
                                          {" * the rest of a comment", "is no C"},
                                          {"a = 0xfg;", "'0xfg' is no number"},
                                          {"a = 08;", "'08' is no number"},
                                          {"a = b \u2013 1;", "a typographic dash"},
                                          {"/* a */ */", "'*/' ends no comment"},
                                          {"#defien A 1", "'#defien' is no directive"}}) {
    CHECK_MESSAGE(contains(fault_in(adding(line)), fault), line, " gives ", fault_in(adding(line)));
  }
}

TEST_CASE("a definition that lacks its mark, or has the wrong one, is a fault") {
  const auto table = [](const std::string& entry) { return " \t.a = 1,\n+\t" + entry + "\n \t.c = 3,\n };\n"; };
  CHECK(fault_in(table(".b = 2")) == "101: ',' is missing after '2'");
  CHECK(fault_in(table(".b = 2;")) == "101: ';' stands for a ',' in an initialiser");
  CHECK(fault_in(table(".b = WITH_COMMA(2)")) == "");
  CHECK(fault_in("+struct a {\n+\tint b;\n+}\n \n static int c;\n") == "102: ';' is missing after '}'");
  CHECK(fault_in("+struct a {\n+\tint b;\n+}\n __packed c;\n") == "");
  CHECK(contains(fault_in("-static int f(void)\n+static int f(void);\n {\n"), "head and its body"));
}

TEST_CASE("what the compiler refuses, whatever the stand-ins are, is a fault") {
  for (const std::string line : {"const int a = 1;\na = 2;", "const u64 *a = &mask;\n*a = 2;", "int a = 1;\nint a = 2;",
                                 "if (mask & 1 = 0)\n\tcount++;", "local64_set(&event->count);",
                                 "switch (mask) {\ncase 1:\ncase 1:\n\tcount++;\n}"}) {
    INFO(line);
    CHECK_THROWS_AS(judged(adding(line)), fragment::Malformed);
  }
  for (const std::string line : {"const u64 *a = &mask;\na = other;", "for_each_cpu(a)\n\t*slot(a) = 0;",
                                 "for_each_cpu(a)\n\t(*b)++;", "switch (mask) {\ncase A + 1:\ncase B:\n\tcount++;\n}",
                                 "switch (mask) {\ncase 0x100000001ULL:\ncase 1:\n\tcount++;\n}"}) {
    INFO(line);
    CHECK_NOTHROW(judged(adding(line)));
  }
  CHECK_NOTHROW(
      judged("+static void say(const char *text, ...)\n+{\n+}\n+\n void f(void)\n {\n+\tsay(\"a\", 1);\n }\n"));
  CHECK_NOTHROW(judged(adding("#ifdef A\nint a = 1;\n#endif\n#ifndef A\nint a = 2;\n#endif")));
  CHECK_NOTHROW(judged(" \tconst int a = 1;\n-\ta = 2;\n+\ta = 3;\n \treturn a;\n"));
  CHECK_NOTHROW(
      judged("@@ 10\n-int f(int a);\n+int f(int a, int b);\n@@ 30 int g(int a)\n \ta++;\n-\tf(a);\n+\tf(a, 1);\n"));
}

TEST_CASE("a function that is shown from its start is held to its signature and its labels") {
  const auto with = [](const std::string& lines) {
    return " void f(const struct perf_event *event, int idx)\n {\n" + lines + " \tg(idx);\n }\n";
  };
  for (const std::string lines :
       {"+\tint idx = 1;\n", "+\tevent->hw.idx = 0;\n", "+\tgoto out;\n", " \tgoto out;\n-out:\n",
        "+\tif (idx)\n+\t\treturn -EINVAL;\n", "+\tif (idx)\n+\t\tcontinue;\n"}) {
    INFO(lines);
    CHECK_THROWS_AS(judged(with(lines)), fragment::Malformed);
  }
  for (const std::string lines : {"-\tint idx = 1;\n", "+\tevent->pmu->type = 0;\n", "+\tgoto out;\n+out:\n",
                                  "+\t{\n+\t\tint idx = 1;\n+\t}\n"}) {
    INFO(lines);
    CHECK_NOTHROW(judged(with(lines)));
  }
}

TEST_CASE("a lock that is held to the end of a block is not the same in another block") {
  CHECK(behaviour_of(" \tg();\n-\tguard(mutex)(&lock);\n+\t{\n+\t\tguard(mutex)(&lock);\n+\t}\n \tpmu->a = 1;\n")
            .starts_with("undecided"));
}

TEST_CASE("a bracket too many or too few is a fault") {
  CHECK(fault_in(adding("writel(mask, (base + 4);")) == "102: '(' is not closed");
  CHECK(fault_in(adding("writel(mask, base));")) == "102: ')' closes nothing");
  CHECK(fault_in(adding("mask = masks[1);")) == "102: '[' is not closed");
  CHECK(fault_in(adding("if ((a) {\n\tb++;\n}")) == "102: '(' is not closed");
  CHECK(fault_in(adding("if (a) {\n\tb++;")) == "102: '{' is not closed");
  CHECK(fault_in(adding("if (a)\n\tb++;\n}")) == "104: '}' closes nothing");

  CHECK(contains(fault_in(" \tif (a) {\n \t\tb++;\n-\t}\n \t/* the end */\n"), "loses its partner"));

  FileChange added = patch_of("@@ 1\n+static int a[] = {\n+\t1,\n").files[0];
  added.old_path.clear();
  CHECK(fragment::new_syntax_fault(added).has_value());
}

TEST_CASE("what a macro or the unseen lines may make right is no fault") {
  for (const std::string line : {"for_each_cpu(cpu, mask)\n\tenable(cpu);",
                                 "DECLARE_STATE(a)",
                                 "unknown(a)",
                                 "APPLY(+, a, ;)",
                                 "range = (struct range) { .start = 1, .end = a };",
                                 "struct range r = {\n\t.end = 1\n};",
                                 "mask = (u64)\nwide;",
                                 "unsigned long\nwide;",
                                 "signed short int narrow;",
                                 "mask = (long)(void *)\nwide;",
                                 "mask = sizeof\nwide;",
                                 "enum __attribute__((packed)) { one = 1 } number;",
                                 "register u32 r0 asm(\"r0\");",
                                 "if IS_ERR(a)\n\treturn 1;",
                                 "a = ({ b; });",
                                 "for (;;)\n\t;",
                                 "a = b ?: c;",
                                 "a = b ? (c ? 1 : 2) : 3;",
                                 "for (EACH(a))\n\tb++;",
                                 "a = 1.5e3 + 0x1p3 + 10ULL + 0b11;",
                                 "a = SIZE(4K);",
                                 "int a = 1, b __maybe_unused;",
                                 "a = min_t(unsigned long, b, c);",
                                 "a = container_of(b, struct c, d.e);",
                                 "if (a)\n\tb = 1;\nelse\n\tb = 2;",
                                 "name = \"a\" NAME \"b\";",
                                 "mask = 1\n#ifdef A\n| 2\n#endif\n;",
                                 "#if 0\nthis is not code\n#endif",
                                 "#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\n\tb++;\n}"}) {
    INFO(line);
    CHECK(fault_in(adding(line)) == "");
  }
  CHECK(fault_in(" \tthis text is in a comment;\n+\tand isn't code\n") == "");
  CHECK(fault_in("@@ 10\n \ta = 1;\n+\tif (a) {\n+\t\tb = 1;\n@@ 30\n \t\tc = 1;\n+\t}\n \treturn c;\n") == "");
}

TEST_CASE("a patch that mends a fault, or leaves one, is not blamed") {
  CHECK(fault_in(" \ta = 1;\n-\tb = f(a;\n+\tb = f(a);\n \treturn b;\n") == "");
  CHECK(fault_in(" \tif (a) {\n \t\tb = 1;\n+\t}\n \treturn b;\n") == "");
  CHECK(fault_in(" \ta = 1;\n \tb = 2\n+\tc = 3;\n \treturn b;\n") == "");
}

TEST_CASE("code that the patch makes a comment of need not be C") {
  CHECK(fault_in("@@ 10\n \ta = 1;\n+/*\n \tb = 1;\n@@ 30\n \tc = 1;\n+*/\n \treturn c;\n") == "");
}

TEST_CASE("a slip that could be a macro is undecided") {
  for (const std::string line : {"elif (a)\n\tmask = 1;", "retrun -EINVAL;", "brek;", "if (a)\n\tcontinue;"}) {
    INFO(line);
    CHECK(behaviour_of(adding(line)).starts_with("undecided"));
  }
  CHECK(behaviour_of("@@ 10 static void f(int a)\n \tg();\n+\tif (a)\n+\t\treturn 0;\n \tg();\n")
            .starts_with("undecided"));
  CHECK(judged(" \t// code\n+\t/ * a comment */\n \treturn mask;\n").verdict == Verdict::undecided);
  CHECK(contains(behaviour_of(" \tif (a)\n \t\tgoto out;\n \tg();\n-out:\n \treturn a;\n"), "a jump to it stays"));
  CHECK(contains(behaviour_of(adding("unknown(a)")), "no ';' follows the call on line 102"));
}

TEST_CASE("a function of any length is soon answered") {
  std::string lines = "int a0 = 1,\n";
  for (int index = 1; index < 20000; ++index) lines += "a" + std::to_string(index) + ",\n";
  const std::string hunk = adding(lines + "last;");
  CHECK(fault_in(hunk) == "");
  CHECK(contains(behaviour_of(hunk), "at most 10000 tokens"));
}

TEST_CASE("a statement that never ends is soon given up") {
  for (const std::string line : {"a ? b\n", ".a = {\n", "if (({\n"}) {
    std::string lines;
    for (int count = 0; count < 50000; ++count) lines += line;
    CHECK_FALSE(contains(fault_in(adding(lines)), "lacks"));
  }
}
