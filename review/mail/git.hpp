// Runs git. Each call returns its output, or throws InputError with `failure` and git's own reason.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pmu::review {

/// With no repository and no configuration, so that neither changes how a mail is read.
std::string git_alone(std::vector<std::string> arguments, const std::string& input, const std::string& failure);

/// In the user's repository, with their configuration, which says whom they trust.
std::string git_in(const std::filesystem::path& repository, std::vector<std::string> arguments,
                   const std::string& failure, std::vector<std::string> environment = {});

}  // namespace pmu::review
