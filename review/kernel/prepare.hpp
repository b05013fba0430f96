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

/// One configuration of a tree, ready to compile files.
class Prepared {
 public:
  /// From the cache, or else made now. With no `config`: defconfig, and every perf driver that can be added to it.
  Prepared(const Tree& tree, const Architecture& architecture, const std::string& config, const Progress& progress);

  const Architecture& architecture() const { return architecture_; }
  /// Holds the generated headers.
  const Tree& generated() const { return generated_; }
  const std::string& config() const { return config_; }
  const Settings& settings() const { return settings_; }

  /// Kbuild's flags for a C file, which need not exist, with paths as Clang will see them and no instrumentation.
  const std::vector<std::string>& flags(const std::string& path) const;

 private:
  const Tree& tree_;
  const Architecture& architecture_;
  Tree generated_;
  std::string config_;
  Settings settings_;
  TemporaryFolder make_folder_;
  mutable OnceEach<std::string, std::vector<std::string>> flags_;
};

/// Where `make` can work: it takes no path with a space or a colon.
std::filesystem::path place_for_make();

/// Fills `farm` with links to the tree, but not to what a build in that tree made. Returns the folder to build in.
std::filesystem::path link_sources(const Tree& tree, const Architecture& architecture,
                                   const std::filesystem::path& farm);

/// The cache entry with the generated headers, ".config", and the "environment" that the top Makefile exports.
std::filesystem::path generate_headers(const Tree& tree, const Architecture& architecture, const std::string& config,
                                       const Progress& progress);

}  // namespace pmu::review
