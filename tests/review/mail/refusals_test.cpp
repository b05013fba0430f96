// Damaged and unsafe input gets a message that names the cause.
#include <algorithm>

#include "tests/review/mail/sample.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

std::string line_of(const std::string& text, const std::string& part) {
  return "line " + std::to_string(1 + std::ranges::count(text.substr(0, text.find(part)), '\n')) + ": ";
}

}  // namespace

TEST_CASE("input that holds no patch") {
  CHECK_CONTAINS(refusal_of(""), "is empty");
  CHECK_CONTAINS(refusal_of("Dear all,\n\nnothing today.\n"), "no unified diff");
  CHECK_CONTAINS(refusal_of(mail_of("Re: [PATCH] x", replaced("\n" + sample_diff(), "\n", "\n> "))),
                 "quoted in a reply");
  CHECK_CONTAINS(refusal_of(std::string("\x7f"
                                        "ELF\0\0",
                                        6)),
                 "is not text");
  CHECK_CONTAINS(refusal_of(std::string("\xff\xfe"
                                        "d\0i\0",
                                        6)),
                 "UTF-16");
  CHECK_CONTAINS(refusal_of(run({.arguments = {"gzip"}, .input = sample_mail()}).output.substr(0, 100)), "cut off");
  CHECK_CONTAINS(failure_of([] { read_series({"/nonexistent"}); }), "No such file");
}

TEST_CASE("a mail client's damage is named, with its line in the file") {
  const std::string mailbox = mail_of("[PATCH] First", sample_diff()) + "\n";
  const std::string wrapped = mailbox + replaced(sample_mail(), "client to wrap", "client\nto wrap");
  CHECK_CONTAINS(
      refusal_of(wrapped),
      line_of(
          wrapped,
          "to wrap it */\n+\treturn (reading - previous) & mask; /* a line that is long enough for a mail client\n") +
          "\"to wrap it */\" belongs to the line before");
  const std::string spaced = mailbox + replaced(sample_mail(), "\t", "        ");
  CHECK_CONTAINS(refusal_of(spaced),
                 line_of(spaced, "        u64") + "a mail client or an editor has turned tabs into spaces");
  CHECK_CONTAINS(refusal_of(replaced(sample_mail(), "\n {", "\n\xc2\xa0{")), "no-break spaces");
  CHECK_CONTAINS(refusal_of(replaced(sample_mail(), ".c b/", ".c\nb/")), "wrapped");
  CHECK_CONTAINS(refusal_of(replaced(sample_mail(), "client to wrap", "client\n to wrap")), "wrapped");
}

TEST_CASE("a diff cut off at any line is refused") {
  const std::string diff = sample_diff();
  for (std::size_t end = diff.find('\n'); end + 1 < diff.size(); end = diff.find('\n', end + 1)) {
    CHECK_CONTAINS(refusal_of(diff.substr(0, end + 1)), "cut off");
    CHECK_CONTAINS(refusal_of(mail_of("[PATCH] x", diff.substr(0, end + 1))), "cut off");
  }
}

TEST_CASE("changed lines beyond a hunk's count are not dropped") {
  CHECK_CONTAINS(refusal_of(sample_diff() + "+int unseen;\n"), "does not have the lines that its header counts");
  CHECK_CONTAINS(refusal_of(sample_diff() + "\nprose\n@@ -1 +1 @@\n-a\n+b\n"), "follows no '---'");
}

TEST_CASE("no part of the input is passed over in silence") {
  const std::string first = mail_of("[PATCH 1/2] One", sample_diff());
  CHECK_CONTAINS(refusal_of(sample_diff() + "\n+int unseen;\n"), "does not have the lines that its header counts");
  CHECK_CONTAINS(refusal_of(sample_diff() + "Only in b/drivers/perf: new.c\n"), "diff -N");
  CHECK_CONTAINS(refusal_of(first + mail_of("Two", replaced("\n" + sample_diff(), "\n", "\n  "))), "indented");
  CHECK_CONTAINS(refusal_of(first + mail_of("[PATCH 2/2] Two", " a.c | 1 +\n 1 file changed\n")), "cut off");
  const Outcome halved = pmuproof({"check", "-"}, mail_of("[PATCH] x", " 2 files changed\n\n" + sample_diff()));
  CHECK(halved.status == 3);
  CHECK_CONTAINS(halved.output, "the diffstat lists 2 files");
}

TEST_CASE("control characters reach neither stream") {
  const std::string escape = "\x1b[2J";
  for (const std::string& second : {std::string(), diff_of("kernel/" + escape + ".c", "", "x\n")}) {
    const Outcome outcome = pmuproof(
        {"check", "-"}, mail_of("[PATCH] " + escape, sample_diff()) + mail_of("[PATCH] Two " + escape, second));
    CHECK_CONTAINS(outcome.errors, "\\x1b[2J");
    CHECK_FALSE(contains(outcome.output + outcome.errors, "\x1b"));
  }
}

TEST_CASE("a report that cannot be written is no pass") {
  Command command = pmuproof_command({"list"});
  command.arguments.insert(command.arguments.begin(), {"sh", "-c", "\"$@\" >/dev/full", "sh"});
  const Outcome outcome = run(command);
  CHECK(outcome.status == 2);
  CHECK_CONTAINS(outcome.errors, "cannot write");
}

TEST_CASE("kinds of diff that cannot be checked") {
  const std::string header = "diff --git a/kernel/x b/kernel/x\n";
  CHECK_CONTAINS(refusal_of(header + "index 1..2 100644\nGIT binary patch\nliteral 1\n"), "binary");
  CHECK_CONTAINS(refusal_of(sample_diff() + "Binary files a/x and b/x differ\n"), "binary");
  CHECK_CONTAINS(refusal_of("diff --cc kernel/x.c\n"), "merge");
  CHECK_CONTAINS(refusal_of(header + "new file mode 120000\n" + diff_of("kernel/x", "", "/etc\n")), "symbolic link");
}

TEST_CASE("a path that leaves the tree is refused") {
  for (const std::string path : {"../x.c", "kernel/../../x.c", ".git/hooks/pre-commit"}) {
    CHECK_CONTAINS(refusal_of(diff_of(path, "", "x\n")), "outside the tree");
    CHECK_CONTAINS(refusal_of(diff_of(path, "y\n", "x\n")), "outside the tree");
    CHECK_CONTAINS(refusal_of("diff --git a/x b/y\nrename from " + path + "\nrename to kernel/y.c\n"),
                   "outside the tree");
  }
  CHECK_CONTAINS(refusal_of("--- /dev/null\n+++ /tmp/x.c\n@@ -0,0 +1 @@\n+x\n"), "outside the tree");
  CHECK_CONTAINS(refusal_of(diff_of("kernel/$(shell x).c", "", "x\n")), "no kernel file has such a name");
  CHECK_CONTAINS(refusal_of(diff_of("kernel/\x1b[2J.c", "", "x\n")), "kernel/\\x1b[2J.c");
}
