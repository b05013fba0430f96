#include "review/contracts/extraction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "review/contracts/inlining.hpp"
#include "review/contracts/terms.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Op;

/// Also of a field in which the driver keeps a copy of the word.
std::optional<unsigned> config_word(const Program& program, const std::string& held_in) {
  const std::string field = program.origin_of(held_in);
  constexpr std::string_view owner = "perf_event_attr.";
  if (!field.starts_with(owner)) return std::nullopt;
  const auto* found = std::ranges::find(config_names, field.substr(owner.size()));
  return found == std::end(config_names) ? std::nullopt : std::optional(static_cast<unsigned>(found - config_names));
}

std::optional<Format> format_in(std::string_view symbol) {
  return symbol.starts_with('"') ? parse_format(symbol.substr(1, symbol.size() - 2)) : std::nullopt;
}

/// The format is a string in the attribute, or the one that its `show` function prints.
std::optional<Format> format_of(const Program& program, const Global::Part& part) {
  const Function* show = program.function(part.symbol);
  if (show == nullptr) return format_in(part.symbol);
  std::optional<Format> only;
  for (const std::string& symbol : show->globals) {
    const std::optional<Format> format = format_in(symbol);
    if (format && only) return std::nullopt;
    if (format) only = format;
  }
  return only;
}

/// Bits of a config word, all moved up by `shift`.
struct Selection {
  Term word;
  u64 mask;
  int shift;

  u64 origin_of(Bits positions) const {
    return static_cast<u64>(shift >= 0 ? positions >> shift : positions << -shift);
  }
};

std::optional<Selection> step(Term term, Selection from) {
  const bool by_constant = term.operands().size() == 2 && term[1].is_constant();
  if (term.op() == Op::bit_and && by_constant) {
    from.mask &= from.origin_of(term[1].value());
  } else if (is_shift(term.op()) && by_constant && term[1].value() < 64) {
    from.shift += static_cast<int>(term[1].value()) * (term.op() == Op::shl ? 1 : -1);
  } else if (term.op() != Op::trunc && term.op() != Op::zext && term.op() != Op::sext) {
    return std::nullopt;
  }
  if (std::abs(from.shift) >= 64) return std::nullopt;
  from.mask &= from.origin_of(model::all_ones(std::min(term.width(), 64U)));
  return from;
}

bool tests_for_zero(Term flag, Term value) {
  while (flag.op() == Op::zext || flag.op() == Op::bit_not) flag = flag[0];
  return flag.op() == Op::eq && flag[0] == value && flag[1].is(0);
}

}  // namespace

std::map<std::string, Advertised> advertised_fields(const Program& program) {
  std::map<std::string, Advertised> fields;
  for (const auto& [symbol, global] : program.globals()) {
    std::string name;
    for (const Global::Part& part : global.parts) {
      const std::optional<Format> format = format_of(program, part);
      if (!format && part.symbol.starts_with('"')) name = part.symbol.substr(1, part.symbol.size() - 2);
      if (!format || name.empty()) continue;
      std::string key = global.literal ? name : symbol + " " + name;
      for (unsigned twin = 2; fields.contains(key); ++twin) key = fmt::format("{}#{}", name, twin);
      fields[key] = {std::exchange(name, ""), *format, global.location};
    }
  }
  return fields;
}

bool names_config_word(const Program& program, const std::string& function) {
  return std::ranges::any_of(program.field_use(function).named,
                             [&](const std::string& field) { return config_word(program, field).has_value(); });
}

const Summary& run_for_extractions(Inquiry& inquiry, const Program& program, const std::string& function) {
  std::set<std::string> wanted = program.reachable(function);
  std::erase_if(wanted, [&](const std::string& name) { return !names_config_word(program, name); });
  return inquiry.run(program, function, {.rounds = 1, .summarise = summarise_all_but(program, wanted)});
}

std::vector<Extraction> extractions(World& world, const Summary& run) {
  std::vector<Term> roots = run.tests;
  if (run.result) roots.push_back(run.result);
  for (const Effect& effect : run.effects) roots.insert(roots.end(), effect.arguments.begin(), effect.arguments.end());

  std::unordered_map<Term, Selection> selections;
  std::vector<Term> used = roots;
  for (const Term term : model::subterms(roots)) {
    const Input* input = world.find(term);
    if (input != nullptr && term.width() == 64 && config_word(*run.program, input->label->field)) {
      selections.emplace(term, Selection{term, ~u64{0}, 0});
      continue;
    }
    // After a loop or a call, a word is a choice between what it was and what may have overwritten it.
    if (term.op() == Op::ite && selections.contains(term[1]) && selections.contains(term[2])) {
      const Selection first = selections.at(term[1]);
      const Selection second = selections.at(term[2]);
      if (first.mask == second.mask && first.shift == second.shift &&
          world.find(first.word)->label->field == world.find(second.word)->label->field) {
        selections.emplace(term, first.word.id() < second.word.id() ? first : second);
        used.push_back(term[0]);
        continue;
      }
    }
    // A default may stand in for a field.
    if (term.op() == Op::ite && term[1].is_constant() != term[2].is_constant()) {
      if (const auto chosen = selections.find(term[term[1].is_constant() ? 2 : 1]); chosen != selections.end()) {
        selections.emplace(term, Selection(chosen->second));
        used.push_back(term[0]);
        continue;
      }
    }
    const auto from = term.operands().empty() || input != nullptr ? selections.end() : selections.find(term[0]);
    if (const auto next = from != selections.end() ? step(term, from->second) : std::nullopt) {
      selections.emplace(term, *next);
    } else {
      used.insert(used.end(), term.operands().begin(), term.operands().end());
    }
  }
  std::vector<Extraction> found;
  for (const Term term : used) {
    const auto selection = selections.find(term);
    if (selection == selections.end()) continue;
    const Format format{*config_word(*run.program, world.find(selection->second.word)->label->field),
                        selection->second.mask};
    if (std::ranges::find(found, format, &Extraction::format) == found.end())
      found.push_back({format, selection->second.word, term, run.result && tests_for_zero(run.result, term)});
  }
  return found;
}

bool may_bound(World& world, const Summary& run, const Format& field, u64 value) {
  const std::vector<Extraction> all = extractions(world, run);
  const auto whole = std::ranges::find(all, field, &Extraction::format);
  const auto bounds = [&](Term test) {
    if (test.operands().size() != 2 || (test[0] != whole->value && test[1] != whole->value)) return false;
    const Term other = test[test[0] == whole->value ? 1 : 0];
    if (test.op() == Op::ult || test.op() == Op::slt) return other.is_constant() && other.value() <= value;
    const auto is_setting = [&](Term input) {
      return config_word(*run.program, world.find(input)->label->field).has_value();
    };
    return test.op() == Op::eq && !other.is_constant() && std::ranges::none_of(value_inputs(other), is_setting);
  };
  return whole != all.end() && std::ranges::any_of(model::subterms(run.tests), bounds);
}

std::string format_text(const Format& format) {
  std::vector<std::string> ranges;
  for (u64 rest = format.mask; rest != 0;) {
    const int low = std::countr_zero(rest);
    const int high = low + std::countr_one(rest >> low) - 1;
    ranges.push_back(low == high ? fmt::format("{}", low) : fmt::format("{}-{}", low, high));
    rest &= ~u64{1} << high;
  }
  return fmt::format("{}:{}", config_names[format.word], fmt::join(ranges, ","));
}

}  // namespace pmu::review::inline symbolic
