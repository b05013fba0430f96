#include "review/execute/memory.hpp"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>

namespace pmu::review::inline symbolic {
namespace {

using model::Op;

constexpr std::size_t most_cases = 48;
constexpr std::size_t most_reads = 500'000;

bool is_kind(const Pointer& pointer, Object::Kind kind) {
  return pointer.object != nullptr && pointer.object->kind == kind;
}

bool share_union(const Label& a, const Label& b) {
  const auto owner = [](const Label& label) { return std::string_view(label.field).substr(0, label.field.find('.')); };
  return a.in_union && b.in_union && a.start < b.end && b.start < a.end && owner(a) == owner(b);
}

}  // namespace

/// By the state, the address's id and the size.
struct Memory::Reads : llvm::DenseMap<std::tuple<Snapshot, std::uint32_t, unsigned>, Term> {};

Memory::Memory(World& world, Constants constants)
    : world_(world), constants_(std::move(constants)), read_(std::make_unique<Reads>()) {}
Memory::~Memory() = default;

std::vector<std::pair<Term, Term>> Memory::cases(Term address) const {
  const auto chooses_pointer = [this](Term part) {
    for (; part.op() == Op::ite; part = part[2]) {
      for (const Term arm : {part[1], part[2]}) {
        const Pointer pointer = world_.split(arm);
        const Input* input = pointer.stem ? world_.find(pointer.stem) : nullptr;
        if (pointer.object != nullptr || (input != nullptr && input->label->is_pointer)) return true;
      }
    }
    return false;
  };
  std::vector<std::pair<Term, Term>> found{{model::truth(true), address}};
  for (std::size_t index = 0; index < found.size();) {
    const auto [condition, candidate] = found[index];
    std::vector<Term> parts = model::summands(candidate);
    auto choice = std::ranges::find_if(parts, chooses_pointer);
    const Pointer pointer = world_.split(candidate);
    if (choice == parts.end() && pointer.object == nullptr && pointer.stem && pointer.stem.op() == Op::ite) {
      choice = std::ranges::find(parts, pointer.stem);
    }
    if (choice == parts.end()) {
      ++index;
      continue;
    }
    if (found.size() == most_cases) return {{model::truth(true), address}};
    const Term split = *choice;
    parts.erase(choice);
    Term rest = world_.address(0);
    for (const Term part : parts) rest = rest + part;
    found[index] = {condition & split[0], split[1] + rest};
    found.emplace_back(condition & ~split[0], split[2] + rest);
  }
  return found;
}

const std::set<const Object*>& Memory::locals_in(Term value) {
  if (const auto known = locals_.find(value); known != locals_.end()) return known->second;
  std::set<const Object*> found;
  if (value.is_constant()) {
    const Object* object = world_.object_near(value.value());
    if (object != nullptr && object->kind == Object::Kind::local) found.insert(object);
  } else if (value.op() != Op::input && value.width() >= world_.pointer_width()) {
    for (const Term operand : value.operands()) {
      const auto& inner = locals_in(operand);
      found.insert(inner.begin(), inner.end());
    }
  }
  return locals_.emplace(value, std::move(found)).first->second;
}

Pointer Memory::checked(Term address) {
  const Pointer pointer = world_.split(address);
  if (pointer.stem && !locals_in(pointer.stem).empty()) throw Unmodelled("arithmetic on the address of a local");
  return pointer;
}

Term Memory::load(Snapshot state, const Access& access) {
  Term value;
  for (const auto& [condition, address] : cases(access.address)) {
    const Term loaded = read(state, {address, access.size, access.label});
    value = value ? model::ite(condition, loaded, value) : loaded;
  }
  return value;
}

Snapshot Memory::store(Snapshot state, const Access& access, Term value) {
  for (const auto& [condition, address] : cases(access.address)) {
    const Snapshot stored = &states_.emplace_back(MemoryState{.kind = MemoryState::Kind::store,
                                                              .earlier = state,
                                                              .value = value,
                                                              .access = {address, access.size, access.label},
                                                              .pointer = checked(address)});
    state = join(condition, stored, state);
  }
  return state;
}

Snapshot Memory::join(Term condition, Snapshot if_true, Snapshot if_false) {
  if (if_true == if_false || condition.is_true()) return if_true;
  return &states_.emplace_back(
      MemoryState{.kind = MemoryState::Kind::join, .earlier = if_true, .otherwise = if_false, .value = condition});
}

Snapshot Memory::overwrite(Snapshot state, Input epoch, bool shared, std::set<const Object*> locals) {
  if (!shared && locals.empty()) return state;
  return &states_.emplace_back(MemoryState{.kind = MemoryState::Kind::overwrite,
                                           .earlier = state,
                                           .epoch = std::move(epoch),
                                           .overwrites_shared = shared,
                                           .locals = std::move(locals)});
}

bool Memory::share_base(const Pointer& a, const Pointer& b) const {
  if (a.object != nullptr || b.object != nullptr) return a.object == b.object;
  if (!a.stem || !b.stem) return false;
  const std::vector<Term> others = model::summands(b.stem);
  return std::ranges::any_of(model::summands(a.stem), [&](Term part) {
    const Input* input = world_.find(part);
    return input != nullptr && input->label->is_pointer && std::ranges::find(others, part) != others.end();
  });
}

void Memory::may_point_into(Term pointer, const std::set<const Object*>& locals) {
  if (!locals.empty()) handed_back_[pointer].insert(locals.begin(), locals.end());
}

std::set<const Object*> Memory::locals_behind(Term value) const {
  std::set<const Object*> found;
  if (handed_back_.empty() || value.width() != world_.pointer_width()) return found;
  for (const auto& [condition, address] : cases(value)) {
    for (const Term part : model::summands(address)) {
      if (const auto known = handed_back_.find(part); known != handed_back_.end())
        found.insert(known->second.begin(), known->second.end());
    }
  }
  return found;
}

/// A number that a summarised loop advances is an index, unless it is the whole address.
bool Memory::may_reach(const Pointer& pointer, const Object* local) const {
  if (!pointer.stem || pointer.object != nullptr) return false;
  return std::ranges::any_of(model::summands(pointer.stem), [&](Term part) {
    const Input* input = world_.find(part);
    if (input != nullptr && input->origin == Origin::loop && !input->label->is_pointer && part != pointer.stem)
      return false;
    const auto known = handed_back_.find(part);
    return known != handed_back_.end() && known->second.contains(local);
  });
}

bool Memory::affects(const MemoryState& state, const Access& access, const Pointer& pointer) const {
  if (state.kind == MemoryState::Kind::join) return true;
  if (state.kind == MemoryState::Kind::overwrite) {
    if (is_kind(pointer, Object::Kind::local)) return state.locals.contains(pointer.object);
    return state.overwrites_shared && !is_kind(pointer, Object::Kind::counter);
  }
  const Pointer& stored = state.pointer;
  if (stored.stem == pointer.stem) {
    return pointer.offset - stored.offset < state.access.size || stored.offset - pointer.offset < access.size;
  }
  if (is_kind(pointer, Object::Kind::counter) || is_kind(stored, Object::Kind::counter)) return false;
  const Label& a = *access.label;
  const Label& b = *state.access.label;
  if (share_base(pointer, stored)) {
    return a.field == b.field || a.field.empty() || b.field.empty() || (a.in_union && b.in_union);
  }
  if (pointer.object != nullptr && stored.object != nullptr) return false;
  if (is_kind(pointer, Object::Kind::local) || is_kind(stored, Object::Kind::local)) {
    return may_reach(pointer, stored.object) || may_reach(stored, pointer.object);
  }
  return a.field == b.field ? !a.field.empty() || access.size == state.access.size : share_union(a, b);
}

Term Memory::read(Snapshot state, const Access& access) {
  const Pointer pointer = checked(access.address);
  if (is_kind(pointer, Object::Kind::symbol)) {
    if (const Term fixed = constants_(access, pointer)) return fixed;
  }
  return read_at(state, access, pointer);
}

Term Memory::read_at(Snapshot state, const Access& access, const Pointer& pointer) {
  while (state != nullptr && !affects(*state, access, pointer)) state = state->earlier;
  if (state == nullptr) {
    if (is_kind(pointer, Object::Kind::counter)) return model::constant(0, access.size * 8);
    return world_.contents(access,
                           {.origin = is_kind(pointer, Object::Kind::local) ? Origin::garbage : Origin::memory});
  }
  const std::tuple key(state, access.address.id(), access.size);
  if (const Term known = read_->lookup(key)) return known;
  if (read_->size() > most_reads) throw Unmodelled("too many memory accesses");
  Term value;
  switch (state->kind) {
    case MemoryState::Kind::overwrite:
      value = world_.contents(access, state->epoch);
      // A call may leave in one local a pointer into another.
      if (access.label->is_pointer && access.label->whole_variable && is_kind(pointer, Object::Kind::local) &&
          state->epoch.origin == Origin::overwritten) {
        std::set<const Object*> others = state->locals;
        others.erase(pointer.object);
        may_point_into(value, others);
      }
      break;
    case MemoryState::Kind::store: value = read_over_store(*state, access, pointer); break;
    case MemoryState::Kind::join: {
      const Term if_true = read_at(state->earlier, access, pointer);
      value = model::ite(state->value, if_true, read_at(state->otherwise, access, pointer));
    }
  }
  return (*read_)[key] = value;
}

Term Memory::read_over_store(const MemoryState& store, const Access& access, const Pointer& pointer) {
  const unsigned stored_size = store.access.size;
  if (store.pointer.stem == pointer.stem) {
    const std::uint64_t position = pointer.offset - store.pointer.offset;
    if (position < stored_size && position + access.size <= stored_size) {
      return world_.bytes_of(store.value, position, access.size);
    }
    const auto head = static_cast<unsigned>(position < stored_size ? stored_size - position : -position);
    const Term first = read(&store, {access.address, head, access.label});
    const Term rest = read(&store, {access.address + world_.address(head), access.size - head, access.label});
    return world_.placed(first, 0, access.size) | world_.placed(rest, head, access.size);
  }
  const Term older = read_at(store.earlier, access, pointer);
  if (stored_size == access.size && access.label->field == store.access.label->field) {
    return model::ite(model::eq(access.address, store.access.address), store.value, older);
  }
  Term value = model::constant(0, access.size * 8);
  for (unsigned index = 0; index < access.size; ++index) {
    const Term position = access.address + world_.address(index) - store.access.address;
    Term byte = world_.bytes_of(older, index, 1);
    for (unsigned source = 0; source < stored_size; ++source) {
      byte = model::ite(model::eq(position, world_.address(source)), world_.bytes_of(store.value, source, 1), byte);
    }
    value = value | world_.placed(byte, index, access.size);
  }
  return value;
}

}  // namespace pmu::review::inline symbolic
