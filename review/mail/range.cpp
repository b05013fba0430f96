#include "review/mail/range.hpp"

#include <fmt/core.h>

#include "review/mail/git.hpp"
#include "review/mail/limits.hpp"
#include "review/system/cache.hpp"
#include "review/system/error.hpp"
#include "review/system/files.hpp"
#include "review/system/parallel.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

Patch commit_as_patch(const fs::path& repository, const std::string& commit) {
  const std::string failure = "cannot read commit " + commit;
  // Plumbing commands, since the user's settings change what `git show` prints.
  const std::string about = git_in(
      repository, {"rev-list", "-1", "--no-commit-header", "--format=%s%n%an <%ae>%n%aD%n%b%n", commit}, failure);
  const std::vector<std::string_view> lines = lines_of(about);
  Patch patch = open_letter({.heading = {.subject = std::string(lines.at(0)),
                                         .author = std::string(lines.at(1)),
                                         .date = std::string(lines.at(2))},
                             .body = git_in(repository, {"diff-tree", "-p", "-M", commit + "^", commit}, failure),
                             .origin = {"commit " + commit.substr(0, 12)}});
  patch.message = joined(std::vector(lines.begin() + 3, lines.end()), "\n");
  return patch;
}

fs::path export_tree(const fs::path& repository, const std::string& commit) {
  const std::string failure = "cannot export the tree that the range starts from";
  const std::string tree(trimmed(git_in(repository, {"rev-parse", "--verify", commit + "^{tree}"}, failure)));
  fs::path entry = cache_entry("tree-" + tree);
  const Descriptor lock = lock_name(tree);
  if (use_entry(entry)) return entry;
  const TemporaryFolder draft(scratch_folder());
  const std::vector<std::string> own_index{"GIT_INDEX_FILE=" + (draft.path() / "index").string()};
  git_in(repository, {"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "read-tree", tree}, failure,
         own_index);
  git_in(repository,
         {"-c", "core.autocrlf=false", "checkout-index", "--all", "--prefix=" + (draft.path() / "tree/").string()},
         failure, own_index);
  publish(draft.path() / "tree", entry);
  return entry;
}

}  // namespace

CommitRange read_range(const fs::path& repository, const std::string& range) {
  if (range.starts_with('-') || !contains(range, "..") || contains(range, "...")) {
    throw InputError("--range takes A..B, such as v6.12..HEAD, not " + quoted_line(range));
  }
  if (!fs::exists(repository / ".git"))
    throw InputError("--range needs a git tree, and " + repository.string() + " is none");
  const std::string listing = git_in(repository, {"rev-list", "--reverse", "--first-parent", range, "--"},
                                     "cannot list the commits of " + quoted_line(range));
  const std::vector<std::string_view> commits = lines_of(listing);
  if (commits.empty()) throw InputError(quoted_line(range) + " holds no commits");
  if (commits.size() > most_patches) {
    throw InputError(fmt::format("{} commits are more than the limit of {}", commits.size(), most_patches));
  }
  std::vector<Patch> patches(commits.size());
  for_each_index(commits.size(),
                 [&](std::size_t index) { patches[index] = commit_as_patch(repository, std::string(commits[index])); });
  return {{std::move(patches)}, export_tree(repository, std::string(commits.front()) + "^")};
}

}  // namespace pmu::review
