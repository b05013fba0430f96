// Which values pass between the shown lines and the unseen ones.
#pragma once

#include "review/fragment/piece.hpp"

namespace pmu::review::fragment {

/// An undeclared variable that is taken to be local, and so becomes a parameter.
bool is_parameter(const Piece& piece, const Symbol& symbol);

/// The variables that either side sets and that unseen lines could name.
std::set<std::string> variables_set(const Piece& piece);

/// Those of them whose last value no shown line uses, so that an unseen line presumably does.
std::set<std::string> variables_handed_on(const Piece& piece);

/// For each hook of one side, the declared variables that an unseen line or macro must set there.
std::map<const Hook*, std::vector<std::string>> variables_left_unset(const Version& version);

/// Whether the result of this unknown function is stored in `prev_count`, which makes it a reading of the device.
bool reads_counter(const Piece& piece, const Symbol& function);

/// Whether the hook lies between the read of a cell and the exchange that retries if the cell has changed since.
bool awaits_exchange(const Body& body, const Hook& hook);

}  // namespace pmu::review::fragment
