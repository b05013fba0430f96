#include "review/contracts/reading.hpp"

#include <algorithm>

#include "spec/counter.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::constant;
using model::Op;
using model::substitute;
using model::truth;

bool depends_on_any(Term term, const std::vector<Term>& inputs) {
  return std::ranges::any_of(model::inputs_of(term),
                             [&](Term input) { return std::ranges::count(inputs, input) != 0; });
}

/// Over the choices that other state makes, and not the counter's readings.
Term over_settings(Term root, const std::vector<Term>& counted, const std::function<Term(Term)>& change) {
  return over_choices(root, change, [&](Term condition) { return !depends_on_any(condition, counted); });
}

/// Takes off a final product, quotient or shift by something that is not read from the counter.
Term unscaled(Term root, const std::vector<Term>& counted) {
  const auto counts = [&](Term term) { return depends_on_any(term, counted); };
  return over_settings(root, counted, [&](Term added) {
    if (added.op() == Op::mul && counts(added[0]) != counts(added[1]))
      return unscaled(added[counts(added[0]) ? 0 : 1], counted);
    const bool shifts_back = added.op() == Op::lshr && (added[0].op() == Op::sub || added[0].op() == Op::shl);
    const bool scales = added.op() == Op::udiv || added.op() == Op::shl || (added.op() == Op::lshr && !shifts_back);
    return scales && !counts(added[1]) ? unscaled(added[0], counted) : added;
  });
}

Term adds_to(Term count, Term results) {
  return over_choices(results, [&](Term result) {
    return depends_on(result, count) ? model::eq(result, count + substitute(result, {{count, word_constant(0)}}))
                                     : truth(false);
  });
}

/// What the stores put there, but for the constants with which a driver restarts its counter, and what was there.
Term stored_reading(const std::vector<const Effect*>& stores, Term previous) {
  Term value;
  for (const Effect* store : stores) {
    if (store->arguments[0].is_constant() || store->arguments[0] == previous) continue;
    value = value ? model::ite(store->guard, store->arguments[0], value) : store->arguments[0];
  }
  return value;
}

/// Gives one event's count to another, as when two swap theirs.
bool moves_counts(const std::vector<const Effect*>& updates) {
  return std::ranges::any_of(updates, [&](const Effect* update) {
    const Term value = update->arguments[0];
    return value.op() == Op::input && !value.operands().empty() && value[0] == updates[0]->access.address &&
           update->access.address != value[0];
  });
}

std::vector<Term> sources_of(Subject& subject, Term value, const std::vector<Term>& not_these) {
  std::vector<Term> inputs = value_inputs(value);
  std::erase_if(inputs, [&](Term term) {
    return std::ranges::count(not_these, term) != 0 || subject.world().find(term)->label->is_pointer ||
           nature_of(subject.inquiry, subject.setting, term) != Nature::other;
  });
  // Memory is the counter only where nothing else is.
  const auto in_memory = [&](Term term) { return subject.world().find(term)->origin == Origin::memory; };
  if (!std::ranges::all_of(inputs, in_memory)) std::erase_if(inputs, in_memory);
  return inputs;
}

/// If some store saves what is counted, one that saves anything else restarts the counter.
std::vector<const Effect*> without_restarts(Subject& subject, std::vector<const Effect*> stores,
                                            const Reading& reading) {
  const std::vector<Term> counted = sources_of(subject, reading.added, {reading.previous});
  const auto is_restart = [&](const Effect* store) { return !depends_on_any(store->arguments[0], counted); };
  if (!std::ranges::all_of(stores, is_restart)) std::erase_if(stores, is_restart);
  return stores;
}

/// The unknowns that equal the earlier reading wherever it counts, as the expected value of an exchange does.
model::Substitution copies_of_previous(Subject& subject, Term updating, Term previous) {
  model::Substitution copies;
  for (const Term test : model::subterms(updating)) {
    if (test.op() != Op::eq || (test[0] != previous && test[1] != previous)) continue;
    const Term other = test[test[0] == previous ? 1 : 0];
    if (other.op() == Op::input && subject.inquiry.plainly_never(updating & ~test)) copies[other] = previous;
  }
  return copies;
}

