// Reports for programs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "review/report/report.hpp"

namespace pmu::review {

std::string as_json(const std::vector<PatchReport>& reports);
std::string as_json(const std::vector<FileReport>& reports);

/// SARIF 2.1.0.
std::string as_sarif(const std::vector<PatchReport>& reports, const std::string& version);
std::string as_sarif(const std::vector<FileReport>& reports, const std::string& version);

/// For the cache: all of an inspection, and back.
std::string store_inspection(const Inspection& inspection);
std::optional<Inspection> load_inspection(const std::string& text);

}  // namespace pmu::review
