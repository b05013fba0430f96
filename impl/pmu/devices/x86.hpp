// The event select register of x86 cores. perf's config word has the same bits.
#pragma once

#include <pmu/layout.hpp>

namespace pmu {

using IntelEventSelect =
    Layout<Field<"event", "config:0-7">, Field<"umask", "config:8-15">, Field<"usr", "config:16">,
           Field<"os", "config:17">, Field<"edge", "config:18">, Field<"pc", "config:19">, Field<"int", "config:20">,
           Field<"any", "config:21">, Field<"en", "config:22">, Field<"inv", "config:23">,
           Field<"cmask", "config:24-31">, Field<"in_tx", "config:32">, Field<"in_tx_cp", "config:33">,
           // The event decides which extra register config1 goes to.
           Field<"offcore_rsp", "config1:0-63", Overlap::declared>, Field<"ldlat", "config1:0-15", Overlap::declared>,
           Field<"frontend", "config1:0-23", Overlap::declared>>;

using AmdEventSelect = Layout<Field<"event", "config:0-7,32-35">, Field<"umask", "config:8-15">,
                              Field<"usr", "config:16">, Field<"os", "config:17">, Field<"edge", "config:18">,
                              Field<"int", "config:20">, Field<"en", "config:22">, Field<"inv", "config:23">,
                              Field<"cmask", "config:24-31">, Field<"guest", "config:40">, Field<"host", "config:41">>;

}  // namespace pmu
