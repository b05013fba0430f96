// For tests on real code: Debian's kernel, patches made from it, and the built program.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "review/system/cache.hpp"
#include "review/system/files.hpp"
#include "review/system/process.hpp"
#include "review/system/text.hpp"

namespace pmu::test {

/// Linux 6.12, unpacked once, where the acceptance cases look for it too.
inline const std::filesystem::path& debian_tree() {
  static const std::filesystem::path tree = [] {
    const std::string name = "linux-source-6.12";
    std::filesystem::path place = review::cache_folder().parent_path() / "pmuproof-acceptance" / name;
    const review::Descriptor lock = review::lock_name(name);
    if (std::filesystem::exists(place)) return place;
    const review::TemporaryFolder draft(place.parent_path());
    const review::Outcome unpacked = review::run({.arguments = {"tar", "xf", "/usr/src/" + name + ".tar.xz"},
                                                  .folder = draft.path(),
                                                  .time_limit = std::chrono::minutes(20)});
    REQUIRE_MESSAGE(unpacked.ok(), "install ", name, ": ", unpacked.errors);
    review::publish(draft.path() / name, place);
    return place;
  }();
  return tree;
}

/// As `diff -u` gives it. An empty text stands for no file.
inline std::string diff_of(const std::string& path, const std::string& before, const std::string& after) {
  const review::TemporaryFolder folder;
  review::write_file(folder.path() / "before", before);
  review::write_file(folder.path() / "after", after);
  return review::run({.arguments = {"diff", "-up", "--label", before.empty() ? "/dev/null" : "a/" + path, "--label",
                                    after.empty() ? "/dev/null" : "b/" + path, "before", "after"},
                      .folder = folder.path()})
      .output;
}

/// `text` with `from`, which must occur once, replaced.
inline std::string edited(const std::string& text, const std::string& from, const std::string& to) {
  REQUIRE_MESSAGE(text.find(from) != std::string::npos, "not found: ", from);
  REQUIRE_MESSAGE(text.find(from) == text.rfind(from), "found twice: ", from);
  return review::replaced(text, from, to);
}

/// The diff of one edit to a file of Debian's tree.
inline std::string kernel_diff(const std::string& path, const std::string& from, const std::string& to) {
  const std::string text = review::read_file(debian_tree() / path);
  return diff_of(path, text, edited(text, from, to));
}

inline std::string mail_of(const std::string& subject, const std::string& diff, const std::string& message = "") {
  return "From 0 Mon Sep 17 00:00:00 2001\nFrom: Author <author@example.org>\nSubject: " + subject + "\n\n" + message +
         "\n---\n" + diff + "-- \n2.39.5\n\n";
}

/// The built program with the tests' own cache. The command can be changed before it is run.
inline review::Command pmuproof_command(std::vector<std::string> arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), PMUPROOF_BINARY);
  return {.arguments = std::move(arguments),
          .input = input,
          .folder = "/",
          .environment = {"XDG_CACHE_HOME=" + review::cache_folder().parent_path().string()},
          .time_limit = std::chrono::minutes(20)};
}

inline review::Outcome pmuproof(std::vector<std::string> arguments, const std::string& input = "") {
  return review::run(pmuproof_command(std::move(arguments), input));
}

/// A small tree of made-up files.
class FakeTree : public review::TemporaryFolder {
 public:
  explicit FakeTree(const std::map<std::string, std::string>& files) {
    for (const auto& [name, text] : files) review::write_file(path() / name, text);
  }
};

/// What `work` throws, or an empty text.
template <class Work>
std::string failure_of(const Work& work) {
  try {
    work();
  } catch (const std::exception& failure) {
    return failure.what();
  }
  return "";
}

}  // namespace pmu::test

/// Shows the whole text when it fails.
#define CHECK_CONTAINS(text, part)                                              \
  do {                                                                          \
    const std::string& whole_text = (text);                                     \
    CHECK_MESSAGE(pmu::review::contains(whole_text, part), "in: ", whole_text); \
  } while (false)
