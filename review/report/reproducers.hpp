#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "review/report/report.hpp"

namespace pmu::review {

/// Writes a C program for each arithmetic counterexample, named "<number>-<property>-<function>.c". Returns how many.
std::size_t write_reproducers(const std::filesystem::path& folder, std::size_t number, const PatchReport& report);
std::size_t write_reproducers(const std::filesystem::path& folder, std::size_t number, const FileReport& report);

}  // namespace pmu::review
