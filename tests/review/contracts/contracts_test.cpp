// For each contract, a right driver and a wrong one.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "review/system/text.hpp"
#include "tests/review/contracts/driver.hpp"
#include "tests/support/programs.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

/// The code before the patch is right, and the code after it breaks the property.
struct Mistake {
  std::string property;
  std::string what;
  std::string text;
  std::string profile;
};

const Finding* find(const std::vector<Finding>& findings, const std::string& property, Status status) {
  const auto found = std::ranges::find_if(
      findings, [&](const Finding& finding) { return finding.property == property && finding.status == status; });
  return found == findings.end() ? nullptr : &*found;
}

void check_reproducer(const Finding& finding) {
  if (finding.reproducer.empty()) return;
  const std::string printed = compile_and_run({"cc", "-Wall", "-Werror", "-xc"}, finding.reproducer);
  CHECK(contains(printed, "actual: "));
  for (const auto& [name, value] : finding.counterexample) {
    if (name != "expected" && name != "actual") continue;
    const std::string line = name + ": " + std::to_string(std::stoull(value, nullptr, 0)) + " ";
    CHECK_MESSAGE(contains(printed, line), line, "is not in ", printed);
  }
}

void check_right(const std::string& property, const std::string& text, Side side, const std::string& profile) {
  const std::vector<Finding> findings = inspect_side(text, side, profile).findings;
  INFO(account_of({.findings = findings}));
  CHECK(find(findings, property, Status::holds) != nullptr);
  CHECK(std::ranges::all_of(findings, [&](const Finding& finding) {
    return finding.status == Status::holds || (finding.status == Status::undecided && finding.property != property);
  }));
}

void check_all(const std::vector<Mistake>& mistakes) {
  for (const Mistake& mistake : mistakes) {
    INFO(mistake.what);
    check_right(mistake.property, mistake.text, Side::before, mistake.profile);
    const Judgement judgement = judge_patch(mistake.text, mistake.profile);
    INFO(account_of(judgement));
    CHECK(judgement.behaviour == Behaviour::changed);
    const Finding* introduced = find(judgement.findings, mistake.property, Status::introduced);
    CHECK(introduced != nullptr);
    if (introduced == nullptr) continue;
    CHECK_FALSE(introduced->counterexample.empty());
    check_reproducer(*introduced);
  }
}

std::string reader(const std::string& body) {
  return "void update(struct perf_event *event) {\n struct chip *chip = chip_of(event);\n"
         "local64_t *saved = &event->hw.prev_count, *count = &event->count;\n u64 old, now;\n" +
         body + "\n}";
}

const std::string read_32 = "old = local64_read(saved); now = readl(chip->base); local64_set(saved, now);\n";
const std::string read_64 = "now = readq(chip->base); old = local64_xchg(saved, now);\n";

std::string freezing(const std::string& body) {
  return "struct memo { bool counted; };\nvoid update(struct perf_event *event, struct memo *memo, bool handler) {\n"
         "struct chip *chip = chip_of(event); u64 mask = ~0ULL >> (64 - chip->width);\n"
         "u64 now = readq(chip->base + 8), old = local64_xchg(&event->hw.prev_count, now);\n"
         "u64 delta = (now - old) & mask;\n" +
         body + "\nlocal64_add(delta, &event->count);\n}";
}

const std::string freezes = "[[counter]]\nfreezes = true\noverflow_status = 0x10\nsource = 'made up'\n";

std::string arming(const std::string& body) {
  return "void arm(struct perf_event *event, void *base) {\n s64 left = local64_read(&event->hw.period_left);\n"
         "if (left <= 0) left = event->hw.sample_period;\n" +
         body + "\n}";
}

std::string limit(const std::string& body) {
  return "static void limit(struct perf_event *event, s64 *left) {\n" + body +
         "\n}\nstruct ops { void (*limit_period)(struct perf_event *, s64 *); } ops = {limit};";
}

std::string filter(const std::string& step, const std::string& clears = "left > 8 * next") {
  return "void adjust(struct perf_event *event, s64 target) {\n if (target < 1) target = 1;\n"
         "s64 gap = target - event->hw.sample_period, left = local64_read(&event->hw.period_left);\n"
         "s64 next = event->hw.sample_period + (" +
         step +
         ");\n event->hw.sample_period = next;\n"
         "if (" +
         clears + ") local64_set(&event->hw.period_left, 0);\n}";
}