bool counts_in_two_ways(Subject& subject, const Reading& reading) {
  const Term saves = any_happens(stores_to(*reading.run, previous_field));
  const Term ignores = over_choices(
      reading.added, [&](Term added) { return truth(!added.is_constant() && !depends_on(added, reading.previous)); });
  return !saves.is_false() && !ignores.is_false() &&
         subject.inquiry.sometimes(reading.run->returns & reading.accumulates & ignores & ~saves);
}

model::Substitution reading_as(const Reading& reading, std::uint64_t value) {
  model::Substitution fixed;
  for (const Term source : reading.sources) fixed[source] = constant(value, source.width());
  return fixed;
}

/// What is added when the earlier reading was `gap` above this one, in the direction of counting.
Term delta_for_gap(const Reading& reading, const CounterFacts& facts, std::uint64_t gap) {
  model::Substitution fixed = reading_as(reading, 0);
  const Term value = substitute(reading.value, fixed);
  fixed[reading.previous] = facts.counts_down ? value - word_constant(gap) : value + word_constant(gap);
  return substitute(reading.delta, fixed);
}

Term bit_length(Term mask) {
  Term length = constant(0, 8);
  for (unsigned bit = 0; bit < 64; ++bit)
    length = model::ite(model::extract(mask, bit, 1), constant(bit + 1, 8), length);
  return model::resize(length, 64);
}

/// Whether `part` is the mask's width, or 64 less that. It is then far easier on the solver than counting the bits.
bool gives_masks(Term mask, Term part, bool complement) {
  for (unsigned width = 1; width < 64; ++width) {
    if (!substitute(mask, {{part, constant(complement ? 64 - width : width, part.width())}}).is(model::all_ones(width)))
      return false;
  }
  return true;
}

Term width_of_one_mask(Term mask) {
  for (const Term term : mask.is_constant() ? std::vector<Term>() : model::subterms(mask)) {
    if (term.is_constant() || term.width() < 8) continue;
    if (gives_masks(mask, term, false)) return model::resize(term, 64);
    if (gives_masks(mask, term, true)) return word_constant(64) - model::resize(term, 64);
  }
  return model::ite(model::is_zero(mask), word_constant(64), bit_length(mask));
}

Term least(Term a, Term b) { return b.is(64) ? a : a.is(64) ? b : model::ite(model::ult(b, a), b, a); }

}  // namespace

Term width_of_mask(Term mask) { return over_choices(mask, width_of_one_mask); }

Term readable_bits(Term values) {
  return over_choices(values, [](Term value) {
    if (value.is_constant()) return word_constant(~0ULL);
    if (value.op() == Op::zext || value.op() == Op::sext) {
      return readable_bits(value[0]) & word_constant(static_cast<std::uint64_t>(model::all_ones(value[0].width())));
    }
    return word_constant(~0ULL >> std::countl_zero(static_cast<std::uint64_t>(value.maybe_ones())));
  });
}

Term apparent_width(const Reading& reading, const CounterFacts& facts) {
  if (facts.width) return word_constant(*facts.width);
  const std::uint64_t gap = std::max(1U, facts.rolls_back);
  const Term mask = delta_for_gap(reading, facts, gap) + word_constant(gap - 1);
  return least(width_of_mask(mask), width_of_mask(readable_bits(reading.value)));
}

Term likely_width(const Reading& reading, const CounterFacts& facts) {
  if (facts.width) return word_constant(*facts.width);
  constexpr unsigned narrowest = 8;
  Term width = word_constant(64);
  for (unsigned bit = 64; bit-- > narrowest;) {
    if (std::uint64_t{1} << bit <= facts.rolls_back) break;
    width =
        model::ite(model::is_zero(delta_for_gap(reading, facts, std::uint64_t{1} << bit)), word_constant(bit), width);
  }
  const Term apparent = apparent_width(reading, facts);
  return least(width, model::ite(model::ult(apparent, word_constant(narrowest)),
                                 width_of_mask(readable_bits(reading.value)), apparent));
}

