#include "review/kernel/bitcode.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "review/system/error.hpp"

namespace pmu::review {
namespace {

void require(llvm::Error outcome) {
  if (outcome) throw InputError("cannot read Clang's output: " + llvm::toString(std::move(outcome)));
}

std::unique_ptr<llvm::Module> open_lazily(const std::string& ir, llvm::LLVMContext& context) {
  auto module = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(ir, ""), context, /*ShouldLazyLoadMetadata=*/true);
  require(module.takeError());
  return std::move(*module);
}

}  // namespace

std::unique_ptr<llvm::Module> read_bitcode(const std::string& ir, llvm::LLVMContext& context) {
  auto module = open_lazily(ir, context);
  require(module->materializeAll());
  return module;
}

std::set<std::string> symbols_in(const std::string& ir) {
  llvm::LLVMContext context;
  const auto module = open_lazily(ir, context);
  std::set<std::string> names;
  for (const llvm::GlobalValue& value : module->global_values()) names.insert(value.getName().str());
  return names;
}

std::set<unsigned> lines_compiled(const std::string& ir, const std::string& function) {
  llvm::LLVMContext context;
  const auto module = open_lazily(ir, context);
  std::set<unsigned> lines;
  llvm::Function* const found = module->getFunction(function);
  if (found == nullptr) return lines;
  require(found->materialize());
  for (const llvm::Instruction& instruction : llvm::instructions(*found)) {
    if (instruction.getDebugLoc()) lines.insert(instruction.getDebugLoc().getLine());
    for (const llvm::DbgRecord& record : instruction.getDbgRecordRange()) lines.insert(record.getDebugLoc().getLine());
  }
  return lines;
}

}  // namespace pmu::review
