// The arming contract: the value that starts a sampling period.
#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/armed_value.hpp"
#include "review/contracts/contracts.hpp"
#include "review/contracts/reading.hpp"
#include "spec/period.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

/// A driver may serve a longer period in several parts of this length or more.
constexpr std::uint64_t lowest_cap = std::uint64_t{1} << 30U;

class ArmingClaims {
 public:
  ArmingClaims(Subject& subject, std::vector<Arming> sides)
      : subject_(subject), sides_(std::move(sides)), facts_(subject.counter_facts()) {
    for (Arming& side : sides_)
      side.width = facts_.overflow_bit ? word_constant(*facts_.overflow_bit) : own_width(side);
    Arming& before = sides_.front();
    Arming& after = sides_.back();
    if (before.width == after.width) return;
    // The side that arms a usual period rightly shows the width. A new case may be a new kind of counter.
    if (!is_right(after) || (is_right(before) && !adds_a_case(before.width, after.width))) {
      after.width = before.width;
    } else if (!is_right(before)) {
      before.width = after.width;
    }
  }

  void state() {
    claim({"period.arming", "", "the counter overflows after the period that is left"}, [&](const Arming& side) {
      const Term distance = (word_constant(0) - side.written) & spec::highest(word(side.width)).value;
      Case found = base(side, "overflows after", distance, "events, not", side.left);
      found.applies = found.applies & is_sampling(*side.run);
      found.fails = mistimed(side.written, side.left, side.width);
      return found;
    });
    if (std::ranges::any_of(sides_, [](const Arming& side) { return !side.saved; })) return compare_long_periods();
    claim({"period.start", "", start_meaning}, [&](const Arming& side) {
      Case found = base(side, "leaves prev_count at", side.saved, "instead of", side.written);
      found.applies = found.applies & side.saves;
      found.fails = ~agree(side.saved, side.written, side.width);
      found.outputs.push_back(side.saved);
      return found;
    });
    if (sides_.size() == 2 && sides_.front().limited_outside && sides_.back().limited_outside) compare_limited();
    // A counter that goes on above its overflow bit has all of that range to spare.
    if (facts_.overflow_bit || sides_.back().limited_outside) return compare_long_periods();
    claim({"period.headroom", "", "the handler has a quarter of the counter's range or more to read it"},
          [&](const Arming& side) {
            const Term highest = spec::highest(word(side.width)).value;
            Case found = base(side, "leaves the handler", side.written & highest, "events, fewer than",
                              model::lshr(highest, word_constant(2)) + word_constant(1));
            found.fails = lacks_headroom(side.written, side.width);
            return found;
          });
  }

 private:
  /// Where the headroom cannot be judged, a long period must at least be cut as before.
  void compare_long_periods() {
    const Arming& before = sides_.front();
    const Arming& after = sides_.back();
    const bool is_limited = before.limited_outside && after.limited_outside;
    const Term was = is_limited ? period_to_limit(subject_.world(), before) : before.written;
    const Term is = is_limited ? period_to_limit(subject_.world(), after) : after.written;
    if (!was || !is || was == is) return;
    const Term left = is_limited ? before.run->initially(*access_to(*before.run, left_field)) : before.left;
    const Term is_long = in_range(left, lowest_cap, longest_period) & is_sampling(*before.run);
    if (!subject_.is_refuted() &&
        !subject_.inquiry.never(premises(before) & after.happens & ordinary(was | is) & is_long & model::ne(was, is)))
      subject_.cannot_decide("period.headroom", "a long period is cut in another way than before");
  }

  Term ordinary(Term value) const {
    return hardware_domain(subject_.inquiry, subject_.setting, value, subject_.result.assumptions);
  }

  /// What start_value.cpp cannot judge, since the period is not known to be one.
  void compare_limited() {
    const Arming& before = sides_.front();
    const Arming& after = sides_.back();
    const auto as_before = [&](Case side, Term where) {
      side.applies = premises(before) & where;
      side.calls = {{before.run}, {after.run}};
      return side;
    };
    if (!go_to_one_place(*before.write, *after.write)) {
      subject_.cannot_decide("period.start", "the period is written to another place");
    } else if (!subject_.may_be_done_elsewhere(previous_field)) {
      claim({"period.start", "both or neither", "prev_count and the counter are set together"},
            [&](const Arming& side) {
              Case found = as_before(base(side, "sets the counter", model::resize(side.happens, 64),
                                          "times, and prev_count", model::resize(side.saves, 64)),
                                     before.saves);
              found.fails = side.happens ^ side.saves;
              return found;
            });
    }
    const Term left = before.run->initially(*access_to(*before.run, left_field));
    const Term old_asked = period_to_limit(subject_.world(), before);
    const Term asked = period_to_limit(subject_.world(), after);
    if (!old_asked || !asked || old_asked == asked) return;
    const auto is_late = [&](Term period) { return mistimed(word_constant(0) - period, left, before.width); };
    claim({"period.arming", "before its limit", "the period that is left is what is limited"}, [&](const Arming& side) {
      const Term own = &side == &before ? old_asked : asked;
      Arming shown = side;
      shown.left = left;
      shown.written = word_constant(0) - own;
      Case found = as_before(base(shown, "asks for", own, "events, not", left),
                             is_sampling(*before.run) & ~is_late(old_asked) & ordinary(old_asked | asked));
      found.fails = is_late(own);
      found.plausible =
          truth(std::ranges::all_of(value_inputs(own, true), [&](Term input) { return depends_on(old_asked, input); }));
      return found;
    });
  }

