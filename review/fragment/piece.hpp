// One changed function on both sides of a patch, with all that is known or made up about the names in it.
#pragma once

#include <array>
#include <map>
#include <set>

#include "review/fragment/outline.hpp"
#include "review/fragment/shape.hpp"

namespace pmu::review::fragment {

/// A name at file scope, or one whose declaration is not shown.
struct Symbol {
  enum class Kind : std::uint8_t { variable, function, type, enumerator };
  Kind kind = Kind::variable;
  std::string name;
  Shape* shape = nullptr;
  bool stand_in = false;  ///< nothing defines it
  bool is_declared = false;
  bool shared = false;  ///< it cannot be a local variable of the changed function
  bool written = false;
  bool read = false;
  bool address_taken = false;
  bool in_case_label = false;
  bool used_as_mask = false;
  bool typed_by_cast = false;
  bool is_expected_value = false;  ///< of an exchange that updates it, and so a local
  bool acts = false;               ///< a function that is called for its effects
  bool is_lvalue = false;          ///< a "function" whose result is assigned or has members: a macro for some object

  /// Named as macros and enumerators are, and used as one.
  bool is_constant() const;
};

/// One mention of a variable, member or function, in the order of evaluation.
struct Use {
  enum class Kind : std::uint8_t { variable, member, call };
  Kind kind = Kind::variable;
  std::string name;
  unsigned line = 0;
  std::size_t position = 0;  ///< among the tokens of its body
  bool changed = false;
  bool novel = false;
  bool stand_in = false;
  bool in_helper = false;
  bool reads = true;
  bool writes = false;
  bool updates = false;      ///< a write that is conditional or builds on the old value
  bool is_argument = false;  ///< by itself, of an unknown function
  bool by_address = false;
  const Shape* record = nullptr;  ///< that a member is taken of
  const Shape* member = nullptr;
};

/// A value goes where its type must fit.
struct Flow {
  enum class Kind : std::uint8_t { assigned, operand, operand_or_pointer, chosen_between, passed_to_unknown };
  Kind kind = Kind::assigned;
  const Shape* value = nullptr;
  const Shape* target = nullptr;  ///< what it is assigned to, or what min() or max() weighs it against
  std::string parameter;          ///< of the unknown function
};

/// A range of tokens that is replaced when the source is written.
struct Hook {
  enum class Kind : std::uint8_t { seam, leave, jump, iterator_start, iterator_end, no_initialiser };
  Kind kind = Kind::seam;
  std::size_t first = 0;
  std::size_t last = 0;
  std::string name;               ///< of the seam, the jump's target or the variable
  std::set<std::string> visible;  ///< the declared variables in scope
};

inline constexpr const char* nameless_function = "the_hunk";

struct Body {
  std::string name;
  std::string path;
  Shape* result = nullptr;
  std::vector<Shape::Member> parameters;
  bool variadic = false;
  Tokens tokens;  ///< with macros expanded
  std::vector<Hook> hooks;
  Tokens labels;
};

struct Version {
  std::vector<Body> helpers;  ///< the functions shown in full that it calls
  Body main;
  std::vector<Use> uses;
  std::vector<Flow> flows;
  std::map<std::string, Shape*> declared;  ///< its parameters and local variables
  std::set<std::string> read_later;
  Tokens novel;  ///< as written, before macros are expanded
};

struct Piece {
  Shapes shapes;
  std::deque<Symbol> symbols;  ///< in the order that they must be declared
  std::map<std::string, Shape*> tagged;
  std::vector<Tokens> enumerations;
  std::array<Version, 2> versions;
  std::vector<std::string> assumptions;  ///< about the unseen lines around it
  bool whole = false;                    ///< all of the function is shown
  bool has_start = false;                ///< its first line is
  bool has_end = false;

  Version& on(Side side) { return versions[static_cast<std::size_t>(side)]; }
  const Version& on(Side side) const { return versions[static_cast<std::size_t>(side)]; }
  const Symbol* symbol(const std::string& name) const;
  /// Declared on one side only, so that no unseen line can use it.
  bool is_private(const std::string& variable) const;
};

inline constexpr std::array both_sides{Side::before, Side::after};
constexpr Side other(Side side) { return side == Side::before ? Side::after : Side::before; }

}  // namespace pmu::review::fragment
