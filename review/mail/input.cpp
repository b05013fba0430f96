// Reads the files and folders that the user named.
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>

#include "review/mail/limits.hpp"
#include "review/mail/series.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

/// zlib passes on a file that is not compressed as it is.
std::string content_of(gzFile opened, const std::string& name) {
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(opened, gzclose);
  if (!file) throw_system_error("cannot read " + name);
  constexpr unsigned step = 1U << 16;
  std::string text;
  std::string buffer(step, '\0');
  for (int size = 1; size > 0;) {
    size = gzread(file.get(), buffer.data(), step);
    // A newer zlib forgets at the next read that the stream was cut.
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status == Z_ERRNO) throw_system_error("cannot read " + name);
    if (status != Z_OK || size < 0) throw InputError(name + " is compressed, and damaged or cut off");
    text.append(buffer, 0, static_cast<std::size_t>(size));
    if (text.size() > most_input_mib << 20) {
      throw InputError(fmt::format("{} is larger than the limit of {} MiB", name, most_input_mib));
    }
  }
  return text;
}

/// The files of a folder, or of a maildir, by name; "10" comes after "9".
std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::path& each : {folder, folder / "cur", folder / "new"}) {
    if (!fs::is_directory(each)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(each)) {
      const std::string name = entry.path().filename();
      if (entry.is_regular_file() && !name.starts_with('.') && !name.ends_with('~')) files.push_back(entry.path());
    }
  }
  if (files.size() > most_mails)
    throw InputError(fmt::format("{} holds more than {} files", folder.string(), most_mails));
  std::ranges::sort(
      files, [](const fs::path& one, const fs::path& other) { return strverscmp(one.c_str(), other.c_str()) < 0; });
  return files;
}

std::vector<Letter> letters_named(const std::string& name) {
  if (name == "-") return letters_in(content_of(gzdopen(dup(STDIN_FILENO), "rb"), "standard input"), "standard input");
  std::vector<Letter> letters;
  for (const fs::path& file : fs::is_directory(name) ? files_in(name) : std::vector<fs::path>{name}) {
    const std::string shown = printable(file.string());
    std::ranges::move(letters_in(content_of(gzopen(file.c_str(), "rbe"), shown), shown), std::back_inserter(letters));
  }
  return letters;
}

[[noreturn]] void fail_no_patch(const std::string& name, const std::vector<Letter>& letters) {
  const std::string shown = name == "-" ? "standard input" : printable(name);
  if (letters.empty()) throw InputError(shown + " is empty");
  const auto any_has = [&](std::string_view part) {
    return std::ranges::any_of(letters, [&](const Letter& each) { return contains(each.body, part); });
  };
  throw InputError(shown + " holds no patch: " +
                   (any_has("> @@ -")   ? "its only diff is quoted in a reply"
                    : any_has("\n@@ -") ? "its only diffs are in replies or a cover letter"
                                        : "there is no unified diff in it"));
}

}  // namespace

Series read_series(const std::vector<std::string>& names) {
  std::vector<Letter> letters;
  for (const std::string& name : names) {
    std::vector<Letter> more = letters_named(name);
    // Among the files of a series, a cover letter or a reply is expected; a file that is no mail at all is a mistake.
    const auto is_known = [](const Letter& each) {
      return contains(each.heading.subject, "PATCH") || contains(each.body, "\n@@ -") ||
             contains(each.body, "diff --git ");
    };
    if (names.size() > 1 && std::ranges::none_of(more, is_known)) fail_no_patch(name, more);
    std::ranges::move(more, std::back_inserter(letters));
  }
  Series series = assemble_series(letters);
  if (series.patches.empty()) fail_no_patch(joined(names, ", "), letters);
  return series;
}

}  // namespace pmu::review
