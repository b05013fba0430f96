#include "review/version.hpp"

#include <llvm/Config/llvm-config.h>

namespace pmu::review {

std::string llvm_version() { return LLVM_VERSION_STRING; }

}  // namespace pmu::review
