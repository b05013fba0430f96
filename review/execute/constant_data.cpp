#include "review/execute/constant_data.hpp"

#include <algorithm>
#include <bit>

#include "review/execute/code.hpp"

namespace pmu::review::inline symbolic {
namespace {

constexpr std::uint64_t most_table_entries = 1024;

/// What is not known of a table is the same on both sides of a patch only if the table is.
Term unknown_entry(World& world, const Global& table, const Access& access) {
  llvm::hash_code contents = 0;
  for (const Global::Part& part : table.parts) {
    contents = llvm::hash_combine(contents, part.offset, static_cast<std::uint64_t>(part.number), part.symbol);
  }
  return world.contents(access, {.origin = Origin::memory, .channel = " table " + std::to_string(contents)});
}

/// A table indexed by a variable: a choice among the entries, and unknown outside them.
Term table_entry(const Program& program, World& world, const Global& table, const Access& access,
                 const Pointer& pointer) {
  const auto index_bits = static_cast<std::uint64_t>(pointer.stem.maybe_ones());
  std::uint64_t stride = std::uint64_t{1} << std::countr_zero(index_bits);
  if (pointer.stem.op() == model::Op::mul && pointer.stem[1].is_constant() && pointer.stem[1].value() <= table.size) {
    stride = static_cast<std::uint64_t>(pointer.stem[1].value());
  } else if (pointer.stem.op() == model::Op::add && stride < access.size) {
    stride = access.size;
  }
  Term value = unknown_entry(world, table, access);
  if (table.size / stride > most_table_entries) return value;
  const std::uint64_t start = pointer.object->address;
  const auto first =
      static_cast<std::uint64_t>((world.address(pointer.offset) - world.address(start)).value()) % stride;
  for (std::uint64_t offset = first; offset + access.size <= table.size; offset += stride) {
    const Term entry = initial_bytes(program, world, table.parts, offset, access.size, access.size * 8);
    value = model::ite(model::eq(access.address, world.address(start + offset)), entry, value);
  }
  return value;
}

}  // namespace

Term initial_bytes(const Program& program, World& world, const std::vector<Global::Part>& parts, std::uint64_t offset,
                   unsigned size, unsigned width) {
  Term value = model::constant(0, size * 8);
  const auto ends_before = [&](const Global::Part& part) { return part.offset + part.size <= offset; };
  for (auto part = std::ranges::partition_point(parts, ends_before);
       part != parts.end() && part->offset < offset + size; ++part) {
    const Bits number = part->number + (part->symbol.empty() ? 0 : program.code().address(world, part->symbol));
    const std::uint64_t from = std::max(offset, part->offset);
    const auto length = static_cast<unsigned>(std::min(offset + size, part->offset + part->size) - from);
    const Term piece = world.bytes_of(model::constant(number, part->size * 8), from - part->offset, length);
    value = value | world.placed(piece, from - offset, size);
  }
  return model::resize(value, width);
}

bool is_fixed(const Program& program, const Global& global, const Label& part) {
  if (!global.defined || global.weak || global.per_cpu) return false;
  return global.never_written || (!global.exported && part.file_private && !part.in_union && !part.field.empty() &&
                                  !program.writes_field(part.field));
}

Memory::Constants constant_data_of(const Program& program, World& world) {
  return [&program, &world](const Access& access, const Pointer& pointer) {
    const Global* global = program.global(pointer.object->name);
    if (global == nullptr) return Term();
    if ((!global->defined || global->weak) && global->never_written)
      return world.contents(access, {.origin = Origin::memory});
    if (!is_fixed(program, *global, *access.label)) return Term();
    if (pointer.stem) return table_entry(program, world, *global, access, pointer);
    const auto offset = static_cast<std::uint64_t>((access.address - world.address(pointer.object->address)).value());
    return offset < global->size ? initial_bytes(program, world, global->parts, offset, access.size, access.size * 8)
                                 : Term();
  };
}

}  // namespace pmu::review::inline symbolic
