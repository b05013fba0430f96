#include "review/mail/mailbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "review/mail/git.hpp"
#include "review/mail/limits.hpp"
#include "review/system/cache.hpp"
#include "review/system/error.hpp"
#include "review/system/files.hpp"
#include "review/system/parallel.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

long lines_in(std::string_view text) { return std::ranges::count(text, '\n'); }

/// The value of the first line that starts with `label`, such as "Subject:", in any case.
std::string field(std::string_view text, std::string_view label) {
  for (const std::string_view line : lines_of(text)) {
    if (lower_case(line.substr(0, label.size())) == label) return std::string(trimmed(line.substr(label.size())));
  }
  return "";
}

std::string_view first_paragraph(std::string_view text) { return text.substr(0, text.find("\n\n")); }

std::string unfolded(std::string_view header) { return replaced(replaced(header, "\n ", " "), "\n\t", " "); }

bool starts_with_mail_header(std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  const std::string_view first_word = first_line.substr(0, first_line.find_first_of(" \t:"));
  const bool is_field = !first_word.empty() && first_line.substr(first_word.size()).starts_with(':');
  const std::string_view header = first_paragraph(text);
  return (is_field || first_word == "From") && !(field(header, "subject:") + field(header, "from:")).empty();
}

/// Numbers the body's lines as they are in the file, unless an encoding hides them there.
Origin locate(std::string_view body, std::string_view raw, const Origin& mail, std::size_t index) {
  const std::size_t in_body = body.find("\n@@ -");
  const std::size_t in_raw = raw.find("\n@@ -");
  if (in_body == std::string_view::npos) return mail;
  if (in_raw == std::string_view::npos || lines_in(raw.substr(in_raw)) != lines_in(body.substr(in_body))) {
    return {fmt::format("{}, mail {} once decoded", mail.name, index + 1)};
  }
  return {mail.name, mail.first_line + lines_in(raw.substr(0, in_raw)) - lines_in(body.substr(0, in_body))};
}

Letter decode(const std::string& raw, const Origin& origin, const fs::path& stem, std::size_t index) {
  const std::string message = stem.string() + ".message";
  const std::string patch = stem.string() + ".patch";
  const std::string info =
      git_alone({"mailinfo", "-k", "--quoted-cr=strip", message, patch}, raw,
                fmt::format("{}, line {}: cannot decode the mail", origin.name, origin.first_line));
  Letter letter{.heading = {.subject = field(info, "subject:"),
                            .date = field(info, "date:"),
                            .message_id = field(unfolded(first_paragraph(raw)), "message-id:")},
                .body = replaced(read_file(message) + read_file(patch), "\r\n", "\n")};
  if (const std::string address = field(info, "email:"); !address.empty()) {
    letter.heading.author = fmt::format("{} <{}>", field(info, "author:"), address);
  }
  letter.origin = locate(letter.body, raw, origin, index);
  return letter;
}

std::vector<Letter> mails(const std::string& text, Origin origin) {
  const TemporaryFolder folder(scratch_folder());
  std::size_t separators = 0;
  for (std::size_t at = 0; (at = text.find("\nFrom ", at + 1)) != std::string::npos;) ++separators;
  if (separators >= most_mails) throw InputError(fmt::format("{} holds more than {} mails", origin.name, most_mails));
  const std::size_t count = std::stoul(git_alone({"mailsplit", "-b", "--mboxrd", "-o" + folder.path().string()}, text,
                                                 origin.name + ": cannot split the mailbox"));
  std::vector<std::pair<std::string, Origin>> raw;
  for (std::size_t number = 1; number <= count; ++number) {
    raw.emplace_back(read_file(folder.path() / fmt::format("{:04}", number)), origin);
    origin.first_line += lines_in(raw.back().first);
  }
  std::vector<Letter> letters(count);
  for_each_index(count, [&](std::size_t index) {
    letters[index] = decode(raw[index].first, raw[index].second, folder.path() / std::to_string(index), index);
  });
  return letters;
}

