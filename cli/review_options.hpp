// What `check` and `audit` share.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "review/kernel/workspace.hpp"
#include "review/report/terminal.hpp"

namespace pmu::cli {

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
};

std::string paint(std::string_view text, review::Tone tone);

/// A line on standard error.
void remark(const std::string& text);

/// `show_progress`, for any thread.
void tell_progress(const std::string& line);

}  // namespace pmu::cli
