// The contracts. Each finds its functions by what they do, never by a driver's names.
#pragma once

#include "review/contracts/claim.hpp"

namespace pmu::review::inline symbolic {

/// Kernel code is judged on sampling periods up to this.
inline constexpr std::uint64_t longest_period = std::uint64_t{1} << 62U;
/// A counter that samples has at least so many bits.
inline constexpr unsigned narrowest_counter = 16;

inline constexpr const char* start_meaning = "prev_count is the value that the counter starts from";

struct Contract {
  std::string_view property;  ///< to report under if the function cannot be run
  /// A cheap first look; `state` may still find that the function has no such role.
  bool (*concerns)(const Program& program, const std::string& function);
  void (*state)(Subject& subject);
};

extern const Contract counter_contract;
extern const Contract counter_callers_contract;
extern const Contract retry_contract;
extern const Contract freeze_callers_contract;
extern const Contract arming_contract;
extern const Contract countdown_contract;
extern const Contract start_value_contract;
extern const Contract nonzero_period_contract;
extern const Contract limit_contract;
extern const Contract filter_contract;
extern const Contract register_contract;
extern const Contract defined_contract;

/// A counter that is given `start` misses a period that no hardware would raise or cut.
Term mistimed(Term start, Term left, Term width);
/// A `period_left` that is no further from 0 than the longest period.
Term is_within_a_period(Term left);
/// It overflows within the longest period, and then leaves the handler less than a quarter of its range.
Term lacks_headroom(Term start, Term width);
/// Each mask that `value` is made with is that of a counter which samples.
Term masks_fit_a_counter(Subject& subject, Term value);
/// Whether `arming_contract` can judge the run. `start_value_contract` then reports only a wrong prev_count.
bool arms_visibly(const Summary& run);
/// For a function that it cannot judge.
void note_changed_period(Subject& subject);

}  // namespace pmu::review::inline symbolic
