#include "review/kernel/scope.hpp"

#include <algorithm>
#include <set>

#include "review/system/parallel.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

bool is_c(const std::string& path) { return is_c_file(path) || is_header(path); }

bool registers_or_counts(std::string_view text) {
  return contains(text, "perf_") && (contains(text, "perf_pmu_register(") ||
                                     (contains(text, "prev_count") && contains(text, "struct perf_event ")));
}

}  // namespace

std::vector<std::string> perf_files_by_place(const Snapshot& snapshot) {
  std::set<std::string> found;
  const auto add = [&](const std::string& folder, std::string_view in_name) {
    for (std::string& path : snapshot.files_under(folder)) {
      if (is_c(path) && contains(path.substr(path.rfind('/')), in_name)) found.insert(std::move(path));
    }
  };
  add("kernel/events", "");
  add("drivers/perf", "");
  for (const fs::directory_entry& entry : fs::directory_iterator(snapshot.tree().root() / "arch")) {
    const std::string folder = "arch/" + entry.path().filename().string();
    add(folder + "/events", "");
    add(folder + "/perf", "");
    add(folder + "/kvm", "pmu");
    add(folder + "/kernel", "/perf_event");
  }
  return {found.begin(), found.end()};
}

std::vector<std::string> perf_sources(const Snapshot& snapshot, const std::string& folder) {
  const auto is_wanted = [&](const std::string& path) {
    return is_c_file(path) && (folder.empty() || path.starts_with(folder + "/"));
  };
  std::vector<std::string> all = folder.empty() ? kernel_files(snapshot) : snapshot.files_under(folder);
  std::erase_if(all, std::not_fn(is_wanted));
  std::set<std::string> found;
  std::ranges::move(files_where(snapshot, all, registers_or_counts), std::inserter(found, found.end()));
  std::ranges::copy_if(perf_files_by_place(snapshot), std::inserter(found, found.end()), is_wanted);
  return {found.begin(), found.end()};
}

std::vector<std::string> kernel_files(const Snapshot& snapshot) {
  std::array<std::vector<std::string>, code_folders.size()> listings;
  for_each_index(listings.size(),
                 [&](std::size_t index) { listings[index] = snapshot.files_under(std::string(code_folders[index])); });
  std::vector<std::string> files;
  for (const std::vector<std::string>& listing : listings)
    std::ranges::copy_if(listing, std::back_inserter(files),
                         [](const std::string& path) { return is_c(path) || is_assembly(path); });
  return files;
}

std::vector<std::string> files_where(const Snapshot& snapshot, const std::vector<std::string>& paths,
                                     const std::function<bool(std::string_view text)>& test) {
  std::vector<std::string> found(paths.size());
  for_each_index(paths.size(), [&](std::size_t index) {
    const std::optional<std::string> text = snapshot.read(paths[index]);
    if (text && test(*text)) found[index] = paths[index];
  });
  std::erase(found, "");
  return found;
}

}  // namespace pmu::review
