#pragma once

#include <string>

namespace pmu::review {

/// Of the LLVM that is linked in, such as "19.1.7".
std::string llvm_version();

}  // namespace pmu::review
