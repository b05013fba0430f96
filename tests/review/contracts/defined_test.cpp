#include "tests/review/contracts/mistakes.hpp"

using namespace pmu::review;
using namespace pmu::test;

TEST_CASE("a value that may be out of range is no news where the old code used it too") {
  const Judgement judgement =
      judge_patch("u32 f(struct item *p) { u32 x = p->row[p->a]; return [[x|||x ? x : p->row[p->a] + 1]]; }");
  CHECK_MESSAGE(find(judgement.findings, "defined.index", Status::undecided) == nullptr, account_of(judgement));
}

TEST_CASE("undefined operations") {
  const auto introduces = [](const std::string& property, const std::string& text) {
    const Judgement judgement = judge_patch(text);
    const Finding* found = find(judgement.findings, property, Status::introduced);
    REQUIRE_MESSAGE(found != nullptr, property, account_of(judgement));
    check_reproducer(*found);
  };
  introduces("defined.shift",
             "u64 f(struct chip *chip) { return [[~0ULL >> (64 - chip->width)|||(1ULL << chip->width) - 1]]; }");
  introduces("defined.shift",
             "u64 f(struct chip *chip) { u64 old = 1ULL << (chip->width + 1) % 65;\n"
             "return old[[||| + (1ULL << chip->width)]]; }");
  introduces("defined.division", "u64 f(u64 x, u64 n) { return n ? x / [[n|||(u32)n]] : 0; }");
  introduces("defined.index", "void f(struct item *p) { for (int i = 0; i [[<|||<=]] 4; i++) p->row[i] = 0; }");
  introduces("defined.index",
             "u32 f(struct item *p, u32 i) { if (i [[>=|||>]] 4) return 0; p->column[0] = 1;\n"
             "p->row[i] = 7; return p->column[0]; }");
  introduces("defined.unset", "int f(int c) { int r[[ = 0|||]]; if (c) r = 1; return r; }");
}

TEST_CASE("a copy of the event's settings holds what event_init accepts") {
  const auto is_blamed = [](const std::string& groups) {
    const Judgement judgement =
        judge_patch("int init(struct perf_event *event) { if ((event->attr.config & 7) >= " + groups +
                    ") return -22; event->hw.config = event->attr.config; return 0; }\nstruct pmu pmu = {init};\n"
                    "void start(struct perf_event *event) { take([[1ULL|||1U]] << 8 * (event->hw.config & 7)); }");
    return find(judgement.findings, "defined.shift", Status::introduced) != nullptr;
  };
  CHECK(is_blamed("5"));
  CHECK_FALSE(is_blamed("4"));
}

TEST_CASE("a copy that is made after event_init is not taken to hold anything") {
  check_unblamed(R"(
    int init(struct perf_event *event) { return event->attr.config < 32 ? 0 : -22; }
    struct pmu pmu = {init};
    void add(struct perf_event *event) { event->hw.config = event->attr.config; }
    void start(struct perf_event *event) { take([[0|||1U << event->hw.config]]); })");
}

TEST_CASE("an event that add refuses is never started") {
  const auto is_blamed = [](const std::string& limit) {
    const Judgement judgement = judge_patch(
        "int init(struct perf_event *event) { return 0; }\n"
        "void start(struct perf_event *event) { take([[0|||1U << event->attr.config]]); }\n"
        "int add(struct perf_event *event) { if (event->attr.config >= " +
        limit + ") return -22; start(event); return 0; }\nstruct pmu pmu = {init, 0, add};");
    return find(judgement.findings, "defined.shift", Status::introduced) != nullptr;
  };
  CHECK(is_blamed("33"));
  CHECK_FALSE(is_blamed("32"));
}

TEST_CASE("that a narrow field can hold 0 does not show that it does") {
  const Judgement judgement = judge_patch(
      "struct node { u8 low : 4, high : 4; };\n"
      "u64 f(struct node *node) { return [[(1ULL << node->high) - 1|||~0ULL >> (64 - node->high)]]; }");
  CHECK_MESSAGE(find(judgement.findings, "defined.shift", Status::undecided) != nullptr, account_of(judgement));
}
