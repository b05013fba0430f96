#include "review/kernel/tree.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "review/mail/apply.hpp"
#include "review/mail/promise.hpp"
#include "review/system/digest.hpp"
#include "review/system/error.hpp"
#include "review/system/files.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

bool is_later(const timespec& one, const timespec& other) {
  return std::pair(one.tv_sec, one.tv_nsec) > std::pair(other.tv_sec, other.tv_nsec);
}

timespec now() {
  timespec time{};
  clock_gettime(CLOCK_REALTIME, &time);
  return time;
}

void refuse_links(const Tree& tree, const std::string& path) {
  for (std::string part = path; !part.empty(); part = folder_of(part)) {
    if (fs::is_symlink(tree.root() / part)) throw InputError(part + " is a symbolic link, which no patch may change");
  }
}

void apply_change(const FileChange& change, Step& step) {
  const std::string& path = change.path();
  refuse_links(step.before.tree(), change.old_path);
  refuse_links(step.before.tree(), change.new_path);
  const bool in_place = change.old_path == change.new_path;
  // A rename or a copy starts from the file as it was, whatever else the patch does to it.
  const auto old_text = change.old_path.empty() ? "" : (in_place ? step.after : step.before).read(change.old_path);
  const bool target_exists = !in_place && !change.new_path.empty() && step.after.read(change.new_path);
  if (target_exists) throw InputError(path + " exists already; is the patch already applied?");
  if (!old_text)
    throw InputError(change.old_path + " is not in the tree" +
                     (change.old_path.find('/') == std::string::npos
                          ? "; a patch must name files by their paths from its top"
                          : ""));

  Applied applied = apply_hunks(change, *old_text);
  if (change.new_path.empty() && !applied.text.empty()) {
    throw InputError(path + " is to be deleted, but has lines that the patch does not show");
  }
  if (!applied.removed.empty()) step.removed[change.old_path].merge(applied.removed);
  if (!applied.added.empty()) step.added[change.new_path].merge(applied.added);
  if (!in_place && !change.copied && !change.old_path.empty()) step.after.set(change.old_path, std::nullopt);
  if (!change.new_path.empty()) step.after.set(change.new_path, std::move(applied.text));
}

}  // namespace

bool is_kernel_tree(const fs::path& folder) {
  return std::ranges::all_of(std::array{"Makefile", "Kconfig", "Kbuild", "include/linux/perf_event.h"},
                             [&](const char* path) { return fs::exists(folder / path); });
}

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos ? "" : path.substr(0, slash);
}

Tree::Tree(const fs::path& root) : root_(fs::canonical(root)), opened_(now()) {}

std::string Tree::fingerprint(const std::string& path) const {
  std::unique_lock lock(mutex_);
  if (const auto known = fingerprints_.find(path); known != fingerprints_.end()) return known->second;
  lock.unlock();
  const std::optional<std::string> text = read_file_if_present(root_.native() + "/" + path);
  std::string result = text ? digest({*text}) : "";
  lock.lock();
  return fingerprints_.emplace(path, std::move(result)).first->second;
}

bool Tree::held_still(const std::string& path) const {
  struct stat status{};
  if (stat((root_.native() + "/" + path).c_str(), &status) != 0) return fingerprint(path).empty();
  // A time in the future comes from a file server's clock, not from an edit.
  return !is_later(status.st_ctim, opened_) || is_later(status.st_ctim, now());
}

std::vector<std::string> Tree::files_under(const std::string& folder) const {
  std::vector<std::string> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root_ / folder, absent)) {
    if (entry.is_regular_file(absent)) files.push_back(entry.path().native().substr(root_.native().size() + 1));
  }
  return files;
}

std::optional<std::string> Snapshot::read(const std::string& path) const {
  const auto file = patched_.find(path);
  if (file == patched_.end()) return read_file_if_present(tree_->root().native() + "/" + path);
  return file->second ? std::optional(file->second->text) : std::nullopt;
}

std::string Snapshot::fingerprint(const std::string& path) const {
  const auto file = patched_.find(path);
  if (file == patched_.end()) return tree_->fingerprint(path);
  return file->second ? file->second->fingerprint : "";
}

std::vector<std::string> Snapshot::files_under(const std::string& folder) const {
  std::vector<std::string> files = tree_->files_under(folder);
  std::erase_if(files, [&](const std::string& path) { return patched_.contains(path); });
  for (const auto& [path, file] : patched_) {
    if (file && path.starts_with(folder + "/")) files.push_back(path);
  }
  std::ranges::sort(files);
  return files;
}

void Snapshot::set(const std::string& path, std::optional<std::string> text) {
  std::string fingerprint = text ? digest({*text}) : "";
  if (fingerprint == tree_->fingerprint(path)) {
    patched_.erase(path);
  } else {
    patched_[path] = text ? std::make_shared<const File>(File{std::move(*text), std::move(fingerprint)}) : nullptr;
  }
}

Step apply_patch(const Patch& patch, const Snapshot& before) {
  Step step{.before = before, .after = before, .promises_no_change = promises_no_change(patch)};
  for (const FileChange& change : patch.files) apply_change(change, step);
  return step;
}

}  // namespace pmu::review
