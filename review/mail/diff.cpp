#include "review/mail/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>

#include "review/mail/file_kind.hpp"
#include "review/mail/limits.hpp"
#include "review/mail/paths.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

using Kind = HunkLine::Kind;

constexpr std::string_view no_break_space = "\xc2\xa0";
constexpr std::string_view empty_blob = "e69de29";  // git's name for a file with no text

struct Range {
  unsigned start = 0;
  unsigned count = 1;
};

bool consume_range(std::string_view& text, Range& range) {
  return consume_number(text, range.start) && (!consume(text, ",") || consume_number(text, range.count));
}

bool is_signature(std::string_view line) { return line.starts_with("--") && trimmed(line) == "--"; }

bool is_header_line(std::string_view line, bool may_be_cut) {
  if (trimmed(line).find_first_not_of('-') == std::string_view::npos) return false;  // a rule or a signature
  if (line.starts_with("--- ")) return words_of(line.substr(0, line.find('\t'))).size() == 2;
  const auto fits = [&](std::string_view start) {
    return line.starts_with(start) || (may_be_cut && start.starts_with(line));
  };
  return std::ranges::any_of(std::array{"@@ -", "diff -", "+++ ", "Index: "}, fits);
}

class Parser {
 public:
  Parser(std::string_view text, const Origin& origin)
      : lines_(lines_of(text)), ends_in_line_(!text.ends_with('\n')), origin_(origin) {}

  Diff parse() {
    Diff diff;
    while (!at_end()) {
      if (line().starts_with("diff --git ") || at_names()) {
        if (diff.files.size() == most_files_in_patch) fail(fmt::format("more than {} files", most_files_in_patch));
        diff.files.push_back(file());
        diff.ends_text = at_end();
        refuse_cut_header();
        continue;
      }
      refuse_other_diffs();
      if (diff.files.empty()) diff.preface.append(line()).append("\n");
      ++at_;
    }
    return diff;
  }

 private:
  bool at_end() const { return at_ >= lines_.size(); }
  std::string_view line(std::size_t ahead = 0) const { return at_ + ahead < lines_.size() ? lines_[at_ + ahead] : ""; }
  bool at_unended_line() const { return ends_in_line_ && at_ + 1 == lines_.size(); }
  bool at_names() const { return line().starts_with("--- ") && line(1).starts_with("+++ "); }
  unsigned number(std::size_t index) const {
    return static_cast<unsigned>(origin_.first_line + static_cast<long>(index));
  }

  [[noreturn]] void fail_at(std::size_t index, const std::string& why) const {
    throw InputError(fmt::format("{}, line {}: {}", origin_.name, number(index), why));
  }
  [[noreturn]] void fail(const std::string& why) const { fail_at(at_, why); }
  /// Of a line that makes no sense as it stands.
  [[noreturn]] void fail_line(const std::string& why) const {
    fail(at_end() || at_unended_line() ? "the patch is cut off" : quoted_line(line()) + why);
  }
  [[noreturn]] void fail_wrapped() const {
    fail_line(" belongs to the line before it: a mail client has wrapped the patch's long lines");
  }

  /// What is left of the next hunk's or file's header would pass for prose.
  void refuse_cut_header() const {
    constexpr std::size_t longest_header = 4;
    const std::span rest = std::span(lines_).subspan(at_);
    if (rest.empty() || rest.size() > longest_header) return;
    for (const std::string_view& each : rest) {
      const bool underlines_index = line().starts_with("Index: ") && each.starts_with('=');
      if (!underlines_index && !is_header_line(each, ends_in_line_ && &each == &rest.back())) return;
    }
    fail("the patch is cut off in the header that starts with " + quoted_line(line()));
  }

