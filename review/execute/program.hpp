// One compiled file, and what can be told about it without running it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "review/execute/world.hpp"
#include "review/kernel/unit.hpp"
#include "review/mail/file_kind.hpp"
#include "review/report/finding.hpp"

namespace pmu::review::inline symbolic {

struct Function {
  std::string name;
  Location location;
  std::string section;
  bool exported = false;
  bool weak = false;  ///< another file may define it too, and is then the one that runs
  bool address_taken = false;
  bool modelled = false;  ///< a kernel primitive: its model runs in its place
  bool borrowed = false;  ///< from another file
  bool loops = false;
  bool reads_by_assembly = false;  ///< as of a system register: with a result and no operands
  bool writes = false;             ///< memory other than its locals, not counting its callees with a body
  bool runnable = true;
  unsigned size = 0;
  std::uint64_t fingerprint = 0;  ///< of its code, but not of its lines or the names of its locals
  std::uint64_t signature = 0;
  std::string attributes;  ///< such as `alwaysinline`, which steer the compiler and leave the meaning alone
  std::multiset<std::string> callees;
  std::set<std::string> globals;
  std::set<std::string> assembly;  ///< the text of each statement
};

/// The fields, such as "perf_event.count", that a function's own code names.
struct FieldUse {
  std::set<std::string> named;
  std::set<std::string> written;  ///< or whose address it passes on
  std::set<std::string> assigned;
};

struct Global {
  /// A part of the initial value that is not zero: `number`, added to the address of `symbol` if there is one.
  struct Part {
    std::uint64_t offset;
    unsigned size;
    Bits number;
    std::string symbol;
    bool operator==(const Part&) const = default;
  };
  std::string name;  ///< a string literal's is its quoted text, and a compound literal's its contents
  Location location;
  std::uint64_t size = 0;
  bool defined = false;
  bool weak = false;
  bool exported = false;
  bool literal = false;
  bool never_written = false;
  bool only_indexed = false;  ///< its address goes nowhere but into loads
  bool per_cpu = false;
  bool kept = false;  ///< in a section of its own, where the linker collects it
  std::vector<Part> parts;
};

class Program {
 public:
  /// Throws `Unmodelled` if the IR cannot be read.
  explicit Program(const Unit& unit);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const std::string& path() const { return unit_.path; }
  unsigned pointer_width() const;
  bool big_endian() const;

  /// Those with a body.
  const std::map<std::string, Function>& functions() const { return functions_; }
  const Function* function(const std::string& name) const;
  const std::map<std::string, Global>& globals() const { return globals_; }
  const Global* global(const std::string& name) const;
  std::vector<const Function*> callers(const std::string& name) const;
  /// The function and all with a body that it may call directly.
  std::set<std::string> reachable(const std::string& name) const;
  bool writes_memory(const std::string& name) const;
  /// Assembly outside any function, such as exports and init calls.
  std::string file_assembly() const;

  const FieldUse& field_use(const std::string& function) const;
  bool writes_field(const std::string& field) const;
  /// As part of a block, or through a pointer that a table holds.
  bool writes_unnamed(const std::string& field) const;
  /// The 64-bit fields that this file assigns nothing but one other field, each with that field.
  const std::map<std::string, std::string>& copied_fields() const;
  /// The field that this one is such a copy of, or else itself.
  std::string origin_of(const std::string& field) const;
  /// The fields, such as "pmu.read", that are given this function's address.
  std::set<std::string> roles(const std::string& function) const;
  /// The lines on which the function has code.
  Lines lines(const std::string& function) const;
  Label label(const Global& global, const Global::Part& part) const;

  /// Gives functions and globals other names, so that a renamed one compares with its old self.
  void rename(const std::map<std::string, std::string>& names);
  /// Puts each struct's fields where `before` has them. Returns the fields for which that cannot be done.
  std::set<std::string> adopt_layout(Program& before);
  /// Adds the bodies of these functions from the files that define them. False if none was found.
  bool borrow(const std::vector<std::string>& functions);

  /// The LLVM side, for the rest of this folder.
  struct Code;
  Code& code() const { return *code_; }

 private:
  void survey();

  Unit unit_;
  std::unique_ptr<Code> code_;
  std::map<std::string, Function> functions_;
  std::map<std::string, Global> globals_;
  mutable std::map<std::string, FieldUse> field_uses_;
  mutable std::map<std::string, bool> written_fields_;
  mutable std::optional<std::map<std::string, std::string>> copied_fields_;
};

}  // namespace pmu::review::inline symbolic
