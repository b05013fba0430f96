#include "review/mail/apply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "review/mail/cut_off.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

using Kind = HunkLine::Kind;
using TextLines = std::vector<std::string_view>;

/// One side of a hunk, and where it claims to be.
struct Side {
  TextLines lines;
  std::vector<std::size_t> in_hunk;  ///< for each line, its index in the hunk
  long start = 0;                    ///< an index into the file
};

Side side_of(const Hunk& hunk, Kind other_side, long offset) {
  Side side;
  for (std::size_t index = 0; index < hunk.lines.size(); ++index) {
    if (hunk.lines[index].kind == other_side) continue;
    side.lines.emplace_back(hunk.lines[index].text);
    side.in_hunk.push_back(index);
  }
  side.start =
      long{other_side == Kind::added ? hunk.old_start : hunk.new_start} - (side.lines.empty() ? 0 : 1) + offset;
  return side;
}

/// The match nearest to where the side claims to be, at `earliest` or later.
std::optional<long> find(const TextLines& file, const Hunk& hunk, const Side& side, long earliest) {
  long latest = std::ssize(file) - std::ssize(side.lines);
  const bool leading = hunk.lines.front().kind == Kind::context;
  const bool trailing = hunk.lines.back().kind == Kind::context;
  // A hunk lacks context on one side only at that end of the file. With nothing to match, it cannot move.
  if (leading && !trailing) earliest = std::max(earliest, latest);
  if (trailing && !leading && hunk.old_start <= 1) latest = std::min(latest, 0L);
  if (side.lines.empty())
    return side.start >= earliest && side.start <= latest ? std::optional(side.start) : std::nullopt;

  // A line that may be cut matches any that it starts, or the hunk would slip to a place where it looks whole.
  const bool by_start = hunk.may_be_cut && side.in_hunk.back() + 1 == hunk.lines.size();
  const auto matches = [&](TextLines::const_iterator first) {
    const std::string_view last = first[std::ssize(side.lines) - 1];
    return std::equal(side.lines.begin(), side.lines.end() - 1, first) &&
           (by_start ? last.starts_with(side.lines.back()) : last == side.lines.back());
  };
  std::optional<long> best;
  for (long at = earliest; at <= latest; ++at) {
    if (best && std::abs(at - side.start) >= std::abs(*best - side.start)) break;
    if (matches(file.begin() + at)) best = at;
  }
  return best;
}

/// Where most of the side's lines agree with the file. Short lines, such as "}", say little and are not counted.
std::optional<long> likeliest_place(const TextLines& file, const Side& side) {
  constexpr std::size_t telling_length = 4;
  constexpr std::size_t most_repeats = 64;
  std::unordered_map<std::string, std::vector<long>> wanted;
  for (long index = 0; index < std::ssize(side.lines); ++index) {
    const std::string key = joined(words_of(side.lines[static_cast<std::size_t>(index)]), "");
    if (key.size() >= telling_length && wanted[key].size() < most_repeats) wanted[key].push_back(index);
  }
  std::unordered_map<long, long> votes;
  std::optional<long> best;
  const auto merit = [&](long at) { return std::pair(votes[at], -std::abs(at - side.start)); };
  for (long line = 0; line < std::ssize(file); ++line) {
    const auto found = wanted.find(joined(words_of(file[static_cast<std::size_t>(line)]), ""));
    if (found == wanted.end()) continue;
    for (const long index : found->second) {
      if (index > line) continue;
      ++votes[line - index];
      if (!best || merit(line - index) > merit(*best)) best = line - index;
    }
  }
  return best;
}

std::string damage(std::string_view ours, std::string_view theirs) {
  if (joined(words_of(ours), " ") != joined(words_of(replaced(theirs, "\xc2\xa0", " ")), " "))
    return "these lines differ";
  if (contains(theirs, "\xc2\xa0")) return "spaces were turned into no-break spaces";
  if (std::ranges::count(ours, '\t') > std::ranges::count(theirs, '\t')) return "tabs were turned into spaces";
  return ours.ends_with('\r') ? "the tree's file has CRLF line ends" : "these lines differ in white space";
}

std::string why_not(const TextLines& file, const Hunk& hunk, const Side& older, long offset) {
  const Side newer = side_of(hunk, Kind::removed, offset);
  if (const auto at = find(file, hunk, newer, 0); at && !newer.lines.empty()) {
    return fmt::format("it is already applied, at line {}", *at + 1);
  }
  const std::optional<long> place = likeliest_place(file, older);
  if (!place) return "none of its lines is in the file";
  for (std::size_t index = 0; index < older.lines.size(); ++index) {
    const std::size_t line = static_cast<std::size_t>(*place) + index;
    if (line >= file.size()) return "the file ends before the hunk does";
    if (file[line] == older.lines[index]) continue;
    return fmt::format("{}\n  patch, line {}: {}\n  tree, line {}: {}", damage(file[line], older.lines[index]),
                       hunk.source_line + 1 + older.in_hunk[index], quoted_line(older.lines[index]), line + 1,
                       quoted_line(file[line]));
  }
  return fmt::format(
      "its lines are at line {}, but it overlaps or precedes the hunk before it, or its lack of "
      "context puts it at an end of the file",
      *place + 1);
}

}  // namespace

Applied apply_hunks(const FileChange& change, std::string_view text) {
  const TextLines file = lines_of(text);
  Applied result;
  long next = 0;
  long offset = 0;
  unsigned written = 0;
  const auto write = [&](std::string_view line, bool newline) {
    if (written++ > 0 && !result.text.ends_with('\n')) result.text += '\n';
    result.text.append(line).append(newline ? "\n" : "");
  };
  const auto copy_until = [&](long end) {
    for (; next < end; ++next)
      write(file[static_cast<std::size_t>(next)], next + 1 < std::ssize(file) || text.ends_with('\n'));
  };
  for (const Hunk& hunk : change.hunks) {
    const Side older = side_of(hunk, Kind::added, offset);
    const std::optional<long> at = find(file, hunk, older, next);
    if (!at) {
      throw InputError(fmt::format("hunk {} of {} (at line {}): {}", &hunk - change.hunks.data() + 1, change.path(),
                                   hunk.old_start, why_not(file, hunk, older, offset)));
    }
    if (!std::equal(older.lines.begin(), older.lines.end(), file.begin() + *at))
      throw CutOff(fmt::format("the patch to {} is cut off inside its last line, {}", change.path(),
                               quoted_line(older.lines.back())));
    offset += *at - older.start;
    copy_until(*at);
    for (const HunkLine& line : hunk.lines) {
      if (line.kind != Kind::added) ++next;
      if (line.kind != Kind::removed) write(line.text, line.newline);
      if (line.kind == Kind::removed) result.removed.insert(static_cast<unsigned>(next));
      if (line.kind == Kind::added) result.added.insert(written);
    }
  }
  copy_until(std::ssize(file));
  refuse_cut_addition(change, result.text);
  return result;
}

}  // namespace pmu::review
