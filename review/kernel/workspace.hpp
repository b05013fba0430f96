// A tree with all that it takes to compile its files: architectures, configurations and their headers.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "review/kernel/compiler.hpp"
#include "review/kernel/kconfig.hpp"

namespace pmu::review {

struct TreeOptions {
  std::filesystem::path root;
  std::string architecture;      ///< empty to choose for each file
  std::filesystem::path config;  ///< empty for defconfig
  Progress progress = [](const std::string&) {};
};

/// Safe to share between threads.
class Workspace {
 public:
  /// Throws InputError if the tree, the architecture or the configuration is none.
  explicit Workspace(const TreeOptions& options);

  const Tree& tree() const { return tree_; }
  /// The architecture that the user chose, by name or by configuration; or null.
  const Architecture* chosen() const { return chosen_; }
  /// "defconfig with the perf drivers on", or the user's file.
  std::string describe_config() const;

  /// Whether some configuration of this architecture compiles the file. Prepares nothing.
  bool can_build(const Snapshot& snapshot, const std::string& path, const Architecture& architecture) const;

  /// The usual configuration, or if that leaves the file out, one with its options on.
  Target target_for(const Snapshot& snapshot, const std::string& path, const Architecture& architecture) const;

  /// The usual configuration, if it compiles the file.
  std::optional<Target> usual_target(const Snapshot& snapshot, const std::string& path,
                                     const Architecture& architecture) const;

  /// The file as the judge takes it.
  Unit unit(const Snapshot& snapshot, const std::string& path, const Target& target, const Compiled& compiled) const;

 private:
  const Kconfig& kconfig(const Snapshot& snapshot, const Architecture& architecture) const;
  const Prepared& prepared(const Architecture& architecture, const std::string& config) const;
  std::vector<Unit> definers(const Snapshot& snapshot, const std::string& user, const Target& target,
                             const std::vector<std::string>& functions) const;

  TreeOptions options_;
  Tree tree_;
  std::string config_;
  const Architecture* chosen_ = nullptr;
  mutable OnceEach<std::string, Kconfig> kconfigs_;
  mutable OnceEach<std::pair<std::string_view, std::string>, std::unique_ptr<Prepared>> prepared_;
};

}  // namespace pmu::review
