#pragma once

#include <string>
#include <vector>

#include "review/report/report.hpp"

namespace pmu::review {

/// What an earlier `audit --json` knew to be refuted or undecided. Lines and values may move; they are not compared.
class Baseline {
 public:
  /// Throws InputError, naming the file, if it is no such report.
  explicit Baseline(const std::string& file);

  /// Sets `in_baseline`, for findings and for files.
  void mark(std::vector<FileReport>& reports) const;

 private:
  std::vector<std::vector<std::string>> known_;
};

}  // namespace pmu::review
