// The values of globals that nothing writes.
#pragma once

#include "review/execute/memory.hpp"
#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

/// `size` bytes of an initial value from `offset` on, as a number of `width` bits.
Term initial_bytes(const Program& program, World& world, const std::vector<Global::Part>& parts, std::uint64_t offset,
                   unsigned size, unsigned width);

/// Whether this part of a global keeps its initial value for good.
bool is_fixed(const Program& program, const Global& global, const Label& part);

Memory::Constants constant_data_of(const Program& program, World& world);

}  // namespace pmu::review::inline symbolic
