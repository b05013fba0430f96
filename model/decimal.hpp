#pragma once

#include <string>

#include "model/term.hpp"

namespace pmu::model {

/// The standard library prints no 128-bit numbers.
inline std::string decimal(Bits value) {
  const char last = static_cast<char>('0' + static_cast<int>(value % 10));
  return value < 10 ? std::string(1, last) : decimal(value / 10) + last;
}

}  // namespace pmu::model
