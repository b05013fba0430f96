#include <nlohmann/json.hpp>

#include "review/audit/baseline.hpp"
#include "review/mail/diff.hpp"
#include "review/report/json.hpp"
#include "review/report/reproducers.hpp"
#include "review/report/terminal.hpp"
#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;
using Json = nlohmann::json;

namespace {

const Paint plain = [](std::string_view text, Tone) { return std::string(text); };

ReportedFinding finding(const std::string& function, Status status, Likelihood likelihood = Likelihood::on_wrap) {
  return {
      {.property = "freeze.schedule",
       .function = function,
       .status = status,
       .location = {"drivers/perf/x.c", 2},
       .summary = "a read between the wrap and the handler counts one period too many, which takes many words to say",
       .counterexample = {{"width", "4"}, {"count", "18446744073709551615"}},
       .timeline = Timeline{{"counter", "count"}, {{"read", {"0", "16"}}, {"handler", {"0", "32"}, "too many"}}},
       .conditions = {"a read in between"},
       .likelihood = likelihood,
       .reproducer = "int main(void) { return 0; }\n"},
      {"x86_64"}};
}

/// Its mail is as hostile as text can be.
PatchReport refuted() {
  return {.patch = {.subject = "[PATCH] \x1b]0;title\x07\"[link](x)\" {0} \xff",
                    .author = "A\r\nBcc: b <a@example.org>",
                    .message_id = "<1@example.org>",
                    .files = parse_diff(diff_of("drivers/perf/x.c", "a\nb\n", "a\nc /* \x1b[2J */\n"), {"diff"}).files},
          .verdict = Verdict::refuted,
          .behaviour = Behaviour::changed,
          .differences =
              {{.function = "f", .inputs = {{"x", "1"}}, .observed = "return value", .before = "2", .after = "3"}},
          .findings = {finding("f", Status::introduced)},
          .assumptions = {"the counter is 1 to 64 bits wide"}};
}

std::vector<FileReport> audited() {
  return {
      {.path = "drivers/perf/x.c",
       .architecture = "arm64",
       .findings = {finding("rare", Status::refuted, Likelihood::extreme_value), finding("usual", Status::refuted)}},
      {.path = "arch/s390/y.c", .skipped = "not built"}};
}

}  // namespace

TEST_CASE("no form of report holds a mail's control characters") {
  for (const std::string& text :
       {as_text(refuted(), plain), as_reply(refuted()), as_json({refuted()}), as_sarif({refuted()}, "1")}) {
    CHECK(text.find_first_of("\x1b\x07\r\xff") == std::string::npos);
  }
}

TEST_CASE("the terminal report shows the difference and the timeline") {
  const std::string text = as_text(refuted(), plain);
  CHECK_CONTAINS(text, "f, return value: 2 before, 3 after\n              with x = 1\n");
  CHECK_CONTAINS(text, "introduced  freeze.schedule in f, drivers/perf/x.c:2");
  CHECK_CONTAINS(text, "handler        0     32  <- too many");
  CHECK_CONTAINS(text, "assumed     - the counter is 1 to 64 bits wide");
}

TEST_CASE("JSON has the fixed keys, and values as strings") {
  const Json patch = Json::parse(as_json({refuted()}))["patches"][0];
  CHECK(patch["verdict"] == "refuted");
  CHECK(patch["behaviour"] == "changed");
  CHECK(patch["difference"] == Json{{"x", "1"}, {"return value before", "2"}, {"return value after", "3"}});
  CHECK(patch["findings"][0]["status"] == "introduced");
  CHECK(patch["findings"][0]["counterexample"]["count"] == "18446744073709551615");
  CHECK(patch["assumptions"].size() == 1);
}

