// The user's kernel tree, which is only ever read, and the states that patches put it in.
#pragma once

#include <ctime>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "review/kernel/unit.hpp"
#include "review/mail/patch.hpp"

namespace pmu::review {

bool is_kernel_tree(const std::filesystem::path& folder);

/// The folder that a path lies in; empty at the top.
std::string folder_of(const std::string& path);

/// A folder whose files are known by their content. Paths are relative to it.
class Tree {
 public:
  explicit Tree(const std::filesystem::path& root);

  const std::filesystem::path& root() const { return root_; }
  /// A digest of the file as this run first saw it; empty if there is none.
  std::string fingerprint(const std::string& path) const;
  /// False if the file was written during this run, so that its fingerprint may not be of what a tool read.
  bool held_still(const std::string& path) const;
  /// The regular files below a folder, at any depth.
  std::vector<std::string> files_under(const std::string& folder) const;

 private:
  std::filesystem::path root_;
  timespec opened_{};
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, std::string> fingerprints_;
};

/// A tree with some patches on top, which exist in memory only.
class Snapshot {
 public:
  struct File {
    std::string text;
    std::string fingerprint;
  };
  using Patched = std::map<std::string, std::shared_ptr<const File>>;  ///< null for a deleted file

  explicit Snapshot(const Tree& tree) : tree_(&tree) {}

  const Tree& tree() const { return *tree_; }
  const Patched& patched() const { return patched_; }
  std::optional<std::string> read(const std::string& path) const;
  std::string fingerprint(const std::string& path) const;
  /// Sorted.
  std::vector<std::string> files_under(const std::string& folder) const;
  void set(const std::string& path, std::optional<std::string> text);

 private:
  const Tree* tree_;
  Patched patched_;
};

/// What one patch does to a tree.
struct Step {
  Snapshot before;
  Snapshot after;
  Lines removed;
  Lines added;
  bool promises_no_change = false;
};

/// All of the patch or none: throws InputError that says what does not fit.
Step apply_patch(const Patch& patch, const Snapshot& before);

}  // namespace pmu::review
