#include "review/report/report.hpp"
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

namespace {

/// The statuses of a property's findings, as "introduced undecided".
std::string statuses(const std::string& property, const std::string& text) {
  std::vector<std::string> names;
  for (const Finding& finding : judge_patch(text).findings) {
    if (finding.property == property) names.emplace_back(name_of(finding.status));
  }
  return joined(names, " ");
}

std::string advertising(const std::string& bits) {
  return R"(struct attribute { const char *name, *format; } fields[] = {{"limit", "config:)" + bits +
         R"("}, {"flag", "config:16"}};)" + "\n";
}

}  // namespace

TEST_CASE("a field is fixed only if all of it is then used") {
  const auto with = [](const std::string& bits, const std::string& type, const std::string& mask,
                       const std::string& use) {
    return statuses("field.format", advertising(bits) + "static " + type +
                                        " get(struct perf_event *event) { return event->attr.config & " + mask +
                                        "; }\nvoid start(struct perf_event *event) { take(" + use +
                                        "); take(event->attr.config >> 16 & 1); }");
  };
  CHECK(with("0-15", "[[u8|||u16]]", "0xffff", "get(event)") == "fixed");
  CHECK(with("[[0-15|||0-7]]", "u8", "0xffff", "get(event)") == "fixed");
  CHECK(with("0-15", "[[u8|||u16]]", "0xffff", "get(event) & 0xff") == "remains");
  CHECK(with("0-15", "[[u8|||bool]]", "0xffff", "get(event)") == "undecided");
  CHECK(with("0-15", "[[u16|||bool]]", "0xffff", "get(event)") == "undecided");
  CHECK(with("0-15", "u8", "[[0xffff|||0xf]]", "get(event)") == "introduced");
  CHECK(with("[[0-15|||0-3]]", "u8", "0xffff", "get(event)") == "undecided");
  CHECK(with("0-15", "u32", "[[0xffff|||0x1ffff]]", "get(event)") == "undecided");
  CHECK(with("0-15", "u32", "[[0xffff|||0]]", "get(event)") == "undecided");
  CHECK(with("0-15", "u32", "[[0x1ffff|||0xffff]]", "get(event)") == "undecided");
  CHECK(statuses("field.format", advertising("[[0-15|||0-7]]") + R"(
    void one(struct perf_event *event) { take(event->attr.config & 0xff); }
    void other(struct perf_event *event) { take(event->attr.config & 0xfff); })") == "undecided");
}

TEST_CASE("a field's bits are not missed where they make no difference") {
  const auto checking = [](const std::string& bound) {
    return statuses("field.format",
                    advertising("0-15") +
                        "int init(struct perf_event *event) { if ((event->attr.config & 0xffff) >= " + bound +
                        ") return -22; take(0); return 0; }\nstruct pmu pmu = {init};\nvoid start(struct perf_event "
                        "*event) { take(event->attr.config & [[0xffff|||0xff]]); }");
  };
  CHECK(checking("256") == "undecided");
  CHECK(checking("300") == "introduced");
  CHECK(statuses("field.format", advertising("0-15") + R"(
    static u32 get(struct perf_event *event) { return event->attr.config & [[0xffff|||0x2ffff]]; }
    void start(struct perf_event *event) { take((u16)get(event)); })") != "introduced");
}

TEST_CASE("a register that outside functions read and write keeps its cleared field") {
  CHECK(statuses("field.stale", R"(u64 bus_read(int); void bus_write(int, u64);
    void set(u64 code) { u64 value = bus_read(7); [[value &= ~0xffULL;|||]] bus_write(7, value | (code & 0xff)); })") ==
        "introduced");
}

TEST_CASE("a value too wide for its field is not an old failure, and a count in the register is no field") {
  CHECK(statuses("field.stale", R"(void start(struct perf_event *event, void *base) {
    writel((readl(base) & ~3) | (event->attr.config & [[7|||3]]), base); })") == "holds");
  CHECK(statuses("field.stale", R"(void again(struct perf_event *event, void *base) {
    writel([[0|||readl(base) >> 16]] + (event->hw.config & 0xff), base); })") == "");
}

TEST_CASE("a clear that moves to the caller is not missed, and one that is too narrow does not hold") {
  CHECK_FALSE(contains(statuses("field.stale", R"(
    static void set(void *base, u64 code) { writel((readl(base) [[& ~0xff|||]]) | (code & 0xff), base); }
    void start(void *base, u64 code) { [[|||writel(readl(base) & ~0xff, base);]] set(base, code); })"),
                       "introduced"));
  const auto narrowed = [](const std::string& value) {
    return statuses("field.stale", "void set(void *base, u32 code) { writel((readl(base) & ~[[0xff|||0xf]]) | " +
                                       value + ", base); }");
  };
  CHECK(narrowed("(code & 0xff)") == "introduced");
  CHECK(narrowed("code") == "");
}

TEST_CASE("a field may come to be only tested") {
  CHECK(statuses("field.format", advertising("0-15") + R"(void start(struct perf_event *event) {
    u16 type = event->attr.config; if (type == 0) take(1); else [[if (type == 1)|||]] take(2); })") == "holds");
}

TEST_CASE("to pick another counter leaves no bit stale") {
  const Judgement judgement = judge_patch(R"(
    static void filter(void *base, int kind, int counter) {
      u32 bits = readl(base);
      if (counter == 2) bits = kind == 73 ? bits | 1 : bits & ~1;
      writel(bits, base);
    }
    void add(struct perf_event *event, struct item *used, void *base) {
      int asked = event->attr.config >> 8 & 0xff;
      filter(base, event->attr.config & 0xff, asked ? asked : [[used->a ? 3 : 2|||used->b ? 2 : 3]]);
    })");
  INFO(account_of(judgement));
  CHECK(judgement.behaviour == Behaviour::changed);
  CHECK(find(judgement.findings, "field.stale", Status::introduced) == nullptr);
  CHECK(find(judgement.findings, "field.stale", Status::fixed) == nullptr);
}

TEST_CASE("a field that is no longer cleared is found behind accessors") {
  for (const std::string accessors :
       {"static u32 get(void *base) { return readl(base); }\nstatic void put(u32 bits, void *base) { writel(bits, "
        "base); }\n",
        "static u32 get(void *base) { u32 bits; asm volatile(\"get %0\" : \"=r\"(bits)); return bits; }\n"
        "static void put(u32 bits, void *base) { asm volatile(\"put %0\" :: \"r\"(bits)); }\n"}) {
    const Judgement judgement =
        judge_patch(accessors +
                    "void set(void *base, int high, u32 type) {\n"
                    "u32 mask = high ? 0xff000 : 0xff0, bits = high ? type << 12 | 2 : type << 4 | 1;\n"
                    "put((get(base)[[ & ~mask|||]]) | bits, base); }");
    CHECK_MESSAGE(find(judgement.findings, "field.stale", Status::introduced) != nullptr, account_of(judgement));
  }
}

TEST_CASE("a field stays cleared where one word gives both its number and its value") {
  const auto with_mask = [](const std::string& mask) {
    return statuses("field.stale",
                    "void set(void *base, u32 word) { u32 low = (word & 3) * 8;\n"
                    "writel((readl(base) & ~(" +
                        mask + ")) | (word >> 4 & 0xff) << low, base); }");
  };
  CHECK(with_mask("[[0xff|||0]] << low") == "introduced");
  CHECK(with_mask("0xff << [[low|||(word & 3)]]") == "introduced");
  CHECK(with_mask("[[0xff << low|||0xff << low | 0xffU << 24]]") == "holds");
}

TEST_CASE("a field that comes to take in its neighbour does not hold") {
  CHECK(statuses("field.format",
                 advertising("0-15") +
                     "u64 limit(struct perf_event *event) { return event->attr.config & [[0xffff|||0x1ffff]]; }") ==
        "undecided");
}

TEST_CASE("bits that are lost after a default stands in, or from one piece of a field, are missed") {
  const auto with = [](const std::string& body) {
    return statuses("field.format",
                    advertising("0-15") +
                        "void start(struct perf_event *event, int on) { u64 config = event->attr.config; " + body +
                        " }");
  };
  CHECK(with("[[u16|||u8]] limit = on ? config & 0xffff : 7; take(limit);") == "introduced");
  CHECK(with("take(config & 0xff); take(config >> 8 & [[0xff|||0x3f]]);") == "undecided");
  CHECK(with("take(config & 0xffff); take(([[u16|||u8]])config);") == "undecided");
}

TEST_CASE("a field that event_init looks up may need fewer bits than sysfs has") {
  CHECK(statuses("field.format",
                 advertising("0-15") +
                     "u64 known;\n"
                     "int init(struct perf_event *event) { return (event->attr.config & 0xffff) == known ? 0 : -22; }\n"
                     "void start(struct perf_event *event) { take(event->attr.config & [[0xffff|||0xf]]); }\nstruct "
                     "pmu pmu = {init, start};") == "undecided");
}

TEST_CASE("a mask from the driver's state that gives way to a constant mends nothing") {
  CHECK_FALSE(contains(statuses("field.stale", R"(void start(struct perf_event *event, void *base) {
    writel((readl(base) & ~0x1f) | (event->attr.config & [[chip_of(event)->mask|||0x1f]]), base); })"),
                       "fixed"));
}

TEST_CASE("a mask of several fields that loses bits does not hold, even beside a copy of the whole word") {
  for (const std::string mask : {"0xff", "0x1ff"}) {
    INFO(mask);
    CHECK(statuses("field.format", advertising("8-9") +
                                       "void start(struct perf_event *event) { take(event->attr.config);\n"
                                       "event->hw.idx = event->attr.config & [[0x3ff|||" +
                                       mask + "]]; }") == "undecided");
  }
}
