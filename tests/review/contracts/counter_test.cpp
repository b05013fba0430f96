#include <map>

#include "tests/review/contracts/mistakes.hpp"

using namespace pmu::review;
using namespace pmu::test;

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

TEST_CASE("a new kind of counter may have another width") {
  check_unblamed(reader(read_64 + "local64_add((now - old) & ([[|||chip->id ? ~0ULL :]] 0xffffffff), count);"));
  check_unblamed(reader(read_64 + "local64_add((now - old) & ([[|||chip->id ? 0xffff :]] 0xffffffff), count);"));
}

TEST_CASE("a read that counts in two ways is undecided") {
  const Judgement judgement =
      judge_patch(reader("[[|||if (chip->id) return local64_add(readq(chip->base + 8), count);]]\n" + read_32 +
                         "local64_add((u32)(now - old), count);"));
  CHECK(find(judgement.findings, "counter.read", Status::undecided) != nullptr);
}

TEST_CASE("a restart on a bit above those that are counted is held to prev_count") {
  for (const std::string restart :
       {"writeq(0, base); local64_set(last, [[0|||now]]);", "[[writeq(0, base);|||]] local64_set(last, 0);"}) {
    const Judgement judgement = judge_patch(
        "void read(struct perf_event *event, void *base) { local64_t *last = &event->hw.prev_count;\n"
        "u64 previous = local64_read(last), now = readq(base);\nif (now >> 47 & 1) { " +
        restart + " } else local64_set(last, now);\nlocal64_add((now - previous) << 17 >> 17, &event->count); }");
    CHECK_MESSAGE(find(judgement.findings, "counter.resume", Status::introduced) != nullptr, account_of(judgement));
  }
}

TEST_CASE("to scale a wrong difference in another way is no incomplete fix") {
  const Judgement judgement = judge_patch(
      "void read(struct perf_event *event, void *base, int unit) { u64 now = readq(base);\n"
      "s64 delta = (now << 32) - (local64_xchg(&event->hw.prev_count, now) << 32);\n"
      "local64_add((delta >> 32) << (unit & [[7|||15]]), &event->count); }");
  const Finding* remains = find(judgement.findings, "counter.read", Status::remains);
  REQUIRE_MESSAGE(remains != nullptr, account_of(judgement));
  CHECK_FALSE(remains->outputs_changed);
}

TEST_CASE("what an old defect, or a write that is not known as one, does not show") {
  const auto check_left_open = [](const std::string& property, const std::string& body) {
    const Judgement judgement = judge_patch(reader("old = local64_read(saved);\n" + body));
    INFO(account_of(judgement));
    for (const Status wrong : {Status::introduced, Status::fixed})
      CHECK(std::ranges::count(judgement.findings, wrong, &Finding::status) == 0);
    CHECK(std::ranges::none_of(judgement.findings, &Finding::outputs_changed));
    CHECK(std::ranges::any_of(judgement.findings, [&](const Finding& each) {
      return each.property == property && each.status != Status::holds;
    }));
  };
  const std::string saves = "local64_set(saved, now);\n";
  const std::string signed_delta = "((s64)((now << 16) - (old << 16)) >> 16)";
  check_left_open("counter.width",
                  "now = readq(chip->base);" + saves + "local64_add([[|||(u32)]]" + signed_delta + ", count);");
  check_left_open("counter.read", "now = [[chip->id ? readq(chip->base + 8) : |||]]readq(chip->base);" + saves +
                                      "local64_add(" + signed_delta + ", count);");
  check_left_open("counter.read",
                  "[[u32|||s32]] low = readl(chip->base); now = (u64)readl(chip->base + 4) << 32 | low;" + saves +
                      "local64_add(now - old, count);");
  check_left_open("counter.resume",
                  "now = readq(chip->base);" + saves +
                      "local64_add(now - old, count);\n[[|||take(chip->mask); local64_set(saved, chip->mask);]]");
}

