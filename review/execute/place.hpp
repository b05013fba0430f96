// Names and types for addresses, from the debug information.
#pragma once

#include <llvm/BinaryFormat/Dwarf.h>

#include "review/execute/code.hpp"

namespace pmu::review::inline symbolic {

/// Where a pointer points: so many bytes into an object of a known type.
struct Place {
  const llvm::DIType* type = nullptr;
  std::string object;  ///< "*event" or "x86_pmu"
  std::string origin;  ///< the field that the pointer was loaded from
  std::int64_t offset = 0;
  std::vector<llvm::StringRef> members;  ///< as Clang named the steps here; they pick among a union's members
  std::vector<std::string> indices;      ///< of the arrays that were indexed by a variable
};

/// The scalar at a place.
struct Resolved {
  Label label;
  const llvm::DIType* type = nullptr;
  unsigned bytes_left = 0;  ///< of that scalar; 0 if unknown
};

Resolved resolve(const Place& place, unsigned size);
/// A variable or a result of the given type.
Label label_of(std::string name, const llvm::DIType* type);
/// Where a pointer of this name and type points.
Place target_of(const std::string& name, const llvm::DIType* pointer_type);
Place place_of(Program::Code& code, const llvm::GlobalVariable& variable);

/// The place that `step` leads to from `base`. `name_of` names a pointer or an index, or gives "".
Place advance(const Program::Code& code, Place base, const llvm::GEPOperator& step,
              llvm::function_ref<std::string(const llvm::Value*)> name_of,
              llvm::function_ref<std::optional<std::int64_t>(const llvm::Value*)> constant_of);
/// As far as the pointer's own expression tells.
Place static_place(Program::Code& code, const llvm::Value& pointer);
/// The field that an operand points to, unless the instruction only goes on from there. Or "".
std::string field_named(Program::Code& code, const llvm::Instruction& user, const llvm::Value& operand);

inline bool has_tag(const llvm::DIType* type, unsigned tag) { return type != nullptr && type->getTag() == tag; }
/// The tag by which the source knows it.
inline llvm::StringRef tag_of(const llvm::StructType& record) {
  return record.getName().split('.').second.split('.').first;
}
/// Without typedefs and qualifiers.
const llvm::DIType* stripped(const llvm::DIType* type);
/// Whether the type, or one that lies within it, is wanted. Pointers are not followed.
bool holds(const llvm::DIType* type, llvm::function_ref<bool(const llvm::DIType&)> wanted);
bool lies_in_a_global(Program::Code& code, const llvm::DICompositeType& record);

}  // namespace pmu::review::inline symbolic
