// What `check` and `audit` share.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "review/kernel/workspace.hpp"
#include "review/report/reproducers.hpp"
#include "review/report/terminal.hpp"
#include "review/system/text.hpp"

namespace pmu::cli {

/// A line on standard error.
void remark(const std::string& text);

struct ReviewOptions {
  std::string tree;
  std::string architecture;
  std::string config;
  std::vector<std::string> profiles;
  std::string reproducers;
  bool json = false;
  bool sarif = false;
  unsigned threads = 1;

  void describe(Options& options);
  /// Checks the options, settles the default tree, and runs `work` on the threads that were asked for.
  Exit run(const std::function<Exit()>& work);
  review::TreeOptions tree_options() const;

  /// Writes the programs that --repro asks for, numbered by their reports.
  template <class Report>
  void write_programs(const std::vector<Report>& reports) const {
    if (reproducers.empty()) return;
    std::size_t written = 0;
    for (std::size_t index = 0; index < reports.size(); ++index)
      written += review::write_reproducers(reproducers, index + 1, reports[index]);
    remark("wrote " + review::counted(written, "program") + " to " + reproducers);
  }
};

std::string paint(std::string_view text, review::Tone tone);

/// `show_progress`, for any thread.
void tell_progress(const std::string& line);

}  // namespace pmu::cli
