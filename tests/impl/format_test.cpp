#include <pmu/field.hpp>
#include <pmu/format.hpp>
#include <random>
#include <regex>

#include "spec/field.hpp"
#include "tests/support/programs.hpp"

using namespace pmu;
using namespace pmu::test;

namespace {

/// The same grammar by a regular expression, and the mask bit by bit.
std::optional<Format> slowly_parsed(const std::string& text) {
  static const std::regex whole(R"(\s*config([1-4]?)\s*:((\s*\d+\s*(-\s*\d+\s*)?,)+))");
  static const std::regex range(R"((\d+)\s*(?:-\s*(\d+))?)");
  const std::string closed = text + ",";
  std::smatch parts;
  if (!std::regex_match(closed, parts, whole)) return std::nullopt;
  Format format{parts.length(1) == 0 ? 0 : static_cast<unsigned>(std::stoi(parts[1]))};
  for (std::sregex_iterator found(parts[2].first, parts[2].second, range); found != std::sregex_iterator(); ++found) {
    const int low = std::stoi((*found)[1]);
    const int high = (*found)[2].matched ? std::stoi((*found)[2]) : low;
    if (high > 63 || low > high) return std::nullopt;
    for (int bit = low; bit <= high; ++bit) format.mask |= u64{1} << bit;
  }
  return format;
}

void check_field(u64 mask, std::mt19937_64& random) {
  const u64 word = random();
  const u64 value = spec::field_value<u64>(random(), mask);
  const Packed<> packed = set_field(word, mask, value);
  REQUIRE(get_field(word, mask) == spec::field_value(word, mask));
  REQUIRE((packed.accepted && spec::field_value(packed.word, mask) == value &&
           spec::same_outside(packed.word, word, mask)));
  if (mask != ~u64{0}) REQUIRE_FALSE(set_field(word, mask, u64{1} << std::popcount(mask)).accepted);
}

}  // namespace

TEST_CASE("every format string of the kernel parses, and its field round-trips") {
  const std::string tree = debian_tree();
  const std::string found = output_of({"grep", "-rhoE", "--include=*.[ch]", R"("config[0-9]?:[0-9][^"]*")",
                                       tree + "/arch", tree + "/drivers", tree + "/kernel"});
  std::mt19937_64 random(1);
  CHECK(review::lines_of(found).size() > 450);
  for (const std::string_view quoted : review::lines_of(found)) {
    const std::string text = review::replaced(quoted.substr(1, quoted.size() - 2), "\\n", "\n");
    const std::optional<Format> format = parse_format(text);
    REQUIRE_MESSAGE((format && format == slowly_parsed(text)), text);
    check_field(format->mask, random);
  }
}

TEST_CASE("damaged format strings are read as the grammar says") {
  std::mt19937_64 random(1);
  const std::string letters = "0123456789,-: \nc";
  int accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text = "config1:0-7,32-35,63";
    for (u64 edits = 1 + random() % 3; edits != 0; --edits) {
      const std::size_t at = random() % text.size();
      const std::size_t removed = random() % 2;
      const std::size_t added = random() % 2;
      text.replace(at, removed, added, letters[random() % letters.size()]);
    }
    REQUIRE_MESSAGE((parse_format(text) == slowly_parsed(text)), text);
    accepted += parse_format(text) ? 1 : 0;
    check_field(random(), random);
  }
  CHECK(accepted > 500);
  CHECK_FALSE(parse_format("config:4294967296"));
  CHECK_FALSE(parse_format(""));
}
