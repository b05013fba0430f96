// Patches that compile only if the unseen lines happen to suit them. None of those passes.
#include <doctest/doctest.h>

#include <map>

#include "review/fragment/token.hpp"
#include "tests/review/fragment/hunks.hpp"

using namespace pmu::review;
using namespace pmu::review::test;

namespace {

/// "passed", or what keeps it from that.
std::string answer_to(const std::string& hunks) {
  const PatchReport report = judged(hunks);
  return report.verdict == Verdict::passed ? "passed" : joined(report.undecided, "; ");
}

/// In the middle of a function.
std::string adding(const std::string& line) {
  return answer_to(
      "@@ 100 static int demo_add(struct perf_event *event, u64 now, s64 left)\n"
      " \tdemo_enable(demo, now);\n \tdemo->base = demo_base(token);\n \tflags |= DEMO_ON;\n+\t" +
      line + "\n \tevent->hw.state = flags;\n");
}

}  // namespace

TEST_CASE("new code passes where the old code shows all that it needs") {
  for (const std::string line :
       {"event->hw.config = now;", "flags &= ~DEMO_ON;", "event->hw.config = FIELD_GET(GENMASK_ULL(40, 8), flags);",
        "demo_enable(demo, flags);", "demo_base(token);", "event->hw.config = min(now, event->attr.config);",
        "event->hw.config = FIELD_GET(GENMASK(7, 4), now);", "event->parent = NULL;", "event->parent = 0;",
        "event->pmu_private = event;", "return -EINVAL;"}) {
    INFO(line);
    CHECK(adding(line) == "passed");
  }
}

TEST_CASE("a name, member, label or type that nothing shows is no pass") {
  for (const auto& [line, need] : std::map<std::string, std::string>{
           {"event->hw.config = nwo;", "nwo is declared"},
           {"flags |= DEMO_OFF;", "DEMO_OFF is declared"},
           {"demo_disable(demo, now);", "demo_disable is declared"},
           {"flags = (word_t)now;", "word_t is declared"},
           {"event->hw.stat = 0;", "struct hw_perf_event has a member stat"},
           {"demo->bass = 1;", "demo has a member bass"},
           {"if (now) goto out;", "there is a label out"},
           {"demo_enable(demo);", "parameter 1 of 1 of demo_enable() takes"},
           {"demo_enable(now, demo);", "parameter 1 of 2 of demo_enable() takes a number"},
           {"demo_base();", "the parameters of demo_base() takes void"},
           {"flags = *token;", "token is a pointer"},
           {"flags = token >> 1;", "token is a number"},
           {"demo->base = token;", "token converts to base"},
           {"event->hw.config = event;", "a pointer to struct perf_event converts to a number"},
           {"event->parent = event->pmu;", "a pointer to struct pmu converts to a pointer to struct perf_event"},
           {"event->hw.period_left = left;", "period_left is a plain number"},
           {"local64_set(&event->hw.last_period, 1);", "converts to a pointer to local64_t"},
           {"if (now) return;", "void converts to a number"},
           {"event->hw.config = min(now, left);", "are both signed or both unsigned"},
           {"event->parent = container_of(&event, struct perf_event, hw);", "the assertion in container_of("},
           {"atomic64_set(&event->hw.prev_count, 1);", "converts to a pointer to atomic64_t"},
           {"{ struct hw_perf_evnt copy; }", "struct hw_perf_evnt is declared"},
           {"token = demo_base(token);", "token can be assigned"},
           {"local64_try_cmpxchg(&event->count, &flags, 0);", "flags is long long"},
           {"flags = READ_ONCE(event->attr.pinned);", "address of bit-field"},
           {"flags = READ_ONCE(event->hw).idx;", "too large to read at once"},
           {"flags = FIELD_GET(GENMASK_ULL(40, 8), event->hw.idx);",
            "static assertion failed: it seems wider than the word"},
           {"fallthrough;", "a case follows 'fallthrough'"},
           {"do { flags++; }", "whose other end is not shown"},
           {"event->hw.config = FIELD_GET(now, left);", "the assertion in FIELD_GET(now, left) holds"}}) {
    const std::string answer = adding(line);
    INFO(line, ": ", answer);
    CHECK(contains(answer, need));
  }
}

TEST_CASE("what a patch takes away may still be used by unseen lines") {
  const std::string renamed =
      " static void demo_stop(struct perf_event *event)\n {\n-\tu64 old = event->attr.config;\n"
      "-\tevent->hw.config = old;\n+\tu64 value = event->attr.config;\n"
      "+\tevent->hw.config = value;\n";
  CHECK(contains(answer_to(renamed), "no unseen line uses old"));
  CHECK(behaviour_of(renamed) == "same");
  CHECK(answer_to(renamed + " }\n") == "passed");

  CHECK(
      contains(answer_to(" \tflags = 0;\n-out:\n+done:\n \treturn flags;\n }\n"), "no unseen line uses the label out"));
  CHECK(contains(answer_to(" static void demo_stop(void)\n {\n-\tint index = 0;\n+\tconst int index = 0;\n"),
                 "nothing writes to index"));
  CHECK(contains(answer_to("-#define DEMO_ON 1\n@@ 200\n \tflags = 0;\n-\tflags |= DEMO_ON;\n+\tflags |= 1;\n"),
                 "no unseen line uses DEMO_ON"));
}