Term agree(Term a, Term b, Term width) {
  return spec::counts_up(word(word_constant(0)), word(a), word(b), word(width)).value;
}

std::optional<Reading> take_apart(Subject& subject, const Summary& run) {
  const std::vector<const Effect*> updates = stores_to(run, count_field);
  if (updates.empty() || updates[0]->access.size != 8 || moves_counts(updates)) return std::nullopt;
  const Access& count = updates[0]->access;
  Reading reading{.run = &run,
                  .count = run.initially(count),
                  .final_count = run.finally(count),
                  .location = updates.back()->location};
  reading.added = added_to(run, count);
  reading.accumulates = adds_to(reading.count, reading.final_count);
  if (reading.added.is_constant()) return std::nullopt;
  const Term updating = any_happens(updates);

  model::Substitution copies;
  if (const std::optional<Access> previous = access_to(run, previous_field); previous && previous->size == 8) {
    reading.previous = run.initially(*previous);
    reading.saved = run.finally(*previous);
    copies = copies_of_previous(subject, updating, reading.previous);
    reading.added = substitute(reading.added, copies);
    reading.value =
        stored_reading(without_restarts(subject, stores_to(run, previous_field), reading), reading.previous);
    if (reading.value) reading.value = substitute(reading.value, copies);
    // A handler may save where it restarts the counter, which is worked out from the period and is no reading.
    const auto left = access_to(run, left_field);
    reading.rearms = reading.value && left &&
                     depends_on(stored_reading(stores_to(run, previous_field), reading.previous), run.initially(*left));
  }
  if (!reading.value || reading.rearms) {
    const std::vector<Term> sources = sources_of(subject, reading.added, {reading.previous});
    const auto measured = [&](Term term) { return bool(subject.world().find(term)->occurrence); };
    // Given its readings by a caller, it may be given the earlier ones too.
    const auto given = [&](Term term) { return subject.world().find(term)->origin == Origin::parameter; };
    if (!reading.previous && (std::ranges::none_of(sources, measured) || std::ranges::any_of(sources, given)))
      return std::nullopt;
    reading.value = !reading.previous     ? reading.added
                    : sources.size() == 1 ? model::resize(sources[0], 64)
                                          : substitute(reading.added, {{reading.previous, word_constant(0)}});
  }
  reading.sources = sources_of(subject, reading.value, {reading.previous, reading.count});
  std::vector<Term> counted = reading.sources;
  if (reading.previous) counted.push_back(reading.previous);
  // Whether it counts at all is judged on an ordinary reading, so that skipping an awkward one is a failure.
  model::Substitution ordinary = reading_as(reading, 1);
  if (reading.previous) ordinary[reading.previous] = word_constant(0);
  reading.active = (updating | substitute(updating, ordinary)) & run.returns;
  for (const auto& [copy, previous] : copies) reading.active = reading.active & model::eq(copy, previous);
  reading.active = reading.active & over_choices(reading.value, [](Term value) { return truth(!value.is_constant()); });

  // The choices in which nothing is added only obscure the width, unless one of them can be an active read's.
  const Term idle = over_settings(reading.added, counted, [](Term added) { return truth(added.is(0)); });
  const bool only_when_inactive = !idle.is_true() && subject.inquiry.never(reading.active & idle);
  const auto counting = [&](Term added) { return only_when_inactive && added.is(0) ? Term() : added; };
  reading.delta = unscaled(over_settings(reading.added, counted, counting), counted);

  if (reading.previous && counts_in_two_ways(subject, reading))
    reading.unclear = "it keeps an earlier reading for only some of its counters";
  const auto elsewhere = [&](const Effect* update) { return update->access.address != count.address; };
  if (std::ranges::any_of(updates, elsewhere)) reading.unclear = "it updates the counts of several events";
  if (reading.count.op() != Op::input || (reading.previous && reading.previous.op() != Op::input))
    reading.unclear = "it reads its state in parts";
  return reading;
}

}  // namespace pmu::review::inline symbolic
