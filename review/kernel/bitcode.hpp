// Reads bitcode, and no more of it than is asked for.
#pragma once

#include <memory>
#include <set>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace pmu::review {

std::unique_ptr<llvm::Module> read_bitcode(const std::string& ir, llvm::LLVMContext& context);

/// The functions and variables that bitcode names.
std::set<std::string> symbols_in(const std::string& ir);

/// The lines on which a function has instructions or declares variables. None if the bitcode does not define it.
std::set<unsigned> lines_compiled(const std::string& ir, const std::string& function);

}  // namespace pmu::review
