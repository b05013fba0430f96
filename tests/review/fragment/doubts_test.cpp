// What the mail does not show never decides an answer, and the report names it.
#include <doctest/doctest.h>

#include <random>

#include "tests/review/fragment/hunks.hpp"

using namespace pmu::review;
using namespace pmu::review::test;

#define CHECK_NEEDS(what, hunks)                    \
  do {                                              \
    const std::string answer = behaviour_of(hunks); \
    INFO(answer);                                   \
    CHECK(answer.starts_with("undecided"));         \
    CHECK(contains(answer, what));                  \
  } while (false)

TEST_CASE("an unknown constant may be the literal that it replaces") {
  CHECK_NEEDS("DEMO_MASK", "-\tevent->hw.config &= 0xff;\n+\tevent->hw.config &= DEMO_MASK;\n");
  CHECK_NEEDS("DEMO_MASK", " \tuse(DEMO_MASK);\n-\tevent->hw.config &= 0xff;\n+\tevent->hw.config &= DEMO_MASK;\n");
  CHECK_NEEDS("DEMO_SHIFT", "-\tevent->hw.config |= 1 << DEMO_SHIFT;\n+\tevent->hw.config |= BIT(DEMO_SHIFT);\n");
}

TEST_CASE("an unknown constant may be the argument that it replaces") {
  CHECK_NEEDS("DEMO_SLOT", "-\tevent->hw.config = lookup(3);\n+\tevent->hw.config = lookup(DEMO_SLOT);\n");
  CHECK_NEEDS("DEMO_SLOT", "-\tevent->hw.config = table[3];\n+\tevent->hw.config = table[DEMO_SLOT];\n");
}

TEST_CASE("an unknown function may be the code that it replaces") {
  CHECK_NEEDS("level_of", "-\tevent->hw.config = event->attr.config & 7;\n+\tevent->hw.config = level_of(event);\n");
  CHECK_NEEDS("demo_stop", "-\tevent->hw.state |= 1;\n+\tdemo_stop(event);\n");
  CHECK_NEEDS("wrapped",
              "-\tevent->hw.config = event->attr.config;\n+\tevent->hw.config = wrapped(event->attr.config);\n");
}

TEST_CASE("a function that loses an argument may never have used it") {
  CHECK_NEEDS("demo_allow", "-\tret = demo_allow(event, flags);\n+\tret = demo_allow(event);\n");
}

TEST_CASE("an unknown variable may hold the value that it replaces") {
  CHECK_NEEDS("slot", "-\tdemo_enable(event->hw.idx);\n+\tdemo_enable(slot);\n");
}

TEST_CASE("a guessed type decides nothing") {
  CHECK_NEEDS("type", "-\ttotal = (u64)rate * length;\n+\ttotal = rate * length;\n");
  CHECK_NEEDS("type", "-\tuse(sample & 0xffffffff);\n+\tuse(sample);\n");
  CHECK_NEEDS("type", "-\tevent->hw.config = unit->lane & 0xff;\n+\tevent->hw.config = unit->lane;\n");
}

TEST_CASE("a changed type or macro with unseen uses is never the same") {
  CHECK_NEEDS("delta", "-\tu64 delta;\n+\ts64 delta;\n \n \tif (!event->hw.event_base)\n \t\treturn;\n");
  CHECK_NEEDS("DEMO_BIT", "-#define DEMO_BIT 0x8\n+#define DEMO_BIT (1 << 3)\n");
  CHECK_NEEDS("declaration", " \tu32 id;\n-\tu8 level;\n+\tu16 level;\n };\n");
  CHECK_NEEDS("signature", "-static void demo_set(u64 value)\n+static void demo_set(u32 value)\n {\n \tprepare();\n");
}

TEST_CASE("a variable may be dead after the hunk, or not") {
  CHECK_NEEDS("not shown", "-\tlevel >>= 3;\n-\tuse(level);\n+\tuse(level >> 3);\n");
}

TEST_CASE("the lines between two hunks may set any variable") {
  CHECK_NEEDS("not shown", R"(
@@ 10 static void demo_add(struct perf_event *event)
 	int busy = 0;
-	int spare = 1;
+	int spare = 0 + 1;
@@ 30 static void demo_add(struct perf_event *event)
-	if (busy)
-		event->hw.idx = spare;
 }
)");
}

TEST_CASE("an unknown iterator may go round more than once") {
  CHECK(behaviour_of(" \tsum = 0;\n \tfor_each_unit(unit, box)\n-\t\tsum += unit->count;\n+\t\tsum = unit->count;\n") !=
        "same");
}

TEST_CASE("an unseen label may do what the other side does in place") {
  CHECK_NEEDS("out", " \tif (ret)\n-\t\tgoto out;\n+\t\treturn ret;\n");
}

