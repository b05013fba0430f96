// A patch that lost its end is refused, and one that lost only its final newline is not.
#include "review/mail/cut_off.hpp"

#include "tests/review/mail/sample.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

const std::string filler = "int a;\nint b;\nint c;\nint d;\nint e;\nint f;\nint g;\nint h;\n";
using Files = std::map<std::string, std::string>;
const Files old_files{{"kernel/one.c", "int x = 1;\n" + filler + "int y = 1;\n" + filler},
                      {"kernel/two.h", filler + "#define OLD 100\n"}};

/// What git prints for the change from `old_files`.
std::string git_diff(const Files& new_files, const std::string& options = "") {
  const FakeTree repository(old_files);
  const auto git = [&](const std::string& script) {
    const Outcome outcome = run({.arguments = {"sh", "-ec", script}, .folder = repository.path()});
    REQUIRE_MESSAGE(outcome.ok(), outcome.errors);
    return outcome.output;
  };
  git("git init -q; git add .; git -c user.name=A -c user.email=a@example.org commit -qm Start");
  for (const auto& [path, text] : new_files) write_file(repository.path() / path, text);
  return git("git add .; git diff --cached " + options);
}

std::string objection_with_tree(const std::string& text) {
  return failure_of([&] {
    const Series series = series_in(text);
    for (const FileChange& change : series.patches.at(0).files)
      apply_hunks(change, change.old_path.empty() ? "" : old_files.at(change.old_path));
  });
}

std::string unended(const std::string& text) { return text.substr(0, text.size() - 1); }

const Files appending{{"kernel/two.h", old_files.at("kernel/two.h") + "#define NEW 100\n"}};
const Files removing{{"kernel/two.h", filler}};
const Files creating{{"kernel/new.h", "#define NEW 100\n"}};
const Files editing{{"kernel/one.c", replaced(old_files.at("kernel/one.c"), "1", "2")}};

}  // namespace

TEST_CASE("a patch cut at any byte is refused, unless whole hunks are left, and then its diffstat tells") {
  Files all = editing;
  all.insert(appending.begin(), appending.end());
  all.insert(creating.begin(), creating.end());
  for (const Files& files : {all, removing}) {
    const std::string text = git_diff(files, "--stat -p");
    for (std::size_t size = text.find("diff --git") + 10; size + 1 < text.size(); ++size) {
      const std::string kept = text.substr(0, size);
      INFO(kept);
      if (!objection_with_tree(kept).empty()) continue;
      const std::string lost = text.substr(size + (text[size] == '\n' ? 1 : 0));
      CHECK((lost.starts_with("@@ -") || lost.starts_with("diff --git")));
      CHECK_CONTAINS(shortfall(series_in(kept).patches.at(0)), "may be cut off");
    }
    CHECK(shortfall(series_in(text).patches.at(0)) == "");
  }
}

TEST_CASE("what is left of a header is no prose") {
  for (const std::string rest : {"diff -urN a/kernel/x.c b/kernel/x.c\n--- a/kernel/x.c\n",
                                 "--- a/kernel/x.c\t2024\n++", "Index: linux/kernel/x.c\n=====\n",
                                 "diff --git a/kernel/x.c b/kernel/x.c\nold mode 100644\n", "diff --git a/kernel/x"})
    CHECK_CONTAINS(refusal_of(sample_diff() + rest), "cut off");
  for (const std::string footer : {"--- end of patch ---\n", "---", "--", "=====\n", "difficult, this\n"})
    CHECK(refusal_of(sample_diff() + footer) == "");
}

TEST_CASE("a mailbox that is cut in its last mail is refused") {
  const std::string first = mail_of("[PATCH 1/2] One", sample_diff());
  const std::string second = mail_of("[PATCH 2/2] Two", sample_diff(), "Why.");
  for (std::size_t size = second.find("From:"); size < second.find("int last"); ++size)
    CHECK_MESSAGE(contains(refusal_of(first + second.substr(0, size)), "cut off"), second.substr(0, size));
  CHECK(refusal_of(first + mail_of("[PATCH 2/2] An empty commit", "")) == "");
}

TEST_CASE("a deletion that leaves its lines out is not cut off, and not judged either") {
  const std::string diff =
      " 2 files changed, 1 insertion(+), 9 deletions(-)\n\n"
      "diff --git a/kernel/x.c b/kernel/x.c\ndeleted file mode 100644\nindex 1234567..0000000\n" +
      sample_diff();
  const Outcome outcome = pmuproof({"check", "-"}, diff);
  CHECK_CONTAINS(outcome.output, "kernel/x.c is deleted");
  CHECK_FALSE(contains(outcome.output, "cut off"));
}

TEST_CASE("a cut in the last line is told from a lost newline, in any form of input") {
  const std::vector<std::string> heads{"", "Subject: [PATCH] x\n\n---\n", "commit 0123456789\n\n    x\n\n"};
  for (const Files& files : {appending, removing, creating, editing}) {
    const std::string diff = git_diff(files);
    for (const std::string& head : heads) {
      CHECK(objection_with_tree(head + unended(diff)) == "");
      CHECK(objection_with_tree(unended(replaced(head + diff, "\n", "\r\n"))) == "");
      CHECK_CONTAINS(objection_with_tree(head + unended(unended(diff))), "cut off");
    }
    const std::string encoded = run({.arguments = {"base64"}, .input = unended(unended(diff))}).output;
    CHECK_CONTAINS(objection_with_tree("Subject: x\nContent-Transfer-Encoding: base64\n\n" + encoded), "cut off");
  }
  // Only git's diffs name the text that they make.
  CHECK_CONTAINS(objection_with_tree(unended(diff_of("kernel/new.h", "", "#define NEW 100\n"))), "add one");
}

TEST_CASE("a hunk that is cut does not slip to a place where it looks whole") {
  const std::string diff = "--- a/kernel/x.c\n+++ b/kernel/x.c\n@@ -1,3 +1,3 @@\n a\n-b\n+c\n }";
  CHECK_CONTAINS(
      failure_of([&] { apply_hunks(series_in(diff).patches.at(0).files.at(0), "a\nb\n} else {\na\nb\n}\n"); }),
      "cut off");
}

TEST_CASE("with no tree, a last line that may have gone on is refused") {
  const auto is_refused = [](const std::string& text) {
    const Outcome outcome = pmuproof({"check", "-"}, text);
    CHECK(contains(outcome.errors, "cut off") == (outcome.status == 2));
    return outcome.status == 2;
  };
  for (const Files& files : {appending, removing, creating, editing})
    CHECK(is_refused(unended(unended(git_diff(files)))));
  CHECK_FALSE(is_refused(unended(git_diff(creating))));
  CHECK_FALSE(is_refused(unended(git_diff(editing))));
  CHECK_FALSE(is_refused(unended(diff_of("kernel/x.c", "int a;\n/*\n *\n", "int b;\n/*\n *\n"))));
}
