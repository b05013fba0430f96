// A file for each topic adds its obligations.
#pragma once

#include "model/obligation.hpp"

namespace pmu::proofs {

using model::Case;
using model::Obligations;
using model::Scale;

void add_counter(Obligations& list);
void add_freeze(Obligations& list);
void add_filter(Obligations& list);
void add_target(Obligations& list);
void add_arming(Obligations& list);
void add_field(Obligations& list);
void add_layouts(Obligations& list);
void add_amd_l3(Obligations& list);
void add_ibs(Obligations& list);
void add_selection(Obligations& list);

/// Claims only that no undefined operation leads to the value.
template <Word W>
Truth<W> is_defined(const W& value) {
  return value <= ~W(0);
}

}  // namespace pmu::proofs
