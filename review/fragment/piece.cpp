#include "review/fragment/piece.hpp"

#include <algorithm>
#include <cctype>

namespace pmu::review::fragment {

bool Symbol::is_constant() const {
  const std::size_t first = name.find_first_not_of('_');
  const bool capital = first != std::string::npos && std::isupper(static_cast<unsigned char>(name[first])) != 0;
  return kind == Kind::variable && stand_in && (capital || in_case_label) && !written && !address_taken &&
         shape->is_integer();
}

const Symbol* Piece::symbol(const std::string& name) const {
  const auto found = std::ranges::find(symbols, name, &Symbol::name);
  return found == symbols.end() ? nullptr : &*found;
}

bool Piece::is_private(const std::string& variable) const {
  return on(Side::before).declared.contains(variable) != on(Side::after).declared.contains(variable);
}

}  // namespace pmu::review::fragment
