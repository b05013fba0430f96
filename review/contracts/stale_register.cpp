// The contract that a register's field, once set from an event, does not depend on what it held.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "review/contracts/contracts.hpp"
#include "review/system/text.hpp"
#include "spec/field.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::constant;
using model::substitute;
using model::truth;

bool is_configuration(const std::string& field) {
  return field.starts_with("perf_event_attr.config") || field == "hw_perf_event.config";
}

/// What a field is set from.
enum class Source : std::uint8_t {
  event,
  event_or_its_tests,
  anything,
  any_lowest_bit,     ///< the range of a value may be unknown, but this bit surely lies in its field
  any_but_its_place,  ///< one word may hold both the value and the number of its field
};

bool is_any(Source source) { return source >= Source::anything; }

/// A register that is read, changed and written back.
struct Update {
  const Effect* read;
  const Effect* write;
  Term place;
  Term written;
  Term clean;  ///< what is written if it held 0
  Term dirty;  ///< and if it held all ones
  Term field;  ///< the bits that another event would set differently
  model::Substitution other_event;
};

std::vector<Term> shift_counts(Term written) {
  std::vector<Term> counts;
  for (const Term term : model::subterms(written)) {
    if ((term.op() == model::Op::shl || term.op() == model::Op::lshr) && !term[1].is_constant())
      counts.push_back(term[1]);
  }
  return counts;
}

/// An event's number that picks a bit, as in `1 << n`, sets no field.
model::Substitution other_event_for(World& world, Term written, Source source) {
  std::vector<Term> counts;
  for (const Term count : source == Source::any_but_its_place ? std::vector<Term>() : shift_counts(written))
    std::ranges::copy(value_inputs(count), std::back_inserter(counts));
  model::Substitution other;
  // Where bits are picked by number, neither does a test of the event that picks which.
  const bool with_tests = source == Source::anything || (source == Source::event_or_its_tests && counts.empty());
  for (const Term term : value_inputs(written, with_tests)) {
    const Input* input = world.find(term);
    if (input == nullptr || std::ranges::count(counts, term) != 0) continue;
    if (is_any(source) ? input->origin == Origin::device : !is_configuration(input->label->field)) continue;
    other[term] = model::input(fmt::format("another event's {}", term.id()), term.width());
  }
  return other;
}

/// Such as `get_reg` and `set_reg`, or `bus_read` and `bus_write`.
bool are_accessors(const std::string& reader, const std::string& writer) {
  return reader != writer && (replaced(reader, "get", "set") == writer || replaced(reader, "read", "write") == writer);
}

/// Outside functions that read and write one register, which their other arguments name.
bool reach_one_register(const Effect& read, const Effect& write) {
  return read.kind == Effect::Kind::call && read.result && are_accessors(read.channel, write.channel) &&
         std::ranges::equal(read.arguments, std::span(write.arguments).first(write.arguments.size() - 1));
}

/// What a read gives if the register began as all ones, after the writes to it that are like `write`.
Term fullest(const Summary& run, const Effect& read, const Effect& write) {
  const auto place_of = [](const Effect& each) {
    return each.kind == Effect::Kind::assembly || each.arguments.empty() ? Term() : each.arguments[0];
  };
  const unsigned width = read.result.width();
  Term held = constant(~Bits(0), width);
  model::Substitution earlier_reads;
  for (const Effect* each = run.effects.data(); each != &read; ++each) {
    if (each->channel == read.channel && place_of(*each) == place_of(read)) earlier_reads[each->result] = held;
    if (each->channel == write.channel && place_of(*each) == place_of(write))
      held = model::ite(each->guard, model::resize(substitute(each->arguments.back(), earlier_reads), width), held);
  }
  return held;
}

std::vector<Update> updates_of(World& world, const Summary& run, Source source) {
  std::vector<Update> updates;
  for (const Effect& write : run.effects) {
    // Which register assembly reaches is not known, so only the old code can show that it updates one.
    const bool by_assembly =
        write.kind == Effect::Kind::assembly && write.arguments.size() == 1 && !write.result && is_any(source);
    const bool by_call = write.kind == Effect::Kind::call && write.arguments.size() > 1 && is_any(source);
    if (write.kind != Effect::Kind::device_write && !by_assembly && !by_call) continue;
    const Term written = write.arguments.back();
    const Term place = by_assembly ? constant(std::hash<std::string>()(write.channel), 64) : write.arguments[0];
    for (const Effect& read : run.effects) {
      const bool same_register = by_assembly
                                     ? read.kind == Effect::Kind::assembly && read.arguments.empty() && read.result
                                 : by_call ? reach_one_register(read, write)
                                           : read.kind == Effect::Kind::device_read && read.arguments[0] == place;
      if (!same_register || &read > &write || !depends_on(written, read.result)) continue;
      // To work out a period from a count that the register holds is not to keep its bits.
      if (is_computed_from(written, read.result)) continue;
      const Term clean = substitute(written, {{read.result, constant(0, read.result.width())}});
      const Term dirty = substitute(written, {{read.result, fullest(run, read, write)}});
      model::Substitution other = other_event_for(world, clean, source);
      if (other.empty()) continue;
      // Only an event that writes the same register in the same way counts.
      Term comparable = substitute(write.guard, other) & model::eq(place, substitute(place, other));
      for (const Term count : source == Source::any_but_its_place ? shift_counts(clean) : std::vector<Term>())
        comparable = comparable & model::eq(count, substitute(count, other));
      const Term field =
          model::ite(comparable, (clean ^ substitute(clean, other)) & ~(dirty ^ substitute(dirty, other)),
                     constant(0, clean.width()));
      updates.push_back({&read, &write, place, written, clean, dirty, field, std::move(other)});
    }
  }
  return updates;
}

