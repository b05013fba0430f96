#include <cstdint>
#include <pmu/counter.hpp>

static_assert(pmu::elapsed<std::uint64_t>(250, 4, 8) == 10);

int main() {}
