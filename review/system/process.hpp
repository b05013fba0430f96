// Running other programs, never through a shell.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace pmu::review {

struct Command {
  std::vector<std::string> arguments;    ///< the program, looked up on PATH, and then its arguments
  std::string input;                     ///< its standard input
  std::filesystem::path folder;          ///< where it runs; empty for here
  std::vector<std::string> environment;  ///< "NAME=value". It inherits PATH and nothing else.
  std::chrono::seconds time_limit{120};
  std::uint64_t memory_limit = 0;  ///< bytes of address space; 0 for no limit
};

struct Outcome {
  int status = 0;  ///< the exit code, or 128 plus the signal
  bool timed_out = false;
  std::string output;
  std::string errors;

  bool ok() const { return status == 0; }
};

/// Runs a command to its end. Safe on any thread. Throws InputError if the program is not installed.
Outcome run(const Command& command);

}  // namespace pmu::review
