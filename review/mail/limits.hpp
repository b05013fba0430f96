// Limits on input, far above real use.
#pragma once

#include <cstddef>

namespace pmu::review {

inline constexpr std::size_t most_input_mib = 64;  ///< of one file, once decompressed
inline constexpr std::size_t most_lines = 2'000'000;
inline constexpr std::size_t most_mails = 5000;
inline constexpr std::size_t most_patches = 1000;
inline constexpr std::size_t most_files_in_patch = 2000;

}  // namespace pmu::review
