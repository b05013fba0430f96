#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace pmu::review {

/// 32 hex digits of BLAKE3 over the parts and their lengths. A stranger cannot make two inputs collide.
std::string digest(std::initializer_list<std::string_view> parts);

}  // namespace pmu::review
