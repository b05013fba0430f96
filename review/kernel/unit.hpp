// What the C front end hands to the judge: compiled files, as plain values.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace pmu::review {

/// One C file as Clang saw it.
struct Unit {
  /// Relative to the tree. So are the file names in its debug information, where ".." may occur.
  std::string path;
  /// LLVM IR, text or bitcode, before any pass. Null where the file does not exist on this side of the patch.
  std::shared_ptr<const std::string> ir;
  /// Compiles the perf files of the same tree state that define these functions. May be empty.
  std::function<std::vector<Unit>(const std::vector<std::string>& functions)> definers;
};

/// Line numbers by path.
using Lines = std::map<std::string, std::set<unsigned>>;

/// What was made up because only a mail, and no tree, was at hand.
struct StandIns {
  std::set<std::string> constants;  ///< declared `extern const`: one value, which we do not know
  std::set<std::string> functions;  ///< declared only: each may really be a macro or an inline function
  std::set<std::string> deciding;   ///< those of both kinds that a difference must show for every value of
  std::set<std::string> not_zero;   ///< the constants for which every value but 0 is enough
  std::set<std::string> widths;     ///< the variables, members and "functions()" that masks of low bits are made from
  bool partial = false;             ///< unseen lines of the function may rule out some of its inputs
};

/// How much of a patched file may now give other machine code.
struct Rebuild {
  bool whole_file = true;
  std::set<std::string> functions;  ///< or else these, and those that inline them
};

/// One file on one architecture, before and after a patch.
struct Revision {
  std::string architecture;
  Unit before;
  Unit after;
  Lines removed;  ///< numbered as before the patch
  Lines added;    ///< numbered as after it
  std::optional<StandIns> stand_ins;
  bool promises_no_change = false;
};

}  // namespace pmu::review
