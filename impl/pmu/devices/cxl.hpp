// The CXL performance monitoring unit. Its counters freeze on overflow: read them with <pmu/freeze.hpp>.
#pragma once

#include <pmu/layout.hpp>

namespace pmu {

using CxlEvent = Layout<Field<"mask", "config:0-31">, Field<"gid", "config:32-47">, Field<"vid", "config:48-63">,
                        Field<"threshold", "config1:0-15">, Field<"invert", "config1:16">, Field<"edge", "config1:17">,
                        Field<"hdm_filter_en", "config1:18">, Field<"hdm", "config2:0-15">>;

}  // namespace pmu
