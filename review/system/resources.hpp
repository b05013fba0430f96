// The models, profiles and headers that are built into the program.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pmu::review {

struct Resource {
  std::string_view path;  ///< relative to review/, such as "models/primitives.h"
  std::string_view text;
};

/// Every file under review/models and review/profiles, and review/fragment/*.h, sorted by path.
std::span<const Resource> resources();

/// Those whose path starts with `prefix`, such as "profiles/".
std::vector<Resource> resources_under(std::string_view prefix);

/// Throws std::out_of_range if there is none.
std::string_view resource(std::string_view path);

/// A folder in the cache, named by its content, that holds the C resources under their paths, for Clang.
const std::filesystem::path& resource_folder();

}  // namespace pmu::review