TEST_CASE("a counter that reloads itself still has its reading saved") {
  const auto is_doubted = [](const std::string& body) {
    const Judgement judgement = judge_patch(reader("old = local64_read(saved); now = readq(chip->base);\n" + body),
                                            "[[counter]]\nreloads = true\nsource = \"the manual\"\n");
    return find(judgement.findings, "counter.resume", Status::undecided) != nullptr;
  };
  CHECK(is_doubted("[[local64_set(saved, now);|||]] local64_add(now - old + 64, count);"));
  CHECK_FALSE(is_doubted("local64_set(saved, now); local64_add(now - old + [[64|||32]], count);"));
}

TEST_CASE("a read is blamed for high bits in prev_count only if the driver puts them there") {
  const auto starting_from = [](const std::string& value, Status status) {
    const Judgement judgement = judge_patch(
        reader(read_32 +
               "local64_add([[(u32)(now - old)|||now >= old ? now - old : now - old + (1ULL << 32)]], count);") +
        "void start(struct perf_event *event, s64 left) { local64_set(&event->hw.prev_count, " + value + "); }");
    CHECK_MESSAGE(find(judgement.findings, "counter.read", status) != nullptr, value, account_of(judgement));
  };
  starting_from("1U << 31", Status::undecided);
  starting_from("-(1LL << 31)", Status::introduced);
  starting_from("-left", Status::introduced);
}

TEST_CASE("a reading that is cut before the counter restarts is undecided") {
  const Judgement judgement = judge_patch(
      "void read(struct perf_event *event, void *base) { [[u64|||u32]] now = readq(base);\n"
      "local64_add(now, &event->count); writeq(0, base); }");
  CHECK_MESSAGE(find(judgement.findings, "counter.width", Status::undecided) != nullptr, account_of(judgement));
}

TEST_CASE("a failure stands beside a clause that is undecided") {
  const Inspection inspection = inspect_side(
      "static u64 take_reading(struct chip *chip) { return readl(chip->base); }\n" +
          reader("now = take_reading(chip); old = local64_xchg(saved, now); local64_add(now - old, count);"),
      Side::after);
  CHECK_MESSAGE(find(inspection.findings, "counter.read", Status::refuted) != nullptr,
                account_of({.findings = inspection.findings}));
}

TEST_CASE("a caller that hands a read another reading or width is undecided") {
  const auto is_undecided = [](const std::string& body) {
    const Judgement judgement = judge_patch(
        "static void count(struct perf_event *event, u64 now, int width, int note) { take(note);\n"
        "u64 old = local64_xchg(&event->hw.prev_count, now);\n"
        "local64_add((now - old) & ~0ULL >> (64 - width), &event->count); }\n"
        "void update(struct perf_event *event, void *base) { " +
        body + " }");
    CHECK(judgement.behaviour == Behaviour::changed);
    return find(judgement.findings, "counter.read", Status::undecided) != nullptr;
  };
  CHECK(is_undecided("count(event, readq(base), [[48|||16]], 0);"));
  CHECK(is_undecided("[[u64|||u16]] now = readq(base); count(event, now, 48, 0);"));
  CHECK_FALSE(is_undecided("count(event, readq(base), 48, [[0|||1]]);"));
  CHECK_FALSE(is_undecided("[[|||if (event->hw.idx >= 0)]] count(event, readq(base), 48, 0);"));
}

TEST_CASE("a reading that loses some of its parts is undecided") {
  for (const std::string sum :
       {"now = readq(chip->base); now [[+=|||=]] readq(chip->base + 8);",
        "now = 0; for (int i = 0; i < chip->id; i++) now [[+=|||=]] readq(chip->base + 8 * i);"}) {
    const Judgement judgement = judge_patch(reader(sum + "\nlocal64_add(now - local64_xchg(saved, now), count);"));
    CHECK_MESSAGE(find(judgement.findings, "counter.read", Status::undecided) != nullptr, sum, account_of(judgement));
  }
}
