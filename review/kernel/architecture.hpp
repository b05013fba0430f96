#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace pmu::review {

struct Architecture {
  std::string_view name;    ///< as in `make ARCH=`
  std::string_view folder;  ///< under arch/
  std::string_view triple;  ///< for C that is compiled without a tree
  unsigned bits;

  /// Throws InputError, naming the known ones.
  static const Architecture& named(std::string_view name);
  static std::vector<std::string> names();

  /// False for a file in another architecture's folder.
  bool may_use(std::string_view path) const;
};

/// In the order of preference.
inline constexpr std::array<Architecture, 6> architectures{{
    {"x86_64", "x86", "x86_64-linux-gnu", 64},
    {"arm64", "arm64", "aarch64-linux-gnu", 64},
    {"powerpc", "powerpc", "powerpc64le-linux-gnu", 64},
    {"riscv", "riscv", "riscv64-linux-gnu", 64},
    {"i386", "x86", "i386-linux-gnu", 32},
    {"arm", "arm", "armv7-linux-gnueabi", 32},
}};

}  // namespace pmu::review
