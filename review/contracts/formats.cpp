#include "review/contracts/formats.hpp"
namespace pmu::review::inline symbolic {
std::vector<Finding> check_formats(Program*, Program&, const Changes*, bool) { return {}; }
}  // namespace pmu::review::inline symbolic
