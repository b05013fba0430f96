#include "review/kernel/prepare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "review/kernel/clang.hpp"
#include "review/kernel/kbuild.hpp"
#include "review/kernel/kconfig.hpp"
#include "review/kernel/scope.hpp"
#include "review/system/cache.hpp"
#include "review/system/digest.hpp"
#include "review/system/error.hpp"
#include "review/system/process.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

/// Goes up when this file comes to make something else of the same tree.
constexpr std::string_view recipe_version = "1";

/// Instrumentation and code patching hide the arithmetic, and change none of it.
constexpr std::string_view turned_off =
    "WERROR PPC_WERROR FORTIFY_SOURCE JUMP_LABEL DYNAMIC_DEBUG DYNAMIC_DEBUG_CORE STACKPROTECTOR HYPERVISOR_GUEST "
    "PARAVIRT PARAVIRT_TIME_ACCOUNTING XEN FUNCTION_TRACER STACK_TRACER KASAN KCSAN KMSAN UBSAN KCOV GCOV_KERNEL "
    "CFI_CLANG SHADOW_CALL_STACK INIT_STACK_ALL_ZERO INIT_STACK_ALL_PATTERN RANDSTRUCT_FULL RANDSTRUCT_PERFORMANCE "
    "LTO_CLANG_FULL LTO_CLANG_THIN PROFILE_ANNOTATED_BRANCHES PROFILE_ALL_BRANCHES TRACE_MMIO_ACCESS RUST "
    "DEBUG_INFO_BTF DEBUG_INFO_REDUCED DEBUG_INFO_SPLIT MODULE_SIG";
constexpr std::string_view turned_on = "PERF_EVENTS INIT_STACK_NONE RANDSTRUCT_NONE LTO_NONE BRANCH_PROFILE_NONE";
/// Perf's core has code for these.
constexpr std::string_view added_to_defconfig = "CGROUP_PERF && BPF_SYSCALL";

/// The host tools that no header needs are left out, and the others compile fastest unoptimised.
constexpr std::string_view make_arguments =
    "make -s LLVM=-19 O=.build HOSTCFLAGS=-O0 CONFIG_OBJTOOL= CONFIG_DTC= CONFIG_SECURITY_SELINUX= CONFIG_KALLSYMS= "
    "CONFIG_BUILDTIME_TABLE_SORT= CONFIG_ASN1= CONFIG_MODULE_SIG_FORMAT= CONFIG_SYSTEM_EXTRA_CERTIFICATE=";

void link_entries(const fs::path& real, const fs::path& farm, const std::set<std::string>& left_out) {
  make_folder(farm);
  for (const fs::directory_entry& entry : fs::directory_iterator(real)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && !left_out.contains(name)) fs::create_symlink(entry.path(), farm / name);
  }
}

void make(const fs::path& farm, const Architecture& architecture, const std::vector<std::string>& goals) {
  Command command{
      .arguments = shell_words(fmt::format("{} -j{} ARCH={}", make_arguments, thread_count(), architecture.name)),
      .folder = farm,
      .time_limit = std::chrono::minutes(20)};
  command.arguments.insert(command.arguments.end(), goals.begin(), goals.end());
  const Outcome outcome = run(command);
  if (outcome.ok()) return;
  constexpr std::ptrdiff_t shown = 8;
  std::vector<std::string_view> lines =
      lines_of(std::string_view(outcome.errors).substr(0, outcome.errors.find("PLEASE submit")));
  std::erase_if(lines, [](std::string_view line) { return contains(line, "warning:"); });
  lines.resize(static_cast<std::size_t>(std::min(shown, std::ssize(lines))));
  throw InputError(
      fmt::format("cannot prepare the tree for {} (it takes make, bc, flex, bison, clang-19, lld-19, llvm-19 and disk "
                  "space):\n  {}",
                  architecture.name, printable(joined(lines, "\n  "))));
}

Settings every_perf_driver(const Tree& tree, const Architecture& architecture, const Settings& present) {
  const Snapshot snapshot(tree);
  const Kconfig kconfig = read_kconfig(snapshot, architecture.folder);
  std::vector<Condition> goals{Condition::parse(added_to_defconfig)};
  for (const std::string& path : perf_sources(snapshot)) {
    if (architecture.may_use(path)) goals.push_back(build_condition(snapshot, path));
  }
  Settings all;
  for (const Condition& goal : goals) {
    all.merge(settings_for(goal, kconfig, architecture, present, Changes::additions_only).value_or(Settings{}));
  }
  return all;
}