/// The bits where a value is too wide for the field that was cleared for it. `event_init` may rule those out.
Term spill_of(const Update& update) {
  model::Substitution none;
  model::Substitution all;
  for (const auto& [input, other] : update.other_event) {
    none[input] = constant(0, input.width());
    all[input] = constant(~Bits(0), input.width());
  }
  const Term span = substitute(update.clean, none) ^ substitute(update.clean, all);
  const Term kept = span & substitute(update.clean ^ update.dirty, none);
  const Term first = model::shl(span & ~kept, constant(1, span.width())) & kept;
  return ((kept + first) ^ kept) & kept;
}

/// A mask with gaps would pass for a second field.
Term has_low_masks(Subject& subject, Term value) {
  Term low = truth(true);
  for (const Term mask : masks_in(subject.inquiry, subject.setting, value)) low = low & is_low_mask(mask);
  return low;
}

Term is_stale(const Update& update) {
  return update.write->guard & ~spec::is_set_anew(word(update.clean), word(update.dirty), word(update.field)).value;
}

bool takes_event(const Program& program, const std::string& function) {
  return std::ranges::any_of(program.reachable(function), [&](const std::string& name) {
    return std::ranges::any_of(program.field_use(name).named, is_configuration);
  });
}

/// The bits of the update's register that the other side of the patch sets anew.
Term bits_set_anew(Subject& subject, const Update& update, const std::vector<Update>& others) {
  const unsigned width = update.written.width();
  Term bits = constant(0, width);
  for (const Update& other : others) {
    if (other.place != update.place) continue;
    const Term kept = other.clean ^ other.dirty;
    Term anew = model::resize(
        (other.clean ^ substitute(other.clean, other.other_event)) & ~kept & ~substitute(kept, other.other_event),
        width);
    // Code that is wrong itself may clear, by accident, where only too wide a value reaches.
    if (!subject.inquiry.plainly_never(is_stale(other))) anew = anew & ~spill_of(update);
    bits = bits | model::ite(other.write->guard, anew, constant(0, width));
  }
  return bits;
}

/// A caller may now clear the field. Or the function that updates it is as it was, and could keep a bit before as well.
bool is_not_the_patchs(Subject& subject, const Update& update, const std::vector<Update>& old_updates) {
  const Setting& setting = subject.setting;
  const auto gains_call = [&](const Function* caller) { return setting.gains_call(caller->name); };
  if (std::ranges::any_of(setting.after->callers(subject.name()), gains_call)) return true;
  const std::string& writer = update.write->function;
  const auto kept_a_bit = [&](const Update& old) {
    return old.place == update.place && old.read->function == writer && old.write->function == writer &&
           !subject.inquiry.plainly_never(is_stale(old));
  };
  const auto is_edited = [&](const std::string& name) { return setting.edits(name); };
  return std::ranges::none_of(setting.after->reachable(writer), is_edited) &&
         std::ranges::any_of(old_updates, kept_a_bit);
}

