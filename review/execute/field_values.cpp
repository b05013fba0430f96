#include "review/execute/field_values.hpp"

#include <llvm/IR/InstIterator.h>

#include <algorithm>

#include "review/execute/place.hpp"

namespace pmu::review::inline symbolic {
namespace {

using Values = std::set<std::uint64_t>;

constexpr std::size_t most_values = 64;
constexpr unsigned most_steps = 3;

/// Nothing if one is not a plain number.
std::optional<Values> initial_values(const Program& program, const Label& field) {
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
      if (!part.symbol.empty() || part.size != field.end - field.start) return std::nullopt;
      values.insert(static_cast<std::uint64_t>(part.number));
      ++given;
    }
    if (given * record->getSizeInBits() / 8 < global->size) values.insert(0);
  }
  return values;
}

/// A store keeps some of the old bits, and sets others.
struct Update {
  std::uint64_t kept;
  std::uint64_t set;
};

using Updates = std::vector<Update>;

Values values_held(const Program& program, const Label& field, unsigned steps);

/// Of a constant, a copy of a field, or a choice between such.
Values values_of(const Program& program, const llvm::Value& value, unsigned steps) {
  if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(&value)) return {number->getLimitedValue()};
  if (const auto* widened = llvm::dyn_cast<llvm::ZExtInst>(&value))
    return values_of(program, *widened->getOperand(0), steps);
  if (steps == 0) return {};
  if (const auto* copy = llvm::dyn_cast<llvm::LoadInst>(&value))
    return values_held(program, resolve(static_place(program.code(), *copy->getPointerOperand()), 1).label, steps - 1);
  if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(value)) return {};
  Values values;
  for (const llvm::Value* choice :
       llvm::drop_begin(llvm::cast<llvm::User>(value).operands(), llvm::isa<llvm::SelectInst>(value) ? 1 : 0)) {
    Values more = values_of(program, *choice, steps - 1);
    if (more.empty()) return {};
    values.merge(more);
  }
  return values;
}

/// What the instruction may do to the place. Empty if that is not known.
Updates updates_by(const Program& program, const llvm::Instruction& instruction, const llvm::Value& place,
                   unsigned steps) {
  const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
  if (store == nullptr || store->getPointerOperand() != &place) return {};
  const llvm::Value* value = store->getValueOperand();
  Updates updates;
  for (const std::uint64_t each : values_of(program, *value, steps)) updates.push_back({0, each});
  if (!updates.empty()) return updates;
  const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value);
  if (operation == nullptr || llvm::getLoadStorePointerOperand(operation->getOperand(0)) != &place) return {};
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operation->getOperand(1));
  if (number != nullptr && operation->getOpcode() == llvm::Instruction::Or) return {{~0ULL, number->getLimitedValue()}};
  if (number != nullptr && operation->getOpcode() == llvm::Instruction::And) return {{number->getLimitedValue(), 0}};
  return {};
}

std::optional<Updates> updates_of(const Program& program, const std::string& field, unsigned steps) {
  Updates updates;
  for (const auto& [name, facts] : program.functions()) {
    if (!program.field_use(name).written.contains(field)) continue;
    Program::Code& code = program.code();
    for (const llvm::Instruction& instruction :
         llvm::instructions(*code.body(*llvm::cast<llvm::Function>(code.by_symbol.lookup(name))).function)) {
      for (const llvm::Value* operand : instruction.operands()) {
        if (llvm::isa<llvm::LoadInst>(instruction) || field_named(code, instruction, *operand) != field) continue;
        const Updates more = updates_by(program, instruction, *operand, steps);
        if (more.empty()) return std::nullopt;
        updates.insert(updates.end(), more.begin(), more.end());
      }
    }
  }
  return updates;
}

/// Follows a value back through so many copies and choices.
Values values_held(const Program& program, const Label& field, unsigned steps) {
  if (!field.file_private || field.in_union || field.is_pointer || !field.bit_fields.empty() || field.field.empty() ||
      program.writes_unnamed(field.field))
    return {};
  const std::optional<Values> initial = initial_values(program, field);
  const std::optional<Updates> updates = initial ? updates_of(program, field.field, steps) : std::nullopt;
  if (!updates) return {};
  Values values = *initial;
  for (const Update& update : *updates) {
    if (update.kept == 0) values.insert(update.set);
  }
  // A flag, or a set of them, is left at 0 where it does not apply.
  const bool adds_bits = std::ranges::any_of(*updates, [](const Update& update) { return update.kept != 0; });
  if (initial->empty() && (adds_bits || values == Values{1})) values.insert(0);
  for (std::size_t known = 0; known != values.size() && values.size() <= most_values;) {
    known = values.size();
    for (const std::uint64_t value : Values(values)) {
      for (const Update& update : *updates) values.insert((value & update.kept) | update.set);
    }
  }
  return values.size() <= most_values && values != Values{0} ? values : Values();
}

}  // namespace

Values values_given(const Program& program, const Label& field) { return values_held(program, field, most_steps); }

std::set<std::string> constants_pointed_to(const Program& program, const Label& field) {
  Program::Code& code = program.code();
  const llvm::DICompositeType* record = code.structs.lookup(field.pointee);
  if (!field.file_private || record == nullptr) return {};
  std::set<std::string> names;
  for (const llvm::GlobalVariable& variable : code.module->globals()) {
    const llvm::DIType* type = stripped(place_of(code, variable).type);
    if (!holds(type, [&](const llvm::DIType& part) { return &part == record; })) continue;
    if (type != record || !variable.isConstant() || !variable.hasLocalLinkage()) return {};
    names.insert(code.symbol(variable));
  }
  return names;
}

}  // namespace pmu::review::inline symbolic
