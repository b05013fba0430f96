#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>

namespace pmu::review {

/// Something that the user can mend: their input, their options or their machine. The message says what.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Input that lacks its end, which no option makes up for.
class CutOff : public InputError {
 public:
  using InputError::InputError;
};

[[noreturn]] inline void throw_system_error(const std::string& what, int cause = errno) {
  throw InputError(what + ": " + std::generic_category().message(cause));
}

}  // namespace pmu::review