std::optional<Case> state_case(Subject& subject, const Summary& run, Source source) {
  std::vector<Update> updates = updates_of(subject.world(), run, source);
  // An edited callee that has the event at hand is judged by itself, and more clearly so.
  std::erase_if(updates, [&](const Update& update) {
    const std::string& writer = update.write->function;
    const std::set<std::string>& named = run.program->field_use(writer).named;
    return writer != subject.name() && subject.setting.edits(writer) && std::ranges::any_of(named, is_configuration);
  });
  Case side{.applies = truth(true), .fails = truth(false), .plausible = truth(false)};
  if (updates.empty()) return &run == subject.runs().back() || is_any(source) ? std::nullopt : std::optional(side);
  const bool is_paired = subject.runs().size() == 2;
  const bool is_old = is_paired && &run == subject.runs().front();
  const std::vector<Update> others =
      is_paired ? updates_of(subject.world(), *subject.runs()[is_old ? 1 : 0], source) : std::vector<Update>();
  for (const Update& update : updates) {
    const Term written = update.written;
    side.fails = side.fails | is_stale(update);
    for (const Term input : source == Source::any_lowest_bit ? value_inputs(written) : std::vector<Term>()) {
      if (const auto other = update.other_event.find(input); other != update.other_event.end())
        side.applies = side.applies & in_range(input, 0, 1) & in_range(other->second, 0, 1);
    }
    // The counterexample is a real run in which an old bit survives.
    Term surviving = (written ^ update.clean) & update.field;
    if (!is_paired) {
      // With no old code to go by, only a field that is never cleared counts.
      if (!subject.inquiry.plainly_never(update.write->guard & ~model::is_zero(spill_of(update)))) continue;
    } else if (is_old) {
      // A value that is too wide for its field is no failure of the old code's to fix.
      surviving = model::ite(has_low_masks(subject, update.clean),
                             surviving & ~spill_of(update) & bits_set_anew(subject, update, others),
                             constant(0, written.width()));
    } else {
      if (is_not_the_patchs(subject, update, others)) continue;
      // New code may rely on another step to clear what it sets.
      surviving = surviving & bits_set_anew(subject, update, others);
    }
    side.plausible = side.plausible | (is_stale(update) & ~model::is_zero(surviving));
  }
  side.explain = [updates](Describer& values, Finding& finding) {
    auto found = std::ranges::find_if(updates, [&](const Update& update) {
      return values(is_stale(update)) != 0 && values((update.written ^ update.clean) & update.field) != 0;
    });
    if (found == updates.end()) {
      finding.summary = "a value from the event may be wider than the field that is cleared for it";
      return;
    }
    const Term written = found->written;
    const Term right = (written & ~found->field) | (found->clean & found->field);
    finding.location = found->write->location;
    finding.counterexample = {
        {"register", found->write->kind == Effect::Kind::assembly ? found->write->shown : values.show(found->place)},
        {"held", values.show(found->read->result)}};
    values.list_inputs({written}, finding.counterexample, {found->read->result});
    add_value(finding.counterexample, "expected", fmt::format("{:#x}", values(right)));
    add_value(finding.counterexample, "actual", fmt::format("{:#x}", values(written)));
    finding.summary = fmt::format("the register held {:#x}: writes {:#x}, not {:#x}, since the field is not cleared",
                                  values(found->read->result), values(written), values(right));
    finding.conditions = {"an earlier event left bits set in the register"};
    finding.reproducer = values.program(finding.summary, {{"expected", right}, {"actual", written}});
  };
  return side;
}

bool uses_devices(const Program& program, const std::string& function) {
  const std::set<std::string> reachable = program.reachable(function);
  const auto calls = [&](std::string_view hook) {
    return std::ranges::any_of(reachable, [&](const std::string& name) {
      return std::ranges::any_of(program.function(name)->callees,
                                 [&](const std::string& callee) { return callee.starts_with(hook); });
    });
  };
  return calls("pmuproof_hook_read_") && calls("pmuproof_hook_write_");
}

bool calls_accessors(const Function& function) {
  return std::ranges::any_of(function.callees, [&](const std::string& reader) {
    return std::ranges::any_of(function.callees,
                               [&](const std::string& writer) { return are_accessors(reader, writer); });
  });
}

void state(Subject& subject) {
  const Program& program = *subject.setting.after;
  const bool edited = subject.setting.edits(subject.name());
  if (!edited && !(takes_event(program, subject.name()) && uses_devices(program, subject.name()))) return;
  // Other values, and bits that a test sets, may be meant to add up. Only old code that cleared them shows a field.
  const bool paired = subject.runs().size() == 2;
  const auto claim = [&](Source source) {
    subject.claim({.property = "field.stale",
                   .meaning = "a register's field that is set anew does not depend on what it held",
                   .only_if_kept = is_any(source)},
                  [&](const Summary& run) { return state_case(subject, run, source); });
  };
  claim(paired ? Source::event_or_its_tests : Source::event);
  std::vector<Finding>& findings = subject.result.findings;
  if (!paired || !edited) return;
  if (findings.empty()) claim(Source::anything);
  if (!findings.empty()) return;
  claim(Source::any_but_its_place);
  // That a value of unknown range may spill into the next field is no news.
  std::erase_if(findings, [](const Finding& each) { return each.status == Status::undecided; });
  if (!findings.empty()) return;
  claim(Source::any_lowest_bit);
  std::erase_if(findings, [](const Finding& each) { return each.status == Status::holds; });  // of one bit only
}

bool concerns(const Program& program, const std::string& function) {
  const Function& facts = *program.function(function);
  const auto reads_by_assembly = [&](const std::string& name) {
    return program.function(name) != nullptr && program.function(name)->reads_by_assembly;
  };
  return facts.reads_by_assembly || std::ranges::any_of(facts.callees, reads_by_assembly) ||
         uses_devices(program, function) || calls_accessors(facts);
}

}  // namespace

const Contract register_contract{"field.stale", concerns, state};

}  // namespace pmu::review::inline symbolic
