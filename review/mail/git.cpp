#include "review/mail/git.hpp"

#include <cstdlib>

#include "review/system/error.hpp"
#include "review/system/process.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

std::string run_git(Command command, const std::string& failure) {
  command.arguments.insert(command.arguments.begin(), "git");
  command.time_limit = std::chrono::minutes(10);
  Outcome outcome = run(command);
  if (outcome.ok()) return std::move(outcome.output);
  const std::vector<std::string_view> reasons = lines_of(outcome.errors);
  throw InputError(failure + (reasons.empty() ? "" : " (" + printable(reasons.front()) + ")"));
}

}  // namespace

std::string git_alone(std::vector<std::string> arguments, const std::string& input, const std::string& failure) {
  return run_git({.arguments = std::move(arguments),
                  .input = input,
                  .folder = "/",
                  .environment = {"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_DIR=/dev/null"}},
                 failure);
}

std::string git_in(const std::filesystem::path& repository, std::vector<std::string> arguments,
                   const std::string& failure, std::vector<std::string> environment) {
  for (const std::string name : {"HOME", "XDG_CONFIG_HOME"}) {
    if (const char* const value = std::getenv(name.c_str())) environment.push_back(name + "=" + value);
  }
  return run_git({.arguments = std::move(arguments), .folder = repository, .environment = std::move(environment)},
                 failure);
}

}  // namespace pmu::review