TEST_CASE("SARIF has a located result for each finding, and no link or placeholder from the mail") {
  const Json log = Json::parse(as_sarif({refuted()}, "1"));
  CHECK(log["version"] == "2.1.0");
  const Json result = log["runs"][0]["results"][0];
  CHECK(result["ruleId"] == "freeze.schedule");
  CHECK(result["level"] == "error");
  CHECK(result["locations"][0]["physicalLocation"]["region"]["startLine"] == 2);
  CHECK_CONTAINS(result["message"]["text"].get<std::string>(), "\\[link\\](x)\" {{0}}");
}

TEST_CASE("a reply quotes the hunk, joins the thread, and keeps to 72 columns") {
  const std::string reply = as_reply(refuted());
  CHECK_CONTAINS(reply, "\nIn-Reply-To: <1@example.org>\n");
  CHECK_CONTAINS(reply, "> @@ -1,2 +1,2 @@\n>  a\n> -b\n> +c /* \\x1b[2J */\n\nThis breaks freeze.schedule in f()");
  CHECK_FALSE(contains(reply, "\nBcc:"));
  for (const std::string_view line : lines_of(reply)) CHECK(line.size() <= 72);
}

TEST_CASE("a reply's header keeps one recipient, and holds ASCII alone") {
  PatchReport report = refuted();
  report.patch.author = "Author, An <author@example.org>";
  report.patch.subject = "f\xc3\xbcr";
  const std::string reply = as_reply(report);
  CHECK_CONTAINS(reply, "Subject: Re: =?UTF-8?B?ZsO8cg==?=\nTo: \"Author, An\" <author@example.org>\n");
}

TEST_CASE("reproducers stay in their folder, and none takes another's name") {
  const TemporaryFolder folder;
  CHECK(write_reproducers(
            folder.path(), 1,
            PatchReport{.differences = {{}},
                        .findings = {finding("../f", Status::fixed), finding("../f", Status::introduced)}}) == 2);
  CHECK(std::filesystem::exists(folder.path() / "01-freeze-schedule----f.c"));
  CHECK(std::filesystem::exists(folder.path() / "01-freeze-schedule----f-2.c"));
}

TEST_CASE("an audit ranks its findings, and names what it skipped") {
  const std::string text = as_text(audited(), plain);
  CHECK_CONTAINS(text, "drivers/perf/x.c  arm64    refuted\n");
  CHECK_CONTAINS(text, "1. freeze.schedule in usual");
  CHECK_CONTAINS(text, "2. freeze.schedule in rare");
  CHECK_CONTAINS(text, "not built:\n    arch/s390/y.c");
}

TEST_CASE("a baseline excuses each of its findings once, wherever it has moved") {
  const FakeTree folder({{"known.json", as_json(audited())}, {"other.json", "{\"patches\": []}"}});
  std::vector<FileReport> later = audited();
  later[0].findings[0].location.line = 99;
  later[0].findings.push_back(finding("usual", Status::refuted));
  Baseline(folder.path() / "known.json").mark(later);
  CHECK(later[0].findings[0].in_baseline);
  CHECK(later[0].findings[1].in_baseline);
  CHECK_FALSE(later[0].findings[2].in_baseline);
  CHECK_CONTAINS(failure_of([&] { Baseline{folder.path() / "other.json"}; }),
                 "is not a report of 'pmuproof audit --json'");
}

TEST_CASE("a baseline excuses a file that failed, but not one that was only left out") {
  for (const bool failed : {false, true}) {
    std::vector<FileReport> reports{{.path = "x.c", .skipped = "a reason", .failed = failed}};
    const FakeTree folder({{"known.json", as_json(reports)}});
    Baseline(folder.path() / "known.json").mark(reports);
    CHECK(reports[0].in_baseline == failed);
  }
}

TEST_CASE("an inspection comes back from the cache as it went in") {
  const Inspection inspection{{finding("f", Status::refuted)}, {"an assumption"}};
  const std::string stored = store_inspection(inspection);
  CHECK(store_inspection(*load_inspection(stored)) == stored);
  CHECK(load_inspection(stored)->findings.at(0).timeline->steps.at(1).remark == "too many");
  CHECK_FALSE(load_inspection(stored.substr(0, 40)));
}
