#include "review/execute/flat_memory.hpp"

namespace pmu::review::inline symbolic {

using llvm::APInt;

void FlatMemory::write(Bytes& bytes, std::uint64_t address, const APInt& value) const {
  const unsigned size = (value.getBitWidth() + 7) / 8;
  const APInt whole = value.zext(size * 8);
  for (unsigned index = 0; index < size; ++index) {
    const unsigned low = 8 * (world_.big_endian() ? size - 1 - index : index);
    bytes[wrapped(address + index)] = static_cast<std::uint8_t>(whole.extractBitsAsZExtValue(8, low));
  }
}

APInt FlatMemory::read(const Bytes& bytes, std::uint64_t address, unsigned size) const {
  APInt value(size * 8, 0);
  for (unsigned index = 0; index < size; ++index) {
    const auto byte = bytes.find(wrapped(address + index));
    if (byte != bytes.end()) value.insertBits(byte->second, 8 * (world_.big_endian() ? size - 1 - index : index), 8);
  }
  return value;
}

FlatMemory::Bytes FlatMemory::image(const std::vector<Global::Part>& parts, std::uint64_t address) {
  Bytes bytes;
  for (const Global::Part& part : parts) {
    const Bits number = part.number + (part.symbol.empty() ? 0 : program_.code().address(world_, part.symbol));
    write(bytes, address + part.offset,
          APInt(part.size * 8, {static_cast<std::uint64_t>(number), static_cast<std::uint64_t>(number >> 64U)}));
  }
  return bytes;
}

APInt FlatMemory::constant(const llvm::Constant& value, unsigned width) {
  std::vector<Global::Part> parts;
  program_.code().flatten(value, 0, parts);
  return read(image(parts, 0), 0, (width + 7) / 8).zextOrTrunc(width);
}

const FlatMemory::Bytes* FlatMemory::initial(std::uint64_t address, bool only_if_never_written) {
  const Object* object = world_.object_near(address);
  const Global* global =
      object != nullptr && object->kind == Object::Kind::symbol ? program_.global(object->name) : nullptr;
  if (global == nullptr || !global->defined || global->weak || address - object->address >= global->size)
    return nullptr;
  if (only_if_never_written && (!global->never_written || global->per_cpu)) return nullptr;
  if (!images_.contains(global)) images_[global] = image(global->parts, object->address);
  return &images_[global];
}

APInt FlatMemory::load(std::uint64_t address, unsigned size) {
  if (const Bytes* fixed = initial(address, true)) return read(*fixed, address, size);
  if (const Bytes* start = initial(address, false)) preset(address, read(*start, address, size), false);
  return read(bytes_, address, size);
}

void FlatMemory::store(std::uint64_t address, const APInt& value) {
  write(bytes_, address, value);
  write(stored_, address, value);
}

void FlatMemory::preset(std::uint64_t address, const APInt& value, bool replace) {
  Bytes given;
  write(given, address, value);
  for (const auto& [at, byte] : given) {
    if (replace || !bytes_.contains(at)) bytes_[at] = byte;
  }
}

void FlatMemory::run(BlockOperation operation, std::uint64_t target, std::uint64_t source, std::uint64_t size) {
  std::vector<APInt> bytes;
  bytes.reserve(size);
  for (std::uint64_t index = 0; index < size; ++index) {
    bytes.push_back(operation != BlockOperation::fill ? load(source + index, 1) : APInt(8, source & 0xffU));
  }
  for (const APInt& byte : bytes) store(target++, byte);
}

}  // namespace pmu::review::inline symbolic
