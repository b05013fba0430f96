// Everything that is claimed of the reference, and the known-wrong variants that must be refuted.
#pragma once

#include <string>
#include <vector>

#include "model/exhaust.hpp"
#include "model/parallel.hpp"
#include "model/prove.hpp"

namespace pmu::proofs {

/// Those whose name matches a shell pattern. It is an error if none does.
std::vector<const model::Obligation*> obligations_matching(const std::string& glob);

}  // namespace pmu::proofs
