#include <atomic>
#include <pmu/pmu.hpp>
#include <thread>

#include "tests/support/programs.hpp"

using namespace pmu;
using namespace pmu::test;

namespace {

const std::vector<std::string> strict{"-xc++",        "-std=c++20", "-Wall",   "-Wextra",
                                      "-Wconversion", "-pedantic",  "-Werror", "-I" + source_dir + "/impl"};

/// The instructions of each function, by name.
std::map<std::string, int> instructions_in(const std::string& assembly) {
  std::map<std::string, int> counts;
  std::string function;
  for (const std::string_view line : review::lines_of(assembly)) {
    if (line.starts_with("ours_") || line.starts_with("idiom_")) function = line.substr(0, line.find(':'));
    if (line.starts_with('\t') && line.size() > 1 && line[1] != '.' && line[1] != '#') ++counts[function];
  }
  return counts;
}

}  // namespace

static_assert(elapsed(250, 4, 8) == 10);
static_assert(elapsed(std::uint8_t{250}, std::uint16_t{4}, 8U) == 10);
static_assert(elapsed_over_wrap(4, 4, 64) == 0 && elapsed_over_wrap(4, 4, 32) == u64{1} << 32);
static_assert(filter_step(~u64{0}, 1) == ~u64{0} - (u64{1} << 61));
static_assert(target_period(3'000'000, 1'000'000, 4000) == 750'000);
static_assert(target_period(u64{1} << 50, u64{1'000'000'000} << 30, 1024) == 1024);
static_assert(target_period(40'000'000'000, 3, 1) == ~u64{0});
static_assert(start_value(1000, 48) == 0xffff'ffff'fc18);
static_assert(AmdEventSelect::field<"event">.set(0, 0x1c0).word == 0x1'0000'00c0);
static_assert(!AmdEventSelect::field<"event">.set(0, 0x1000).accepted);
static_assert(!may_use_cycle_counter(0x11, 0, false, false, 0x4e2f'0103));

TEST_CASE("readers on several threads lose and double nothing") {
  constexpr u64 width = 24;
  constexpr u64 reads = 100'000;
  std::atomic<u64> hardware = low_bits(width) - 1000;
  std::atomic<u64> previous = hardware.load();
  std::atomic<u64> count = 0;
  const auto read = [&] {
    while (!try_shared_update(previous, count, [&] { return hardware & low_bits(width); }, width)) {
    }
  };
  const auto count_and_read = [&] {
    for (u64 done = 0; done < reads; ++done, read()) hardware += 3;
  };
  std::thread other(count_and_read);
  count_and_read();
  other.join();
  CHECK(count == 6 * reads);
}

TEST_CASE("it is freestanding, and no longer than the C idioms") {
  for (const char* compiler : {"g++", "clang++-19"}) {
    const std::vector<std::string> flags{"-O2",
                                         "-ffreestanding",
                                         "-fno-exceptions",
                                         "-fno-rtti",
                                         "-S",
                                         "-o-",
                                         source_dir + "/tests/impl/idioms/idioms.cpp"};
    const std::string assembly = output_of(std::vector<std::string>{compiler} + strict + flags);
    CHECK_FALSE(review::contains(assembly, "\tcall"));
    const std::map<std::string, int> counts = instructions_in(assembly);
    int compared = 0;
    for (const auto& [name, count] : counts) {
      if (!name.starts_with("ours_")) continue;
      CHECK_MESSAGE(count <= counts.at("idiom_" + name.substr(5)), std::string(compiler), " ", name);
      ++compared;
    }
    CHECK(compared >= 12);
  }
}

TEST_CASE("an undeclared overlap, a repeated name or a bad format does not compile") {
  const auto errors_for = [](const std::string& fields) {
    const std::string text = "#include <pmu/layout.hpp>\nusing namespace pmu;\nLayout<" + fields + "> layout;\n";
    return review::run({.arguments = std::vector<std::string>{"clang++-19"} + strict +
                                     std::vector<std::string>{"-fsyntax-only", "-"},
                        .input = text})
        .errors;
  };
  CHECK_CONTAINS(errors_for(R"(Field<"a", "config:0-7">, Field<"b", "config:7-8">)"), "without Overlap::declared");
  CHECK_CONTAINS(errors_for(R"(Field<"a", "config:0">, Field<"a", "config:1">)"), "share a name");
  CHECK_CONTAINS(errors_for(R"(Field<"a", "config:7-0">)"), "a format reads like");
  CHECK(errors_for(R"(Field<"a", "config:0-7">, Field<"b", "config:7-8", Overlap::declared>, Field<"c", "config1:0">)")
            .empty());
}