bool is_commit_line(std::string_view line) {
  constexpr std::size_t shortest_name = 7;
  return consume(line, "commit ") && line.size() >= shortest_name &&
         line.find_first_not_of("0123456789abcdef") >= shortest_name;
}

/// The output of `git show` or `git log -p`.
std::vector<Letter> commits(std::string_view text, const Origin& origin) {
  std::vector<Letter> letters;
  long number = origin.first_line;
  for (const std::string_view line : lines_of(text)) {
    if (is_commit_line(line)) letters.push_back({.origin = {origin.name, number}});
    Letter& letter = letters.back();
    if (letter.heading.subject.empty() && line.starts_with("    ")) letter.heading.subject = trimmed(line);
    // Notes are no part of the message, and a mail would have them below this line.
    letter.body.append(line.starts_with("Notes") && line.ends_with(':') ? "---" : line).append("\n");
    ++number;
  }
  if (!text.ends_with('\n')) letters.back().body.pop_back();
  for (Letter& letter : letters) {
    letter.heading.author = field(first_paragraph(letter.body), "author:");
    letter.heading.date = field(first_paragraph(letter.body), "date:");
  }
  return letters;
}

/// A bare diff, or a page of a list archive: the title is the line with a "[PATCH" tag, or else the first.
Letter pasted(const std::string& text, const Origin& origin) {
  Letter letter{.body = text, .origin = origin};
  std::string& subject = letter.heading.subject;
  for (std::string_view line : lines_of(text)) {
    if (line.starts_with("diff ") || line.starts_with("---") || line.starts_with("Index: ")) break;
    const bool is_title = consume(line, "Subject:") || contains(line, "[PATCH") || contains(line, "[RFC");
    consume(line, "* ");
    if (is_title || subject.empty()) subject = trimmed(line);
    if (is_title) break;
  }
  return letter;
}

/// The least, where a mail also quotes that of another version.
Diffstat diffstat_in(std::string_view message) {
  Diffstat least;
  for (std::string_view line : lines_of(message)) {
    Diffstat found;
    if (!consume(line, " ") || !consume_number(line, found.files)) continue;
    if (!consume(line, " file changed") && !consume(line, " files changed")) continue;
    for (std::string_view part : split(line, ',')) {
      unsigned number = 0;
      if (consume(part, " ") && consume_number(part, number)) found.lines += number;
    }
    if (least.files == 0 || std::pair(found.files, found.lines) < std::pair(least.files, least.lines)) least = found;
  }
  return least;
}

}  // namespace

std::vector<Letter> letters_in(std::string text, const std::string& name) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw InputError(name + " is saved as UTF-16; save it as UTF-8");
  }
  if (text.find('\0') != std::string::npos) throw InputError(name + " is not text");
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  text = replaced(text + (text.ends_with('\r') ? "\n" : ""), "\r\n", "\n");
  if (contains(text, "\r@@ -")) throw InputError(name + " ends its lines with CR alone; save it with LF or CRLF");
  const std::size_t start = text.find_first_not_of(" \t\n");
  if (start == std::string::npos) return {};
  const Origin origin{name, 1 + lines_in(std::string_view(text).substr(0, start))};
  text.erase(0, start);
  if (std::cmp_greater(lines_in(text), most_lines))
    throw InputError(fmt::format("{} has more than {} lines", name, most_lines));

  if (is_commit_line(text.substr(0, text.find('\n')))) return commits(text, origin);
  if (starts_with_mail_header(text)) return mails(text, origin);
  return {pasted(text, origin)};
}

Patch open_letter(const Letter& letter) {
  Diff diff = parse_diff(letter.body, letter.origin);
  Patch patch = letter.heading;
  patch.message = std::move(diff.preface);
  patch.files = std::move(diff.files);
  patch.announced = diffstat_in(patch.message);
  patch.ends_with_diff = diff.ends_text;
  if (patch.subject.empty()) patch.subject = fs::path(letter.origin.name).filename();
  return patch;
}

}  // namespace pmu::review