TEST_CASE("what cannot be rebuilt says why") {
  CHECK_NEEDS("preprocessor", "-#ifdef CONFIG_A\n+#ifdef CONFIG_B\n \tstart();\n");
  CHECK_NEEDS("a comment takes in", " \tstart();\n+\t/* note\n \n");
  CHECK_NEEDS("a comment takes in", " \t/* note\n-\t */\n \n");
  CHECK_NEEDS("'continue' leaves",
              " \t\tif (!event) {\n-\t\t\tcontinue;\n-\t\t}\n-\t\tuse(event);\n+\t\t} else "
              "{\n+\t\t\tuse(event);\n+\t\t}\n \t}\n");
  CHECK_NEEDS("type of", "-\tif (!wide)\n+\tif (wide)\n \t\tvalue = (u32)value;\n \tuse(value);\n");
  CHECK_NEEDS("assembly", "-\tasm(\"nop\");\n+\tasm(\"wfi\");\n");
  CHECK_NEEDS("block", "+\tif (ready) {\n \tstart();\n");
  CHECK_NEEDS("deeply", "-\tx = 1;\n+\tx = " + std::string(2000, '(') + "2" + std::string(2000, ')') + ";\n");
  std::string bomb = "+#define M0 x + x\n";
  for (int level = 1; level < 40; ++level) {
    const std::string inner = " M" + std::to_string(level - 1);
    bomb += "+#define M" + std::to_string(level) + inner + " +" + inner + "\n";
  }
  CHECK_NEEDS("too much", bomb + " int demo(int x)\n {\n-\treturn x;\n+\treturn M39;\n }\n");
}

TEST_CASE("a change of spelling is not the same where unseen text may give it a meaning") {
  CHECK_NEEDS("container_of",
              "-\tuse(container_of(work, struct demo, first));\n+\tuse(container_of(work, struct demo, second));\n");
  CHECK_NEEDS("static", "-\tint count = 1;\n+\tstatic int count = 1;\n \tuse(count);\n");
  CHECK_NEEDS("size of what", "-\tuse((void *)unit->page + 8);\n+\tuse(unit->page + 8);\n");
  CHECK_NEEDS("#if", "-\tevent->hw.idx = 1;\n #ifdef CONFIG_A\n+\tevent->hw.idx = 1;\n \tstart();\n");
  CHECK(behaviour_of("+\tu64 kept = low;\n \tswap(low, high);\n-\tuse(low);\n+\tuse(kept);\n") != "same");
  CHECK(behaviour_of("+\tu64 kept = low;\n \trdmsr(1, low, high);\n-\tuse(low);\n+\tuse(kept);\n") != "same");
}

TEST_CASE("nor is it a change where unseen text may give it none") {
  CHECK_NEEDS("dev", "-\tuse(dev);\n+\tuse(&pdev->dev);\n");
  CHECK_NEEDS("type of idx", "-\tint idx = event->hw.idx;\n+\tu32 idx = event->hw.idx;\n \tstart();\n");
  CHECK_NEEDS("break or continue", " \t\tstart();\n-\t\tbreak;\n \t}\n \tfinish();\n");
  CHECK_NEEDS("may be a constant", "-\tevent->hw.idx = no_counter;\n+\tevent->hw.idx = -1;\n");
  CHECK_NEEDS("size of name", "-\tuse(sizeof(name));\n+\tuse(30);\n");
  CHECK_NEEDS("its own address", " \t.name = \"demo\",\n-\t.read = demo_read,\n+\t.read = &demo_read,\n");
  CHECK_NEEDS("bool", "-\tif (!unit->on)\n+\tif (unit->on != true)\n \t\tstart();\n");
  CHECK_NEEDS("entry of zero", " \t.name = \"demo\",\n-\t.bits = 0x0,\n \t.units = 2,\n");
  CHECK(behaviour_of("@@ 9 void demo(void)\n {\n-\tu64 a, b;\n+\tu64 b, a;\n@@ 30 void demo(void)\n-\tuse(a + "
                     "b);\n+\tuse(b + a);\n }\n") != "changed");
}

TEST_CASE("a read is not blamed for what the lines between two hunks may do") {
  const PatchReport report = judged(R"(
@@ 9 void demo_read(struct perf_event *event)
 {
-	s64 delta;
+	u64 delta;
 	u64 now, old = local64_read(&event->hw.prev_count);
@@ 30 void demo_read(struct perf_event *event)
 	delta = (now << 32) - (old << 32);
-	local64_add(delta >> 32, &event->count);
+	local64_add((delta >> 32), &event->count);
 }
)");
  CHECK_FALSE(has(report, "counter", Status::introduced));
  CHECK_FALSE(has(report, "counter", Status::remains));
}

TEST_CASE("any jumble of tokens gets an answer, and a changed one is not passed over") {
  const std::vector<std::string> words = {"(",    ")",      "{",       "}",       "[",    "]",   ";",      ",",
                                          "=",    "->",     "*",       "if",      "else", "do",  "while",  "case",
                                          ":",    "x",      "1",       "#define", "\\",   "u64", "struct", "enum",
                                          "goto", "return", "typedef", "BIT",     "##",   "."};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string hunks = random() % 2 == 0 ? "@@ 9 int f(int x,\n" : "";
    for (auto line = 1 + random() % 6; line > 0; --line) {
      hunks += std::string(1, " -+"[random() % 3]) + std::string(random() % 3, '\t');
      for (auto count = random() % 6; count > 0; --count) hunks += words[random() % words.size()] + " ";
      hunks += "\n";
    }
    // No rebuilt function compiles with this, which keeps the rounds quick.
    hunks += "+\t@\n";
    INFO(hunks);
    CHECK(behaviour_of(hunks) != "same");
  }
}
