#include "tests/review/contracts/mistakes.hpp"

using namespace pmu::review;
using namespace pmu::test;

TEST_CASE("fields") {
  check_all({
      {"field.stale", "not cleared", R"(void start(struct perf_event *event, void *base) {
        u32 control = readl(base);
        [[control &= ~0xff00;|||]]
        writel(control | (event->attr.config & 0xff) << 8, base); })"},
      {"field.format", "cut short in a copy", R"(
        struct attribute { const char *name, *format; } threshold = {"threshold", "config1:4-11"};
        void init(struct perf_event *event) { event->hw.config = event->attr.config1; }
        void start(struct perf_event *event, void *base) { writel(event->hw.config >> 4 & [[0xff|||0x7f]], base); })"},
      {"field.format", "cut short", R"(
        struct attribute { const char *name, *format; } threshold = {"threshold", "config1:4-11"};
        void start(struct perf_event *event, void *base) { writel(event->attr.config1 >> 4 & [[0xff|||0x7f]], base); })"},
  });
}

TEST_CASE("a field that the old code cleared stays cleared") {
  for (const std::string text :
       {R"(void set(u64 code) { u64 value; asm volatile("rdmsr" : "=a"(value)); [[value &= ~0xffULL;|||]]
           asm volatile("wrmsr" : : "a"(value | (code & 0xff))); })",
        R"(void set(struct perf_event *event, void *base) { int at = (event->hw.idx & 7) * 4; u32 value = readl(base);
           [[value &= ~(0xf << at);|||]] writel(value | (event->hw.config & 0x100 ? 3 : 1) << at, base); })"}) {
    const Judgement judgement = judge_patch(text);
    CHECK_MESSAGE(find(judgement.findings, "field.stale", Status::introduced) != nullptr, text, account_of(judgement));
  }
}

TEST_CASE("a field may be cleared in one write and set in the next") {
  check_unblamed(R"(void start(struct perf_event *event, void *base) {
    u32 control = readl(base) & ~0xff00; [[|||writel(control, base); control = readl(base);]]
    writel(control | (event->attr.config & 0xff) << 8, base); })");
}

TEST_CASE("a new field is judged, and two that change places are not said to hold") {
  const auto has = [](Status status, const std::string& fields, const std::string& second_mask) {
    const Judgement judgement = judge_patch(
        "struct attribute { const char *name, *format; } fields[] = {" + fields +
        "};\n"
        "void start(struct perf_event *event) { take(event->attr.config & 0xf); take(event->attr.config >> 4 & " +
        second_mask + "); }");
    return find(judgement.findings, "field.format", status) != nullptr;
  };
  CHECK(has(Status::introduced, R"({"a", "config:0-3"}[[|||, {"b", "config:4-7"}]])", "[[0|||7]]"));
  CHECK(has(Status::undecided, R"({"a", "config:[[0-3|||4-7]]"}, {"b", "config:[[4-7|||0-3]]"})", "0xf"));
}
