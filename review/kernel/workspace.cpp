#include "review/kernel/workspace.hpp"

#include <algorithm>

#include "review/kernel/kbuild.hpp"
#include "review/kernel/scope.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

fs::path kernel_root(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw InputError("there is no folder " + folder.string());
  if (!is_kernel_tree(folder)) throw InputError(folder.string() + " is not the top of a Linux source tree");
  return folder;
}

const Architecture* architecture_of(const Settings& settings) {
  constexpr std::array<std::pair<const char*, const char*>, 6> marks{{{"X86_64", "x86_64"},
                                                                      {"X86_32", "i386"},
                                                                      {"ARM64", "arm64"},
                                                                      {"ARM", "arm"},
                                                                      {"PPC", "powerpc"},
                                                                      {"RISCV", "riscv"}}};
  for (const auto& [option, name] : marks) {
    if (settings.contains(option)) return &Architecture::named(name);
  }
  return nullptr;
}

bool defines_any(std::string_view text, const std::vector<std::string>& functions) {
  if (std::ranges::none_of(functions, [&](const std::string& name) { return contains(text, name); })) return false;
  return std::ranges::any_of(outline_of(text).definitions, [&](const Definition& each) {
    return each.kind == Definition::Kind::function && !trimmed(each.text).starts_with("static ") &&
           std::ranges::any_of(functions, [&](const std::string& name) { return each.names.contains(name); });
  });
}

}  // namespace

Workspace::Workspace(const TreeOptions& options) : options_(options), tree_(kernel_root(options.root)) {
  if (!options.architecture.empty()) chosen_ = &Architecture::named(options.architecture);
  if (options.config.empty()) return;
  config_ = replaced(read_file(options.config), "\r\n", "\n");
  const Settings settings = settings_in(config_);
  if (settings.empty())
    throw InputError(options.config.string() + " is not a kernel configuration: it turns no option on");
  const Architecture* const own = architecture_of(settings);
  if (own != nullptr && chosen_ != nullptr && own != chosen_) {
    throw InputError(options.config.string() + " is for " + std::string(own->name) + ", not " + options.architecture);
  }
  if (chosen_ == nullptr) chosen_ = own;
  if (chosen_ == nullptr) throw InputError(options.config.string() + " names none of our architectures; give --arch");
}

std::string Workspace::describe_config() const {
  return config_.empty() ? "defconfig with the perf drivers on" : options_.config.filename().string();
}

const Kconfig& Workspace::kconfig(const Snapshot& snapshot, const Architecture& architecture) const {
  std::string state(architecture.folder);
  for (const auto& [path, file] : snapshot.patched()) {
    if (contains(path, "Kconfig")) state += path + snapshot.fingerprint(path);
  }
  return kconfigs_.get(state, [&] { return read_kconfig(snapshot, architecture.folder); });
}

const Prepared& Workspace::prepared(const Architecture& architecture, const std::string& config) const {
  return *prepared_.get({architecture.name, config},
                        [&] { return std::make_unique<Prepared>(tree_, architecture, config, options_.progress); });
}

bool Workspace::can_build(const Snapshot& snapshot, const std::string& path, const Architecture& architecture) const {
  return architecture.may_use(path) &&
         settings_for(build_condition(snapshot, path), kconfig(snapshot, architecture), architecture, {}, Changes::any);
}

std::optional<Target> Workspace::usual_target(const Snapshot& snapshot, const std::string& path,
                                              const Architecture& architecture) const {
  if (!architecture.may_use(path)) return std::nullopt;
  const Prepared& usual = prepared(architecture, config_);
  return build_condition(snapshot, path).holds(usual.settings()) ? std::optional(Target{&usual}) : std::nullopt;
}

Target Workspace::target_for(const Snapshot& snapshot, const std::string& path,
                             const Architecture& architecture) const {
  if (auto target = usual_target(snapshot, path, architecture)) return std::move(*target);
  const Condition needed = build_condition(snapshot, path);
  Target target{&prepared(architecture, config_)};
  // Only the tree's own Kconfig files are run, so an option that a patch adds is not found here.
  if (const auto changes = settings_for(needed, kconfig(Snapshot(tree_), architecture), architecture,
                                        target.prepared->settings(), Changes::any)) {
    try {
      const Prepared& special = prepared(architecture, with_settings(target.prepared->config(), *changes));
      if (needed.holds(special.settings())) return {&special};
    } catch (const InputError&) {
      // Clang cannot build for every processor. The report will say that the options were forced.
      options_.progress("cannot prepare a configuration for " + path);
    }
  }
  std::ranges::copy_if(needed.options(), std::back_inserter(target.forced),
                       [&](const std::string& name) { return !target.prepared->settings().contains(name); });
  return target;
}

Unit Workspace::unit(const Snapshot& snapshot, const std::string& path, const Target& target,
                     const Compiled& compiled) const {
  return {path, compiled.ir, [this, snapshot, path, target](const std::vector<std::string>& functions) {
            return definers(snapshot, path, target, functions);
          }};
}

std::vector<Unit> Workspace::definers(const Snapshot& snapshot, const std::string& user, const Target& target,
                                      const std::vector<std::string>& functions) const {
  std::vector<std::string> candidates = snapshot.files_under(folder_of(user));
  std::erase_if(candidates, [&](const std::string& path) { return folder_of(path) != folder_of(user); });
  std::ranges::copy_if(perf_files_by_place(snapshot), std::back_inserter(candidates),
                       [&](const std::string& path) { return folder_of(path) != folder_of(user); });
  std::erase_if(candidates, [&](const std::string& path) {
    return path == user || !is_c_file(path) || !target.prepared->architecture().may_use(path);
  });
  std::vector<Unit> units;
  for (const std::string& path :
       files_where(snapshot, candidates, [&](std::string_view text) { return defines_any(text, functions); })) {
    if (!build_condition(snapshot, path).holds(target.prepared->settings())) continue;
    const Compiled compiled = compile_file(snapshot, path, target, Preamble::plain);
    if (compiled.ir) units.push_back(unit(snapshot, path, target, compiled));
  }
  return units;
}

}  // namespace pmu::review