  /// To skip any of these as prose would leave a change unchecked.
  void refuse_other_diffs() const {
    if (line() == "GIT binary patch" || (line().starts_with("Binary files ") && line().ends_with(" differ"))) {
      fail("a binary patch cannot be checked");
    }
    if (const auto words = words_of(line());
        line().starts_with("Only in ") && words.size() == 4 && words[2].ends_with(':'))
      fail("the diff leaves out a file that is new or deleted; make it again with diff -N");
    if (line().starts_with("diff --cc ")) fail("the combined diff of a merge cannot be checked; use --range");
    if (line() == "***************" && line(1).starts_with("*** ")) fail("this is a context diff; use diff -u");
    if (line().starts_with("@@ -") && contains(line(), " @@")) {
      fail("this hunk follows no '---' and '+++' lines: they are missing or wrapped, or the hunk before it is damaged");
    }
    if (line().starts_with("\x1b[") && contains(line(), "diff --git ")) {
      fail("the diff holds colour codes; make it again with --no-color");
    }
  }

  /// Reads "diff --git" and the lines that follow it, up to the names. False if it says of no change by itself.
  bool git_header(FileChange& change) {
    if (at_ + 1 == lines_.size()) fail("the patch is cut off: a file's header should go on here");
    const std::vector<std::string_view> words = words_of(line());
    change.old_path = change.new_path =
        words.size() == 4 ? tree_path(std::string(words[2]), std::string(words[3])) : std::string(line());
    bool stands_alone = false;
    bool is_unfinished = false;
    for (++at_; !at_end() && !at_names(); ++at_) {
      std::string_view rest = trimmed(line());
      const bool has_mode = contains(rest, " mode ") || rest.starts_with("index ");
      if (has_mode && rest.ends_with(" 120000")) fail("the patch makes or changes a symbolic link, which is refused");
      if (has_mode && rest.ends_with(" 160000")) fail("the patch changes a submodule, which is refused");
      if (contains(rest, "similarity index ")) {
        is_unfinished = rest != "similarity index 100%";
        continue;
      }
      if (consume(rest, "index ")) {
        const std::size_t dots = rest.find("..");
        if (dots != std::string_view::npos) change.new_blob = rest.substr(dots + 2, rest.find(' ') - dots - 2);
        is_unfinished = !contains(rest, empty_blob);
        continue;
      }
      if (rest.starts_with("copy ")) change.copied = true;
      if (consume(rest, "rename from ") || consume(rest, "copy from ")) {
        change.old_path = rest;
      } else if (consume(rest, "rename to ") || consume(rest, "copy to ")) {
        change.new_path = rest;
      } else if (rest.starts_with("new file mode ")) {
        change.old_path.clear();
        is_unfinished = true;
      } else if (rest.starts_with("deleted file mode ")) {
        change.new_path.clear();
      } else if (rest.starts_with("old mode ") || rest.starts_with("new mode ")) {
        is_unfinished = rest.starts_with("old");
      } else {
        if (words.size() < 4 && !stands_alone) fail_wrapped();
        break;
      }
      stands_alone = true;
    }
    refuse_other_diffs();
    if (at_unended_line() && !is_signature(line())) return false;
    return stands_alone && (!is_unfinished || change.new_path.empty());
  }

  FileChange file() {
    constexpr const char* no_hunk = "the patch is cut off: a hunk should start here";
    const std::size_t first = at_;
    FileChange change;
    const bool stands_alone = !at_names() && git_header(change);
    const bool has_names = at_names();
    if (has_names) names(change);
    if (has_names && at_end()) fail(no_hunk);
    if (change.path().empty()) fail_at(first, "the diff names no file");
    for (const std::string& path : {change.old_path, change.new_path}) {
      const std::string objection = path.empty() ? "" : objection_to(path);
      if (!objection.empty()) fail_at(first, "the path " + quoted_line(path) + " is refused: " + objection);
    }
    while (has_names && line().starts_with("@@")) change.hunks.push_back(hunk());
    if (change.hunks.empty() && (has_names || !stands_alone)) fail(no_hunk);
    refuse_lost_tabs(change);
    return change;
  }

  void names(FileChange& change) {
    const std::string old_name = header_name(line().substr(4));
    const std::string new_name = header_name(line(1).substr(4));
    at_ += 2;
    const bool moved = !change.old_path.empty() && !change.new_path.empty() && change.old_path != change.new_path;
    if (moved) return;
    const std::string path = tree_path(old_name, new_name);
    change.old_path = old_name.empty() ? "" : path;
    change.new_path = new_name.empty() ? "" : path;
  }

