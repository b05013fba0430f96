// Hunks of every shape are decided, when the mail shows enough.
#include <doctest/doctest.h>

#include "tests/review/fragment/hunks.hpp"

using namespace pmu::review;
using namespace pmu::review::test;

TEST_CASE("a hunk may start inside a comment and end in a dangling if") {
  CHECK(behaviour_of(R"(
 	 * the end of a comment, which doesn't close its quote
 	 */
-	ctrl |= 1UL << unit->lane;
+	ctrl |= BIT(unit->lane);
 	if (unit->caps & CAP_WIDE)
)") == "same");
}

TEST_CASE("a macro from another file of the patch is expanded") {
  const auto with_shift = [](const std::string& shift) {
    return behaviour_of(R"(
@@ 50 static int demo_init(struct perf_event *event)
 	if (event->attr.config1) {
-		config |= (event->attr.config1 & 7) << 44;
+		config |= (event->attr.config1 & 7) << DEMO_LEVEL_SHIFT;
@@ include/linux/demo.h
+#define DEMO_LEVEL_SHIFT )" +
                        shift);
  };
  CHECK(with_shift("44") == "same");
  CHECK(with_shift("45") == "changed");
}

TEST_CASE("a hunk may close blocks that it did not open") {
  CHECK(behaviour_of(R"(
 		total = state.low;
-	} else if (state.has_high) {
-		total = state.high;
+	}
+	if (state.has_high) {
+		total += state.high;
 	}
 
 	return total;
)") == "changed");
}

TEST_CASE("a hunk may start in the middle of a condition or of a sum") {
  CHECK(behaviour_of(R"(
 	    unit->ready &&
-	    level > 3)
+	    level > 4)
 		return -EBUSY;
)") == "changed");
  CHECK(behaviour_of(R"(
 		 FIELD_PREP(DEMO_A, a) |
-		 b << 4 |
+		 b << 5 |
 		 c;
)") == "changed");
}

TEST_CASE("a hunk may start inside an initialiser") {
  CHECK(behaviour_of("@@ 9 int demo_probe(void)\n \t\t.read = demo_read,\n \t};\n-\tuse(1);\n+\tuse(2);\n") ==
        "changed");
}

TEST_CASE("case labels may be unknown constants of an unseen switch") {
  CHECK(behaviour_of(R"(
 		break;
 	case DEMO_WIDE:
-		event->hw.idx = 2;
+		event->hw.idx = 3;
 		break;
 	case DEMO_NARROW:
)") == "changed");
}

TEST_CASE("the body of an unknown iterator is judged") {
  CHECK(behaviour_of(R"(
 	for_each_unit(unit, box) {
-		unit->enabled = 1;
+		unit->enabled = 0;
 	}
)") == "changed");
}

TEST_CASE("a helper that the patch adds is run in its callers") {
  CHECK(behaviour_of(R"(
+static u64 demo_level(struct perf_event *event)
+{
+	return event->attr.config >> 8 & 0xf;
+}
+
 static void demo_start(struct perf_event *event)
 {
-	event->hw.config = (event->attr.config & 0xf00) >> 8;
+	event->hw.config = demo_level(event);
 }
)") == "same");
}

TEST_CASE("two ways to write a retry loop agree, with an unknown read and a skipped line inside") {
  CHECK(behaviour_of(R"(
@@ 10
+retry:
 	last = local64_read(&hwc->prev_count);
-	do {
+	{
 		now = demo_read(event);
@@ 14
-	} while (!local64_try_cmpxchg(&hwc->prev_count, &last, now));
+	}
+	if (local64_cmpxchg(&hwc->prev_count, last, now) != last)
+		goto retry;
 	return now;
 }
)") == "same");
}

TEST_CASE("a label does not change how the line above it is read") {
  CHECK(behaviour_of(" \t\tevent->hw.idx = 1;\n-again:\n \tevent->hw.state = 0;\n") != "changed");
}

TEST_CASE("a new test of an unknown function shows as another return value") {
  const PatchReport report = judged(R"(
@@ 70 static bool demo_can_use(struct demo *demo,
 	if (demo->shared)
 		return false;
 
+	if (is_listed(demo_quirks))
+		return false;
+
 	return true;
 }
)");
  REQUIRE(report.differences.size() == 1);
  CHECK(report.differences[0].function == "demo_can_use");
  CHECK(report.differences[0].observed == "return value");
  CHECK(report.differences[0].before != report.differences[0].after);
}

TEST_CASE("a change that no value of an unknown constant undoes is one") {
  CHECK(behaviour_of("-\tif (event->hw.idx < DEMO_SLOTS)\n+\tif (event->hw.idx <= DEMO_SLOTS)\n \t\tstart();\n") ==
        "changed");
  CHECK(behaviour_of("-\tevent->hw.config = DEMO_ON | DEMO_USER;\n+\tevent->hw.config = 0;\n") == "changed");
}

TEST_CASE("changed constant data is a change") {
  CHECK(behaviour_of("-#define DEMO_MASK GENMASK(7, 4)\n+#define DEMO_MASK GENMASK(7, 3)\n") == "changed");
  CHECK(behaviour_of("-PMU_FORMAT_ATTR(level, \"config:0-7\");\n+PMU_FORMAT_ATTR(level, \"config:0-6\");\n") ==
        "changed");
  CHECK(behaviour_of(" \t.name = \"demo\",\n-\t.bits = 48,\n+\t.bits = 44,\n \t.units = 2,\n") == "changed");
  CHECK(behaviour_of(" \t.name = \"demo\",\n-\t.bits = 48,\n+\t.bits = 0x30,\n \t.units = 2,\n") == "same");
  CHECK(behaviour_of(" \tDEMO_RULE(1, 3),\n-\tDEMO_RULE(2, 3),\n \tDEMO_END\n };\n") == "changed");
}

TEST_CASE("comments and layout are no change, unless they hide code") {
  CHECK(behaviour_of("-\t/* old */\n+\t/* new */\n-\tx = y+1;\n+\tx = y + 1;\n") == "same");
  CHECK(behaviour_of(" \tstart();\n+\t/*\n \tevent->hw.state = 0;\n+\t*/\n \tfinish();\n") == "changed");
}

TEST_CASE("a context header supplies what the mail lacks") {
  const char* hunk = "-\tevent->hw.config = unit->level << 4;\n+\tevent->hw.config = DEMO_LEVEL(unit->level);\n";
  CHECK(behaviour_of(hunk).starts_with("undecided"));
  const std::string header =
      "#include <linux/types.h>\nenum { DEMO_SHIFT = 4 };\n#define DEMO_LEVEL(x) ((x) << DEMO_SHIFT)\n";
  CHECK(behaviour_of(hunk, {.context = {{"demo.h", header}}}) == "same");

  const char* cast = "-\tevent->hw.config = (u64)unit->pages << 12;\n+\tevent->hw.config = unit->pages << 12;\n";
  const auto with_type = [&](const std::string& type) {
    return behaviour_of(cast,
                        {.context = {{"demo.h", "struct unit { " + type + " pages; };\nextern struct unit *unit;\n"}}});
  };
  CHECK(with_type("u64") == "same");
  CHECK(with_type("u32") == "changed");
}

TEST_CASE("each WRITE_ONCE counts") {
  CHECK(behaviour_of("-\tWRITE_ONCE(event->hw.state, 1);\n \tWRITE_ONCE(event->hw.state, 0);\n") == "changed");
  CHECK(behaviour_of("-\tevent->hw.state = 1;\n+\tWRITE_ONCE(event->hw.state, 1);\n") == "same");
}

TEST_CASE("memcpy with operands of unknown type is a call like any other") {
  CHECK(behaviour_of("-\tevent->hw.idx = 1;\n+\tevent->hw.idx = 2;\n \tmemcpy(to, from, 8);\n") == "changed");
}
