#include "review/execute/field_values.hpp"

#include <llvm/IR/InstIterator.h>

#include "review/execute/place.hpp"

namespace pmu::review::inline symbolic {
namespace {

using Values = std::set<std::uint64_t>;

constexpr std::size_t most_values = 64;

Values initial_values(const Program& program, const Label& field) {
  Program::Code& code = program.code();
  const llvm::DICompositeType* record = code.structs.lookup(field.field.substr(0, field.field.find('.')));
  Values values;
  for (const llvm::GlobalVariable& variable : code.module->globals()) {
    const llvm::DIType* type = stripped(place_of(code, variable).type);
    const Global* global = program.global(code.symbol(variable));
    if (global == nullptr || !holds(type, [&](const llvm::DIType& part) { return &part == record; })) continue;
    std::uint64_t given = 0;
    for (const Global::Part& part : global->parts) {
      if (program.label(*global, part).field != field.field) continue;
      if (!part.symbol.empty() || part.size != field.end - field.start) return {};
      values.insert(static_cast<std::uint64_t>(part.number));
      ++given;
    }
    if (given * record->getSizeInBits() / 8 < global->size) values.insert(0);
  }
  return values == Values{0} ? Values() : values;
}

/// A store keeps some of the old bits, and sets others.
struct Update {
  std::uint64_t kept;
  std::uint64_t set;
};

std::optional<Update> update_by(const llvm::Instruction& instruction, const llvm::Value& place) {
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  if (store == nullptr || store->getPointerOperand() != &place) return std::nullopt;
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(store->getValueOperand()))
    return Update{0, number->getLimitedValue()};
  const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(store->getValueOperand());
  if (operation == nullptr || llvm::getLoadStorePointerOperand(operation->getOperand(0)) != &place) return std::nullopt;
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operation->getOperand(1));
  if (number != nullptr && operation->getOpcode() == llvm::Instruction::Or)
    return Update{~0ULL, number->getLimitedValue()};
  if (number != nullptr && operation->getOpcode() == llvm::Instruction::And)
    return Update{number->getLimitedValue(), 0};
  return std::nullopt;
}

std::optional<std::vector<Update>> updates_of(const Program& program, const std::string& field) {
  std::vector<Update> updates;
  for (const auto& [name, facts] : program.functions()) {
    if (!program.field_use(name).written.contains(field)) continue;
    Program::Code& code = program.code();
    for (const llvm::Instruction& instruction :
         llvm::instructions(*llvm::cast<llvm::Function>(code.by_symbol.lookup(name)))) {
      for (const llvm::Value* operand : instruction.operands()) {
        if (llvm::isa<llvm::LoadInst>(instruction) || field_named(code, instruction, *operand) != field) continue;
        const std::optional<Update> update = update_by(instruction, *operand);
        if (!update) return std::nullopt;
        updates.push_back(*update);
      }
    }
  }
  return updates;
}

}  // namespace

Values values_given(const Program& program, const Label& field) {
  if (!field.file_private || field.in_union || field.is_pointer || !field.bit_fields.empty() || field.field.empty() ||
      program.writes_unnamed(field.field))
    return {};
  Values values = initial_values(program, field);
  const auto updates = values.empty() ? std::nullopt : updates_of(program, field.field);
  if (!updates) return {};
  for (std::size_t known = 0; known != values.size() && values.size() <= most_values;) {
    known = values.size();
    for (const std::uint64_t value : Values(values)) {
      for (const Update& update : *updates) values.insert((value & update.kept) | update.set);
    }
  }
  return values.size() <= most_values ? values : Values();
}

}  // namespace pmu::review::inline symbolic
