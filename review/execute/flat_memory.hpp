// The replay's memory: plain bytes at plain addresses.
#pragma once

#include "review/execute/code.hpp"

namespace pmu::review::inline symbolic {

class FlatMemory {
 public:
  using Bytes = std::map<std::uint64_t, std::uint8_t>;

  FlatMemory(const Program& program, World& world) : program_(program), world_(world) {}

  llvm::APInt load(std::uint64_t address, unsigned size);
  void store(std::uint64_t address, const llvm::APInt& value);
  void run(BlockOperation operation, std::uint64_t target, std::uint64_t source, std::uint64_t size);
  /// Puts a counterexample's value in place, without counting it as a store.
  void preset(std::uint64_t address, const llvm::APInt& value, bool replace);
  /// The bytes stored since the last call.
  Bytes take_stores() { return std::exchange(stored_, {}); }

  /// Lays out a value in the target's byte order.
  void write(Bytes& bytes, std::uint64_t address, const llvm::APInt& value) const;
  llvm::APInt constant(const llvm::Constant& value, unsigned width);

 private:
  llvm::APInt read(const Bytes& bytes, std::uint64_t address, unsigned size) const;
  Bytes image(const std::vector<Global::Part>& parts, std::uint64_t address);
  /// The initial contents of the global that lies at an address.
  const Bytes* initial(std::uint64_t address, bool only_if_never_written);
  std::uint64_t wrapped(std::uint64_t address) const {
    return static_cast<std::uint64_t>(address & model::all_ones(world_.pointer_width()));
  }

  const Program& program_;
  World& world_;
  Bytes bytes_;
  Bytes stored_;
  std::map<const Global*, Bytes> images_;
};

}  // namespace pmu::review::inline symbolic
