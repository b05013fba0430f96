#include "review/mail/file_kind.hpp"

#include <algorithm>

#include "review/system/text.hpp"

namespace pmu::review {
namespace {

std::string_view top_folder(std::string_view path) { return path.substr(0, path.find('/')); }

bool is_document(std::string_view path) {
  constexpr std::array names{"MAINTAINERS", "CREDITS", "README", "TODO", ".mailmap", ".gitignore", ".rst", ".md"};
  // Among the kernel's code, a text file may be the input of a generator.
  return contains("/" + std::string(path), "/Documentation/") || path.starts_with("LICENSES/") ||
         (path.ends_with(".txt") && !is_kernel_code(path)) ||
         std::ranges::any_of(names, [&](const char* name) { return path.ends_with(name); });
}

}  // namespace

bool is_kernel_code(std::string_view path) { return std::ranges::count(code_folders, top_folder(path)) != 0; }

bool starts_in_kernel_folder(std::string_view path) {
  constexpr std::array others{"Documentation", "LICENSES", "rust", "samples", "scripts", "tools", "usr"};
  return contains(path, "/") && (is_kernel_code(path) || std::ranges::count(others, top_folder(path)) != 0);
}

FileKind kind_of_file(std::string_view path) {
  const bool is_elsewhere = starts_in_kernel_folder(path) && !is_kernel_code(path);
  if ((is_c_file(path) || is_header(path)) && !is_elsewhere) return FileKind::c;
  if (is_document(path)) return FileKind::document;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (is_elsewhere && !path.starts_with("scripts/")) return FileKind::tool;
  if (name.starts_with("Kconfig") || name.starts_with("Makefile") || name.starts_with("Kbuild"))
    return FileKind::build_rules;
  if (is_assembly(path)) return FileKind::assembly;
  const bool is_settings = contains(path, "/dts/") || contains(path, "/configs/") || name.starts_with('.');
  return is_settings ? FileKind::settings : FileKind::generator;
}

}  // namespace pmu::review
