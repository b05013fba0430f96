#include "review/fragment/assumptions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/fragment/handover.hpp"
#include "review/fragment/mend.hpp"

namespace pmu::review::fragment {
namespace {

using Names = std::set<std::string>;

/// The names whose type is unknown, and either suggested by their uses to have 64 bits or not.
Names unknown_integers(const Piece& piece, bool wide) {
  Names names;
  for (const Shape& shape : piece.shapes.all()) {
    const Shape& root = shape.root();
    if (root.kind != Shape::Kind::unknown || shape.spelling.empty() || (root.wide != Wide::no_sign) != wide) continue;
    const Symbol* function = piece.symbol(shape.spelling.substr(0, shape.spelling.find('(')));
    if (function == nullptr ? shape.spelling != "the result" : !function->acts) names.insert(shape.spelling);
  }
  return names;
}

}  // namespace

std::vector<std::string> assumptions_of(const Piece& piece, const StandIns& stand_ins) {
  std::vector<std::string> texts = piece.assumptions;
  const auto add = [&](std::string_view claim, const Names& names) {
    if (!names.empty()) texts.push_back(fmt::format("{}: {}", claim, fmt::join(names, ", ")));
  };
  Names inputs;
  Names by_cast;
  for (const Symbol& symbol : piece.symbols) {
    if (symbol.typed_by_cast) by_cast.insert(symbol.name);
    if (symbol.stand_in && symbol.kind == Symbol::Kind::variable && !symbol.is_constant()) inputs.insert(symbol.name);
  }
  Names set_unseen;
  for (const auto& [hook, names] : variables_left_unset(piece.on(Side::after)))
    set_unseen.insert(names.begin(), names.end());

  add("any value is possible in", inputs);
  add("unknown constants", stand_ins.constants);
  add("not zero", stand_ins.not_zero);
  add("unknown functions", stand_ins.functions);
  add("an undeclared local has the type of the cast assigned to it", by_cast);
  add("of 64 bits, like the values that they meet", unknown_integers(piece, true));
  add("of 32 or 64 bits, signed or not", unknown_integers(piece, false));
  add("set by lines that are not shown", set_unseen);
  if (!piece.has_end) add("used by lines that are not shown", variables_handed_on(piece));
  if (std::ranges::count(piece.on(Side::after).main.hooks, seam::gap, &Hook::name) != 0) {
    texts.emplace_back("for a difference or a finding, the lines between two hunks change nothing that is set");
  }
  return texts;
}

std::string names_of_guessed_type(const Piece& piece) {
  Names all = unknown_integers(piece, false);
  all.merge(unknown_integers(piece, true));
  Names changed;
  for (const Version& version : piece.versions) {
    for (const Use& use : version.uses) {
      for (const std::string& name : {use.name, use.name + "()", use.name + "[]"}) {
        if (use.changed && all.contains(name)) changed.insert(name);
      }
    }
  }
  return all.empty() ? "the result" : fmt::to_string(fmt::join(changed.empty() ? all : changed, ", "));
}

}  // namespace pmu::review::fragment
