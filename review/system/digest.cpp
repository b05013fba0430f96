#include "review/system/digest.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

namespace pmu::review {

std::string digest(std::initializer_list<std::string_view> parts) {
  llvm::TruncatedBLAKE3<16> hasher;
  // The lengths go last, so that a whole file is hashed in aligned blocks, many at a time.
  for (const std::string_view part : parts) hasher.update(part);
  for (const std::string_view part : parts) hasher.update(":" + std::to_string(part.size()));
  return llvm::toHex(hasher.final(), /*LowerCase=*/true);
}

}  // namespace pmu::review
