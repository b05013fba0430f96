// The stand-ins of a patch, in words for the report.
#pragma once

#include <mutex>

#include "review/fragment/piece.hpp"
#include "review/kernel/unit.hpp"

namespace pmu::review::fragment {

/// Gathers the stand-ins of all pieces, from any thread, so that each kind takes one sentence.
class StandInList {
 public:
  void add(const Piece& piece, const StandIns& stand_ins);
  std::vector<std::string> sentences() const;

 private:
  std::mutex mutex_;
  std::map<std::string, std::set<std::string>> names_by_claim_;
};

/// The names whose integer type is a guess, separated by commas: those on changed lines, or else all.
std::string names_of_guessed_type(const Piece& piece);

}  // namespace pmu::review::fragment
