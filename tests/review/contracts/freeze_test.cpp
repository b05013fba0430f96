#include "tests/review/contracts/mistakes.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

std::string freezing(const std::string& body) {
  return "struct memo { bool counted; };\nvoid update(struct perf_event *event, struct memo *memo, bool handler) {\n"
         "struct chip *chip = chip_of(event); u64 mask = ~0ULL >> (64 - chip->width);\n"
         "u64 now = readq(chip->base + 8), old = local64_xchg(&event->hw.prev_count, now);\n"
         "u64 delta = (now - old) & mask;\n" +
         body + "\nlocal64_add(delta, &event->count);\n}";
}

const std::string freezes = "[[counter]]\nfreezes = true\noverflow_status = 0x10\nsource = 'made up'\n";

}  // namespace

TEST_CASE("a counter that freezes") {
  const std::string posted = "if (handler && now >= old) delta += mask + 1;";
  SUBCASE("a guard that is right for the handler leaves the read before it wrong") {
    const Judgement judgement =
        judge_patch(freezing("[[if (handler && delta < mask) delta += mask + 1;|||" + posted + "]]"), freezes);
    INFO(account_of(judgement));
    CHECK(find(judgement.findings, "freeze.read", Status::fixed) != nullptr);
    const Finding* remains = find(judgement.findings, "freeze.schedule", Status::remains);
    REQUIRE(remains != nullptr);
    CHECK(remains->outputs_changed);
    CHECK(contains(remains->summary, "one period too many after a read between the wrap and the handler"));
    CHECK(remains->timeline);
    check_reproducer(*remains);
  }
  SUBCASE("the flag marks the handler's read and no other") {
    const auto status = [&](const std::string& plain, const std::string& handler, Status wanted) {
      const Judgement judgement =
          judge_patch(freezing(posted) + "static void read(struct perf_event *event) { update(event, 0, " + plain +
                          "); }\n"
                          "static void handle(struct perf_event *event) { update(event, 0, " +
                          handler +
                          "); }\n"
                          "struct pmu pmu = {.read = read}; void probe(void) { fill(handle); }",
                      freezes);
      return find(judgement.findings, "freeze.flag", wanted) != nullptr;
    };
    CHECK(status("[[0|||1]]", "1", Status::introduced));
    CHECK(status("0", "[[1|||0]]", Status::introduced));
    CHECK(status("[[1|||0]]", "1", Status::fixed));
    CHECK(status("0); [[|||if (readq(0))]] update(event, 0, [[0|||1]]", "1", Status::undecided));
    CHECK(status("[[0|||ask(0)]]", "1", Status::undecided));
  }
  SUBCASE("both exact fixes are proved") {
    for (const char* fix :
         {"if (!handler) memo->counted |= now < old;\n"
          "else { if (!memo->counted && now >= old) delta += mask + 1; memo->counted = 0; }",
          "if (!handler && readq(chip->base + 0x10)) { local64_set(&event->hw.prev_count, old); return; }\n"
          "if (handler && now >= old) delta += mask + 1;"}) {
      const std::string text = freezing("[[" + posted + "|||" + fix + "]]");
      const Judgement judgement = judge_patch(text, freezes);
      INFO(std::string(fix), account_of(judgement));
      CHECK(find(judgement.findings, "freeze.schedule", Status::fixed) != nullptr);
      check_right("freeze.schedule", text, Side::after, freezes);
    }
  }
}