/// The tree's files that decided the build: those that Kbuild recorded, and the Makefiles, which it does not.
std::vector<std::string> inputs_of(const Tree& tree, const Architecture& architecture, const Tree& build) {
  std::set<std::string> inputs{"Makefile", "Kbuild", "include/asm-generic/Kbuild", "include/uapi/asm-generic/Kbuild"};
  for (const std::string& record : build.files_under("")) {
    if (!record.ends_with(".cmd")) continue;
    const std::string text = read_file(build.root() / record);
    for (std::string_view word : words_of(text)) {
      if (!consume(word, "../") && !record.ends_with("auto.conf.cmd")) continue;
      const std::string path = fs::path(word.substr(0, word.find(';'))).lexically_normal();
      if (!path.starts_with('.') && !path.starts_with('/') && !tree.fingerprint(path).empty()) inputs.insert(path);
    }
  }
  const std::string folder = "arch/" + std::string(architecture.folder);
  for (const std::string& place : {folder, std::string("scripts")}) {
    for (const std::string& path : tree.files_under(place)) {
      const bool steers_make = contains(path, "/Makefile") || contains(path, "/Kbuild");
      const bool near_top = folder_of(path) == place || contains(path, "/include/") || contains(path, "/tools/");
      if ((steers_make && near_top) || path.starts_with(folder + "/configs/")) inputs.insert(path);
    }
  }
  return {inputs.begin(), inputs.end()};
}

}  // namespace

fs::path place_for_make() {
  const bool usable = scratch_folder().native().find_first_of(" :") == std::string::npos;
  return usable ? scratch_folder() : fs::temp_directory_path();
}

fs::path link_sources(const Tree& tree, const Architecture& architecture, const fs::path& farm) {
  const std::string own = "arch/" + std::string(architecture.folder);
  if (!fs::is_directory(tree.root() / own / "include")) throw InputError("the tree has no " + own);
  link_entries(tree.root(), farm, {"arch", "include"});
  link_entries(tree.root() / "include", farm / "include", {"config", "generated"});
  link_entries(tree.root() / "arch", farm / "arch", {std::string(architecture.folder)});
  link_entries(tree.root() / own, farm / own, {"include"});
  link_entries(tree.root() / own / "include", farm / own / "include", {"generated"});
  // Right below the sources, Kbuild names them "..", so nothing that it makes depends on where they are.
  make_folder(farm / ".build");
  return farm / ".build";
}

fs::path generate_headers(const Tree& tree, const Architecture& architecture, const std::string& config,
                          const Progress& progress) {
  const std::string key = digest({"prepared", recipe_version, turned_off, turned_on, added_to_defconfig, make_arguments,
                                  clang_program_identity(), architecture.name, config});
  const Memo memo(key, [&](const std::string& path) { return tree.fingerprint(path); });
  if (const auto found = memo.find()) return found->path;
  progress(fmt::format("preparing the tree for {}, once", architecture.name));
  const Descriptor lock = lock_name(key);
  if (const auto found = memo.find()) return found->path;

  const TemporaryFolder farm(place_for_make());
  const fs::path build = link_sources(tree, architecture, farm.path());
  if (config.empty()) make(farm.path(), architecture, {"defconfig"});
  const std::string start = config.empty() ? read_file(build / ".config") : config;
  Settings settings = config.empty() ? every_perf_driver(tree, architecture, settings_in(start)) : Settings{};
  for (const std::string_view name : words_of(turned_on)) settings[std::string(name)] = true;
  for (const std::string_view name : words_of(turned_off)) settings[std::string(name)] = false;
  write_file(build / ".config", with_settings(start, settings));
  make(farm.path(), architecture, {"olddefconfig"});
  // Every sub-make gets this rule; the dot keeps it from becoming their default goal.
  make(farm.path(), architecture,
       {"--eval=.keep-environment: ; @env -0 > environment", ".keep-environment", "prepare"});

  const TemporaryFolder draft(scratch_folder());
  const Tree built(build);
  for (const std::string& path : built.files_under("")) {
    const bool is_kept = is_header(path)
                             ? contains(path, "include/generated/")
                             : path == ".config" || path == "environment" || path == "include/config/auto.conf";
    if (is_kept) write_file(draft.path() / path, read_file(build / path));
  }
  const std::vector<std::string> inputs = inputs_of(tree, architecture, built);
  return memo
      .keep(draft.path(), inputs,
            std::ranges::all_of(inputs, [&](const std::string& path) { return tree.held_still(path); }))
      .path;
}

}  // namespace pmu::review
