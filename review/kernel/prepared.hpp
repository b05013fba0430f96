#pragma once

#include "review/kernel/condition.hpp"
#include "review/kernel/prepare.hpp"
#include "review/system/files.hpp"
#include "review/system/parallel.hpp"

namespace pmu::review {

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

}  // namespace pmu::review
