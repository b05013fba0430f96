#include "tests/review/contracts/driver.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "review/kernel/standalone.hpp"
#include "review/system/files.hpp"
#include "review/system/text.hpp"

namespace pmu::test {
namespace {

using namespace review;

constexpr const char* path = "drivers/perf/small.c";

constexpr const char* header = R"(
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long long u64;
typedef int s32; typedef long long s64; typedef _Bool bool;
typedef struct { s64 value; } local64_t;
struct perf_event_attr { u64 config, config1, sample_period; };
struct hw_perf_event { u64 config; int idx; local64_t prev_count, period_left; u64 sample_period; };
struct perf_event { struct pmu *pmu; local64_t count; struct perf_event_attr attr; struct hw_perf_event hw; };
struct pmu { int (*event_init)(struct perf_event *); void (*read)(struct perf_event *); int (*add)(struct perf_event *); };
struct chip { int id; struct pmu pmu; void *base; int width; u64 mask; };
struct item { int a, b; u32 row[4], column[4]; struct item *next; union { u64 whole; u32 half; }; };
s64 local64_read(const local64_t *);
void local64_set(local64_t *, s64);
void local64_add(s64, local64_t *), local64_sub(s64, local64_t *);
s64 local64_xchg(local64_t *, s64);
s64 local64_cmpxchg(local64_t *, s64, s64);
bool local64_try_cmpxchg(local64_t *, s64 *, s64);
u32 readl(const volatile void *);
u64 readq(const volatile void *);
void writel(u32, volatile void *);
void writeq(u64, volatile void *);
void outside(void), take(u64), fill(void *);
int ask(int);
#define container_of(pointer, type, member) \
  ({ void *inner = (pointer); (type *)(inner - __builtin_offsetof(type, member)); })
#define chip_of(event) container_of((event)->pmu, struct chip, pmu)
)";

/// Notes the lines that hold this side's own text.
Unit compile_side(std::string_view text, Side side, Lines& changed) {
  std::string source;
  for (std::size_t open = 0; (open = text.find("[[")) != std::string_view::npos;) {
    const std::size_t middle = text.find("|||", open);
    const std::size_t close = text.find("]]", middle);
    source += text.substr(0, open);
    const std::string_view own =
        side == Side::before ? text.substr(open + 2, middle - open - 2) : text.substr(middle + 3, close - middle - 3);
    const auto first_line = static_cast<unsigned>(std::ranges::count(source, '\n')) + 1;
    for (unsigned line = 0; line < lines_of(own).size(); ++line) changed[path].insert(first_line + line);
    source += own;
    text.remove_prefix(close + 2);
  }
  const Compilation compiled =
      compile_standalone({.path = path,
                          .text = source.append(text),
                          .headers = {{"include/small.h", header}},
                          .flags = {"-w", "-include", "models/primitives.h", "-include", "include/small.h"}});
  REQUIRE_MESSAGE(compiled.unit.ir, compiled.diagnostics);
  return compiled.unit;
}

Profiles profiles_with(const std::string& profile) {
  if (profile.empty()) return {};
  const TemporaryFolder folder;
  write_file(folder.path() / "small.toml", "files = ['drivers/perf/*.c']\n" + profile);
  return Profiles::load({folder.path() / "small.toml"});
}

}  // namespace

Revision revision_of(const std::string& text) {
  Revision revision{.architecture = "x86_64"};
  revision.before = compile_side(text, Side::before, revision.removed);
  revision.after = compile_side(text, Side::after, revision.added);
  return revision;
}

Judgement judge_patch(const std::string& text, const std::string& profile) {
  return judge(revision_of(text), profiles_with(profile));
}

Inspection inspect_side(const std::string& text, Side side, const std::string& profile) {
  Lines changed;
  return inspect(compile_side(text, side, changed), profiles_with(profile));
}

std::string account_of(const Judgement& judgement) {
  std::string text = joined(judgement.undecided, "\n");
  for (const Difference& difference : judgement.differences) {
    text +=
        "\n" + difference.function + ", " + difference.observed + ": " + difference.before + " -> " + difference.after;
  }
  for (const Finding& finding : judgement.findings) {
    text += "\n" + std::to_string(static_cast<int>(finding.status)) + " " + finding.property + ": " + finding.summary;
  }
  return text;
}

}  // namespace pmu::test
