// A contract's clause about one function, and how it becomes a finding.
#pragma once

#include "model/symbolic.hpp"
#include "review/contracts/describe.hpp"
#include "review/contracts/event_state.hpp"
#include "review/contracts/ordinary.hpp"
#include "spec/numbers.hpp"

namespace pmu::review::inline symbolic {

/// A term as the specification takes it.
inline model::Symbolic word(Term term) { return model::Symbolic::of(model::resize(term, 64)); }
inline Term word_constant(std::uint64_t value) { return model::constant(value, 64); }

/// A clause, for one side of the patch.
struct Case {
  Term applies;
  Term fails;
  /// Where a failure needs no state that the driver may never reach. Empty for everywhere.
  Term plausible;
  std::string if_implausible = "it fails only from state that the driver may never reach";
  /// What the clause is about.
  std::vector<Term> outputs;
  std::vector<Call> calls;
  std::vector<Term> least;  ///< to be made small first
  /// Fills in the summary, the counterexample and what goes with it.
  std::function<void(Describer&, Finding&)> explain;
  /// Why no failure among `fails` is still no proof.
  std::string incomplete;
};

struct Claim {
  std::string property;
  std::string clause;
  std::string meaning;  ///< what holds, in words
  std::optional<Case> before;
  Case after;
  /// It says nothing unless the code before the patch satisfies it.
  bool only_if_kept = false;
  std::vector<std::string> assumptions;
  /// With `only_if_kept`: that the old code fails it shows a fault.
  bool may_be_fixed = true;
};

/// A function that plays a role, before and after the patch. Runs are made on demand.
class Subject {
 public:
  Subject(const Setting& setting, std::string before, std::string after, std::set<std::string> to_run, unsigned rounds,
          Allowance& allowance)
      : setting(setting),
        inquiry(*setting.after, static_cast<unsigned>(std::min<std::uint64_t>(Inquiry::thorough, allowance.limit / 2)),
                &allowance),
        before_(std::move(before)),
        after_(std::move(after)),
        to_run_(std::move(to_run)),
        rounds_(rounds) {}

  const std::string& name() const { return after_; }
  /// The old code has a function that did this one's work.
  bool has_counterpart() const { return !before_.empty(); }
  World& world() { return inquiry.world(); }
  /// The one before the patch, if there is one, and the one after it.
  const std::vector<const Summary*>& runs();
  /// Leaves callees with loops as calls, even if the patch changed them.
  void skip_looping_callees();
  /// Leaves the file's own callees as calls, unless the patch changed them or they touch the event's counts.
  void skip_helpers() { skip_helpers_ = true; }
  /// Leaves as calls the callees that update a count besides the function itself. Each is a read of its own.
  void skip_other_reads() { skip_other_reads_ = true; }
  /// An interrupt may come before the first try of an exchange.
  void allow_interrupts() { interrupts_ = true; }
  /// For claims whose premises rule out going past the bound.
  void stop_at_loop_bound();
  CounterFacts counter_facts();
  /// Whether a store to `field` that the function drops may now be, or always was as well, somewhere else.
  bool may_be_done_elsewhere(const std::string& field);
  /// Whether a function, after the patch, may store to a field that it names. Its address is taken to read it, too.
  bool may_store(const std::string& function, const std::string& field);
  /// `kept_in_step` for the two runs, which is then among the assumptions. Every claim takes it for granted.
  Term masks_in_step();

  void claim(Claim claim);
  /// States a clause for each side. A side for which `state` gives nothing is taken not to play the role.
  void claim(Claim claim, const std::function<std::optional<Case>(const Summary&)>& state);
  /// Some clause has shown a failure that the patch brings in.
  bool is_refuted() const;
  void cannot_decide(const std::string& property, const std::string& why);

  const Setting& setting;
  Inquiry inquiry;
  Inspection result;
  /// A longer loop bound may decide more.
  bool met_loop_bound = false;

 private:
  std::string before_;
  std::string after_;
  std::set<std::string> to_run_;
  unsigned rounds_;
  bool summarise_loops_ = true;
  bool interrupts_ = false;
  bool skip_helpers_ = false;
  bool skip_other_reads_ = false;
  std::vector<const Summary*> runs_;
  Term in_step_;
};

}  // namespace pmu::review::inline symbolic
