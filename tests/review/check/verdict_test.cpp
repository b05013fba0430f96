#include "review/check/verdict.hpp"

#include "tests/support/kernel.hpp"

using namespace pmu::review;

namespace {

const Difference difference{.function = "f", .observed = "return value", .before = "1", .after = "2"};

Judgement judgement(Behaviour behaviour, std::optional<Status> status = {}, bool outputs_changed = false) {
  Judgement result{.behaviour = behaviour};
  if (behaviour == Behaviour::changed) result.differences = {difference};
  if (status)
    result.findings = {
        {.property = "counter.read", .function = "f", .status = *status, .outputs_changed = outputs_changed}};
  return result;
}

PatchReport tallied(const std::vector<Judgement>& judgements, const Patch& patch = {}) {
  Tally tally(patch);
  tally.add_other_files();
  for (const Judgement& each : judgements) tally.add(each, &each == judgements.data() ? "x86_64" : "i386");
  return std::move(tally).finish();
}

Patch patch_to(const std::string& path) { return {.files = {{path, path}}}; }

}  // namespace

TEST_CASE("a finding's status decides the verdict") {
  const auto verdict = [](Status status, bool outputs_changed = false) {
    return tallied({judgement(Behaviour::changed, status, outputs_changed)}).verdict;
  };
  CHECK(verdict(Status::holds) == Verdict::passed);
  CHECK(verdict(Status::fixed) == Verdict::passed);
  CHECK(verdict(Status::remains) == Verdict::passed);
  CHECK(verdict(Status::remains, true) == Verdict::refuted);
  CHECK(verdict(Status::introduced) == Verdict::refuted);
  CHECK(verdict(Status::undecided) == Verdict::undecided);
  CHECK(tallied({judgement(Behaviour::same, Status::undecided)}).verdict == Verdict::passed);
}

TEST_CASE("one part that is not known keeps a patch from passing") {
  const Judgement unknown = judgement(Behaviour::undecided);
  CHECK(tallied({judgement(Behaviour::same), unknown}).behaviour == Behaviour::undecided);
  const PatchReport changed = tallied({judgement(Behaviour::changed), unknown});
  CHECK(changed.behaviour == Behaviour::changed);
  CHECK(changed.verdict == Verdict::undecided);
}

TEST_CASE("of two architectures, the graver finding is reported") {
  const PatchReport report =
      tallied({judgement(Behaviour::same, Status::holds), judgement(Behaviour::changed, Status::introduced)});
  REQUIRE(report.findings.size() == 1);
  CHECK(report.findings[0].status == Status::introduced);
  CHECK(report.findings[0].architectures == std::vector<std::string>{"i386"});
}

TEST_CASE("assumptions that list names under one label are joined") {
  CHECK(tallied({{.assumptions = {"unknown: a, b", "fact: it wraps"}},
                 {.assumptions = {"unknown: b, c", "fact: it stops"}}})
            .assumptions == std::vector<std::string>{"unknown: a, b, c", "fact: it wraps", "fact: it stops"});
}

TEST_CASE("files that are not judged are listed, and only documents leave behaviour the same") {
  const PatchReport documented = tallied({judgement(Behaviour::same)}, patch_to("Documentation/x.yaml"));
  CHECK(documented.verdict == Verdict::passed);
  CHECK(documented.not_checked == std::vector<std::string>{"Documentation/x.yaml (documentation)"});
  for (const char* path : {"drivers/perf/Kconfig", "drivers/perf/Makefile", "arch/x86/entry/x.S", "tools/perf/x.c",
                           "arch/x86/lib/map.txt"}) {
    const PatchReport report = tallied({judgement(Behaviour::same)}, patch_to(path));
    CHECK(report.behaviour == Behaviour::undecided);
    CHECK(report.verdict == Verdict::undecided);
    CHECK(report.not_checked.size() == 1);
  }
}

TEST_CASE("a promise of no functional change is held against a replayed difference") {
  const Patch promising{.message = "Tidy up.\n\nNo functional\nchanges intended.\n"};
  CHECK(tallied({judgement(Behaviour::changed)}, promising).verdict == Verdict::refuted);
  CHECK(tallied({judgement(Behaviour::same)}, promising).verdict == Verdict::passed);
  Judgement unconfirmed = judgement(Behaviour::changed);
  unconfirmed.differences[0].not_replayed = "it calls assembly";
  CHECK(tallied({unconfirmed}, promising).verdict == Verdict::undecided);
  Judgement far_off = judgement(Behaviour::changed);
  far_off.differences[0].out_of_reach = "an event that the driver refuses";
  CHECK(tallied({far_off}, promising).verdict == Verdict::undecided);
  CHECK(tallied({far_off, judgement(Behaviour::changed)}, promising).verdict == Verdict::refuted);
}
