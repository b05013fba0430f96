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

TEST_CASE("an event has the settings that event_init and add let through") {
  const auto with_limits = [](const std::string& in_init, const std::string& in_add) {
    return out_of_reach("int init(struct perf_event *event) { return event->attr.config > " + in_init +
                        " ? -22 : 0; }\n" + "int add(struct perf_event *event) { return event->attr.config > " +
                        in_add + " ? -22 : 0; }\n" +
                        "struct pmu pmu = {init, 0, add};\n"
                        "void start(struct perf_event *event) { take(event->attr.config[[ & 0xff|||]]); }");
  };
  CHECK(with_limits("255", "999") == "an event that the driver refuses");
  CHECK(with_limits("999", "255") == "an event that the driver refuses");
  CHECK(with_limits("256", "999") == "");
}

TEST_CASE("a counter has 1 to 64 bits") {
  const auto with_test = [](const std::string& test) {
    return out_of_reach("int is_full(struct chip *chip) { return chip->width [[== 64|||" + test + "]]; }");
  };
  CHECK(with_test(">= 64") == "values that no hardware has");
  CHECK(with_test(">= 63") == "");
}
