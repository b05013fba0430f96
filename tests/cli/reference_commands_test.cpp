// list, prove, exhaust, eval, pack, unpack and emit, as a user runs them.
#include <nlohmann/json.hpp>

#include "tests/support/programs.hpp"

using namespace pmu::review;
using namespace pmu::test;
using nlohmann::json;

namespace {

json json_of(const std::string& command, int status = 0) {
  const Outcome outcome = pmuproof(shell_words(command + " --json"));
  REQUIRE_MESSAGE(outcome.status == status, command, ": ", outcome.errors);
  return json::parse(outcome.output);
}

}  // namespace

TEST_CASE("prove and exhaust print the fixed keys") {
  const json proof = json_of("prove defined.wrong.target*")["obligations"][0];
  CHECK(proof["name"] == "defined.wrong.target_divides_by_zero");
  CHECK(proof["claim"] == json_of("list defined.wrong.target*")["obligations"][0]["claim"]);
  CHECK(proof["expected"] == "refuted");
  CHECK(proof["result"] == "refuted");
  CHECK(proof["counterexample"] == json{{"nsec", "9223372036854775808"}, {"frequency", "2"}});

  const json enumeration = json_of("exhaust period.filter.rest --max-width 2")["obligations"][0];
  CHECK(enumeration["result"] == "proved");
  CHECK(enumeration["width"] == 2);
  CHECK(enumeration["cases"] == 4 + 16);
}

TEST_CASE("the number of threads changes nothing") {
  CHECK(json_of("prove *.wrong.* --jobs 1") == json_of("prove *.wrong.* --jobs 2"));
}

TEST_CASE("a limit is undecided, never a pass") {
  CHECK(json_of("prove field.round_trip --steps 100", 3)["obligations"][0]["result"] == "undecided");
  CHECK(json_of("exhaust freeze.wrong.double_count --max-width 2", 3)["obligations"][0]["result"] == "undecided");
}

TEST_CASE("z3 reads what emit smt2 prints") {
  CHECK(output_of({"z3", "-in"}, pmuproof({"emit", "smt2", "counter.elapsed"}).output) == "unsat\n");
  CHECK(output_of({"z3", "-in"}, pmuproof({"emit", "smt2", "freeze.wrong.version_1"}).output) == "sat\n");
}

TEST_CASE("eval takes numbers as people write them") {
  CHECK(json_of("eval counter.elapsed previous=-1,reading=0x10 width=0b1000000")["result"] == "17");
  CHECK(json_of("eval freeze.read previous=3 reading=3 width=4 overflowed")["result"] == "16");
  CHECK(json_of("eval freeze.plain_read previous=4 count=4 wrap_counted=false reading=0 width=4") ==
        json{{"previous", "0"}, {"count", "16"}, {"wrap_counted", "1"}});
  CHECK(json_of("eval period.filter period=0x4000000000000000 target=1 --path")["path"].size() == 1 + 311);
}

TEST_CASE("pack and unpack read a sysfs folder") {
  const FakeTree pmu({{"format/event", "config:0-7,32-35\n"},
                      {"format/edge",
                       "\xef\xbb\xbf"
                       "config:18\r\n"},
                      {"format/filter", "config2:4-7\n"},
                      {"format/wide", "config2:0-15\n"},
                      {"type", "4\n"}});
  const std::string layout = " --layout " + pmu.path().string();
  const json packed = json_of("pack cpu/event=0x1c0,edge,filter=3/" + layout);
  CHECK(packed["config"] == "0x1000400c0");
  CHECK(packed["config2"] == "0x30");
  const json unpacked = json_of("unpack 0x1000401c0 config2=0x30" + layout + "/format");
  CHECK(unpacked["fields"] == json{{"event", "0x1c0"}, {"edge", "0x1"}, {"filter", "0x3"}, {"wide", "0x30"}});
  CHECK(unpacked["in_no_field"] == json{{"config", "0x100"}});
  CHECK(json_of("pack event=1,config=0xffff" + layout)["config"] == "0xff01");
  CHECK_CONTAINS(pmuproof(shell_words("pack filter=1,wide=0" + layout)).errors, "they disagree");
}

TEST_CASE("bad input gets its reason, and exit code 2") {
  const FakeTree damaged({{"event", "config:7-0\n"}, {"umask", "config:8-15\n"}});
  const std::pair<std::string, std::string> refusals[] = {
      {"prove nothing", "no obligation matches 'nothing'"},
      {"exhaust --max-width 17", "--max-width"},
      {"emit smt2", "one obligation"},
      {"emit rust", "FORM"},
      {"eval counter.nothing", "counter.elapsed(previous, reading, width)"},
      {"eval counter.elapsed previous=1 reading=2", "needs width=VALUE"},
      {"eval counter.elapsed previous=1 reading=2 width=65", "width is from 1 to 64"},
      {"eval counter.elapsed previous=1 reading=2 width=136", "width is from 1 to 64"},
      {"eval counter.elapsed previous=1 reading=2 width=8 size=1", "no parameter 'size'"},
      {"eval bits.low width=18446744073709551616", "not a number"},
      {"eval bits.low width=1 width=2", "given twice"},
      {"eval bits.low width=1 --path", "only a period filter"},
      {"pack event=0x100", "too large"},
      {"pack colour=1", "no field 'colour'"},
      {"pack event=1 --layout nowhere", "neither a format folder nor"},
      {"pack event=1 --layout " + damaged.path().string(), "does not hold a format"},
      {"unpack event=1", "not one of config"},
  };
  for (const auto& [command, reason] : refusals) {
    const Outcome outcome = pmuproof(shell_words(command));
    CHECK_MESSAGE(outcome.status == 2, command);
    CHECK_CONTAINS(outcome.errors, reason);
  }
}
