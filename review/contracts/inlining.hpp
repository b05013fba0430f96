// Which callees are run, and which are left as calls.
#pragma once

#include "review/execute/summary.hpp"

namespace pmu::review::inline symbolic {

/// Runs what is small and free of loops, and whatever leads to one of `wanted`. With `skip_helpers`, of the
/// others only those from headers.
std::function<bool(const std::string&)> summarise_all_but(const Program& program, const std::set<std::string>& wanted,
                                                          bool skip_helpers = false);

/// These functions and their callers, to the given distance, nearest first.
std::vector<std::string> with_callers(const Program& program, const std::set<std::string>& functions,
                                      unsigned distance);
/// The same, but `callee` is always left as a call.
std::function<bool(const std::string&)> summarise_also(const std::string& callee, const Program& program,
                                                       const std::set<std::string>& wanted = {});

}  // namespace pmu::review::inline symbolic
