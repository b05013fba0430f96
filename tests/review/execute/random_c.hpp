// Random C functions with no undefined behaviour.
#pragma once

#include <string>

namespace pmu::test {

/// The types and tables that the functions use.
extern const char* const random_c_prelude;

struct RandomFunction {
  /// `u64 NAME(u64 a, u64 b, u64 c, struct box *p, struct box *q)`, after its helpers. `p` may equal `q`.
  std::string text;
  bool depends_on_byte_order = false;
};

/// The same seed gives the same function everywhere.
RandomFunction random_function(const std::string& name, unsigned seed);

}  // namespace pmu::test
