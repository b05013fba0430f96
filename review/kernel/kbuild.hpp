// Reads Makefiles as text, so a patched one is never run.
#pragma once

#include <string>

#include "review/kernel/condition.hpp"
#include "review/kernel/tree.hpp"

namespace pmu::review {

/// The options under which Kbuild compiles a C file.
Condition build_condition(const Snapshot& snapshot, const std::string& path);

/// The nearest folder above a file that has a Makefile.
std::string makefile_folder(const Tree& tree, const std::string& path);

}  // namespace pmu::review
