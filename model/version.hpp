#pragma once

#include <string>

namespace pmu::model {

/// Of the Z3 library that is running, such as "4.8.12".
std::string z3_version();

}  // namespace pmu::model
