#include "review/contracts/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "review/system/lists.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Op;

constexpr std::size_t most_inputs_shown = 12;

}  // namespace

std::string number(Bits value) { return value < 10000 ? fmt::format("{}", value) : fmt::format("{:#x}", value); }

std::string signed_number(Bits value, unsigned width) {
  return value >> (width - 1) != 0 ? "-" + number(-value & model::all_ones(width)) : number(value);
}

void add_value(NamedValues& values, const std::string& name, std::string value) {
  std::string unique = name;
  const auto taken = [&] { return std::ranges::find(values, unique, &NamedValues::value_type::first) != values.end(); };
  for (unsigned count = 2; taken(); ++count) unique = fmt::format("{} ({})", name, count);
  values.emplace_back(std::move(unique), std::move(value));
}

std::string Describer::name_of(Term pointer) {
  const std::string& name = world_.find(pointer)->label->name;
  const std::size_t earlier = add_once(pointers_shown_[name], pointer);
  return earlier == 0 ? name : fmt::format("{} ({})", name, earlier + 1);
}

std::string Describer::show(Term term, bool is_signed) {
  const Bits value = values_(term);
  const auto plus = [](const std::string& base, Bits offset) {
    return offset == 0 ? base : base + " + " + number(offset);
  };
  if (term.width() == world_.pointer_width()) {
    if (const Object* object = world_.object_near(value); object != nullptr && value >= object->address) {
      if (object->kind == Object::Kind::local) return "the address of a local";
      return plus(object->name.starts_with('"') ? object->name : "&" + object->name, value - object->address);
    }
    if (const Term pointer = world_.resident_near(value)) {
      const std::string name = name_of(pointer);
      const Bits home = world_.home(pointer);
      return value >= home ? plus(name, value - home) : name + " - " + number(home - value);
    }
  }
  return is_signed ? signed_number(value, term.width()) : number(value);
}

std::vector<Term> Describer::deciding(const std::vector<Term>& terms) {
  std::vector<Term> inputs;
  std::unordered_set<Term> seen;
  for (std::vector<Term> pending(terms.rbegin(), terms.rend()); !pending.empty();) {
    const Term term = pending.back();
    pending.pop_back();
    if (!term || !seen.insert(term).second) continue;
    if (term.op() == Op::ite) {
      pending.insert(pending.end(), {term[0], term[values_(term[0]) != 0 ? 1 : 2]});
      continue;
    }
    const bool connective = term.width() == 1 && (term.op() == Op::bit_and || term.op() == Op::bit_or);
    if (connective && (values_(term) != 0) == (term.op() == Op::bit_or)) {
      pending.push_back(term[values_(term[0]) == values_(term) ? 0 : 1]);
      continue;
    }
    const Input* input = world_.find(term);
    if (input != nullptr) inputs.push_back(term);
    if (input == nullptr || !input->occurrence)
      pending.insert(pending.end(), term.operands().begin(), term.operands().end());
  }
  return inputs;
}

void Describer::list_inputs(const std::vector<Term>& terms, NamedValues& shown, const std::vector<Term>& except) {
  std::vector<Term> inputs = deciding(terms);
  std::erase_if(inputs, [&](Term term) {
    const Input& input = *world_.find(term);
    const bool says_nothing = input.label->is_pointer
                                  ? values_(term) == world_.home(term)
                                  : input.origin == Origin::unset || input.origin == Origin::garbage ||
                                        input.channel.starts_with("pmuproof_this_cpu") ||
                                        (input.origin == Origin::interference && values_(term) == 0);
    return says_nothing || std::ranges::find(except, term) != except.end();
  });
  // A long list keeps the inputs that are not 0, and the first of the others.
  std::size_t zeros_allowed =
      most_inputs_shown -
      std::min<std::size_t>(most_inputs_shown, static_cast<std::size_t>(std::ranges::count_if(
                                                   inputs, [&](Term term) { return values_(term) != 0; })));
  bool left_out = false;
  for (const Term term : inputs) {
    const Label& label = *world_.find(term)->label;
    if (values_(term) == 0 && zeros_allowed == 0) {
      left_out = true;
      continue;
    }
    if (values_(term) == 0) --zeros_allowed;
    if (label.bit_fields.empty() || values_(term) == 0 || world_.big_endian()) {
      add_value(shown, label.name, label.is_pointer && values_(term) == 0 ? "NULL" : show(term, label.is_signed));
      continue;
    }
    for (const Label::BitField& field : label.bit_fields) {
      const Bits value = values_(term) >> field.low & model::all_ones(field.width);
      if (value != 0) add_value(shown, field.name, number(value));
    }
  }
  if (left_out) add_value(shown, "all else", "0");
}

}  // namespace pmu::review::inline symbolic
