// A patch as a plain value, whatever form it was saved in.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pmu::review {

struct HunkLine {
  enum class Kind : std::uint8_t { context, removed, added };
  Kind kind = Kind::context;
  std::string text;     ///< without its marker and its newline
  bool newline = true;  ///< false for a last line that has none
};

struct Hunk {
  unsigned old_start = 0;  ///< the number of its first line; of the line before it, if this side is empty
  unsigned new_start = 0;
  std::string heading;  ///< what follows the second "@@": usually the start of the enclosing function
  std::vector<HunkLine> lines;
  unsigned source_line = 0;  ///< where its "@@" stands in the patch's source
  bool may_be_cut = false;   ///< the source ends in its last line, with no newline
};

struct FileChange {
  std::string old_path;  ///< relative to the tree; empty for a new file
  std::string new_path;  ///< empty for a deleted file
  std::vector<Hunk> hunks;
  bool copied = false;   ///< the paths differ, and the old file stays
  std::string new_blob;  ///< the start of git's name for the new text, if the diff gives it

  const std::string& path() const { return new_path.empty() ? old_path : new_path; }
};

struct Diffstat {
  unsigned files = 0;
  unsigned lines = 0;  ///< added and removed
};

struct Patch {
  std::string subject;  ///< with its "[PATCH ...]" tag; for a bare diff, the name of its file
  std::string message;  ///< the text above the diff
  std::string author;   ///< "Name <address>", if known
  std::string date;
  std::string message_id;
  std::vector<FileChange> files;
  Diffstat announced;           ///< zeros if it has none
  bool ends_with_diff = false;  ///< no signature or other text follows
};

}  // namespace pmu::review
