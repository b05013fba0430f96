// Whether the two sides of a patch agree on the counter's width and unit.
#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/counter_claims.hpp"
#include "spec/counter.hpp"

namespace pmu::review::inline symbolic {

using model::Op;
using model::truth;

bool CounterClaims::is_new_kind(Term older, Term newer) const {
  const auto is_news = [&](Term term) {
    const Input* input = subject_.world().find(term);
    return input == nullptr || !input->address ||
           std::ranges::count(readings_.front().run->loads, input->address, &Access::address) == 0;
  };
  std::vector<Term> inputs = value_inputs(newer, true);
  std::erase_if(inputs, [&](Term term) { return depends_on(older, term); });
  return adds_a_case(older, newer) && std::ranges::any_of(inputs, is_news);
}

bool CounterClaims::is_widened_to_a_word(Term new_width) {
  const Reading& before = readings_.front();
  if (facts_.width || !masks_of(readings_.back()).empty()) return false;
  return inquiry_.sometimes(premises(before, new_width) & model::eq(new_width, word_constant(64)) &
                            model::ult(likely_width(before, facts_), new_width) &
                            truth(value_inputs(new_width).empty()));
}

bool CounterClaims::is_narrowed(Term new_width) {
  const Reading& before = readings_.front();
  const Term shown = likely_width(before, facts_);
  return !facts_.width && shown.is_constant() && new_width.is_constant() &&
         inquiry_.never(~model::ult(new_width, shown) | ~model::ult(shown, width_of_mask(readable_bits(before.value))));
}

void CounterClaims::compare_readings(Term old_width, Term new_width) {
  const Reading& before = readings_.front();
  const Reading& after = readings_.back();
  const auto was_a_part = [&](Term source) { return std::ranges::count(before.sources, source) != 0; };
  if (before.sources.size() < 2 || !std::ranges::all_of(after.sources, was_a_part)) return;
  const Term both = premises(before, old_width) & after.active & model::eq(old_width, new_width);
  Term differs = ~agree(before.value, after.value, old_width);
  // What a loop gathers past its bound is one unknown on both sides, so each round is compared.
  const auto is_gathered = [&](Term source) { return subject_.world().find(source)->origin == Origin::loop; };
  if (std::ranges::any_of(before.sources, is_gathered)) {
    differs =
        differs | argument_differs(*before.run, *after.run, [&](const Effect& effect, std::size_t place) {
          return effect.kind == Effect::Kind::loop && depends_on_device(subject_.world(), effect.arguments[place]);
        });
  }
  if (!inquiry_.never(both & differs)) {
    subject_.cannot_decide(
        "counter.read", "the reading is put together in another way; only the hardware's manual says which is right");
  }
}

void CounterClaims::keep_whole_reading(Term old_width) {
  const Reading& before = readings_.front();
  const Reading& after = readings_.back();
  const Term readable = readable_bits(after.value);
  if (readable == readable_bits(before.value)) return;
  const Term kept = width_of_mask(readable);
  if (is_new_kind(readable_bits(before.value), readable)) return;
  const Term loses = model::ult(kept, old_width) & spec::fits(word(after.previous), word(kept)).value &
                     model::eq(before.delta, expected(after, kept)) & ~is_exact(after, kept);
  if (inquiry_.never(premises(before, old_width) & premises(after, kept) & loses)) return;
  claim(
      {"counter.width", "the reading", "the reading keeps its bits"}, {old_width, kept},
      [&](const Reading& reading, Term width) {
        Case side = miscount(reading, width, false);
        side.applies = side.applies & premises(before, old_width);
        side.fails = &reading == &after ? loses : truth(false);
        side.explain = [=, explain = side.explain](Describer& values, Finding& finding) {
          explain(values, finding);
          finding.likelihood = Likelihood::on_wrap;
          finding.conditions = {fmt::format("the counter has {} bits, and carries out of the {} that the reading keeps",
                                            values.show(old_width), values.show(kept))};
        };
        return side;
      });
}

void CounterClaims::compare_units(Term old_width, Term new_width) {
  const Reading& before = readings_.front();
  const Reading& after = readings_.back();
  const Term both = premises(before, old_width) & after.active;
  if (!inquiry_.never(both & model::eq(before.delta, after.delta) & model::ne(before.added, after.added))) {
    subject_.cannot_decide("counter.scale",
                           "the difference is scaled in another way; only the hardware's manual says which is right");
  }
  if (inquiry_.never(both & model::ne(old_width, new_width))) return;
  const Term departs = departure(old_width, new_width);
  if (!inquiry_.sometimes(both & departs)) {
    subject_.cannot_decide("counter.width", width_changes);
    return;
  }
  claim({"counter.width", "", "the counter keeps its width"}, {old_width, old_width},
        [&](const Reading& reading, Term width) {
          Case other = miscount(reading, width, false);
          other.fails = ~is_exact(reading, width) & departs;
          return other;
        });
}

Term CounterClaims::departure(Term old_width, Term new_width) const {
  if (is_new_kind(old_width, new_width)) return truth(false);
  // A width that the device reports beats a constant.
  const bool was_reported = !value_inputs(old_width).empty() || !masks_of(readings_.front()).empty();
  const bool is_reported = !value_inputs(new_width).empty() || !masks_of(readings_.back()).empty();
  if (was_reported != is_reported) return truth(was_reported);
  // A mask beats its absence, but a value that merely passes through a narrower type says nothing.
  const auto is_cut = [](const Reading& reading) {
    return std::ranges::any_of(model::subterms(reading.delta),
                               [&](Term term) { return term.op() == Op::trunc && depends_on(term, reading.previous); });
  };
  const bool newly_cut = is_cut(readings_.back()) && !is_cut(readings_.front());
  const Term was_whole = model::eq(old_width, word_constant(64)) & truth(!was_reported);
  const Term is_whole = model::eq(new_width, word_constant(64)) & truth(!is_reported);
  return (model::ult(new_width, old_width) & (~was_whole | truth(newly_cut))) |
         (is_whole & ~was_whole & truth(!is_cut(readings_.front())));
}

}  // namespace pmu::review::inline symbolic
