// Commits as a series.
#pragma once

#include <filesystem>
#include <string>

#include "review/mail/series.hpp"

namespace pmu::review {

struct CommitRange {
  Series series;
  std::filesystem::path base;  ///< the tree that the first commit starts from, exported into the cache
};

/// The commits of "A..B" along first parents; a merge counts as one patch. The repository is only read.
CommitRange read_range(const std::filesystem::path& repository, const std::string& range);

}  // namespace pmu::review
