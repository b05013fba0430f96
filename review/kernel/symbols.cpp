#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

#include "review/kernel/compiler.hpp"
#include "review/system/error.hpp"

namespace pmu::review {

std::set<std::string> symbols_in(const std::string& ir) {
  llvm::LLVMContext context;
  auto module = llvm::getLazyBitcodeModule(llvm::MemoryBufferRef(ir, ""), context, /*ShouldLazyLoadMetadata=*/true);
  if (!module) throw InputError("cannot read Clang's output: " + llvm::toString(module.takeError()));
  std::set<std::string> names;
  for (const llvm::GlobalValue& value : (*module)->global_values()) names.insert(value.getName().str());
  return names;
}

}  // namespace pmu::review
