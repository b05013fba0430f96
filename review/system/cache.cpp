#include "review/system/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>

#include "review/system/digest.hpp"
#include "review/system/error.hpp"
#include "review/system/files.hpp"
#include "review/system/parallel.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

using namespace std::chrono_literals;

/// A folder's entries with their ages, youngest first. Other runs may remove any of them at any time.
std::vector<std::pair<fs::file_time_type::duration, fs::path>> by_age(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type::duration, fs::path>> entries;
  const auto now = fs::file_time_type::clock::now();
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
    const auto written = entry.last_write_time(gone);
    if (!gone) entries.emplace_back(now - written, entry.path());
  }
  std::ranges::sort(entries);
  return entries;
}

std::uintmax_t bytes_in(const fs::path& entry) {
  std::error_code unreadable;
  const std::uintmax_t own = fs::file_size(entry, unreadable);
  if (!unreadable) return own;
  std::uintmax_t sum = 0;
  for (const fs::directory_entry& inner : fs::directory_iterator(entry, unreadable)) {
    if (!inner.is_symlink(unreadable)) sum += bytes_in(inner.path());
  }
  return sum;
}

Descriptor open_folder(const fs::path& folder) { return Descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC)); }

}  // namespace

const fs::path& cache_folder() {
  static const fs::path folder = [] {
    const char* const chosen = std::getenv("XDG_CACHE_HOME");
    if (chosen != nullptr && *chosen != '\0') return fs::absolute(chosen) / "pmuproof";
    const char* const home = std::getenv("HOME");
    if (home == nullptr || *home == '\0') throw InputError("set HOME or XDG_CACHE_HOME: the cache needs a place");
    return fs::absolute(home) / ".cache/pmuproof";
  }();
  return folder;
}

const fs::path& scratch_folder() {
  struct Scratch {
    TemporaryFolder folder{cache_folder() / "scratch"};
    Descriptor in_use = open_folder(folder.path());
    Scratch() { flock(in_use.get(), LOCK_SH); }
  };
  try {
    static const Scratch scratch;
    return scratch.folder.path();
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) + "; XDG_CACHE_HOME can name another place for the cache");
  }
}

fs::path cache_entry(const std::string& name) { return cache_folder() / "entries" / name; }

bool use_entry(const fs::path& entry) { return utimensat(AT_FDCWD, entry.c_str(), nullptr, 0) == 0; }

void publish(const fs::path& draft, const fs::path& entry) {
  make_folder(entry.parent_path());
  if (rename(draft.c_str(), entry.c_str()) != 0 && errno != ENOTEMPTY && errno != EEXIST) {
    throw_system_error("cannot write " + entry.string());
  }
}

Descriptor lock_name(const std::string& name) {
  const fs::path folder = cache_folder() / "locks" / name;
  make_folder(folder);
  Descriptor lock = open_folder(folder);
  flock(lock.get(), LOCK_EX);  // it only saves work, so a file system without locks will do
  return lock;
}

void trim_cache(std::uintmax_t most_bytes) {
  std::error_code ignored;
  for (const auto& [age, folder] : by_age(cache_folder() / "scratch")) {
    if (age > 1min && flock(open_folder(folder).get(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(folder, ignored);
  }
  // What a run uses is spared for an hour, so looking more often would gain little.
  const fs::path stamp = cache_folder() / "trimmed";
  const auto last = fs::last_write_time(stamp, ignored);
  if (!ignored && fs::file_time_type::clock::now() - last < 1h) return;
  write_file(stamp, "");
  std::uintmax_t bytes = 0;
  for (const auto& [age, entry] : by_age(cache_folder() / "entries")) {
    bytes += bytes_in(entry);
    // Moved away first: nobody may find half a folder.
    if (bytes > most_bytes && age > 1h) fs::rename(entry, scratch_folder() / entry.filename(), ignored);
  }
}

fs::path Memo::entry_for(const std::vector<std::string>& inputs) const {
  std::vector<std::string> states(inputs.size());
  for_each_index(inputs.size(),
                 [&](std::size_t index) { states[index] = inputs[index] + "=" + fingerprint_(inputs[index]); });
  return cache_entry(digest({key_, joined(states, "\n")}));
}

std::optional<Memo::Entry> Memo::find() const {
  const fs::path lists = cache_entry(key_ + ".inputs");
  if (!use_entry(lists)) return std::nullopt;
  for (const auto& [age, list] : by_age(lists)) {
    const std::string text = read_file_if_present(list).value_or("");
    const std::vector<std::string_view> lines = lines_of(text);
    Entry entry{.inputs = {lines.begin(), lines.end()}};
    entry.path = entry_for(entry.inputs);
    if (use_entry(entry.path) && use_entry(list)) return entry;
  }
  return std::nullopt;
}

Memo::Entry Memo::keep(const fs::path& draft, std::vector<std::string> inputs, bool held_still) const {
  std::ranges::sort(inputs);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  const fs::path entry = held_still ? entry_for(inputs) : cache_entry(digest({key_, draft.string()}));
  publish(draft, entry);
  const std::string list = joined(inputs, "\n");
  write_file(cache_entry(key_ + ".inputs") / digest({list}), list);
  return {entry, std::move(inputs)};
}

}  // namespace pmu::review
