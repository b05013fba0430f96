// Differences that need a state which the driver never reaches, and so break no promise.
#include <doctest/doctest.h>

#include "tests/review/contracts/driver.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

std::string out_of_reach(const std::string& text) {
  Revision revision = revision_of(text);
  revision.promises_no_change = true;
  const Judgement judgement = judge(revision, Profiles::load({}));
  REQUIRE_MESSAGE(judgement.differences.size() == 1, account_of(judgement));
  return judgement.differences[0].out_of_reach;
}

const std::string strange_event = "an event that the driver refuses or sets up otherwise";
const std::string strange_field = "a field with a value that the driver never gives it";

/// The two sides differ only where `most` is below 16.
std::string with_units(const std::string& more) {
  return "struct unit { int id; u64 most; };\nstatic struct unit a = {1, 64}, b = {2, 4096};\n"
         "struct unit *unit_of(int n) { return n ? &a : &b; }\n"
         "static u64 within(u64 x, u64 least, u64 most) {\n"
         "  return [[x > most ? most : x < least ? least : x|||x < least ? least : x > most ? most : x]]; }\n"
         "u64 period(struct unit *unit, u64 x) { return within(x, 16, unit->most); }\n" +
         more;
}

}  // namespace

TEST_CASE("a private field holds what its writers give it") {
  CHECK(out_of_reach(with_units("")) == strange_field);
  CHECK(out_of_reach(with_units("void widen(void) { b.most |= 1 << 20; a.most = 32; }")) == strange_field);
  for (const std::string writer :
       {"void set(struct unit *unit) { unit->most = 8; }", "void set(struct unit *unit, u64 n) { unit->most = n; }",
        "void set(void) { a.most &= 63; }", "u64 *lend(void) { return &a.most; }", "struct unit idle = {3};",
        "struct unit table[2] = {{3, 64}};", "u64 other(u64 x) { return within(x, 16, 8); }"}) {
    INFO(writer);
    CHECK(out_of_reach(with_units(writer)) == "");
  }
}

TEST_CASE("a private field of an allocated struct holds what is stored or copied there") {
  const auto with_probe = [](const std::string& body, const std::string& test = "[[== 3|||>= 3]]") {
    return out_of_reach(
        "struct kind { int id; };\nconst struct kind kinds[] = {{2}, {3}};\nstruct unit { int version; };\n"
        "void probe(struct unit *unit, const struct kind *kind, int n) { " +
        body +
        " }\n"
        "int is_new(struct unit *unit) { return unit->version " +
        test + "; }");
  };
  for (const std::string body :
       {"unit->version = 3;", "unit->version = n ? 2 : 3;", "int id = kind->id; unit->version = id;"})
    CHECK_MESSAGE(with_probe(body) == strange_field, body);
  for (const std::string body :
       {"unit->version = n ? 4 : 3;", "unit->version = n ? n : 3;", "unit->version = kind->id + 1;", ""})
    CHECK_MESSAGE(with_probe(body) == "", body);
  CHECK(with_probe("if (n) unit->version = 1;", "[[== 1|||<= 1]]") == "");
  CHECK(with_probe("if (n) unit->version |= 4;", "[[== 4|||<= 4]]") == "");
}

TEST_CASE("a private pointer that tells the kind of device points to one of the kinds") {
  const auto with_kinds = [](const std::string& more) {
    return out_of_reach(
        "struct kind { int id; };\nstatic const struct kind one = {1}, two = {2};\n"
        "struct unit { const struct kind *kind; };\nconst void *kinds[] = {&one, &two};\n"
        "int is_two(struct unit *unit) { return unit->kind [[== &two|||!= &one]]; }\n" +
        more);
  };
  CHECK(with_kinds("") == strange_field);
  CHECK(with_kinds("static const struct kind three = {3};\nconst void *third = &three;") == "");
}

