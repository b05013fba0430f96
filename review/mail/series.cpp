#include "review/mail/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "review/mail/limits.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

/// What a subject such as "[RFC PATCH v2 3/9] perf: Title" says.
struct Tag {
  bool is_reply = false;
  unsigned version = 1;
  unsigned number = 1;
  unsigned total = 0;  ///< 0 if it is not numbered
  std::string title;
};

bool read_number(std::string_view text, unsigned& number) {
  return std::ranges::all_of(text, is_digit) && consume_number(text, number);
}

Tag tag_of(const std::string& subject) {
  const std::string lowered = lower_case(subject);
  std::string_view rest = lowered;
  Tag tag;
  if (!consume(rest, "fwd:")) consume(rest, "fw:");
  while ((rest = trimmed(rest)).starts_with('[') && contains(rest, "]")) {
    const std::string inside = replaced(replaced(rest.substr(1, rest.find(']') - 1), ",", " "), "patch", " ");
    for (const std::string_view word : words_of(inside)) {
      const std::size_t slash = word.find('/');
      if (slash != std::string_view::npos && read_number(word.substr(slash + 1), tag.total)) {
        read_number(word.substr(0, slash), tag.number);
      } else if (word.starts_with('v')) {
        read_number(word.substr(1), tag.version);
      }
    }
    rest.remove_prefix(rest.find(']') + 1);
  }
  tag.is_reply = rest.starts_with("re:") || rest.starts_with("aw:");
  tag.title = rest;
  return tag;
}

/// One sending of a series.
struct Posting {
  Tag first;
  std::set<std::string> titles;
  std::map<unsigned, const Letter*> parts;
};

std::vector<Posting> postings_of(const std::vector<Letter>& letters, std::vector<std::string>& remarks) {
  std::vector<Posting> postings;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Letter& letter : letters) {
    const Tag tag = tag_of(letter.heading.subject);
    if (tag.is_reply && letters.size() > 1) {
      if (contains(letter.body, "\n@@ -"))
        remarks.push_back("left out the diff in " + quoted_line(letter.heading.subject));
      continue;
    }
    if (!letter.heading.message_id.empty() && !seen.emplace(letter.heading.message_id, letter.heading.subject).second) {
      continue;
    }
    auto posting = std::ranges::find_if(postings, [&](const Posting& each) {
      return tag.total != 0 && each.first.total == tag.total && each.first.version == tag.version &&
             !each.parts.contains(tag.number);
    });
    if (posting == postings.end()) posting = postings.insert(postings.end(), {.first = tag});
    if (!tag.title.empty()) posting->titles.insert(tag.title);
    posting->parts.emplace(tag.number, &letter);
  }
  return postings;
}

bool has_indented_diff(const Letter& letter) {
  const auto has_line = [&](const char* start) {
    return std::ranges::any_of(lines_of(letter.body),
                               [&](std::string_view line) { return trimmed(line).starts_with(start); });
  };
  return has_line("+++ ") && has_line("@@ -");
}

/// Of a mail with no diff.
bool looks_cut(const Letter& letter, const Tag& tag) {
  const bool should_have_diff =
      tag.total != 0 || (contains(letter.heading.subject, "PATCH") && !letter.body.ends_with('\n'));
  return letter.heading.subject.empty() || trimmed(letter.body).empty() ||
         (should_have_diff && !contains(letter.body, "\n-- \n"));
}

bool supersedes(const Posting& newer, const Posting& older) {
  return newer.first.version > older.first.version &&
         std::ranges::any_of(older.titles, [&](const std::string& title) { return newer.titles.contains(title); });
}

/// An author may send again only the parts that changed.
void fill_from_earlier_versions(Posting& posting, const std::vector<Posting>& postings,
                                std::vector<std::string>& remarks) {
  std::vector<const Posting*> earlier;
  for (const Posting& other : postings) {
    if (supersedes(posting, other) && other.first.total == posting.first.total) earlier.push_back(&other);
  }
  std::ranges::sort(earlier, std::greater(), [](const Posting* each) { return each->first.version; });
  for (const Posting* other : earlier) {
    for (const auto& [number, letter] : other->parts) {
      const std::string title = tag_of(letter->heading.subject).title;
      if (number == 0 || posting.titles.contains(title) || !posting.parts.emplace(number, letter).second) continue;
      remarks.push_back(
          fmt::format("kept {}, which version {} lacks", quoted_line(letter->heading.subject), posting.first.version));
    }
  }
}

}  // namespace

Series assemble_series(const std::vector<Letter>& letters) {
  Series series;
  const std::vector<Posting> postings = postings_of(letters, series.remarks);
  for (Posting posting : postings) {
    if (std::ranges::any_of(postings, [&](const Posting& other) { return supersedes(other, posting); })) {
      series.remarks.push_back(fmt::format("left out version {} of {}, which a later version replaces",
                                           posting.first.version, quoted_line(posting.first.title)));
      continue;
    }
    fill_from_earlier_versions(posting, postings, series.remarks);
    const std::size_t earlier = series.patches.size();
    for (const auto& [number, letter] : posting.parts) {
      if (number == 0) continue;  // a cover letter's diff only compares versions
      Patch patch = open_letter(*letter);
      if (!patch.files.empty()) {
        series.patches.push_back(std::move(patch));
      } else if (patch.announced.files != 0 && posting.first.total != 0) {
        throw InputError(quoted_line(patch.subject) + " is cut off: it has a diffstat and no diff");
      } else if (has_indented_diff(*letter)) {
        throw InputError(letter->origin.name + " holds no patch: its diff is indented");
      } else if (letters.size() > 1 && letter == &letters.back() && looks_cut(*letter, posting.first)) {
        throw InputError(
            fmt::format("{} is cut off: its last mail has no diff, and no signature", letter->origin.name));
      } else if (letters.size() > 1 && contains(letter->heading.subject, "PATCH")) {
        series.remarks.push_back("left out " + quoted_line(patch.subject) + ", which has no diff");
      }
    }
    if (const std::size_t found = series.patches.size() - earlier; found > 1 && found < posting.first.total) {
      series.remarks.push_back(fmt::format("only {} of the series' {} patches are here", found, posting.first.total));
    }
  }
  if (series.patches.size() > most_patches) {
    throw InputError(fmt::format("{} patches are more than the limit of {}", series.patches.size(), most_patches));
  }
  return series;
}

}  // namespace pmu::review