  void claim(Claim claim, const std::function<Case(const Arming&)>& state) {
    claim.assumptions = {"Sampling periods are at most 2^62, and a counter that samples has 16 bits or more."};
    if (sides_.size() == 2) claim.before = state(sides_.front());
    claim.after = state(sides_.back());
    subject_.claim(std::move(claim));
  }

  Term premises(const Arming& side) const {
    return side.happens & in_range(side.period, 1, longest_period) & in_range(side.width, narrowest_counter, 64) &
           is_within_a_period(side.left) & ~side.run->trapped(Trap::Kind::shift) &
           masks_fit_a_counter(subject_, side.written);
  }

  static Term own_width(const Arming& side) {
    const Term usual = word_constant(usual_period);
    const Term mask =
        model::substitute(side.written, {{side.left, usual}, {side.period, usual}}) + usual - word_constant(1);
    return width_of_mask(mask & readable_bits(side.written));
  }

  bool is_right(const Arming& side) const {
    return subject_.inquiry.never(premises(side) & subject_.masks_in_step() & is_sampling(*side.run) &
                                  mistimed(side.written, side.left, side.width));
  }

  Case base(const Arming& side, const char* does, Term actual, const char* against, Term expected) const {
    const auto is_unknown = [&](Term input) {
      return input != side.left && input != side.period &&
             nature_of(subject_.inquiry, subject_.setting, input) == Nature::other;
    };
    const auto explain = [=, width = side.width](Describer& values, Finding& finding) {
      finding.location = side.write->location;
      finding.counterexample = {{"width", values.show(width)}, {"written", values.show(side.written)}};
      values.list_inputs({side.written}, finding.counterexample);
      add_value(finding.counterexample, "expected", values.show(expected));
      add_value(finding.counterexample, "actual", values.show(actual));
      finding.summary = fmt::format("width {}, period_left {}: writes {}, and {} {} {} {}", values.show(width),
                                    values.show(side.left, true), values.show(side.written), does, values.show(actual),
                                    against, values.show(expected));
      finding.reproducer = values.program(finding.summary, {{"expected", expected}, {"actual", actual}});
    };
    return {.applies = premises(side),
            .plausible = truth(side.also_counts || std::ranges::none_of(value_inputs(side.written), is_unknown)),
            .outputs = {side.written},
            .calls = {{side.run}},
            .least = {side.width, side.left},
            .explain = explain};
  }

  Subject& subject_;
  std::vector<Arming> sides_;
  CounterFacts facts_;
};

void state(Subject& subject) {
  const Profile::Counter* counter = subject.setting.profile.counter(subject.name());
  const bool width_is_known = counter != nullptr && counter->facts.overflow_bit;
  const auto arms = [&](const Program* side) {
    return side != nullptr && side->function(subject.name()) != nullptr && only_sets_previous(*side, subject.name());
  };
  if (!width_is_known && !arms(subject.setting.after) && !arms(subject.setting.before))
    return note_changed_period(subject);
  std::vector<Arming> sides;
  for (const Summary* run : subject.runs()) {
    const std::optional<Arming> arming = arming_of(*run, width_is_known, sides.empty() ? nullptr : &sides.front());
    if (arming) sides.push_back(*arming);
    if (!arming && run == subject.runs().back()) return note_changed_period(subject);
  }
  ArmingClaims(subject, std::move(sides)).state();
}

bool concerns(const Program& program, const std::string& function) {
  return program.field_use(function).named.contains(left_field);
}

}  // namespace

Term mistimed(Term start, Term left, Term width) {
  const Term highest = spec::highest(word(width)).value;
  const Term is_usual =
      model::ule(word_constant(usual_period), left) & model::ule(left, model::lshr(highest, word_constant(2)));
  const Term distance = (word_constant(0) - start) & highest;
  const Term is_capped = model::ule(word_constant(lowest_cap), distance) & model::ule(distance, left);
  return is_usual & ~is_capped & ~spec::overflows_after(word(start), word(left), word(width)).value;
}

Term is_within_a_period(Term left) { return in_range(left + word_constant(longest_period), 0, 2 * longest_period); }

Term lacks_headroom(Term start, Term width) {
  const Term ever_overflows = model::ult(~start & spec::highest(word(width)).value, word_constant(longest_period));
  return ever_overflows & ~spec::leaves_a_quarter(word(start), word(width)).value;
}

Term masks_fit_a_counter(Subject& subject, Term value) {
  Term fit = truth(true);
  for (const Term mask : masks_in(subject.inquiry, subject.setting, value))
    fit = fit & is_low_mask(mask) & ~in_range(mask, 0, (1U << (narrowest_counter - 1)) - 1);
  return fit;
}

bool arms_visibly(const Summary& run) { return arming_of(run, false).has_value(); }

const Contract arming_contract{"period.arming", concerns, state};

}  // namespace pmu::review::inline symbolic
