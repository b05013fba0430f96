// The contracts run on rebuilt code as on a real file.
#include <doctest/doctest.h>

#include "review/mail/diff.hpp"
#include "review/system/files.hpp"
#include "tests/review/fragment/hunks.hpp"

using namespace pmu::review;
using namespace pmu::review::test;

TEST_CASE("a flag that picks the counter's width does not mark a handler") {
  const PatchReport report = judged(
      " \tnow = readq(base);\n \tnow -= local64_xchg(&hwc->prev_count, now);\n-\tif (!wide)\n+\tif (wide)\n"
      " \t\tnow = (u32)now;\n \tlocal64_add(now, &event->count);\n }\n");
  CHECK(report.behaviour == Behaviour::changed);
  CHECK(std::ranges::none_of(report.findings, [](const Finding& each) { return each.property.starts_with("freeze"); }));
}

TEST_CASE("the example is refuted") {
  const Patch patch{.files = parse_diff(read_file(PMUPROOF_SOURCE_DIR "/examples/wrap-by-comparison.patch"), {}).files};
  Tally tally(patch);
  for (const Judgement& judgement : judge_from_mail(patch, {}, Profiles::load({}))) tally.add(judgement, "");
  const PatchReport report = std::move(tally).finish();
  CHECK(report.verdict == Verdict::refuted);
  CHECK(has(report, "counter.read", Status::introduced));
}

TEST_CASE("a skipped line sets the reading, and a flag that adds a period marks the handler") {
  const PatchReport report = judged(R"(
@@ 20 static void demo_collect(struct perf_event *event, bool wrapped)
 {
 	struct demo *demo = to_demo(event->pmu);
 	u64 now, last, gain, top;
 
 	do {
 		last = local64_read(&event->hw.prev_count);
@@ 27 static void demo_collect(struct perf_event *event, bool wrapped)
 	} while (local64_cmpxchg(&event->hw.prev_count, last, now) != last);
 
 	top = GENMASK_ULL(demo->bits - 1, 0);
 	gain = (now - last) & top;
-	if (wrapped)
+	if (wrapped && now >= last)
 		gain += top + 1;
 	local64_add(gain, &event->count);
 }
)");
  CHECK(report.behaviour == Behaviour::changed);
  CHECK(has(report, "freeze.read", Status::fixed));
  CHECK(has(report, "freeze.schedule", Status::remains));
  CHECK(report.verdict == Verdict::refuted);
}

TEST_CASE("the operands of a difference that is added to the count are readings") {
  const PatchReport report = judged(R"(
-	gain = (now - last) & GENMASK_ULL(23, 0);
+	gain = (now & GENMASK_ULL(23, 0)) - (last & GENMASK_ULL(23, 0));
 	local64_add(gain, &event->count);
)");
  CHECK(has(report, "counter.read", Status::introduced));
}

TEST_CASE("a fix is not blamed for the values that an unseen variable never has") {
  const PatchReport report = judged(R"(
-	gain = now - last;
+	gain = ((now << spare) - (last << spare)) >> spare;
 	local64_add(gain, &event->count);
)");
  CHECK(report.behaviour == Behaviour::changed);
  CHECK(report.verdict == Verdict::undecided);
}

TEST_CASE("a value computed from the period and a target is the new period") {
  const PatchReport report = judged(R"(
@@ 40 static void demo_adjust(struct perf_event *event, u64 interval)
 	wanted = demo_target(event, interval);
 	step = (s64)(wanted - state->sample_period);
-	step /= 4;
+	step = (step + (step < 0 ? -3 : 3)) / 4;
 	next = state->sample_period + step;
)");
  CHECK(has(report, "period.stall", Status::fixed));
  CHECK(report.verdict == Verdict::passed);
  CHECK(contains(joined(report.assumptions, "\n"), "type of the cast"));
  CHECK(contains(joined(report.assumptions, "\n"), "is the new period"));
}

TEST_CASE("undefined behaviour is blamed on a dropped test, but not on operands of unknown range") {
  CHECK(has(judged("-\tif (!parts)\n-\t\treturn 0;\n \treturn div64_u64(total, parts);\n }\n"), "defined.",
            Status::introduced));
  CHECK_FALSE(has(judged("-\tuse(BIT(id.caps.units));\n+\tuse(BIT(id.caps.units + 1));\n \tuse(1 << id.caps.bits);\n"),
                  "defined.", Status::introduced));
  const PatchReport report = judged("+\tevent->hw.config |= BIT_ULL(lane);\n \treturn 0;\n }\n");
  CHECK(report.behaviour == Behaviour::changed);
  CHECK_FALSE(has(report, "defined.", Status::introduced));
  CHECK(report.verdict == Verdict::undecided);
}
