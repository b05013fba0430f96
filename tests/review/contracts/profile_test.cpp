#include "review/contracts/profile.hpp"

#include <doctest/doctest.h>

#include "review/contracts/judge.hpp"
#include "review/system/error.hpp"
#include "review/system/files.hpp"
#include "review/system/text.hpp"

using namespace pmu::review;

namespace {

const std::string files = "files = ['drivers/perf/x*.c']\n";
const std::string good = files + "[[counter]]\nwidth = 48\nsource = 'the manual'\n";

Profiles load(const std::string& text) {
  const TemporaryFolder folder;
  write_file(folder.path() / "mine.toml", text);
  return Profiles::load({folder.path() / "mine.toml"});
}

std::string refusal(const std::string& text) {
  try {
    load(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("a profile applies to its files, however it was saved") {
  for (const std::string& text : {good, "\xef\xbb\xbf" + good, replaced(good, "\n", "\r\n")}) {
    const Profiles profiles = load(text);
    const Profile profile = profiles.for_file("drivers/perf/xy.c");
    REQUIRE(profile.counter("any") != nullptr);
    CHECK(profile.counter("any")->facts.width == 48U);
    CHECK(profiles.for_file("drivers/perf/y.c").counters.empty());
  }
}

TEST_CASE("a user's facts come before ours") {
  const std::string path = "drivers/perf/cxl_pmu.c";
  CHECK(Profiles::load({}).for_file(path).counter("any")->facts.freezes);
  CHECK_FALSE(load(replaced(good, "x*.c", "*.c")).for_file(path).counter("any")->facts.freezes);
}

TEST_CASE("a bad profile is refused with its line and the cause") {
  const std::pair<std::string, std::string> cases[] = {
      {"", "mine.toml: bad profile: it names no files"},
      {"files = 'x.c'", "mine.toml:1: bad profile: files must be a list"},
      {files + "[[counter]\n", "mine.toml:2: bad profile: "},
      {good + "freeze = true", "mine.toml:5: bad profile: unknown key freeze"},
      {good + "freezes = 'yes'", "mine.toml:5: bad profile: freezes must be true or false"},
      {replaced(good, "48", "65"), "mine.toml:3: bad profile: width must be a whole number from 1 to 64"},
      {files + "[[counter]]\nwidth = 8", "mine.toml:2: bad profile: source is missing"},
      {"a" + joined(std::vector<std::string>(100'000, ".a"), "") + " = 1", "it names no files"},
      {std::string(300'000, '\n'), "larger than a profile's limit of 256 KiB"},
      {files + "[[range]]\nlow = 5\nhigh = 4", "mine.toml:4: bad profile: high must be a whole number from 5"},
  };
  for (const auto& entry : cases) CHECK_MESSAGE(contains(refusal(entry.first), entry.second), refusal(entry.first));
  CHECK_THROWS_AS(Profiles::load({"no such file.toml"}), InputError);
}