const std::string eighth = "(gap + (gap < 0 ? -7 : 7)) / 8";

}  // namespace

TEST_CASE("counter reads, in each idiom") {
  check_all({
      {"counter.read", "a mask lost", reader(read_32 + "local64_add((now - old)[[ & 0xffffffff|||]], count);")},
      {"counter.read", "a cast with a sign", reader(read_32 + "local64_add(([[u32|||s32]])(now - old), count);")},
      {"counter.read", "a wrap by comparison",
       reader(read_32 +
              "old = (u32)old; local64_add(now >= old ? now - old : 0xffffffff - old + now[[ + 1|||]], count);")},
      {"counter.read", "two shifts",
       reader(read_64 +
              "int up = 64 - chip->width; local64_add(([[u64|||s64]])((now << up) - (old << up)) >> up, count);")},
      {"counter.read", "a mask in a field",
       reader(read_64 + "local64_add([[(now - old) & chip->mask|||(now & chip->mask) - old]], count);")},
      {"counter.read", "a retry loop",
       reader("do { old = local64_read(saved); now = readl(chip->base); } while (local64_cmpxchg(saved, old, now) != "
              "old);\n"
              "local64_add([[(u32)(now - old)|||(u32)(old - now)]], count);")},
      {"counter.read", "an expected value from elsewhere",
       reader("old = event->hw.config; now = readq(chip->base); if (!local64_try_cmpxchg(saved, &old, now)) return;\n"
              "local64_add((now - old [[|||- 1]]) & ~0ULL >> (64 - chip->width), count);")},
      {"counter.read", "counting down", reader(read_32 + "local64_add((u32)([[old - now|||now - old]]), count);"),
       "[[counter]]\ncounts_down = true\nsource = 'made up'"},
      {"counter.read", "a restart lost",
       reader("local64_add(readl(chip->base), count);\n[[writel(0, chip->base);|||]]")},
      {"counter.resume", "the reading is not saved",
       reader("old = local64_read(saved); now = readl(chip->base);\n[[local64_set(saved, now);|||]]\n"
              "local64_add((u32)(now - old), count);")},
  });
}

TEST_CASE("a counter does not lose bits") {
  const Judgement judgement = judge_patch(reader(read_32 + "local64_add(([[u32|||u16]])(now - old), count);"));
  CHECK_MESSAGE(find(judgement.findings, "counter.width", Status::introduced) != nullptr, account_of(judgement));
}

TEST_CASE("a reading does not lose bits") {
  const std::string adds = "old = local64_xchg(saved, now); local64_add((now - old) & chip->mask, count);";
  for (const std::string reads : {"now = [[|||(u32)]]readq(chip->base);", "now = [[readq|||readl]](chip->base);"}) {
    const Judgement judgement = judge_patch(reader(reads + adds));
    CHECK_MESSAGE(find(judgement.findings, "counter.width", Status::introduced) != nullptr, account_of(judgement));
  }
}

TEST_CASE("a mask in place of a width is not blamed, unless the sum is wrong too") {
  const auto rewritten = [](const std::string& masked) {
    return judge_patch(reader(read_64 + "local64_add([[(now - old) << (64 - chip->width) >> (64 - chip->width)|||" +
                              masked + " & chip->mask]], count);"));
  };
  const Judgement harmless = rewritten("(now - old)");
  INFO(account_of(harmless));
  CHECK(harmless.behaviour == Behaviour::undecided);
  CHECK(std::ranges::all_of(harmless.findings, [](const Finding& each) { return each.status == Status::holds; }));
  const Judgement wrong = rewritten("(now - old - 1)");
  CHECK(wrong.behaviour == Behaviour::changed);
  CHECK(find(wrong.findings, "counter.read", Status::introduced) != nullptr);
}

