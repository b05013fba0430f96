// Where two summaries of a function can part.
#pragma once

#include <optional>

#include "review/contracts/describe.hpp"
#include "review/execute/summary.hpp"

namespace pmu::review::inline symbolic {

/// The first thing that differs on one input.
struct Observation {
  std::string what;
  std::string before;
  std::string after;
  Term before_value;  ///< if it is a number
  Term after_value;
  std::vector<Term> causes;
  std::optional<Location> location;
  /// The summarised callees that take part, which may hide or undo the difference.
  std::set<std::string> callees;
};

/// How many effects the two runs start with alike.
std::size_t common_start(const Summary& before, const Summary& after);

class Divergence {
 public:
  Divergence(World& world, const Summary& before, const Summary& after);

  /// The result, final memory, a device access, or an outside call or what it is given differs.
  Term visible() const { return outcome_ | events(false, Scope::given); }
  /// As `visible`, or shared memory differs while an outside call could see it.
  Term possible() const { return outcome_ | events(false, Scope::everything); }
  /// Implied by those two, and easier on the solver.
  Term roughly_visible() const { return outcome_ | events(true, Scope::given); }
  Term roughly_possible() const { return outcome_ | events(true, Scope::everything); }

  /// The first few places where one side may do what the other does not. Each is far smaller than the whole.
  std::vector<Term> first_partings() const;
  /// Nothing if, on this input, nothing visible differs.
  std::optional<Observation> observe(Describer& values) const;

 private:
  enum class Scope : std::uint8_t { given, everything };
  using Events = std::vector<const Effect*>;

  void align();
  std::vector<Term> payload(const Summary& summary, const Effect& event, Scope scope) const;
  Term seen(const Summary& summary, const Effect& event, const Effect& store, Scope scope) const;
  Term events(bool by_pairs, Scope scope) const;
  Term by_position(const Events& before, const Events& after, Scope scope) const;
  std::optional<Observation> observe_events(Describer& values) const;
  bool is_local(const Effect& store) const;

  World& world_;
  const Summary& before_;
  const Summary& after_;
  /// The effects of each side; and of those, the ones whose order shows.
  Events logs_[2];
  Events before_events_;
  Events after_events_;
  /// One for each address that the two sides do not store to alike.
  std::vector<const Effect*> suspects_;
  std::deque<Effect> stores_;
  Term outcome_;
};

}  // namespace pmu::review::inline symbolic
