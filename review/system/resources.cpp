#include "review/system/resources.hpp"

#include <algorithm>
#include <stdexcept>

#include "review/system/cache.hpp"
#include "review/system/digest.hpp"
#include "review/system/files.hpp"

namespace pmu::review {

std::vector<Resource> resources_under(std::string_view prefix) {
  std::vector<Resource> found;
  std::ranges::copy_if(resources(), std::back_inserter(found),
                       [&](const Resource& each) { return each.path.starts_with(prefix); });
  return found;
}

std::string_view resource(std::string_view path) {
  const auto found = std::ranges::find(resources(), path, &Resource::path);
  if (found == resources().end()) throw std::out_of_range("no built-in file " + std::string(path));
  return found->text;
}

const std::filesystem::path& resource_folder() {
  static const std::filesystem::path folder = [] {
    std::string name;
    for (const Resource& each : resources()) name = digest({name, each.path, each.text});
    std::filesystem::path entry = cache_entry(name);
    if (!use_entry(entry)) {
      const std::filesystem::path draft = scratch_folder() / "resources";
      for (const Resource& each : resources()) write_file(draft / each.path, each.text);
      publish(draft, entry);
    }
    return entry;
  }();
  return folder;
}

}  // namespace pmu::review