TEST_CASE("a reading that an interrupt has overtaken is not counted") {
  const auto rewritten = [](const std::string& code) {
    return judge_patch(
        reader("[[do { old = local64_read(saved); now = readl(chip->base); } while (local64_cmpxchg(saved, old, now) "
               "!= old);|||" +
               code + "]]\nlocal64_add((u32)(now - old), count);"));
  };
  const std::string hoisted = "now = readl(chip->base); do { old = local64_read(saved);";
  const std::string until = "} while (local64_cmpxchg(saved, old, now) != old);";
  const std::string once = "old = local64_read(saved); now = readl(chip->base);";
  for (const std::string& wrong : {once + "local64_cmpxchg(saved, old, now);", hoisted + until}) {
    const Judgement judgement = rewritten(wrong);
    const Finding* introduced = find(judgement.findings, "counter.retry", Status::introduced);
    REQUIRE_MESSAGE(introduced != nullptr, account_of(judgement));
    check_reproducer(*introduced);
  }
  for (const std::string& right : {once + "if (local64_cmpxchg(saved, old, now) != old) return;",
                                   hoisted + "if ((s32)(now - old) < 0) return;" + until}) {
    const Judgement judgement = rewritten(right);
    CHECK_MESSAGE(std::ranges::count(judgement.findings, "counter.retry", &Finding::property) == 0,
                  account_of(judgement));
  }
}

TEST_CASE("prev_count is loaded before the counter is read") {
  const Judgement judgement = judge_patch(
      reader("do { [[old = local64_read(saved);|||]] now = readl(chip->base); [[|||old = local64_read(saved);]] }\n"
             "while (local64_cmpxchg(saved, old, now) != old); local64_add((u32)(now - old), count);"));
  CHECK(judgement.behaviour == Behaviour::undecided);
  CHECK(contains(account_of(judgement), "in another order"));
}

TEST_CASE("to drop a wrong cut to 32 bits is no fix unless the counter is wider") {
  const std::string text = reader(read_64 + "local64_add([[(s32)|||]](now - old), count);");
  const Judgement judgement = judge_patch(text);
  CHECK(find(judgement.findings, "counter.width", Status::undecided) != nullptr);
  CHECK(find(judgement.findings, "counter.read", Status::fixed) == nullptr);
  const Judgement informed = judge_patch(text, "[[counter]]\nwidth = 64\nsource = 'made up'");
  CHECK(find(informed.findings, "counter.read", Status::fixed) != nullptr);
}

TEST_CASE("a counterexample to a read shows two different numbers, and the count where that matters") {
  const Judgement judgement = judge_patch(reader(
      read_64 + "[[local64_add((now - old) & chip->mask, count);|||local64_set(count, (now - old) & chip->mask);]]"));
  const Finding* introduced = find(judgement.findings, "counter.read", Status::introduced);
  REQUIRE(introduced != nullptr);
  for (const Finding& finding : judgement.findings) {
    if (finding.status != Status::introduced) continue;
    const std::map<std::string, std::string> values(finding.counterexample.begin(), finding.counterexample.end());
    CHECK(values.at("expected") != values.at("actual"));
    CHECK(values.contains("event->count"));
    CHECK_FALSE(finding.reproducer.empty());
  }
}

TEST_CASE("a new section, and a profile's function that is not there, are mentioned") {
  const Judgement judgement = judge_patch("[[|||__attribute__((section(\".init.text\")))]] int f(void) { return 1; }",
                                          "[[counter]]\nfunctions = ['misspelt']\nwidth = 32\nsource = 'made up'");
  CHECK(contains(joined(judgement.assumptions, " "), "f moves to another section"));
  CHECK(contains(joined(judgement.assumptions, " "), "A profile names misspelt"));
}

