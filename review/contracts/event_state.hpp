// The fields in which perf keeps an event's count and period, and what a run does with them.
#pragma once

#include <optional>
#include <string_view>

#include "review/execute/summary.hpp"

namespace pmu::review::inline symbolic {

inline constexpr const char* count_field = "perf_event.count";
inline constexpr const char* previous_field = "hw_perf_event.prev_count";
inline constexpr const char* period_field = "hw_perf_event.sample_period";
inline constexpr const char* asked_period_field = "perf_event_attr.sample_period";
inline constexpr const char* left_field = "hw_perf_event.period_left";

bool updates_count(const Program& program, const std::string& function);
/// It sets prev_count, and not as a read does.
bool only_sets_previous(const Program& program, const std::string& function);
std::vector<const Effect*> stores_to(const Summary& run, std::string_view field);
/// Where at least one of them happens.
Term any_happens(const std::vector<const Effect*>& effects);
/// Two writes, to the hardware or through a call, whose values are their last arguments.
bool go_to_one_place(const Effect& a, const Effect& b);
/// They are of one channel, with the same arguments.
bool are_twins(const Effect& a, const Effect& b);
/// Where a `chosen` argument of a call, device access or loop is no longer given, though its channel is still used.
Term argument_differs(const Summary& before, const Summary& after,
                      const std::function<bool(const Effect&, std::size_t)>& chosen);
/// The first load or store of a field.
std::optional<Access> access_to(const Summary& run, std::string_view field);
/// Whether it takes its reading before it loads the earlier one, which an exchange is then to replace.
bool reads_counter_first(const Summary& run);
/// The event has a sampling period, wherever the run looks for one.
Term is_sampling(const Summary& run);
/// What a run leaves in `total` if it finds 0 there.
Term added_to(const Summary& run, const Access& total);

}  // namespace pmu::review::inline symbolic
