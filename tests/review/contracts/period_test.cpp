#include "tests/review/contracts/mistakes.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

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
  CHECK(find(rewritten("if (chip->id) local64_add(-delta, left);").findings, "period.countdown", Status::undecided) !=
        nullptr);
  for (const char* right : {"", "if (event->hw.sample_period) local64_add(-delta, left);",
                            "s64 rest = local64_read(left) - delta; local64_set(left, rest > 0 ? rest : 99);"}) {
    const Judgement judgement = rewritten(right);
    CHECK_MESSAGE(std::ranges::count(judgement.findings, Status::introduced, &Finding::status) == 0,
                  account_of(judgement));
  }
}

TEST_CASE("the countdown may go only if nothing uses it") {
  const std::string read = reader(read_32 +
                                  "u64 delta = (u32)(now - old); local64_add(delta, count);\n"
                                  "[[local64_sub(delta, &event->hw.period_left);|||]]");
  check_unblamed(read + "void init(struct perf_event *event) { local64_set(&event->hw.period_left, 1); }");
  check_unblamed(replaced(read, "|||", "|||fill(&event->hw);") + arming("writel(-left, base);"));
  const Judgement judgement = judge_patch(read + arming("writel(-left, base);"));
  CHECK_MESSAGE(find(judgement.findings, "period.countdown", Status::introduced) != nullptr, account_of(judgement));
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

TEST_CASE("arming that is right in another way is not blamed") {
  const auto armed = [](const std::string& mask, const std::string& more) {
    return arming("u64 mask = " + mask + "; if (left > mask / 2) left = mask / 2;\n" + more +
                  "local64_set(&event->hw.prev_count, -left); writeq(-left & mask, base);");
  };
  check_unblamed(armed("[[|||event->hw.idx ? ~0ULL >> 1 :]] 0xffffffff", ""));
  check_unblamed(armed("0xffffffff", "[[|||if (!event->attr.sample_period) left = mask / 2;]]"));
  check_unblamed(
      "void f(struct perf_event *event, void *base) { struct chip *chip = chip_of(event);\n"
      "s64 left = local64_read(&event->hw.period_left); if (left > 0x3fff) left = 0x3fff; "
      "local64_set(&event->hw.prev_count, -left);\n"
      "writeq(-left & [[chip->mask|||~0ULL >> (64 - chip->width)]], base); take([[1|||2]]); }");
  check_unblamed(
      reader(read_32 + "local64_add((u32)(now - old), count);") +
      "void start(struct perf_event *event) { struct chip *chip = chip_of(event); writel(1 << 31, chip->base);\n"
      "local64_set(&event->hw.prev_count, [[1U << 31|||chip->id ? readl(chip->base) : 0]]); }");
  check_unblamed(armed("~0ULL", "[[|||if (left > 0x7fffffff) left = 0x7fffffff;]]"));
  check_unblamed(reader(read_64 + "local64_add(now - old, count);") +
                 "void start(struct perf_event *event) { u64 from = [[1ULL << 63|||0]];\n"
                 "local64_set(&event->hw.prev_count, from); writeq(from, chip_of(event)->base); }");
}

TEST_CASE("a period that an outside function limits is asked for, saved and written") {
  const std::string right =
      "void arm(struct perf_event *event, int often) { s64 left = local64_read(&event->hw.period_left);\n"
      "if (left < 2) left = 2;\nfill(&left);\nlocal64_set(&event->hw.prev_count, -left);\n"
      "writeq(-left & chip_of(event)->mask, chip_of(event)->base);\n}";
  const auto breaks = [&](const std::string& property, const std::string& part, const std::string& wrong) {
    const Judgement judgement = judge_patch(replaced(right, part, "[[" + part + "|||" + wrong + "]]"));
    CHECK_MESSAGE(find(judgement.findings, property, Status::introduced) != nullptr, wrong, account_of(judgement));
  };
  breaks("period.start", ", -left)", ", -event->hw.sample_period)");
  breaks("period.start", ", -left)", ", 0)");
  breaks("period.start", "local64_set(&event->hw.prev_count, -left)", "");
  breaks("period.start", "local64_set", "if (often) local64_set");
  breaks("period.start", "writeq", "if (often) writeq");
  breaks("period.arming", "writeq(-left", "writeq(-event->hw.sample_period");
  breaks("period.arming", "left < 2", "left > 2");
  check_unblamed(
      replaced(right, "local64_set(&event->hw.prev_count, -left)", "[[local64_set(&event->hw.prev_count, -left)|||]]") +
      "\nvoid start(struct perf_event *event) { arm(event, 0); [[|||local64_set(&event->hw.prev_count, "
      "readq(chip_of(event)->base));]] }");
  check_unblamed(replaced(right, "left < 2) left = 2", "left < [[2|||3]]) left = [[2|||3]]"));
}

TEST_CASE("the countdown is judged in a handler that treats no events apart") {
  const Judgement judgement =
      judge_patch(reader(read_64 + "local64_add(now - old, count);\n"
                                   "local64_set(&event->hw.period_left, local64_read(&event->hw.period_left) [[-|||+]] "
                                   "(now - old) + (now == old));"));
  CHECK_MESSAGE(find(judgement.findings, "period.countdown", Status::introduced) != nullptr, account_of(judgement));
}

TEST_CASE("a limit keeps to a profile's ranges, and a lower minimum is undecided") {
  const std::string capped =
      "struct caps { s64 longest; } caps;\n" +
      limit("if (*left < 32) *left = 32; [[|||if (*left > caps.longest) *left = caps.longest;]]");
  const Judgement ranged =
      judge_patch(capped, "[[range]]\nfield = 'caps.longest'\nlow = 65535\nhigh = 4294967295\nsource = 'made up'");
  CHECK_MESSAGE(find(ranged.findings, "period.limit_minimum", Status::holds) != nullptr, account_of(ranged));
  const Judgement lower = judge_patch(limit("if (*left [[<|||>]] 32) *left = 32;"));
  CHECK_MESSAGE(find(lower.findings, "period.limit_minimum", Status::undecided) != nullptr, account_of(lower));
}

TEST_CASE("where the headroom cannot be judged, a long period that is cut anew is undecided") {
  const Judgement judgement = judge_patch(
      "void start(struct perf_event *event, void *base) { s64 left = local64_read(&event->hw.period_left);\n"
      "writel([[left >= 0x80000000 ? 0 :|||]] 0x80000000 - left, base); }",
      "[[counter]]\nwidth = 32\noverflow_bit = 31\nsource = 'made up'");
  CHECK_MESSAGE(find(judgement.findings, "period.headroom", Status::undecided) != nullptr, account_of(judgement));
}

TEST_CASE("a period that changes on its way to an unknown place is undecided") {
  const auto is_undecided = [](const std::string& body) {
    const Judgement judgement = judge_patch(
        "void next(struct perf_event *event, u64 *out) { s64 left = local64_read(&event->hw.period_left);\n" + body +
        " }");
    CHECK(judgement.behaviour == Behaviour::changed);
    return find(judgement.findings, "period.arming", Status::undecided) != nullptr;
  };
  CHECK(is_undecided("*out = ([[u64|||u16]])left;"));
  CHECK(is_undecided("local64_add(1, &event->count); local64_set(&event->hw.prev_count, -([[u64|||u16]])left);"));
  CHECK(is_undecided("[[if (left > 0xfffff) left = 0xfffff;|||]] take(left);"));
  CHECK_FALSE(is_undecided("if (left < [[2|||16]]) left = [[2|||16]]; take(left);"));
  CHECK_FALSE(is_undecided("take(left); *out = [[1|||2]];"));
}
