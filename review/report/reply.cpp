#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <map>

#include "review/report/layout.hpp"
#include "review/report/terminal.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

constexpr std::size_t width = 72;
constexpr std::size_t indent = 2;

std::string paragraph(const std::string& text) {
  // In a mailbox, a line that starts with "From " would begin another mail.
  return replaced("\n" + wrapped("", text, width), "\nFrom ", "\n From ");
}

/// A field of the header, folded.
std::string field(const std::string& name, const std::string& value) {
  return trimmed(value).empty() ? "" : wrapped(" ", name + ": " + value, width).substr(1);
}

/// Text for a header, which holds ASCII alone (RFC 2047).
std::string encoded(const std::string& raw) {
  std::string text = printable(raw);
  if (llvm::isASCII(text)) return text;
  constexpr std::size_t bytes_in_word = 36;
  std::vector<std::string> words;
  for (std::string_view rest = text; !rest.empty();) {
    std::size_t size = 0;
    while (size < std::min(rest.size(), bytes_in_word))
      size += llvm::getNumBytesForUTF8(static_cast<llvm::UTF8>(rest[size]));
    words.push_back("=?UTF-8?B?" + llvm::encodeBase64(rest.substr(0, size)) + "?=");
    rest.remove_prefix(size);
  }
  return joined(words, " ");
}

/// A comma in a bare name would part it into two recipients.
std::string recipient(const std::string& author) {
  const std::size_t address = author.rfind(" <");
  if (address == std::string::npos) return encoded(author);
  std::string name = author.substr(0, address);
  if (llvm::isASCII(name) && name.find_first_of("()<>[]:;@\\,\"") != std::string::npos)
    name = '"' + replaced(replaced(name, "\\", "\\\\"), "\"", "\\\"") + '"';
  return encoded(name) + author.substr(address);
}

/// The hunk that a remark is about: one that names its function, the nearest to its line. Null if there are no hunks.
const Hunk* hunk_for(const Patch& patch, const std::string& function, const Location& location) {
  const Hunk* best = nullptr;
  std::tuple<bool, bool, long> least;
  for (const FileChange& change : patch.files) {
    for (const Hunk& hunk : change.hunks) {
      const bool names_it =
          contains(hunk.heading, function + "(") ||
          std::ranges::any_of(hunk.lines, [&](const HunkLine& line) { return contains(line.text, function + "("); });
      const long past_start = long{location.line} - long{hunk.new_start};
      const std::tuple distance(change.path() != location.path, !names_it,
                                std::max({-past_start, past_start - std::ssize(hunk.lines), 0L}));
      if (best == nullptr || distance < least) std::tie(best, least) = std::pair(&hunk, distance);
    }
  }
  return best;
}

/// Code is quoted as it is, however long its lines.
std::string quoted(const FileChange& change, const Hunk& hunk) {
  const auto count = [&](HunkLine::Kind other) {
    return std::ssize(hunk.lines) - std::ranges::count(hunk.lines, other, &HunkLine::kind);
  };
  std::string text = fmt::format("\n> +++ b/{}\n> @@ -{},{} +{},{} @@\n", change.path(), hunk.old_start,
                                 count(HunkLine::Kind::added), hunk.new_start, count(HunkLine::Kind::removed));
  for (const HunkLine& line : hunk.lines)
    text += fmt::format("> {}{}\n", " -+"[static_cast<int>(line.kind)], line.text);
  return printable(text);
}

std::string remark_on(const ReportedFinding& finding) {
  const char* const opening = finding.status == Status::introduced  ? "This breaks {} in {}(): {}"
                              : finding.status == Status::fixed     ? "This fixes {} in {}(). Before: {}"
                              : finding.status == Status::undecided ? "I could not decide {} in {}(): {}"
                              : refutes(finding)                    ? "This still breaks {} in {}(): {}"
                                                 : "Not this patch's doing, but {} fails in {}(): {}";
  std::string text = paragraph(fmt::format(fmt::runtime(opening), finding.property, finding.function, finding.summary));
  const std::string shown = finding.status == Status::fixed ? "" : evidence(finding, indent, width);
  return shown.empty() ? text : text + "\n" + shown;
}

std::string remark_on(const Difference& difference) {
  return paragraph(fmt::format("This changes what {} does; {}.", difference.function, describe(difference))) +
         (difference.inputs.empty() ? "" : "\n" + wrapped_values("  with ", difference.inputs, width));
}

std::string conclusion(const PatchReport& report) {
  std::string text = paragraph(fmt::format(
      "pmuproof's verdict{}: {}, behaviour {}.{}{}",
      report.architectures.empty() ? "" : " on " + joined(report.architectures, " and "), name_of(report.verdict),
      name_of(report.behaviour), report.breaks_promise ? " The message says that there is no functional change." : "",
      report.conditional ? " It had the mail alone, and no tree, so this is conditional." : ""));
  const auto list = [&](const std::string& title, const std::vector<std::string>& items) {
    if (!items.empty()) text += paragraph(title);
    for (const std::string& item : items) text += wrapped("  - ", item, width);
  };
  list("Left undecided:", report.undecided);
  list("Not checked:", report.not_checked);
  list("Assumed:", report.assumptions);
  return text;
}

}  // namespace

std::string as_reply(const PatchReport& report) {
  const Patch& patch = report.patch;
  std::string text = field("Subject", "Re: " + encoded(patch.subject)) + field("To", recipient(patch.author)) +
                     field("In-Reply-To", patch.message_id) + field("References", patch.message_id) +
                     "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n";
  if (!patch.author.empty())
    text += paragraph((patch.date.empty() ? "" : "On " + patch.date + ", ") + patch.author + " wrote:");

  std::map<const Hunk*, std::string> remarks;
  for (const ReportedFinding& finding : report.findings) {
    if (finding.status != Status::holds)
      remarks[hunk_for(patch, finding.function, finding.location)] += remark_on(finding);
  }
  for (const Difference& each : report.differences)
    remarks[hunk_for(patch, each.function, each.location)] += remark_on(each);
  if (remarks.empty()) remarks[hunk_for(patch, "", {})];
  for (const FileChange& change : patch.files) {
    for (const Hunk& hunk : change.hunks) {
      if (remarks.contains(&hunk)) text += quoted(change, hunk) + remarks[&hunk];
    }
  }
  return replaced(text + remarks[nullptr] + conclusion(report), "\n\n\n", "\n\n");
}

}  // namespace pmu::review
