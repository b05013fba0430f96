// Runs the kernel's own build as far as its generated headers. `make` only ever sees the unpatched tree.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "review/kernel/architecture.hpp"
#include "review/kernel/condition.hpp"
#include "review/kernel/tree.hpp"
#include "review/system/files.hpp"
#include "review/system/parallel.hpp"

namespace pmu::review {

/// Tells the user of slow work. It may be called on any thread.
using Progress = std::function<void(const std::string& what)>;

/// Where `make` can work: it takes no path with a space or a colon.
std::filesystem::path place_for_make();

/// Fills `farm` with links to the tree, but not to what a build in that tree made. Returns the folder to build in.
std::filesystem::path link_sources(const Tree& tree, const Architecture& architecture,
                                   const std::filesystem::path& farm);

/// The cache entry with the generated headers, ".config", and the "environment" that the top Makefile exports.
std::filesystem::path generate_headers(const Tree& tree, const Architecture& architecture, const std::string& config,
                                       const Progress& progress);

}  // namespace pmu::review
