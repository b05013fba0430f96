#include "review/mail/paths.hpp"

#include <algorithm>
#include <span>

#include "review/mail/file_kind.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

std::string without_first_folder(const std::string& name) { return name.substr(name.find('/') + 1); }

/// Drops "./", and a prefix such as "a/" or "linux-6.12.orig/".
std::string without_prefix(std::string_view spelled) {
  while (consume(spelled, "./")) {
  }
  std::string name = replaced(spelled, "/./", "/");
  if (starts_in_kernel_folder(name) || name.starts_with('/') || name.starts_with("../")) return name;
  const bool prefixed = name.find('/') == 1 || starts_in_kernel_folder(without_first_folder(name));
  return prefixed ? without_first_folder(name) : name;
}

/// What two names end in, as far as they agree: "diff -ru /x/old/kernel/a.c ../new/kernel/a.c".
std::string shared_tail(const std::string& one, const std::string& other) {
  const std::vector<std::string_view> ones = split(one, '/');
  const std::vector<std::string_view> others = split(other, '/');
  const auto start = std::mismatch(ones.rbegin(), ones.rend(), others.rbegin(), others.rend()).first.base();
  return joined(std::span(start, ones.end()), "/");
}

}  // namespace

std::string header_name(std::string_view rest_of_line) {
  const std::vector<std::string_view> words = words_of(rest_of_line);
  // "diff -N" dates a missing file to the epoch.
  const bool at_epoch = words.size() > 1 && (words[1] == "1970-01-01" || words[1] == "1969-12-31") &&
                        contains(rest_of_line, ":00.000000000");
  if (words.empty() || words[0] == "/dev/null" || at_epoch) return "";
  const bool dated = words.size() > 2 && !contains(rest_of_line, "\t") && contains(rest_of_line, ":");
  return std::string(dated ? words[0] : trimmed(rest_of_line.substr(0, rest_of_line.find('\t'))));
}

std::string tree_path(const std::string& old_name, const std::string& new_name) {
  const std::string older = without_prefix(old_name);
  std::string newer = without_prefix(new_name);
  if (older.empty() || newer.empty()) return older + newer;
  if (older == newer) return newer;
  if (std::string tail = shared_tail(older, newer); starts_in_kernel_folder(tail)) return tail;
  if (contains(newer, "..")) return newer;  // to be refused
  // "diff -u x.c x.c.new", or "diff -u kernel/x.c /tmp/x.c".
  const bool newer_is_a_copy =
      newer.starts_with(older) || (starts_in_kernel_folder(older) && !starts_in_kernel_folder(newer));
  return newer_is_a_copy ? older : newer;
}

std::string objection_to(const std::string& path) {
  constexpr std::size_t longest = 255;
  const std::vector<std::string_view> parts = split(path, '/');
  const auto has = [&](std::string_view part) { return std::ranges::find(parts, part) != parts.end(); };
  if (path.starts_with('/') || has("..") || has(".git")) return "it leads outside the tree";
  const auto is_plain = [](char c) { return is_word_character(c) || contains("/.-+,@=~", std::string_view(&c, 1)); };
  const bool plain = std::ranges::all_of(path, is_plain) && !has("") && !has(".") && !path.ends_with('/');
  return plain && !path.empty() && path.size() <= longest ? "" : "no kernel file has such a name";
}

}  // namespace pmu::review
