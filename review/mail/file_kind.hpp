// What a path in a kernel tree holds, by its name alone.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pmu::review {

/// The folders whose C is compiled into a kernel.
inline constexpr std::array<std::string_view, 17> code_folders{
    "arch", "block",  "certs", "crypto", "drivers", "fs",       "include", "init", "io_uring",
    "ipc",  "kernel", "lib",   "mm",     "net",     "security", "sound",   "virt"};

enum class FileKind : std::uint8_t {
  c,            ///< a source or header that we judge
  document,     ///< nothing is built from it
  tool,         ///< in tools/, samples/ or the like
  generator,    ///< a script, or a table that a header may be made from
  build_rules,  ///< Kconfig or Kbuild
  assembly,
  settings,  ///< a device tree, a defconfig or a tool's dotfile
};

FileKind kind_of_file(std::string_view path);

inline bool is_c_file(std::string_view path) { return path.ends_with(".c"); }
inline bool is_header(std::string_view path) { return path.ends_with(".h"); }
inline bool is_assembly(std::string_view path) { return path.ends_with(".S"); }
/// Whether it lies in one of `code_folders`.
bool is_kernel_code(std::string_view path);
/// Whether it starts with any of the folders at the top of a kernel tree.
bool starts_in_kernel_folder(std::string_view path);

}  // namespace pmu::review
