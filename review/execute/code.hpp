// The LLVM side of a Program.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

/// Calls that preparing a function puts in.
inline constexpr llvm::StringLiteral unset_marker = "pmuproof.unset";
inline constexpr llvm::StringLiteral bounds_marker = "pmuproof.bounds";
inline constexpr llvm::StringLiteral hook_prefix = "pmuproof_hook_";
inline constexpr llvm::StringLiteral model_prefix = "pmuproof_model_";

/// A function in the form that is run: scalars in registers, and loops closed.
struct Body {
  llvm::Function* function = nullptr;
  llvm::LoopInfo loops;
  std::vector<const llvm::BasicBlock*> order;  ///< each after its predecessors, but for back edges
  /// An earlier block that runs exactly when this one does.
  llvm::DenseMap<const llvm::BasicBlock*, const llvm::BasicBlock*> twin;
  llvm::DenseMap<const llvm::Value*, llvm::StringRef> names;
  llvm::DenseMap<const llvm::Value*, const llvm::DIType*> local_types;
  bool irreducible = false;
};

struct Program::Code {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  /// Prepared copies live apart, so that the module stays as Clang wrote it.
  std::unique_ptr<llvm::Module> copies;
  llvm::DenseMap<const llvm::Function*, std::unique_ptr<Body>> bodies;
  llvm::StringMap<const llvm::DICompositeType*> structs;
  llvm::DenseMap<const llvm::GlobalValue*, std::string> symbols;
  llvm::StringMap<const llvm::GlobalValue*> by_symbol;
  std::set<std::string> borrowed;
  struct Layout {
    std::uint64_t size = 0;
    std::vector<std::uint64_t> offsets;
  };
  llvm::DenseMap<const llvm::Type*, Layout> adopted;
  llvm::DenseSet<const llvm::DIType*> moved;  ///< the same structs
  struct Resized {
    unsigned narrow_bits;
    unsigned wide_bits;
    bool narrow_is_signed;
  };
  std::map<std::string, Resized> resized;  ///< by field; both sides keep it at its wider size
  std::optional<std::set<std::string>> written_unnamed;

  Code() = default;
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;
  ~Code();

  const llvm::DataLayout& layout() const { return module->getDataLayout(); }
  /// A name that does not change when other code is added to the file.
  const std::string& symbol(const llvm::GlobalValue& value);
  /// The model of a primitive, or else the function itself.
  const llvm::Function& to_run(const llvm::Function& function) const;
  const Body& body(const llvm::Function& function);
  /// The parts of a constant that are not zero.
  void flatten(const llvm::Constant& value, std::uint64_t offset, std::vector<Global::Part>& parts);
  std::uint64_t address(World& world, const std::string& symbol) const;
  bool holds_moved_fields(const llvm::DIType* type) const;
  /// These two follow an adopted layout.
  std::uint64_t field_offset(llvm::StructType* record, unsigned index) const;
  std::uint64_t stride(llvm::Type* type) const;
  /// Registers hold a struct or an array as one number, as if loaded from memory.
  unsigned width(llvm::Type* type) const;
  /// Throws `Unmodelled` if no term is that wide.
  unsigned term_width(llvm::Type* type) const;
  /// What a step adds to its pointer: a constant, and indices with their strides.
  struct Offsets {
    std::uint64_t constant = 0;
    llvm::SmallVector<std::pair<const llvm::Value*, std::uint64_t>, 2> scaled;
  };
  Offsets offsets(const llvm::GEPOperator& step) const;
  /// The lowest bit of an element of such a number.
  unsigned element_position(llvm::Type* aggregate, llvm::ArrayRef<unsigned> indices) const;
};

Function survey_function(Program::Code& code, const llvm::Function& function);
Global survey_global(Program::Code& code, const llvm::GlobalVariable& variable);
/// Makes both sides keep a field whose integer type changed at its wider size; `offset` is where, if it grew. False,
/// with nothing done, unless both only load and store it.
bool share_resized_field(Program::Code& before, Program::Code& after, llvm::StructType& record,
                         const std::string& field, std::uint64_t offset);
/// The fields that may be written with no code naming them: with their whole struct, or through a pointer in a table.
std::set<std::string> fields_written_unnamed(const Program& program);
/// The called function, also where its type differs from the call's; null for a call through a pointer.
const llvm::Function* direct_callee(const llvm::CallBase& call);
bool clobbers_memory(const llvm::InlineAsm& assembly);
/// For a call of assembly, through a pointer, or of a function with no body here: whether it may write memory.
bool outside_call_writes(const llvm::CallBase& call);
/// Identifies a call or a local by the calls that led to it.
std::uint64_t descend(std::uint64_t calls, const llvm::Value* next);

Bits to_bits(const llvm::APInt& number);
/// The count as the source has it: Clang narrows a wide one, which would hide that it is too large.
const llvm::Value* shift_count(const llvm::User& shift);
/// The value of a built-in that only advises the optimiser; null for any other.
const llvm::Value* settled_intrinsic(const llvm::CallBase& call);
/// For a built-in: whether it does nothing when run.
bool is_inert(const llvm::CallBase& call);

enum class BlockOperation : std::uint8_t { none, copy, move, fill };
BlockOperation block_operation(const llvm::CallBase& call, const llvm::Function& callee);

}  // namespace pmu::review::inline symbolic
