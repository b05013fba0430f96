#include "tests/review/contracts/mistakes.hpp"

using namespace pmu::review;
using namespace pmu::test;

TEST_CASE("a new section, and a profile's function that is not there, are mentioned") {
  const Judgement judgement = judge_patch("[[|||__attribute__((section(\".init.text\")))]] int f(void) { return 1; }",
                                          "[[counter]]\nfunctions = ['misspelt']\nwidth = 32\nsource = 'made up'");
  CHECK(contains(joined(judgement.assumptions, " "), "f moves to another section"));
  CHECK(contains(joined(judgement.assumptions, " "), "A profile names misspelt"));
}

TEST_CASE("a patch is not blamed for what it does not break") {
  SUBCASE("a handler that reads once by itself, and once more through a callee") {
    check_unblamed(R"(
      static bool is_idle(struct perf_event *event) { return event->attr.config [[<<|||>>]] 63 & 1; }
      void update(struct perf_event *event) {
        u64 now = readq(chip_of(event)->base);
        if (is_idle(event)) return local64_set(&event->hw.prev_count, now);
        local64_add(now - local64_xchg(&event->hw.prev_count, now), &event->count);
      }
      void handle(struct perf_event *event, u64 now) {
        local64_add(now - local64_xchg(&event->hw.prev_count, now), &event->count);
        if (ask(1)) update(event);
      })");
  }
  SUBCASE("a mended mask, where the broken one cleared the bits of a value that is too wide") {
    check_unblamed(R"(void start(struct perf_event *event, void *base) {
      writel((readl(base) & [[|||~]]0xf) | (event->attr.config & 0xff), base); })");
  }
  SUBCASE("a count that only the loop bound keeps one past its array") {
    check_unblamed(R"(struct list { int kept[8]; };
    void collect(struct list *p, struct item **all, int n) {
      int kept = 0;
      if (n [[!=|||==]] 0) return;
      for (int i = 0; i < n; i++)
        if (all[i]->a) p->kept[kept++] = 1;
    })");
  }
}

TEST_CASE("an audit refutes a wrong read, and a patch that mends it is a fix") {
  const std::string text = reader(read_32 + "local64_add((now - old)[[||| & 0xffffffff]], count);");
  CHECK(find(inspect_side(text, Side::before).findings, "counter.read", Status::refuted) != nullptr);
  CHECK(find(judge_patch(text).findings, "counter.read", Status::fixed) != nullptr);
}
