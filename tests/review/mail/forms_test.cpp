// However a patch was saved, it reads as the same change.
#include "tests/review/mail/sample.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

const std::string subject = "[PATCH] perf: Mask the delta";

void check_reads(const std::string& text, const std::string& expected_subject = subject) {
  const Series series = series_in(text);
  REQUIRE(series.patches.size() == 1);
  const Patch& patch = series.patches[0];
  CHECK(patch.subject == expected_subject);
  REQUIRE(patch.files.size() == 1);
  CHECK(patch.files[0].old_path == sample_path);
  CHECK(patch.files[0].new_path == sample_path);
  CHECK(apply_hunks(patch.files[0], old_text).text == new_text);
}

std::string through(std::vector<std::string> command, const std::string& text) {
  return run({.arguments = std::move(command), .input = text}).output;
}

std::string eml(const std::string& headers, const std::string& body) {
  return "Received: by example.org\nFrom: Author <author@example.org>\nSubject: " + subject + "\nMIME-Version: 1.0\n" +
         headers + "\n" + body;
}

std::vector<std::string> subjects_of(const Series& series) {
  std::vector<std::string> subjects;
  subjects.reserve(series.patches.size());
  for (const Patch& patch : series.patches) subjects.push_back(patch.subject);
  return subjects;
}

}  // namespace

TEST_CASE("a mail, however its file was saved") {
  check_reads(sample_mail());
  check_reads(replaced(sample_mail(), "\n", "\r\n"));
  check_reads("\xef\xbb\xbf" + sample_mail());
  check_reads("\n\n" + sample_mail());
  check_reads(through({"gzip"}, sample_mail()));
  check_reads(replaced(sample_mail(), "\n \n", "\n\n"));
  check_reads(replaced(sample_mail(), "Author", "Andr\xe9"));
  check_reads(replaced(sample_mail(), "Mask the", "Mask\n the"));
  check_reads(replaced(sample_mail(), "Why it is", ">From here it is"));
  const Patch patch =
      series_in(replaced(sample_mail(), "Subject:", "Message-ID: <1@example.org>\nSubject:")).patches.at(0);
  CHECK(patch.author == "Author <author@example.org>");
  CHECK(patch.message_id == "<1@example.org>");
  CHECK_CONTAINS(patch.message, "Why it is needed.");
}

TEST_CASE("a mail in any encoding") {
  const std::string encoded = through({"base64"}, sample_diff());
  check_reads(eml("", sample_diff()));
  check_reads(eml("Content-Transfer-Encoding: base64\n", encoded));
  check_reads(eml("Content-Transfer-Encoding: base64\n", through({"base64"}, replaced(sample_diff(), "\n", "\r\n"))));
  const std::string quoted_printable =
      replaced(replaced(replaced(sample_diff(), "=", "=3D"), "\t", "=09"), "long", "lo=\nng");
  check_reads(eml("Content-Type: text/plain; charset=ISO-8859-1\nContent-Transfer-Encoding: quoted-printable\n",
                  "Signed-off-by: Andr=E9\n---\n" + quoted_printable));
  check_reads(
      eml("Content-Type: multipart/mixed; boundary=\"cut\"\n",
          "--cut\nContent-Type: text/plain\n\nSee the attachment.\n--cut\nContent-Type: application/octet-stream\n"
          "Content-Transfer-Encoding: base64\n\n" +
              encoded + "--cut--\n"));
}

TEST_CASE("a diff with no mail around it") {
  const std::string diff = sample_diff();
  const std::string hunks = diff.substr(diff.find("@@"));
  check_reads(diff, "input");
  check_reads(diff.substr(0, diff.size() - 1), "input");
  check_reads(replaced(replaced(diff, "a/drivers", "drivers"), "b/drivers", "drivers"), "input");
  const std::string stamp = "\t2024-05-01 10:00:00.000000000 +0200\n";
  for (const auto& [older, newer] :
       std::map<std::string, std::string>{{sample_path + ".orig", sample_path},
                                          {"./" + sample_path, sample_path + ".new"},
                                          {"linux.orig/" + sample_path, "linux/" + sample_path},
                                          {"/x/old/" + sample_path, "../new/" + sample_path},
                                          {"/tmp/saved.c", sample_path}}) {
    check_reads("--- " + older + stamp + "+++ " + newer + stamp + hunks, "input");
  }
  check_reads(
      "commit 0123456789abcdef (HEAD)\nAuthor: A <a@example.org>\nDate: today\n\n    perf: Title\n\n    Text\n\n" +
          diff,
      "perf: Title");
}

TEST_CASE("text pasted from a list archive") {
  check_reads(subject + "\n\n[Author]\n\nText\n---\n" + sample_diff() + "-- \n2.43.0");
  check_reads("The list's name\n* " + subject + "\nFrom: Author @ 2024\n\n" + sample_diff() +
              "\n^ permalink raw reply\n");
}

