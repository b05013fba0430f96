// Functions that set prev_count without counting, or start the counter from it.
#include "tests/review/contracts/mistakes.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

const std::string masked_read = reader(read_64 + "local64_add((now - old) & chip->mask, count);");

std::string start(const std::string& body) {
  return "void start(struct perf_event *event) { struct chip *chip = chip_of(event);\n"
         "local64_t *saved = &event->hw.prev_count;\n" +
         body + "}\n";
}

void check_start_is(Status status, const std::string& text) {
  const Judgement judgement = judge_patch(text);
  const Finding* finding = find(judgement.findings, "period.start", status);
  REQUIRE_MESSAGE(finding != nullptr, text, account_of(judgement));
  check_reproducer(*finding);
}

}  // namespace

TEST_CASE("a start value is judged where only some counters are narrow, and where the old code went on counting") {
  const std::string either = reader(
      "now = chip->id ? readq(chip->base) : readl(chip->base + 8); old = local64_xchg(saved, now);\n"
      "local64_add(chip->id ? now - old : (u32)(now - old), count);");
  const std::string whole = reader(read_64 + "local64_add(now - old, count);");
  for (const std::string& text :
       {either + start("local64_set(&event->hw.prev_count, -(1LL << 31)); writel([[1U << 31|||0]], chip->base + 8);"),
        whole + start("u64 from = 64; if (chip->id) from = readq(chip->base); else writeq(from, chip->base);\n"
                      "local64_set(&event->hw.prev_count, [[from|||64]]);")}) {
    const Judgement judgement = judge_patch(text);
    CHECK_MESSAGE(find(judgement.findings, "period.start", Status::introduced) != nullptr, text, account_of(judgement));
  }
}

TEST_CASE("a start value does not hold where a reading is no longer saved") {
  const Judgement judgement = judge_patch(reader(read_64 + "local64_add(now - old, count);") + R"(
    void start(struct perf_event *event) { struct chip *chip = chip_of(event); u64 from = 64;
      if (chip->id) from = [[readq(chip->base)|||0]]; else writeq(from, chip->base);
      local64_set(&event->hw.prev_count, from); })");
  CHECK(find(judgement.findings, "period.start", Status::holds) == nullptr);
}

