#pragma once

#include <stdexcept>

namespace pmu::review {

/// Something that the user can mend: their input, their options or their machine. The message says what.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace pmu::review
