// The bitcode that `run_back_end` is given.
#pragma once

#include <string>
#include <vector>

#include "review/kernel/unit.hpp"

namespace pmu::review {

/// All of a file, just as it is.
std::string whole_for_back_end(const std::string& ir);

/// Quick trials of a file that was compiled with our models. If all build, the file is taken to build without them.
std::vector<std::string> trials_for_back_end(const std::string& ir, const Rebuild& rebuild);

}  // namespace pmu::review
