// Work on bitcode that reads no more of it than is asked for.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace pmu::review {

/// The functions and variables that bitcode names.
std::set<std::string> symbols_in(const std::string& ir);

/// The lines on which a function has instructions or declares variables. None if the bitcode does not define it.
std::set<unsigned> lines_compiled(const std::string& ir, const std::string& function);

/// Bitcode for `run_back_end`. Given `entries`, it keeps only those functions and what they call.
std::string for_back_end(const std::string& ir, const std::optional<std::set<std::string>>& entries);

}  // namespace pmu::review