TEST_CASE("a counter that freezes") {
  const std::string posted = "if (handler && now >= old) delta += mask + 1;";
  SUBCASE("a guard that is right for the handler leaves the read before it wrong") {
    const Judgement judgement =
        judge_patch(freezing("[[if (handler && delta < mask) delta += mask + 1;|||" + posted + "]]"), freezes);
    INFO(account_of(judgement));
    CHECK(find(judgement.findings, "freeze.read", Status::fixed) != nullptr);
    const Finding* remains = find(judgement.findings, "freeze.schedule", Status::remains);
    REQUIRE(remains != nullptr);
    CHECK(remains->outputs_changed);
    CHECK(contains(remains->summary, "one period too many after a read between the wrap and the handler"));
    CHECK(remains->timeline);
    check_reproducer(*remains);
  }
  SUBCASE("the flag marks the handler's read and no other") {
    const auto status = [&](const std::string& plain, const std::string& handler, Status wanted) {
      const Judgement judgement =
          judge_patch(freezing(posted) + "static void read(struct perf_event *event) { update(event, 0, " + plain +
                          "); }\n"
                          "static void handle(struct perf_event *event) { update(event, 0, " +
                          handler +
                          "); }\n"
                          "struct pmu pmu = {.read = read}; void probe(void) { fill(handle); }",
                      freezes);
      return find(judgement.findings, "freeze.flag", wanted) != nullptr;
    };
    CHECK(status("[[0|||1]]", "1", Status::introduced));
    CHECK(status("0", "[[1|||0]]", Status::introduced));
    CHECK(status("[[1|||0]]", "1", Status::fixed));
    CHECK(status("[[0|||ask(0)]]", "1", Status::holds));
  }
  SUBCASE("both exact fixes are proved") {
    for (const char* fix :
         {"if (!handler) memo->counted |= now < old;\n"
          "else { if (!memo->counted && now >= old) delta += mask + 1; memo->counted = 0; }",
          "if (!handler && readq(chip->base + 0x10)) { local64_set(&event->hw.prev_count, old); return; }\n"
          "if (handler && now >= old) delta += mask + 1;"}) {
      const std::string text = freezing("[[" + posted + "|||" + fix + "]]");
      const Judgement judgement = judge_patch(text, freezes);
      INFO(std::string(fix), account_of(judgement));
      CHECK(find(judgement.findings, "freeze.schedule", Status::fixed) != nullptr);
      check_right("freeze.schedule", text, Side::after, freezes);
    }
  }
}

TEST_CASE("periods") {
  const std::string clamp = "if (left > 0x7fffffff) left = 0x7fffffff;\n";
  const std::string save = "local64_set(&event->hw.prev_count, -left);\n";
  check_all({
      {"period.arming", "one event late", arming(clamp + save + "writel([[-left|||~left]], base);")},
      {"period.start", "the wrong start",
       arming(clamp + "local64_set(&event->hw.prev_count, [[-left|||left]]);\nwritel(-left, base);")},
      {"period.headroom", "no clamp", arming("[[" + clamp + "|||]]" + save + "writel(-left, base);")},
      {"period.nonzero", "rounded down",
       "void f(struct perf_event *event) {\n"
       "event->hw.sample_period = (event->attr.sample_period[[ + 15|||]]) & ~15ULL; }"},
      {"period.limit_monotone", "small periods jump", limit("if (*left < 32) *left = [[32|||64]];")},
      {"period.limit_idempotent", "it always adds", limit("[[*left |= 1;|||*left += 1;]]")},
      {"period.limit_minimum", "rounded to 0", limit("[[if (*left < 64) *left = 64;|||]] *left &= ~63LL;")},
      {"period.stall", "rounded one way", filter("[[" + eighth + "|||(gap + 7) / 8]]")},
      {"period.overshoot", "a least step", filter("[[" + eighth + "|||gap / 8 + (gap < 0 ? -2 : gap > 0 ? 2 : 0)]]")},
      {"period.toward", "the wrong sign", filter("[[|||-]]" + eighth)},
      {"period.left", "off by one", filter(eighth, "left [[>|||>=]] 8 * next")},
  });
}

TEST_CASE("a limit that takes off a delay is not applied twice, but must keep the order") {
  const std::string late = "[[counter]]\ninterrupts_late = true\nsource = 'made up'";
  check_all({{"period.limit_monotone", "short periods are spared",
              limit("[[*left = *left > 16 ? *left - 16 : 1;|||if (*left > 16) *left -= 16;]]"), late}});
}

TEST_CASE("a read takes what it counts off the period") {
  const auto rewritten = [](const std::string& code) {
    return judge_patch(reader(read_32 +
                              "local64_t *left = &event->hw.period_left; u64 delta = (u32)(now - old);\n"
                              "local64_add(delta, count);\n[[local64_add(-delta, left);|||" +
                              code + "]]"));
  };
  for (const char* wrong : {"local64_add(delta, left);", "local64_add(-now, left);"}) {
    const Judgement judgement = rewritten(wrong);
    const Finding* introduced = find(judgement.findings, "period.countdown", Status::introduced);
    REQUIRE_MESSAGE(introduced != nullptr, account_of(judgement));
    check_reproducer(*introduced);
  }
  for (const char* right : {"", "if (event->hw.sample_period) local64_add(-delta, left);",
                            "s64 rest = local64_read(left) - delta; local64_set(left, rest > 0 ? rest : 99);"}) {
    const Judgement judgement = rewritten(right);
    CHECK_MESSAGE(std::ranges::count(judgement.findings, Status::introduced, &Finding::status) == 0,
                  account_of(judgement));
  }
}

