// Work on bitcode that reads no more of it than is asked for.
#pragma once

#include <set>
#include <string>

#include "review/kernel/unit.hpp"

namespace pmu::review {

/// The functions and variables that bitcode names.
std::set<std::string> symbols_in(const std::string& ir);

/// The lines on which a function has instructions or declares variables. None if the bitcode does not define it.
std::set<unsigned> lines_compiled(const std::string& ir, const std::string& function);

/// Bitcode for `run_back_end`. It keeps the functions to rebuild, their callers, and all that any of them calls.
std::string for_back_end(const std::string& ir, const Rebuild& rebuild);

}  // namespace pmu::review
