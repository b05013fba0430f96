// Asks Kbuild how it would compile a file.
#include "review/kernel/prepared.hpp"

#include <algorithm>

#include "review/kernel/clang.hpp"
#include "review/kernel/kbuild.hpp"
#include "review/system/error.hpp"
#include "review/system/process.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

/// With the top Makefile's environment this takes milliseconds; `make -n file.ll` would probe the compiler anew.
constexpr std::string_view makefile =
    "include $(srctree)/scripts/Makefile.build\n"
    "%.flags: ; @:$(info $(c_flags))\n";

bool is_unwanted(std::string_view flag) {
  if (flag.starts_with("-Wa,")) return contains(flag, "--fatal-warnings");
  if (flag.starts_with("-Werror=")) return contains(flag, "option") || contains(flag, "argument");
  constexpr std::array prefixes{"-W",
                                "-O",
                                "-g",
                                "-pg",
                                "-mfentry",
                                "-fpatchable-function-entry",
                                "-fsanitize",
                                "-fstack-protector",
                                "-mstack-protector",
                                "-ftrivial-auto-var-init",
                                "-enable-trivial",
                                "-flto",
                                "-fmacro-prefix-map",
                                "-fdebug-prefix-map",
                                "-ffile-prefix-map"};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return flag.starts_with(prefix); });
}

std::string as_clang_sees(std::string_view path) {
  const std::string root = consume(path, "../") || path == ".." ? source_root : generated_root;
  return fs::path(root + std::string(path == ".." ? "" : path)).lexically_normal();
}

std::vector<std::string> adapted(const std::vector<std::string>& words) {
  std::vector<std::string> flags{"-Wno-everything", "-I" + resource_root + "models/include"};
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool has_next = word + 1 != words.end();
    if (*word == "-include" && has_next) {
      flags.push_back("-include" + as_clang_sees(*++word));
    } else if (word->starts_with("-I")) {
      const std::string folder = as_clang_sees(*word == "-I" && has_next ? *++word : word->substr(2));
      // A tree that was built in place has an include/generated of its own, which must lose.
      const bool goes_first = folder == generated_root + "include";
      flags.insert(goes_first ? flags.begin() + 2 : flags.end(), "-I" + folder);
    } else if (!is_unwanted(*word)) {
      flags.push_back(*word);
    }
  }
  flags.push_back("-include" + resource_root + "models/primitives.h");
  return flags;
}

}  // namespace

Prepared::Prepared(const Tree& tree, const Architecture& architecture, const std::string& config,
                   const Progress& progress)
    : tree_(tree),
      architecture_(architecture),
      generated_(generate_headers(tree, architecture, config, progress)),
      config_(read_file(generated_.root() / ".config")),
      settings_(settings_in(config_)),
      make_folder_(place_for_make()) {
  const fs::path build = link_sources(tree, architecture, make_folder_.path());
  fs::create_symlink(generated_.root() / "include", build / "include");
  write_file(build / "flags.mk", makefile);
}

const std::vector<std::string>& Prepared::flags(const std::string& path) const {
  return flags_.get(path, [&] {
    // A name from a patch becomes a goal here, and `make` would take "a=b" for an assignment.
    std::string stem = path.substr(0, path.size() - 2);
    std::ranges::replace(stem, '=', '_');
    Command command{.arguments = {"make", "-rRs", "--include-dir=..", "-f", "flags.mk",
                                  "obj=" + makefile_folder(tree_, path), "--", stem + ".flags"},
                    .folder = make_folder_.path() / ".build"};
    const std::string environment = read_file(generated_.root() / "environment");
    for (const std::string_view entry : split(environment, '\0')) {
      const std::string_view name = entry.substr(0, entry.find('='));
      const bool is_stale = name.starts_with("MAKE") || name == "MFLAGS" || name == "PATH" || name == "PWD";
      if (!is_stale) command.environment.emplace_back(entry);
    }
    const Outcome outcome = run(command);
    if (!outcome.ok() || outcome.output.empty()) {
      throw InputError("Kbuild gives no flags for " + path + ": " + first_error(outcome.errors));
    }
    return adapted(shell_words(lines_of(outcome.output).back()));
  });
}

}  // namespace pmu::review