TEST_CASE("a start value is judged by the mask that the read function reaches another way") {
  const Judgement judgement =
      judge_patch(reader(read_64 + "local64_add((now - old) & chip->mask, count);") +
                  "void start(struct chip *chip, struct perf_event *event) { u64 from = chip->mask >> [[1|||3]];\n"
                  "writeq(from, chip->base); local64_set(&event->hw.prev_count, from); }");
  INFO(account_of(judgement));
  CHECK(find(judgement.findings, "period.headroom", Status::introduced) != nullptr);
  CHECK(find(judgement.findings, "period.start", Status::holds) != nullptr);
}

TEST_CASE("a start value is compared with what goes to the counter, and to no other register") {
  const auto is_blamed = [](const std::string& body, const std::string& others) {
    const Judgement judgement =
        judge_patch(others +
                    "void start(struct perf_event *event, u64 from) { struct chip *chip = chip_of(event);\n"
                    "local64_t *saved = &event->hw.prev_count;\n" +
                    body + "}");
    CHECK(judgement.behaviour == Behaviour::changed);
    return find(judgement.findings, "period.start", Status::introduced) != nullptr;
  };
  const std::string read = reader(read_64 + "local64_add((now - old) & chip->mask, count);");
  for (const std::string& others : {read, std::string()}) {
    CHECK(is_blamed("local64_set(saved, [[-|||]]from); writeq(-from & chip->mask, chip->base); take(1);", others));
    CHECK(is_blamed("local64_set(saved, [[0|||64]]); writeq(0, chip->base); writeq(64, chip->base + 8);", others));
    CHECK_FALSE(
        is_blamed("local64_set(saved, from); writeq(from, chip->base); [[|||writeq(1, chip->base + 8);]]", others));
    CHECK_FALSE(is_blamed("local64_set(saved, 0); [[|||take(1);]]", others));
    CHECK_FALSE(is_blamed("local64_set(saved, 0); writeq([[0|||1]], chip->base + 8);", others));
  }
  CHECK(is_blamed("local64_set(saved, 0); writeq([[0|||1]], chip->base);", read));
  CHECK(is_blamed("[[local64_set(saved, from);|||]] writeq(from, chip->base);", read));
  CHECK(is_blamed("local64_set(saved, from); [[writeq(from, chip->base);|||]]", read));
  CHECK_FALSE(is_blamed("local64_set(saved, 0); [[writeq(0, chip->base);|||]] take(1);", read));
  CHECK_FALSE(is_blamed("[[local64_set(saved, from);|||]] writeq(from, chip->base);",
                        read + "void other(local64_t *saved) { [[|||local64_set(saved, 1);]] }"));
}

TEST_CASE("a period is judged where only prev_count is set, and in a handler that also counts") {
  const std::string read = reader(read_32 + "local64_add((u32)(now - old), count);");
  const Judgement saved_only = judge_patch(read + arming("local64_set(&event->hw.prev_count, [[-left|||~left]]);"));
  CHECK_MESSAGE(find(saved_only.findings, "period.arming", Status::introduced) != nullptr, account_of(saved_only));
  const std::string interrupts = "[[counter]]\nwidth = 32\noverflow_bit = 31\nsource = 'made up'";
  const std::string write = "writel([[0x80000000|||0x7fffffff]] - left, base);";
  check_all({{"period.arming", "no prev_count", arming(write), interrupts}});
  const Judgement handler = judge_patch(
      "void handle(struct perf_event *event, void *base, u64 delta) { local64_add(delta, &event->count);\n"
      "s64 left = local64_read(&event->hw.period_left) - delta; local64_set(&event->hw.period_left, left);\n" +
          write + "}",
      interrupts);
  CHECK_MESSAGE(find(handler.findings, "period.arming", Status::introduced) != nullptr, account_of(handler));
}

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

TEST_CASE("a patch is not blamed for what it does not break") {
  const auto check_unblamed = [](const std::string& text) {
    const Judgement judgement = judge_patch(text);
    CHECK(judgement.behaviour == Behaviour::changed);
    CHECK_MESSAGE(std::ranges::count(judgement.findings, Status::introduced, &Finding::status) == 0,
                  account_of(judgement));
  };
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