  Hunk hunk() {
    std::string_view header = line();
    Range older;
    Range newer;
    if (!consume(header, "@@ -") || !consume_range(header, older) || !consume(header, " +") ||
        !consume_range(header, newer) || !consume(header, " @@")) {
      fail_line(" is not a hunk's header");
    }
    Hunk hunk{older.start, newer.start, std::string(trimmed(header)), {}, number(at_)};
    for (++at_; older.count + newer.count > 0 || line().starts_with("\\ "); ++at_) {
      if (line().starts_with("\\ ") && !hunk.lines.empty()) {
        hunk.lines.back().newline = false;
        continue;
      }
      const Kind kind = kind_of_line(hunk, older, newer);
      if ((kind != Kind::added && older.count-- == 0) || (kind != Kind::removed && newer.count-- == 0)) {
        fail_miscounted(hunk);
      }
      hunk.lines.push_back({kind, std::string(line().substr(line().empty() || line()[0] == '\t' ? 0 : 1))});
    }
    if (std::ranges::all_of(hunk.lines, [](const HunkLine& each) { return each.kind == Kind::context; })) {
      fail_miscounted(hunk);
    }
    if (goes_on()) fail_miscounted(hunk);
    hunk.may_be_cut = at_end() && ends_in_line_ && hunk.lines.back().newline;
    return hunk;
  }

  Kind kind_of_line(const Hunk& hunk, const Range& older, const Range& newer) const {
    const bool next_part = line().starts_with("@@ -") || line().starts_with("diff -") ||
                           (at_names() && line(2).starts_with("@@ -")) ||
                           (line() == "-- " && (older.count == 0 || (!line(1).empty() && is_digit(line(1)[0]))));
    if (at_end() || next_part) {
      fail(fmt::format("the hunk of line {} is cut off, {} short", hunk.source_line,
                       counted(std::max(older.count, newer.count), "line")));
    }
    // Editors and mail clients drop the space before an empty line or a tab, which loses nothing.
    if (line().empty() || line()[0] == ' ' || line()[0] == '\t') return Kind::context;
    if (line()[0] == '-') return Kind::removed;
    if (line()[0] == '+') return Kind::added;
    if (line().starts_with(no_break_space))
      fail("spaces were turned into no-break spaces, as by a copy from a web page");
    fail_wrapped();
  }

  /// Whether more of a hunk's lines follow one that is complete by its header.
  bool goes_on() const {
    std::size_t ahead = 0;
    while (line(ahead) == " ") ++ahead;
    if (line(ahead).empty() && line(ahead + 1).starts_with('+') &&
        line(ahead + 1).find_first_of("\t;{}#") != std::string_view::npos)
      ++ahead;
    const std::string_view next = line(ahead);
    const bool is_rule = next.starts_with("---") || is_signature(next);
    return !is_rule && !trimmed(next).empty() && contains("+- ", next.substr(0, 1));
  }

  [[noreturn]] void fail_miscounted(const Hunk& hunk) const {
    fail(
        fmt::format("the hunk of line {} does not have the lines that its header counts: it was edited, or a mail "
                    "client has wrapped its long lines",
                    hunk.source_line));
  }

  /// Kernel C is indented with tabs, so indented lines without a single tab among them were damaged.
  void refuse_lost_tabs(const FileChange& change) const {
    if (!starts_in_kernel_folder(change.old_path) || !is_c_file(change.old_path)) return;
    std::vector<std::size_t> indented;
    for (const Hunk& hunk : change.hunks) {
      std::size_t index = hunk.source_line - number(0);
      for (const HunkLine& each : hunk.lines) {
        ++index;
        if (contains(each.text, "\t")) return;
        if (each.kind != Kind::added && each.text.starts_with("    ")) indented.push_back(index);
      }
    }
    if (indented.size() > 1) fail_at(indented.front(), "a mail client or an editor has turned tabs into spaces");
  }

  std::vector<std::string_view> lines_;
  bool ends_in_line_;
  const Origin& origin_;
  std::size_t at_ = 0;
};

}  // namespace

Diff parse_diff(std::string_view text, const Origin& origin) { return Parser(text, origin).parse(); }

}  // namespace pmu::review