TEST_CASE("a thread gives its latest series, in order") {
  const auto part = [](const std::string& title) { return mail_of(title, sample_diff()); };
  const std::string cut_off = sample_diff().substr(0, sample_diff().find("\treturn"));
  const Series series = series_in(part("[PATCH 1/2] One") + part("[PATCH 2/2] Two") + part("[PATCH v2 03/10] Three") +
                                  mail_of("Re: [PATCH v2 03/10] Three", replaced("\n" + sample_diff(), "\n", "\n> ")) +
                                  mail_of("Re: [PATCH v2 03/10] Three", cut_off) + part("[PATCH v2 10/10] Ten") +
                                  part("[PATCH v2 00/10] Cover, with an interdiff") + part("[PATCH v2 01/10] One"));
  CHECK(subjects_of(series) ==
        std::vector<std::string>{"[PATCH v2 01/10] One", "[PATCH v2 03/10] Three", "[PATCH v2 10/10] Ten"});
  REQUIRE(series.remarks.size() == 3);
  CHECK_CONTAINS(series.remarks[0], "left out the diff in \"Re: ");
  CHECK_CONTAINS(series.remarks[1], "left out version 1");
  CHECK_CONTAINS(series.remarks[2], "only 3 of the series' 10");
}

TEST_CASE("a part that is sent again by itself replaces only that part") {
  const auto part = [](const std::string& title) { return mail_of(title, sample_diff()); };
  CHECK(subjects_of(series_in(part("[PATCH 1/2] One") + part("[PATCH 2/2] Two") + part("[PATCH v2 2/2] Two"))) ==
        std::vector<std::string>{"[PATCH 1/2] One", "[PATCH v2 2/2] Two"});
}

TEST_CASE("prose around a whole patch is not taken for damage") {
  const std::string message = "Only in one case does it matter: when an event is added/started.\n 3 files changed";
  const Series series =
      series_in(mail_of("[PATCH] One", " 1 file changed\n\n" + sample_diff() + "\n+Cc the list\n", message) +
                mail_of("A robot's report", "", "  @@ -1 +1 @@"));
  REQUIRE(series.patches.size() == 1);
  CHECK(series.patches[0].announced.files == 1);
}

TEST_CASE("a message's id may be folded") {
  const std::string mail = replaced(sample_mail(), "Subject:", "Message-ID:\n <1@example.org>\nSubject:");
  CHECK(series_in(mail).patches.at(0).message_id == "<1@example.org>");
}

TEST_CASE("a mail that came twice counts once, and unnumbered patches keep their order") {
  const std::string twice = replaced(sample_mail(), "Subject:", "Message-Id: <1@example.org>\nSubject:");
  CHECK(subjects_of(series_in(mail_of("[PATCH] Z", sample_diff()) + twice + twice)) ==
        std::vector<std::string>{"[PATCH] Z", subject});
}

TEST_CASE("a folder of patches") {
  const FakeTree folder({{"0-cover.patch", mail_of("[PATCH 0/2] Cover", "")},
                         {"10.patch", mail_of("Ten", sample_diff())},
                         {"9.patch", mail_of("Nine", sample_diff())},
                         {"9.patch~", mail_of("A backup", sample_diff())}});
  CHECK(subjects_of(read_series({folder.path()})) == std::vector<std::string>{"Nine", "Ten"});
}

TEST_CASE("new, deleted and renamed files") {
  const std::vector<FileChange> files =
      series_in(
          diff_of("kernel/new.c", "", "int a;\n") + diff_of("kernel/old.c", "int b;\n", "") +
          "diff --git a/kernel/x.c b/kernel/y.c\nsimilarity index 100%\nrename from kernel/x.c\nrename to kernel/y.c\n"
          "diff --git a/kernel/empty.h b/kernel/empty.h\nnew file mode 100644\nindex 0000000..e69de29\n")
          .patches.at(0)
          .files;
  std::vector<std::string> moves;
  moves.reserve(files.size());
  for (const FileChange& change : files) moves.push_back(change.old_path + ">" + change.new_path);
  CHECK(moves ==
        std::vector<std::string>{">kernel/new.c", "kernel/old.c>", "kernel/x.c>kernel/y.c", ">kernel/empty.h"});
}

TEST_CASE("the repository that we stand in, and its owner's settings, do not change how a mail is read") {
  const std::string settings = "[mailinfo]\n\tscissors = true\n[apply]\n\tignoreWhitespace = change\n";
  const FakeTree home({{".gitconfig", settings},
                       {".git/config", settings},
                       {".git/HEAD", "ref: refs/heads/main\n"},
                       {".git/refs/kept", ""},
                       {".git/objects/kept", ""}});
  const std::string diff =
      diff_of("kernel/events/a.c", "int f(void)\n{\n\treturn 0;\n}\n", "int f(void)\n{\n\treturn 1;\n}\n");
  Command command =
      pmuproof_command({"check", "-"}, mail_of("[PATCH] Tidy", diff, "No functional change.\n\n-- >8 --\nMore."));
  command.folder = home.path();
  command.environment.push_back("HOME=" + home.path().string());
  CHECK_CONTAINS(run(command).output, "the message says that there is no functional change");
}
