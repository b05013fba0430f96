// Locals, loads and stores.
#include "review/execute/executor.hpp"

namespace pmu::review::inline symbolic {
namespace {

constexpr std::uint64_t largest_block = 2048;
constexpr unsigned deepest_recall = 5;

/// Of the stores in this function. Those in models/atomics.h are updates, unless they only set a cell or a local.
Atomicity atomicity_in(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  if (!name.consume_front(model_prefix) || (!name.starts_with("atomic") && !name.starts_with("local")) ||
      name.ends_with("_set") || name.ends_with("_try_cmpxchg"))
    return Atomicity::none;
  return function.getReturnType()->isVoidTy() ? Atomicity::update : Atomicity::ordered_update;
}

}  // namespace

/// Locals are numbered among the live ones of their size, so that names and unrelated locals do not move them.
Executor::Value Executor::local(Frame& owner, const llvm::AllocaInst& variable) {
  if (variable.isArrayAllocation()) throw Unmodelled("an array of variable length");
  const std::uint64_t size = code_.stride(variable.getAllocatedType());
  const Object* object = nullptr;
  for (unsigned number = 0; object == nullptr || live_locals_.contains(object); ++number) {
    object = &world_.object(Object::Kind::local, std::to_string(size) + "/" + std::to_string(number), size);
  }
  live_locals_.insert(object);
  owner.locals.insert(object);
  summary_.local_addresses.try_emplace(descend(owner.calls, &variable), object->address);
  const llvm::StringRef name = owner.body->names.lookup(&variable);
  Place place{.type = owner.body->local_types.lookup(&variable),
              .object = (name.empty() ? variable.getName() : name).str()};
  return {world_.address(object->address), std::make_shared<const Place>(std::move(place))};
}

Access Executor::access_to(const Value& pointer, unsigned size, const llvm::DIType** type) {
  Resolved resolved = resolve(pointer.place ? *pointer.place : Place{.object = "memory"}, size);
  if (type != nullptr) *type = resolved.type;
  if (const auto field = code_.resized.find(resolved.label.field); field != code_.resized.end()) {
    resolved.label.narrow_bits = field->second.narrow_bits;
    resolved.label.narrow_is_signed = field->second.narrow_is_signed;
    resolved.label.end = resolved.label.start + field->second.wide_bits / 8;
  }
  const Term address = state_.path.narrowed(pointer.term);
  const Pointer parts = world_.split(address);
  if (parts.object == nullptr) {
    for (const auto& [condition, candidate] : memory_.cases(address)) {
      const Pointer choice = world_.split(candidate);
      if (choice.object != nullptr) continue;
      for (const Term part : model::summands(choice.stem ? choice.stem : world_.address(0))) {
        const Input* input = world_.find(part);
        if (part.is(0) || (input != nullptr && input->label->is_pointer)) dereference(condition, part);
      }
    }
  }
  return {address, size, std::make_shared<const Label>(std::move(resolved.label))};
}

void Executor::dereference(Term condition, Term pointer) {
  if (!dereferenced_.insert({pointer.id(), (state_.path.condition() & condition).id()}).second) return;
  summary_.pointers.push_back(pointer);
  trap(Trap::Kind::null, condition & model::is_zero(pointer), pointer);
}

Executor::Value Executor::load(const Value& pointer, llvm::Type* type) {
  if (pointer.choice) return on_each_arm(pointer, [&](const Value& arm) { return load(arm, type); });
  const llvm::DIType* described = nullptr;
  Access access = access_to(pointer, static_cast<unsigned>(code_.layout().getTypeStoreSize(type)), &described);
  if (type->isPointerTy() && !access.label->is_pointer) {
    Label label = *access.label;
    label.is_pointer = true;
    access.label = std::make_shared<const Label>(std::move(label));
  }
  const Term value = state_.path.narrowed(memory_.load(state_.memory, access));
  summary_.loads.push_back({access, summary_.effects.size()});
  if (!type->isPointerTy()) return {model::resize(value, code_.term_width(type))};
  Place target = target_of(access.label->name, described);
  target.origin = access.label->field;
  const bool names_fields = llvm::isa_and_nonnull<llvm::DICompositeType>(stripped(target.type));
  const Value loaded{value, std::make_shared<const Place>(std::move(target))};
  return names_fields ? loaded : recalled(loaded, deepest_recall);
}

void Executor::store(const Value& pointer, Term value, bool is_volatile) {
  on_each_arm(pointer, [&](const Value& arm) {
    const Access access = access_to(arm, value.width() / 8);
    const auto& escaping = memory_.locals_in(value);
    escaped_locals_.insert(escaping.begin(), escaping.end());
    // First, since a store that cannot be modelled must not be on record.
    state_.memory = memory_.store(state_.memory, access, value);
    record({.kind = Effect::Kind::store,
            .channel = "store",
            .shown = access.label->name,
            .arguments = {value},
            .access = access,
            .is_volatile = is_volatile,
            .atomicity = atomicity_in(*frame_->body->function)});
    return Value();
  });
}

/// Field by field, so that later accesses find stores of their own shape.
bool Executor::run_block_operation(const llvm::CallBase& call, BlockOperation operation) {
  const Term length = term_of(*call.getArgOperand(2));
  if (!length.is_constant() || length.value() > largest_block) return false;
  const Value target = value_of(*call.getArgOperand(0));
  const Value source = value_of(*call.getArgOperand(1));
  if (operation == BlockOperation::copy) {
    const Term gap = target.term - source.term;
    if (gap.is_constant() && !gap.is(0) && std::min(gap.value(), (world_.address(0) - gap).value()) < length.value())
      throw Unmodelled("a memcpy() between blocks that overlap");
  }
  const auto at = [this](const Value& start, std::uint64_t offset) {
    return on_each_arm(start, [&](const Value& arm) {
      Place place = arm.place ? *arm.place : Place{.object = "memory"};
      place.offset += static_cast<std::int64_t>(offset);
      return Value{arm.term + world_.address(offset), std::make_shared<const Place>(std::move(place))};
    });
  };
  // Its length and offsets are those of the new layout.
  for (const Value* block : {&target, &source}) {
    if (!block->place || !code_.holds_moved_fields(block->place->type) || length.is(0)) continue;
    const auto field = [&](Bits offset) {
      return resolve(*at(*block, static_cast<std::uint64_t>(offset)).place, 1).label.field;
    };
    if (block->place->members.empty() || field(0) != field(length.value() - 1))
      throw Unmodelled("a copy or fill of a struct whose fields moved");
  }
  std::vector<std::pair<Value, Term>> pieces;
  for (std::uint64_t offset = 0; offset < length.value();) {
    const Value piece = at(target, offset);
    const unsigned scalar = resolve(*piece.place, 1).bytes_left;
    const auto size = std::min({scalar == 0 ? 8U : scalar, static_cast<unsigned>(length.value() - offset),
                                8U - static_cast<unsigned>(offset % 8)});
    if (operation != BlockOperation::fill) {
      pieces.emplace_back(piece, load(at(source, offset), llvm::IntegerType::get(code_.context, size * 8)).term);
    } else {
      const Term byte = model::resize(model::resize(source.term, 8), size * 8);
      pieces.emplace_back(piece, byte * model::constant(model::all_ones(size * 8) / 0xff, size * 8));
    }
    offset += size;
  }
  for (const auto& [piece, value] : pieces) store(piece, value);
  return true;
}

/// The nth use of a channel gives the same unknown on both sides of a patch, whatever else came before it.
/// The count lives in memory, where it is merged at joins like everything else.
Term Executor::next_occurrence(const std::string& channel) {
  static const auto label = std::make_shared<const Label>();
  const Access counter{world_.address(world_.object(Object::Kind::counter, channel).address), 2, label};
  const Term count = state_.path.narrowed(memory_.load(state_.memory, counter));
  state_.memory = memory_.store(state_.memory, counter, count + model::constant(1, 16));
  return count;
}

}  // namespace pmu::review::inline symbolic
