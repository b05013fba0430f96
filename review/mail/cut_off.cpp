#include "review/mail/cut_off.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA1.h>

#include <algorithm>

#include "review/mail/apply.hpp"
#include "review/mail/file_kind.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

using Kind = HunkLine::Kind;

const HunkLine* doubtful_line(const FileChange& change) {
  return !change.hunks.empty() && change.hunks.back().may_be_cut ? &change.hunks.back().lines.back() : nullptr;
}

[[noreturn]] void refuse(const FileChange& change) {
  const Hunk& hunk = change.hunks.back();
  throw CutOff(fmt::format("the patch to {} may be cut off: line {}, {}, has no newline. If it is whole, add one",
                           change.path(), hunk.source_line + hunk.lines.size(), quoted_line(hunk.lines.back().text)));
}

std::string blob_name(std::string_view text) {
  llvm::SHA1 hasher;
  hasher.update(fmt::format("blob {}{}", text.size(), '\0'));
  hasher.update(text);
  return llvm::toHex(hasher.final(), /*LowerCase=*/true);
}

/// Whatever followed on this line of C could as well have stood on the next, which no hunk shows.
bool may_end_here(std::string_view line) {
  line = trimmed(line);
  const auto starts = [&](std::string_view start) { return line.starts_with(start); };
  if (line.empty() || line == "*" ||
      std::ranges::any_of(std::array{"/*", "* ", "*/", "//", "#endif", "#else", "#include"}, starts))
    return true;
  return !starts("#") && (contains(";{}(),:", line.substr(line.size() - 1)) || line.ends_with("*/"));
}

}  // namespace

void refuse_cut_addition(const FileChange& change, std::string_view new_text) {
  const HunkLine* const last = doubtful_line(change);
  if (last == nullptr || last->kind != Kind::added) return;
  if (change.new_blob.empty() || !blob_name(new_text).starts_with(change.new_blob)) refuse(change);
}

void refuse_cut_line(const FileChange& change) {
  const HunkLine* const last = doubtful_line(change);
  if (last == nullptr) return;
  if (change.old_path.empty()) {
    // All of a new file is shown, so it can be held to its hash as with a tree.
    apply_hunks(change, "");
  } else if (last->kind != Kind::context || (kind_of_file(change.path()) == FileKind::c && !may_end_here(last->text))) {
    refuse(change);
  }
}

std::string shortfall(const Patch& patch) {
  std::size_t lines = 0;
  bool shows_all = true;
  for (const FileChange& change : patch.files) {
    if (change.new_path.empty() && change.hunks.empty()) shows_all = false;  // as by `git diff -D`
    for (const Hunk& hunk : change.hunks) {
      for (const HunkLine& line : hunk.lines) lines += line.kind == Kind::context ? 0 : 1;
    }
  }
  const auto fewer = [](std::size_t found, std::size_t announced, std::string_view noun) {
    return fmt::format("the diffstat lists {} and the diff has {}, so the mail may be cut off",
                       counted(announced, noun), found);
  };
  if (patch.files.size() < patch.announced.files) return fewer(patch.files.size(), patch.announced.files, "file");
  // Before a signature, lines can be missing only because someone edited the diff.
  return patch.ends_with_diff && shows_all && lines < patch.announced.lines
             ? fewer(lines, patch.announced.lines, "changed line")
             : "";
}

}  // namespace pmu::review
