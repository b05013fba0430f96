#pragma once

#include "model/version.hpp"

namespace pmu::proofs {

using model::z3_version;

}  // namespace pmu::proofs
