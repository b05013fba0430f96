#pragma once

#include <string>

#include "model/term.hpp"

namespace pmu::model {

/// The SMT-LIB query whether `formula` can be true: the very one that bit-blasting gets. Its inputs must be variables.
std::string smt2_query(Term formula);

}  // namespace pmu::model
