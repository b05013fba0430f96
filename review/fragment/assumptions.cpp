#include "review/fragment/assumptions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/fragment/doubts.hpp"
#include "review/fragment/handover.hpp"

namespace pmu::review::fragment {
namespace {

using Names = std::set<std::string>;

/// The names whose type is unknown, and either suggested by their uses to have 64 bits or not.
Names unknown_integers(const Piece& piece, bool wide) {
  Names names;
  for (const Shape& shape : piece.shapes.all()) {
    const Shape& root = shape.root();
    if (root.kind != Shape::Kind::unknown || shape.spelling.empty() || (root.wide != Wide::unknown) != wide) continue;
    const Symbol* function = piece.symbol(shape.spelling.substr(0, shape.spelling.find('(')));
    if (function == nullptr ? shape.spelling != "the result" : !function->acts) names.insert(shape.spelling);
  }
  return names;
}

}  // namespace

void StandInList::add(const Piece& piece, const StandIns& stand_ins) {
  const std::lock_guard lock(mutex_);
  const auto add = [&](const std::string& claim, Names names) {
    if (!names.empty()) names_by_claim_[claim].merge(names);
  };
  for (const Symbol& symbol : piece.symbols) {
    if (symbol.stand_in && symbol.kind == Symbol::Kind::function && !symbol.acts && reads_counter(piece, symbol)) {
      add("Reads the counter, and writes no memory", {symbol.name});
    }
    if (symbol.typed_by_cast) add("An undeclared local has the type of the cast assigned to it", {symbol.name});
    if (symbol.stand_in && symbol.kind == Symbol::Kind::variable && !symbol.is_constant()) {
      add("Undeclared, and so inputs of any value", {symbol.name});
    }
  }
  for (const auto& [hook, names] : variables_left_unset(piece.on(Side::after))) {
    add("An unseen line sets what is unset", {names.begin(), names.end()});
  }
  if (has_gap(piece)) {
    add("A difference or finding takes the lines between hunks to change nothing else",
        {piece.on(Side::after).main.name});
  }
  add("Constants of unknown value", stand_ins.constants);
  add("Constants that are not 0", stand_ins.not_zero);
  add("Unknown functions", stand_ins.functions);
  add("Integers of 64 bits, like the values that they meet", unknown_integers(piece, true));
  add("Integers of 32 or 64 bits, signed or not", unknown_integers(piece, false));
  if (!piece.has_end) add("Used after the hunk", variables_handed_on(piece));
}

std::vector<std::string> StandInList::sentences() const {
  std::vector<std::string> texts;
  texts.reserve(names_by_claim_.size());
  for (const auto& [claim, names] : names_by_claim_)
    texts.push_back(fmt::format("{}: {}.", claim, fmt::join(names, ", ")));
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
