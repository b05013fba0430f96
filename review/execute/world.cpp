#include "review/execute/world.hpp"

#include <algorithm>

namespace pmu::review::inline symbolic {
namespace {

using model::Op;

constexpr std::uint64_t home_spacing = 0x100000;
/// How far container_of() may lead below a pointer's home.
constexpr std::uint64_t home_margin = 0x1000;

/// Room on each side of an object, for pointers outside it: `table[id - FIRST]` is `(table - FIRST) + id`.
std::uint64_t margin_for(unsigned pointer_width) { return pointer_width == 64 ? 0x100000 : 0x1000; }

// Unlike any constant that driver code adds to a pointer.
std::uint64_t first_object(unsigned pointer_width) { return pointer_width == 64 ? 0xffffa5a500000000 : 0xa5a50000; }
std::uint64_t first_home(unsigned pointer_width) { return pointer_width == 64 ? 0xffff888000000000 : 0x20000000; }

}  // namespace

const Object& World::object(Object::Kind kind, const std::string& name, std::uint64_t size) {
  const Object*& known = by_name_[{kind, name}];
  if (known == nullptr) {
    const std::uint64_t margin = margin_for(pointer_width_);
    // Generous, since the other side of the patch may have a longer array of this name, or one of unknown length.
    const std::uint64_t room = (2 * size / margin + 16) * margin;
    const std::uint64_t address = first_object(pointer_width_) + used_ + margin;
    used_ += room + margin;
    known = &objects_.emplace(address, Object{kind, name, address}).first->second;
  }
  return *known;
}

const Object* World::object_near(Bits address) const {
  const std::uint64_t first = first_object(pointer_width_);
  if (address < first || address >= first + used_) return nullptr;
  return &std::prev(objects_.upper_bound(static_cast<std::uint64_t>(address) + margin_for(pointer_width_)))->second;
}

Pointer World::split(Term address) const {
  Pointer pointer{.stem = address};
  if (address.is_constant()) {
    pointer = {.offset = static_cast<std::uint64_t>(address.value())};
  } else if (address.op() == Op::add && address[1].is_constant()) {
    pointer = {.stem = address[0], .offset = static_cast<std::uint64_t>(address[1].value())};
  }
  pointer.object = object_near(pointer.offset);
  if (pointer_width_ == 32) pointer.offset = static_cast<std::uint64_t>(static_cast<std::int32_t>(pointer.offset));
  return pointer;
}

Term World::declare(Term term, Input input) {
  if (inputs_.emplace(term, std::move(input)).second) {
    order_.push_back(term);
    first_named_.try_emplace(term.name(), term);
  }
  return term;
}

const Input* World::find(Term term) const {
  if (term.op() != Op::input) return nullptr;
  if (const auto found = inputs_.find(term); found != inputs_.end()) return &found->second;
  // Substitution gives an input new arguments; it is still the same kind of thing.
  const auto namesake = first_named_.find(term.name());
  return namesake == first_named_.end() ? nullptr : &inputs_.at(namesake->second);
}

std::uint64_t World::home(Term pointer) {
  const auto [entry, is_new] =
      homes_.try_emplace(pointer, first_home(pointer_width_) + residents_.size() * home_spacing);
  if (is_new) residents_.push_back(pointer);
  return entry->second;
}

Term World::resident_near(Bits address) const {
  const Bits index = (address + home_margin - first_home(pointer_width_)) / home_spacing;
  return index < residents_.size() ? residents_[static_cast<std::size_t>(index)] : Term();
}

Term World::bytes_of(Term value, std::uint64_t position, unsigned size) const {
  const auto skipped = static_cast<unsigned>(big_endian_ ? value.width() / 8 - position - size : position);
  return model::extract(value, skipped * 8, size * 8);
}

Term World::placed(Term piece, std::uint64_t position, unsigned total) const {
  const std::uint64_t skipped = big_endian_ ? total - position - piece.width() / 8 : position;
  return model::shl(model::resize(piece, total * 8), model::constant(Bits(skipped) * 8, total * 8));
}

Term widened(Term narrow, const Label& field) {
  const auto width = static_cast<unsigned>(field.end - field.start) * 8;
  return field.narrow_is_signed ? model::sign_extend(narrow, width) : model::resize(narrow, width);
}

Term World::contents(const Access& access, const Input& epoch) {
  const Pointer pointer = split(access.address);
  const auto id = [](Term term) { return term ? term.id() + 1 : 0; };
  // Cells never overlap, so that a union's members agree on the bytes that they share.
  auto& cells = cells_[{epoch.origin, epoch.channel, id(epoch.occurrence), id(pointer.stem)}];
  const auto start = static_cast<std::int64_t>(pointer.offset);
  const std::int64_t end = start + access.size;
  const auto end_of = [](const auto& cell) { return cell->first + cell->second.width() / 8; };

  Term value = model::constant(0, access.size * 8);
  for (std::int64_t at = start; at < end;) {
    const auto next = cells.upper_bound(at);
    auto cell = next == cells.begin() ? cells.end() : std::prev(next);
    if (cell == cells.end() || end_of(cell) <= at) {
      const auto size = static_cast<unsigned>((next == cells.end() ? end : std::min(end, next->first)) - at);
      Input input = epoch;
      input.address = access.address + address(static_cast<std::uint64_t>(at - start));
      input.label = access.label;
      std::vector<Term> arguments{input.address};
      if (epoch.occurrence) arguments.push_back(epoch.occurrence);
      const std::string name = "memory " + std::to_string(static_cast<int>(epoch.origin)) + epoch.channel + " " +
                               access.label->field + " " + std::to_string(size);
      const Label& label = *access.label;
      const unsigned bits = label.narrow_bits != 0 && size == label.end - label.start ? label.narrow_bits : size * 8;
      const Term unknown = declare(model::input(name, bits, std::move(arguments)), std::move(input));
      cell = cells.emplace(at, bits == size * 8 ? unknown : widened(unknown, label)).first;
    }
    const auto size = static_cast<unsigned>(std::min(end, end_of(cell)) - at);
    const Term piece = bytes_of(cell->second, static_cast<std::uint64_t>(at - cell->first), size);
    value = value | placed(piece, static_cast<std::uint64_t>(at - start), access.size);
    at += size;
  }
  return value;
}

}  // namespace pmu::review::inline symbolic
