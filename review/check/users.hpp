// Follows a header's changed names, through other headers, to the C files that use them.
#pragma once

#include <string>
#include <vector>

#include "review/check/edit.hpp"

namespace pmu::review {

enum class Reach : std::uint8_t {
  perf,  ///< perf's own files, in milliseconds
  tree,
};

struct Users {
  std::vector<std::string> files;   ///< the likeliest first
  std::vector<Definition> between;  ///< the definitions in other headers that pass a change on
  std::string incomplete;           ///< why there may be more; empty if not
};

Users users_of(const Edit& header, const Step& step, Reach reach);

}  // namespace pmu::review