TEST_CASE("a definition must come before its use") {
  const std::string use = " \tflags = 0;\n-\tflags |= 1;\n+\tflags |= DEMO_ON;\n";
  CHECK(answer_to("@@ 50\n+#define DEMO_ON 1\n@@ 200\n" + use) == "passed");
  CHECK(contains(answer_to(use + "@@ 200\n+#define DEMO_ON 1\n"), "DEMO_ON is declared before its use"));
  CHECK(contains(answer_to("@@ 50\n-#define DEMO_ON 1\n \n@@ 200\n \n+#define DEMO_ON 1\n"), "DEMO_ON still follows"));
}

TEST_CASE("the names in a table or a macro are needed too") {
  const std::string table = " static struct demo_type demo = {\n \t.width = 48,\n";
  CHECK(answer_to(table + "-\t.count = 2,\n+\t.count = 4,\n };\n") == "passed");
  CHECK(contains(answer_to(table + "+\t.cuont = 4,\n };\n"), ".cuont = 4 fits as an entry"));
  CHECK(contains(answer_to(table + "-\t.attrs = attrs,\n+\t.attrs = &attrs,\n };\n"), "&attrs fits as .attrs"));
  CHECK(answer_to("-#define DEMO_ALL BIT(1)\n+#define DEMO_ALL BIT(2)\n") == "passed");
  CHECK(contains(answer_to("-#define DEMO_ALL (DEMO_ON)\n+#define DEMO_ALL (DEMO_ON | DEMO_MORE)\n"),
                 "DEMO_MORE is declared"));
}

TEST_CASE("a constant that the kernel's macros refuse is a fault") {
  for (const std::string value :
       {"GENMASK(4, 7)", "GENMASK_ULL(0, 64 - 1)", "FIELD_PREP(GENMASK(3, 0), 16)", "FIELD_GET(5, now)"}) {
    INFO(value);
    CHECK_THROWS_AS(adding("flags = " + value + ";"), fragment::Malformed);
  }
  CHECK(adding("flags = FIELD_PREP(GENMASK_ULL(63, 60), 15);") == "passed");
}

TEST_CASE("a name keeps to its block") {
  CHECK(contains(answer_to(" \t\tflags = 0;\n-\t\tdemo_start(unit);\n \t}\n+\tdemo_start(unit);\n \treturn 0;\n"),
                 "unit is declared outside the block"));
  CHECK(contains(
      answer_to(" static void demo_stop(int on)\n {\n-\tu64 now;\n \tif (on) {\n-\t\tnow = 1;\n+\t\tu64 now = 1;\n"),
      "no unseen line uses now"));
}

TEST_CASE("a new helper is held to what the mail shows of it") {
  const auto calling = [](const std::string& helpers) {
    return answer_to(helpers +
                     " static void demo_stop(struct perf_event *event)\n {\n-\tevent->hw.config = 1;\n"
                     "+\tevent->hw.config = demo_one(2, 0);\n }\n");
  };
  const std::string helper = "+static u64 demo_one(const u64 two, int)\n+{\n+\treturn two - 1;\n+}\n+\n";
  CHECK(calling(helper) == "passed");
  CHECK(contains(calling("+#define demo_one(two, two) 1\n"), "two parameters of one name"));
  CHECK(contains(calling(helper + helper), "demo_one is defined only once"));
  CHECK(contains(calling(replaced(helper, "two - 1", "--two")), "nothing writes to two"));
}

TEST_CASE("a statement that loses its end at the end of a hunk is no pass") {
  CHECK(contains(answer_to(" \tif (flags)\n-\t\treturn 0;\n+\t\treturn 0\n \n"), "whose other end is not shown"));
}

TEST_CASE("a built-in name is there only where the kernel has it") {
  CHECK(contains(adding("flags = PMUPROOF_LOW_BIT(2);"), "PMUPROOF_LOW_BIT is declared"));
  CHECK(contains(adding("pmuproof_hook_note_barrier();"), "pmuproof_hook_note_barrier is declared"));
  CHECK(contains(adding("rdmsrl(16, now);"), "rdmsrl is declared"));
  const std::string write = " static void demo_stop(u64 now)\n {\n+\twrmsrl(16, now);\n }\n";
  CHECK(contains(answer_to(write), "wrmsrl is declared"));
  CHECK(answer_to("@@ arch/x86/events/demo.c\n" + write) == "passed");
}

TEST_CASE("a header serves only its own folder or architecture") {
  const auto defined_in = [](const std::string& header) {
    return answer_to("@@ arch/x86/events/amd/demo.c\n \tflags = 0;\n-\tflags |= 1;\n+\tflags |= DEMO_ON;\n@@ " +
                     header + "\n+#define DEMO_ON 1\n");
  };
  for (const std::string header : {"include/linux/demo.h", "arch/x86/include/asm/demo.h", "arch/x86/events/demo.h"})
    CHECK_MESSAGE(defined_in(header) == "passed", header);
  for (const std::string header : {"arch/arm64/include/asm/demo.h", "arch/x86/events/intel/demo.h"})
    CHECK_MESSAGE(contains(defined_in(header), "demo.c includes " + header), header);
}