TEST_CASE("an event that only some devices accept may not be one for the device that shows the difference") {
  const auto with_limit = [](const std::string& limit) {
    return out_of_reach(
        "struct unit { u64 events, mask; } *unit;\n"
        "void probe(int n) { if (n) { unit->events = " +
        limit +
        "; unit->mask = 15; } else { unit->events = 256; unit->mask = 255; } }\n"
        "int init(struct perf_event *event) { return event->attr.config >= unit->events ? -22 : 0; }\n"
        "void start(struct perf_event *event) { take(event->attr.config[[ & unit->mask|||]]); }\n"
        "struct pmu pmu = {init, start};");
  };
  CHECK(with_limit("16") == "an event that some of the driver's devices refuse");
  CHECK(with_limit("17") == "");
}

TEST_CASE("an event has the settings that event_init and add let through") {
  const auto with_limits = [](const std::string& in_init, const std::string& in_add) {
    return out_of_reach(
        "int init(struct perf_event *event) { return event->attr.config > " + in_init + " ? -22 : 0; }\n" +
        "int add(struct perf_event *event) { return event->attr.config > " + in_add + " ? -22 : 0; }\n" +
        "struct pmu pmu = {init, 0, add};\n"
        "void start(struct perf_event *event) { take(event->attr.config[[ & 0xff|||]]); }\nvoid *hook = start;");
  };
  CHECK(with_limits("255", "999") == strange_event);
  CHECK(with_limits("999", "255") == strange_event);
  CHECK(with_limits("256", "999") == "");
}

TEST_CASE("a counter has 1 to 64 bits") {
  const auto with_test = [](const std::string& test) {
    return out_of_reach("int is_full(struct chip *chip) { return chip->width [[== 64|||" + test + "]]; }");
  };
  CHECK(with_test(">= 64") == "values that no hardware has");
  CHECK(with_test(">= 63") == "");
  CHECK(out_of_reach("struct unit { u64 counter_mask; };\nint is_wide(struct unit *unit) { return [[unit->counter_mask "
                     ">> 32 & 1|||unit->counter_mask > ~0U]]; }") == "values that no hardware has");
}

TEST_CASE("a test that follows a loop in event_init counts, and a function for other files takes any event") {
  const std::string driver =
      "struct item *all;\n"
      "int init(struct perf_event *event) { for (struct item *p = all; p; p = p->next) if (p->a) return -22;\n"
      "  return event->attr.config > 255 ? -22 : 0; }\nstruct pmu pmu = {init};\n"
      "void start(struct perf_event *event) { take(event->attr.config[[ & 0xff|||]]); }\n";
  CHECK(out_of_reach(driver + "void *hook = start;") == strange_event);
  CHECK(out_of_reach(driver) == "");
}

TEST_CASE("a test of one of the event's fields may stand for a test of another") {
  const auto behaviour_with = [](const std::string& tests) {
    return judge_patch("void f(struct perf_event *event) { if (" + tests + ") outside(); }").behaviour;
  };
  CHECK(behaviour_with("[[event->hw.idx == 31|||event->hw.config == 17]]") == Behaviour::undecided);
  CHECK(behaviour_with("[[event->hw.idx == 31|||event->hw.config != 17]]") == Behaviour::changed);
  CHECK(behaviour_with("[[event->hw.idx == 31|||event->hw.idx == 17]]") == Behaviour::changed);
  CHECK(behaviour_with("[[event->attr.config == 1|||event->attr.config1 == 1]]") == Behaviour::changed);
}

TEST_CASE("a field that only event_init sets holds what that gives it") {
  const std::string driver =
      "int init(struct perf_event *event) { event->hw.config = event->attr.config & 7; return 0; }\n"
      "void show(struct perf_event *event) { struct hw_perf_event *hwc = &event->hw; take(hwc->config[[ & 7|||]]); "
      "}\nstruct pmu pmu = {init, show};\n";
  CHECK(out_of_reach(driver) == strange_event);
  CHECK(out_of_reach(driver + "void enable(struct perf_event *event) { event->hw.config |= 8; }") == "");
}

