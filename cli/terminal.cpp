#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace pmu::cli {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

bool colour_wanted() {
  static const bool wanted = is_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty();
  return wanted;
}

}  // namespace

std::string painted(std::string_view text, Colour colour) {
  return colour_wanted() ? fmt::format("\033[{}m{}\033[0m", static_cast<int>(colour), text) : std::string(text);
}

void show_progress(std::string_view line) {
  static const bool visible = is_terminal(STDERR_FILENO);
  if (visible) fmt::print(stderr, "\r\033[K{}", line);
}

}  // namespace pmu::cli
