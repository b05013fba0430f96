// The clauses on a read that keeps an earlier reading.
#pragma once

#include "review/contracts/reading.hpp"

namespace pmu::review::inline symbolic {

inline constexpr const char* width_changes =
    "the counter's width changes; only the hardware's manual says which is right";

class CounterClaims {
 public:
  CounterClaims(Subject& subject, std::vector<Reading> readings, const CounterFacts& facts);
  /// Returns the width that the clauses were stated for.
  Term state();
  bool always_exact();

 private:
  void claim(Claim claim, const std::vector<Term>& widths, const std::function<Case(const Reading&, Term)>& state);
  /// State that the difference is masked with, such as `pmu->counter_mask`.
  std::vector<Term> masks_of(const Reading& reading) const;
  Term premises(const Reading& reading, Term width);
  /// The earlier reading has bits above the width only if the driver starts from such a value.
  Term is_reachable(const Reading& reading, Term width);
  Term expected(const Reading& reading, Term width) const;
  Term is_exact(const Reading& reading, Term width) const;
  bool adds_something_else(const Reading& reading) const;
  static bool only_shifts(Term delta, Term input);
  void show_inputs(const Reading& reading, Term width, Describer& values, Finding& finding) const;
  Case miscount(const Reading& reading, Term width, bool too_many);
  void rank(const Reading& reading, Term width, Term fails, Finding& finding);

  // counter_resume.cpp
  /// A driver that restarts its counter must go on from what it wrote there.
  Case resume(const Reading& reading, Term width);
  Term left_in_counter(const Reading& reading) const;
  /// Some side writes the counter, perhaps just when a bit above those that it counts is set.
  bool restarts() const;
  /// Where the new code reads the counter again, or hands what it saves to something that may write it there.
  Term may_restart_unseen(const Reading& reading) const;

  // counter_width.cpp
  /// The new value has one more case, chosen by state that the old read did not look at.
  bool is_new_kind(Term older, Term newer) const;
  /// The old code was wrong, but it still showed a narrower counter than the plain difference that replaces it.
  bool is_widened_to_a_word(Term new_width);
  /// The old code was wrong, but its arithmetic showed a wider counter.
  bool is_narrowed(Term new_width);
  /// Of a counter that is read in parts.
  void compare_readings(Term old_width, Term new_width);
  /// A reading that passes through a narrower type wraps early, and the difference must then wrap with it.
  void keep_whole_reading(Term old_width);
  /// Both sides may be right, each for a device of its own.
  void compare_units(Term old_width, Term new_width);
  /// Where the old width is better evidence of the device's than the new one.
  Term departure(Term old_width, Term new_width) const;

  Subject& subject_;
  Inquiry& inquiry_;
  std::vector<Reading> readings_;
  CounterFacts facts_;
  bool restarts_;
  std::vector<std::string> assumptions_;
};

}  // namespace pmu::review::inline symbolic