TEST_CASE("an event's counter has a place in the driver's table of events") {
  const auto with_places = [](const std::string& places) {
    return out_of_reach("struct unit { struct perf_event *events[" + places +
                        "]; };\nvoid *first(struct unit *unit) { return unit->events[0]; }\n"
                        "void start(struct perf_event *event) { take([[|||(u8)]](event->hw.idx + 1)); }");
  };
  CHECK(with_places("8") == "a counter that the driver's table of events has no place for");
  CHECK(with_places("256") == "");
}

TEST_CASE("a callback for one kind of device may never see the settings of another") {
  const auto with_second = [](const std::string& second) {
    return out_of_reach(
        "struct unit { u64 mask; void (*begin)(struct unit *, u64); };\n"
        "static void wide(struct unit *unit, u64 code) { take(code & [[unit->mask|||0xff]]); }\n"
        "static void narrow(struct unit *unit, u64 code) { take(code & unit->mask); }\n"
        "void probe(struct unit *unit, int n) { if (n) { unit->mask = 0xff; unit->begin = wide; }\n"
        "  else { unit->mask = 0xf; unit->begin = " +
        second + "; } }");
  };
  CHECK(with_second("narrow") == "the settings of a device that this function may not serve");
  CHECK(with_second("wide") == "");
}

TEST_CASE("callers that are not read may pass only small numbers") {
  const std::string unusual = "an argument that its callers may never pass";
  CHECK(out_of_reach("void program(u32 code) { take(code[[||| & 0xff]]); }") == unusual);
  CHECK(out_of_reach("void program(u32 code) { take(code[[||| & 3]]); }") == "");
  const std::string helper = "static void program(u32 code) { take(code[[||| & 0xff]]); }\n";
  CHECK(out_of_reach(helper + "void start(u32 code) { program(code); }") == unusual);
  CHECK(out_of_reach(helper + "void start(struct perf_event *event) { program(event->attr.config); }") == "");
}

TEST_CASE("with no table of events, a device may have only a few counters") {
  CHECK(out_of_reach("void start(struct perf_event *event) { take([[|||(u8)]](event->hw.idx + 1)); }") ==
        "a counter that the device may not have");
  CHECK(out_of_reach("void start(struct perf_event *event) { take(event->hw.idx / [[4|||2]]); }") == "");
}

TEST_CASE("only code that tests a counter's number expects it to be -1") {
  CHECK(out_of_reach("void start(struct perf_event *event) { take(event->hw.idx[[||| & 15]]); }") != "");
  CHECK(out_of_reach("void start(struct perf_event *event) { [[if (event->hw.idx < 0) return;|||]] take(1); }") == "");
}

TEST_CASE("the perf core gives no period above 2^62, and no limit callback one below 1") {
  const std::string strange_period = "a period that the perf core does not give";
  CHECK(out_of_reach("void start(struct perf_event *event) { take(([[u64|||s64]])event->hw.sample_period > 8); }") ==
        strange_period);
  CHECK(out_of_reach("void start(struct perf_event *event) { take(([[u64|||u32]])event->hw.sample_period); }") == "");
  CHECK(out_of_reach(
            "static void limit(struct perf_event *event, s64 *left) { if (([[s64|||u64]])*left < 32) *left = 32; }\n"
            "struct ops { void (*limit_period)(struct perf_event *, s64 *); } ops = {limit};") == strange_period);
}

TEST_CASE("prev_count is wider than the counter only where the driver starts from such a value") {
  const auto starting_from = [](const std::string& value) {
    return out_of_reach(
        "u64 last(struct perf_event *event) { return [[|||(u32)]]local64_read(&event->hw.prev_count); }\n"
        "void start(struct perf_event *event, s64 left) { local64_set(&event->hw.prev_count, " +
        value + "); }");
  };
  CHECK(starting_from("0") == "a prev_count that may be wider than the counter");
  CHECK(starting_from("-left") == "");
}
