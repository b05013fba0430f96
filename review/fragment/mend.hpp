// Makes whole statements and balanced blocks of the stretches of a function that the hunks show.
#pragma once

#include <set>

#include "review/fragment/outline.hpp"

namespace pmu::review::fragment {

/// The texts of seam tokens.
namespace seam {
inline constexpr std::string_view gap = "@gap";      ///< lines are skipped here
inline constexpr std::string_view block = "@block";  ///< a block ends whose head is not shown, so it may be a loop
inline constexpr std::string_view cut = "@cut";      ///< the last hunk ends inside a block
inline constexpr std::string_view end = "@end";      ///< of all that is shown
inline constexpr std::string_view jump = "@jump";    ///< no token: stands for the jumps to lines that are not shown
}  // namespace seam

/// Case labels must be constants, so unknown ones get values from here on, which real ones are unlikely to have.
inline constexpr unsigned unseen_case_value = 0x5eed0000;

struct Mended {
  Tokens tokens;
  std::set<std::string> read_later;  ///< the names in statements that the hunks cut off
  std::string nesting;               ///< what was made up; two sides compare only if this is equal
};

Mended mend(const Item& function);

}  // namespace pmu::review::fragment
