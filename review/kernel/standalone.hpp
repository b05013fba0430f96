// Compiles C that needs no kernel tree, in the way that kernel files are compiled.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "review/kernel/unit.hpp"

namespace pmu::review {

struct StandaloneSource {
  std::string path;  ///< relative; the name in messages and debug information
  std::string text;
  std::string architecture = "x86_64";
  /// More files that it may include, by relative path. The resources are there too: "fragment/x.h", "models/x.h".
  std::map<std::string, std::string> headers;
  /// Added last, such as {"-include", "models/primitives.h"} or {"-Werror=implicit-function-declaration"}.
  std::vector<std::string> flags;
  /// Lets it include any file, and searches the system's headers. Never for text from a patch.
  bool trusted = false;
};

struct Compilation {
  Unit unit;                ///< its `ir` is null if the text does not compile
  std::string diagnostics;  ///< Clang's, one to a line: "path:line:column: error: text"
};

/// Throws InputError if Clang is not installed or the architecture is unknown.
Compilation compile_standalone(const StandaloneSource& source);

}  // namespace pmu::review
