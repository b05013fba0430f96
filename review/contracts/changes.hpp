// What differs between two compilations of a file, before anything is run.
#pragma once

#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

struct Changes {
  /// Functions whose code or tables differ, and those on one side only.
  std::set<std::string> functions;
  /// With them, the callees that one side calls more often: their code may have been moved in or out.
  std::set<std::string> to_run;
  std::set<std::string> globals;
  std::vector<Difference> data;
  /// Fields that moved or changed their size, and that the two sides cannot be made to agree on.
  std::set<std::string> moved_fields;
  std::vector<std::string> undecided;
  /// What the patch calls the things that it renamed, by their old names.
  std::map<std::string, std::string> new_names;
};

bool has_same_file_assembly(const Program& before, const Program& after);

/// First gives what the patch only renamed its old name in `after`.
Changes find_changes(Program& before, Program& after);

}  // namespace pmu::review::inline symbolic