TEST_CASE("a start value is judged by the mask that the read function reaches another way") {
  const Judgement judgement =
      judge_patch(masked_read +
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
  const std::string& read = masked_read;
  for (const std::string& others : {read, std::string()}) {
    CHECK(is_blamed("local64_set(saved, [[-|||]]from); writeq(-from & chip->mask, chip->base); take(1);", others));
    CHECK(is_blamed("local64_set(saved, [[0|||64]]); writeq(0, chip->base); writeq(64, chip->base + 8);", others));
    CHECK_FALSE(
        is_blamed("local64_set(saved, from); writeq(from, chip->base); [[|||writeq(1, chip->base + 8);]]", others));
    CHECK_FALSE(is_blamed("local64_set(saved, 0); [[|||take(1);]]", others));
    CHECK_FALSE(is_blamed("local64_set(saved, 0); writeq([[0|||1]], chip->base + 8);", others));
  }
  CHECK(is_blamed("local64_set(saved, 0); writeq([[0|||1]], chip->base);", read));
  const std::string by_assembly = read + "static void put(u64 value) { asm volatile(\"put %0\" :: \"r\"(value)); }\n";
  CHECK(is_blamed("local64_set(saved, 64); put([[64|||0]]);", by_assembly));
  CHECK_FALSE(is_blamed("local64_set(saved, [[64|||32]]); put([[64|||32]]);", by_assembly));
  CHECK(is_blamed("begin(event); if (from) writeq(local64_read(saved), chip->base);",
                  read + "static void begin(struct perf_event *event) { local64_set(&event->hw.prev_count, 64); "
                         "[[writeq(64, chip_of(event)->base);|||]] }\n"));
  const std::string unless_stuck = "; u64 now = readq(chip->base); if (now == 5) local64_set(saved, now);";
  CHECK(is_blamed("local64_set(saved, [[64|||0]]); writeq(64, chip->base)" + unless_stuck, read));
  CHECK_FALSE(is_blamed("local64_set(saved, [[64|||32]]); writeq([[64|||32]], chip->base)" + unless_stuck, read));
  CHECK(is_blamed("[[local64_set(saved, from);|||]] writeq(from, chip->base);", read));
  CHECK(is_blamed("local64_set(saved, from); [[writeq(from, chip->base);|||]]", read));
  CHECK(is_blamed("[[|||if (chip->id)]] local64_set(saved, from); writeq(from, chip->base);", read));
  CHECK(is_blamed("local64_set(saved, from); [[|||if (chip->id)]] writeq(from, chip->base);", read));
  CHECK(is_blamed("local64_set(saved, from); writeq(from, chip->base); [[|||writeq(0, chip->base);]]", read));
  CHECK(is_blamed("local64_set(saved, from); [[writeq|||writel]](from, chip->base);", read));
  CHECK_FALSE(is_blamed(
      "local64_set(saved, from); [[writeq|||writel]](from, chip->base); [[|||writel(from >> 32, chip->base + 4);]]",
      read));
  CHECK_FALSE(is_blamed("[[|||if (chip->id) return;]] local64_set(saved, from); writeq(from, chip->base);", read));
  CHECK_FALSE(
      is_blamed("local64_set(saved, from); [[|||if (readq(chip->base) != from)]] writeq(from, chip->base);", read));
  CHECK_FALSE(is_blamed("local64_set(saved, 0); [[writeq(0, chip->base);|||]] take(1);", read));
  CHECK_FALSE(is_blamed("[[local64_set(saved, from);|||]] writeq(from, chip->base);",
                        read + "void other(local64_t *saved) { [[|||local64_set(saved, 1);]] }"));
}

TEST_CASE("a counter that is left alone goes on from its reading") {
  for (const std::string body :
       {"local64_set(saved, [[readq(chip->base)|||0]]);", "[[local64_set(saved, readq(chip->base));|||]] take(1);",
        "local64_set(saved, [[|||(u32)]]readq(chip->base));"})
    check_start_is(Status::introduced, masked_read + start(body));
}

TEST_CASE("a reading that may be needless is not blamed for going") {
  for (const std::string body : {"[[|||if (chip->id)]] local64_set(saved, readq(chip->base)); take(1);",
                                 "writel(1, chip->base + 8); local64_set(saved, [[readq(chip->base)|||0]]);",
                                 "u64 now = readq(chip->base); local64_set(saved, [[!|||]]chip->id ? now : 0);"})
    check_start_is(Status::undecided, masked_read + start(body));
}

TEST_CASE("a reading may be saved in another way") {
  for (const std::string body :
       {"local64_set(saved, readq(chip->base)[[||| & chip->mask]]);",
        "[[local64_set(saved, readq(chip->base));|||writeq(0, chip->base); local64_set(saved, 0);]]",
        "[[local64_set(saved, readq(chip->base));|||take(0); local64_set(saved, 0);]]",
        "local64_set(saved, [[readq(chip->base)|||readl(chip->base) | (u64)readl(chip->base + 4) << 32]]);",
        "local64_set(saved, [[readq(chip->base)|||ask(1)]]);",
        "[[local64_set(saved, readq(chip->base));|||update(event);]]",
        "[[|||if (chip->id) return;]] local64_set(saved, readq(chip->base)); take(1);",
        "writeq(0, chip->base); local64_set(saved, [[readq(chip->base)|||0]]);",
        "take(0); local64_set(saved, [[readq(chip->base)|||0]]);"})
    check_unblamed(masked_read + start(body));
  check_unblamed(masked_read + start("local64_set(saved, [[(u32)|||]]readq(chip->base));"));
  check_unblamed(masked_read + start("[[local64_set(saved, readq(chip->base));|||]] take(1);") +
                 "void add(struct perf_event *event) { local64_set(&event->hw.prev_count, "
                 "readq(chip_of(event)->base)); start(event); }");
  check_unblamed(masked_read + start("[[local64_set(saved, readq(chip->base));|||]] take(1);") +
                 "void add(struct perf_event *event) { local64_set(&event->hw.prev_count, "
                 "readq(chip_of(event)->base)); }");
  for (const std::string narrow : {"(u32)(now - old)", "(s64)((now << 32) - (old << 32)) >> 32"}) {
    check_unblamed(reader(read_64 + "local64_add(" + narrow + ", count);") +
                   start("local64_set(saved, [[|||(u32)]]readq(chip->base));"));
  }
}

TEST_CASE("a counter has only the widths that the file gives it") {
  const auto with_masks = [](const std::string& masks, const std::string& body) {
    return "struct unit { u64 mask; } *unit;\nvoid probe(int n) { unit->mask = " + masks + "; }\n" +
           reader(read_64 + "local64_add((now - old) & unit->mask, count);") + start(body);
  };
  const std::string cut = "local64_set(saved, [[|||(u32)]]readq(chip->base));";
  check_unblamed(with_masks("n ? 0xffffffff : 0xffffff", cut));
  check_start_is(Status::introduced, with_masks("n ? 0xffffffff : 0xffffffffff", cut));
  const Judgement judgement = judge_patch(
      with_masks("0xffffffff", "u64 from = [[1U << 31|||16]]; writeq(from, chip->base); local64_set(saved, from);"));
  CHECK_MESSAGE(find(judgement.findings, "period.headroom", Status::introduced) != nullptr, account_of(judgement));
}

TEST_CASE("a counter that is loaded from prev_count is given all of it") {
  check_start_is(Status::introduced, masked_read + start("writeq([[local64_read(saved)|||0]], chip->base);"));
  check_start_is(Status::introduced, masked_read + start("writeq([[|||(u32)]]local64_read(saved), chip->base);"));
  check_unblamed(masked_read + start("writeq(local64_read(saved)[[||| & chip->mask]], chip->base);"));
}

TEST_CASE("a new start value that nothing can be held against is undecided") {
  check_start_is(Status::undecided, masked_read + start("local64_set(saved, [[64|||32]]);"));
  const std::string dropped = masked_read + start("[[local64_set(saved, 0);|||]] writel(1, chip->base + 8);");
  check_start_is(Status::undecided, dropped);
  check_start_is(Status::undecided,
                 dropped + "void begin(struct perf_event *event) { local64_set(&event->hw.prev_count, 0); }");
}

TEST_CASE("a change to the start that no clause can judge is undecided") {
  const std::string begin =
      "static void begin(struct perf_event *event) { local64_set(&event->hw.prev_count, 64);\n"
      "writeq(64, chip_of(event)->base); }\n";
  for (const std::string& text :
       {start("local64_set(saved, 64); writeq(64, chip->base[[||| + 8]]);"),
        start("local64_set(saved, [[64|||readq(chip->base)]]); writeq(64, chip->base);"),
        start("local64_set(saved, [[readq|||readl]](chip->base));"),
        start("local64_set(saved, readq(chip->base)[[||| | 1]]);"),
        start("local64_set(saved, readq(chip->base)); [[|||writeq(0, chip->base);]]"),
        start("if ([[|||!]]chip->id) writeq(local64_read(saved), chip->base);"),
        begin + start("[[begin(event);|||]] writel(1, chip->base + 8);") + "void *other = begin;",
        begin + start("[[local64_set(saved, 0);|||]] begin(event); [[|||local64_set(saved, 0);]]")})
    check_start_is(Status::undecided, masked_read + text);
}

TEST_CASE("with no read function to give the width, a reload that is cut does not hold") {
  check_start_is(Status::undecided, start("writeq([[|||(u32)]]local64_read(saved), chip->base);"));
}

TEST_CASE("a start value that is written in halves is taken as one") {
  const auto in_halves = [](const std::string& saved, const std::string& written) {
    return start("u64 from = " + written + "; local64_set(saved, " + saved +
                 "); writel(from, chip->base); writel(from >> 32, chip->base + 4);");
  };
  check_start_is(Status::introduced,
                 reader(read_64 + "local64_add(now - old, count);") + in_halves("[[from|||0]]", "1ULL << 63"));
  check_unblamed(masked_read +
                 in_halves("[[from|||-(chip->mask >> 1)]]", "[[chip->mask >> 1|||-(chip->mask >> 1) & chip->mask]]"));
}

TEST_CASE("a mask that only the counter's value is cut by is a run of low bits too") {
  check_unblamed(masked_read + start("local64_set(saved, [[|||-]](1ULL << 31)); writeq([[1ULL << 31|||-(1ULL << 31) & "
                                     "chip->mask]], chip->base);"));
}

TEST_CASE("a start value is not called fixed at the width of another kind of counter") {
  const Judgement judgement =
      judge_patch(reader("now = chip->id ? readq(chip->base) : readl(chip->base + 8); old = local64_xchg(saved, now);\n"
                         "local64_add(chip->id ? now - old : (u32)(now - old), count);") +
                  start("local64_set(saved, [[-|||]](1LL << 31)); writel(1U << 31, chip->base + 8);"));
  CHECK_MESSAGE(find(judgement.findings, "period.start", Status::fixed) == nullptr, account_of(judgement));
}

TEST_CASE("a function that only loads prev_count does not stand in for one that stores it") {
  const std::string load = "writeq(local64_read(&event->hw.prev_count), chip_of(event)->base);";
  const std::string caller = "void add(struct perf_event *event) { start(event); " + load + " }";
  const std::string other = "void resume(struct perf_event *event) { " + load + " }";
  check_start_is(Status::undecided, masked_read + start("[[local64_set(saved, 64);|||]]") + other);
  check_start_is(Status::introduced,
                 masked_read + start("[[local64_set(saved, 64);|||]] writeq(64, chip->base);") + caller);
  const Judgement judgement = judge_patch(masked_read + start("local64_set(saved, [[64|||32]]);") + other);
  CHECK_MESSAGE(find(judgement.findings, "period.start", Status::undecided) == nullptr, account_of(judgement));
}

TEST_CASE("a wrong start value is reported at its own store") {
  const auto line_of = [](const std::string& first, const std::string& second) {
    const Judgement judgement = judge_patch(masked_read + start("if (chip->id) local64_set(saved, " + first +
                                                                "readq(chip->base));\nelse local64_set(saved, " +
                                                                second + "readq(chip->base));"));
    const Finding* finding = find(judgement.findings, "period.start", Status::introduced);
    REQUIRE(finding != nullptr);
    return finding->location.line;
  };
  CHECK(line_of("[[|||(u32)]]", "") + 1 == line_of("", "[[|||(u32)]]"));
}

TEST_CASE("a helper that saves the read function's reading has no headroom to keep") {
  const Judgement judgement = judge_patch(
      "static u64 *shared;\nvoid share(u64 *page) { shared = page; }\n"
      "static u64 sample(struct perf_event *event) { u64 now = *(volatile u64 *)shared;\n"
      "local64_set(&event->hw.prev_count, [[|||(u32)]]now); return now; }\n" +
      reader("old = local64_read(saved); now = sample(event); local64_add(now - old, count);"));
  CHECK_MESSAGE(find(judgement.findings, "period.headroom", Status::introduced) == nullptr, account_of(judgement));
}
