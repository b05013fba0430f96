#pragma once

#include <string>

namespace pmu::cli {

/// The man page, in roff. It is made from the commands' own descriptions, so it cannot fall behind them.
std::string manual();

}  // namespace pmu::cli
