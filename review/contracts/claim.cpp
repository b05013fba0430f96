#include "review/contracts/claim.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/inlining.hpp"
#include "review/contracts/stand_ins.hpp"
#include "review/report/report.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

Term failure(const Case& side) { return side.applies & side.fails; }
Term plausible_failure(const Case& side) { return side.plausible ? failure(side) & side.plausible : failure(side); }

Term anywhere(const Case& side, Term Summary::* condition) {
  Term any = truth(false);
  for (const Call& call : side.calls) any = any | model::substitute(call.summary->*condition, call.inputs);
  return any;
}

/// Works out the status by the table of statuses in docs/reviewing.md.
class Trial {
 public:
  Trial(Subject& subject, Claim& claim)
      : subject_(subject), inquiry_(subject.inquiry), claim_(claim), after_(claim.after) {
    finding_ = {.property = claim.property,
                .function = subject.name(),
                .clause = claim.clause,
                .location = subject.setting.after->function(subject.name())->location,
                .summary = claim.meaning};
  }

  /// Nothing where the patch makes no difference to a clause that cannot be decided.
  std::optional<Finding> run() {
    if (claim_.only_if_kept && (!claim_.before || !proved(*claim_.before))) return fixed_or_nothing();
    if (proved(after_)) return proved_after();
    if (!claim_.before) return alone();

    const Case& before = *claim_.before;
    const Term newly = before.applies & ~before.fails & ~anywhere(before, &Summary::cut);
    const bool nothing_new = inquiry_.never(newly & failure(after_)) &&
                             inquiry_.never(anywhere(after_, &Summary::cut) & ~anywhere(before, &Summary::cut));
    if (!nothing_new) {
      std::vector<Call> calls = before.calls;
      calls.insert(calls.end(), after_.calls.begin(), after_.calls.end());
      if (!shown(after_, newly & plausible_failure(after_), calls)) return undecided(why_not(after_));
      const StandIns* stand_ins = subject_.setting.stand_ins();
      if (stand_ins != nullptr && stand_ins->partial && !proved(before)) {
        return undecided("the old code fails too, on other input, so the rest of the function is needed: " +
                         finding_.summary);
      }
      const std::string guess = deciding_guess(inquiry_, subject_.setting, newly & failure(after_), subject_.runs());
      return guess.empty() ? with(Status::introduced) : undecided(guess);
    }
    if (shown(after_, plausible_failure(after_), after_.calls)) {
      if (inquiry_.plainly_never(failure(before)))
        return undecided("it fails (" + finding_.summary + "), where the old code has no counterpart to compare with");
      finding_.outputs_changed = outputs_change(before);
      return with(Status::remains);
    }
    if (inquiry_.never(plausible_failure(after_)) && after_.incomplete.empty() &&
        shown(before, plausible_failure(before), before.calls)) {
      note("What else could fail needs state that the driver may never reach, and failed before as well.");
      return with(Status::fixed);
    }
    if (!after_.incomplete.empty() && outputs_change(before)) return undecided(after_.incomplete);
    note("Not proved, but the patch makes it fail on no new input.");
    return std::nullopt;
  }

 private:
  bool proved(const Case& side) {
    return side.incomplete.empty() && inquiry_.never(failure(side)) && inquiry_.never(anywhere(side, &Summary::cut)) &&
           !inquiry_.never(side.applies);
  }

  std::optional<Finding> fixed_or_nothing() {
    const bool fixed = claim_.may_be_fixed && claim_.before && proved(after_) &&
                       shown(*claim_.before, plausible_failure(*claim_.before), claim_.before->calls);
    return fixed ? std::optional(with(Status::fixed)) : std::nullopt;
  }

  Finding proved_after() {
    if (!claim_.before || proved(*claim_.before)) return with(Status::holds);
    if (shown(*claim_.before, plausible_failure(*claim_.before), claim_.before->calls)) return with(Status::fixed);
    finding_.summary += " (proved after the patch; not decided before it)";
    return with(Status::holds);
  }

  Finding alone() {
    if (!shown(after_, plausible_failure(after_), after_.calls)) return undecided(why_not(after_));
    if (subject_.setting.revision == nullptr) return with(Status::refuted);
    // Code that only took on the role in this patch may have failed elsewhere before.
    if (subject_.setting.before != nullptr)
      return undecided("it fails (" + finding_.summary + "), but the old code has no counterpart to compare with");
    return with(Status::introduced);
  }

  bool shown(const Case& side, Term formula, const std::vector<Call>& calls) {
    const Search search = inquiry_.find(formula, calls, side.least);
    if (!search && !search.impossible()) obstacle_ = search.obstacle;
    if (!search) return false;
    Describer values(inquiry_.world(), search.witness);
    side.explain(values, finding_);
    return true;
  }

  bool outputs_change(const Case& before) {
    Term differ = truth(before.outputs.size() != after_.outputs.size());
    for (std::size_t index = 0; index < std::min(before.outputs.size(), after_.outputs.size()); ++index) {
      differ = differ | model::ne(before.outputs[index], after_.outputs[index]);
    }
    return inquiry_.sometimes(differ & before.applies & after_.applies);
  }

  std::string why_not(const Case& side) {
    if (!obstacle_.empty()) return obstacle_;
    if (!side.incomplete.empty()) return side.incomplete;
    const Summary& run = *side.calls.front().summary;
    if (!inquiry_.never(anywhere(side, &Summary::cut))) return "unmodelled code: " + *run.cut_reasons.begin();
    if (inquiry_.never(side.applies)) return "no input meets its premises";
    const Search strange = inquiry_.find(failure(side), side.calls);
    if (strange) {
      Describer values(inquiry_.world(), strange.witness);
      Finding example = finding_;
      side.explain(values, example);
      finding_.location = example.location;
      subject_.met_loop_bound |= !run.past_bound.is_false() && !inquiry_.never(plausible_failure(side));
      return side.if_implausible + ": " + example.summary;
    }
    subject_.met_loop_bound |= strange.impossible() && !run.past_bound.is_false();
    return strange.impossible() && !run.past_bound.is_false()
               ? "the loop at " + describe(run.first_bound) + " was followed only up to the loop bound"
               : strange.obstacle;
  }

  void note(const std::string& text) {
    claim_.assumptions.push_back(fmt::format("{} in {}: {}", claim_.property, subject_.name(), text));
  }

  Finding with(Status status) {
    finding_.status = status;
    return finding_;
  }

  Finding undecided(std::string why) {
    return {.property = claim_.property,
            .function = finding_.function,
            .clause = claim_.clause,
            .location = finding_.location,
            .summary = std::move(why)};
  }

  Subject& subject_;
  Inquiry& inquiry_;
  Claim& claim_;
  const Case& after_;
  Finding finding_;
  std::string obstacle_;
};

}  // namespace

const std::vector<const Summary*>& Subject::runs() {
  if (!runs_.empty()) return runs_;
  for (const auto& [program, function] : {std::pair(setting.before, before_), std::pair(setting.after, after_)}) {
    if (function.empty()) continue;
    std::set<std::string> wanted = to_run_;
    for (const std::string& callee : skip_helpers_ ? program->reachable(function) : std::set<std::string>()) {
      const std::set<std::string>& fields = program->field_use(callee).named;
      if (fields.contains(previous_field) || fields.contains(count_field)) wanted.insert(callee);
    }
    const auto summarise = [&side = *program, usually = summarise_all_but(*program, wanted, skip_helpers_),
                            reads_apart =
                                skip_other_reads_ && updates_count(*program, function)](const std::string& callee) {
      return usually(callee) || (reads_apart && updates_count(side, callee));
    };
    runs_.push_back(&inquiry.run(
        *program, function,
        {.rounds = rounds_, .interrupts = interrupts_, .summarise = summarise, .summarise_loops = summarise_loops_}));
  }
  return runs_;
}

void Subject::stop_at_loop_bound() {
  summarise_loops_ = false;
  runs_.clear();
  in_step_ = {};
}

void Subject::skip_looping_callees() {
  std::erase_if(to_run_, [this](const std::string& name) {
    const Function* function = setting.after->function(name);
    return function != nullptr && function->loops;
  });
}

CounterFacts Subject::counter_facts() {
  const Profile::Counter* counter = setting.profile.counter(name());
  if (counter == nullptr) return {};
  result.assumptions.push_back("From the driver's profile: " + counter->source);
  return counter->facts;
}

bool Subject::may_store(const std::string& function, const std::string& field) {
  const Program& program = *setting.after;
  if (!program.field_use(function).written.contains(field)) return false;
  const Summary& run = inquiry.run(program, function, {.summarise = summarise_all_but(program, {}, true)});
  const auto is_own = [&](const Effect* store) { return store->function == function; };
  return !run.cut.is_false() || std::ranges::any_of(stores_to(run, field), is_own);
}

bool Subject::may_be_done_elsewhere(const std::string& field) {
  const std::set<std::string> own = setting.after->reachable(name());
  const auto is_changed = [&](const auto& entry) {
    return !own.contains(entry.first) &&
           (setting.edits(entry.first) || setting.before->function(entry.first) == nullptr);
  };
  const auto stores = [&](const Function* caller) { return may_store(caller->name, field); };
  return setting.stand_ins() != nullptr || std::ranges::any_of(setting.after->functions(), is_changed) ||
         std::ranges::any_of(setting.after->callers(name()), stores);
}

Term Subject::masks_in_step() {
  if (runs_.size() != 2) return truth(true);
  if (in_step_) return in_step_;
  const Agreement agreement = kept_in_step(inquiry, setting, *runs_.front(), *runs_.back());
  if (!agreement.text.empty()) result.assumptions.push_back(agreement.text + ".");
  return in_step_ = agreement.holds;
}

void Subject::claim(Claim claim) {
  const bool untouched = claim.before && claim.before->fails == claim.after.fails &&
                         claim.before->applies == claim.after.applies && claim.before->outputs == claim.after.outputs &&
                         claim.before->incomplete == claim.after.incomplete;
  if (untouched && before_ == after_ && !setting.edits(name())) return;
  for (Case* side : {claim.before ? &*claim.before : nullptr, &claim.after}) {
    if (side != nullptr)
      side->applies =
          side->applies & masks_in_step() & hardware_domain(inquiry, setting, failure(*side), claim.assumptions);
  }
  std::optional<Finding> finding = Trial(*this, claim).run();
  if (!finding && claim.only_if_kept) return;
  result.assumptions.insert(result.assumptions.end(), claim.assumptions.begin(), claim.assumptions.end());
  if (!finding) return;
  // Clauses of one property that fare alike, with nothing to show, are one finding.
  const auto alike = std::ranges::find_if(result.findings, [&](const Finding& known) {
    return known.property == finding->property && known.status == finding->status && known.summary == finding->summary;
  });
  if (alike != result.findings.end() && finding->counterexample.empty()) {
    alike->clause.clear();
  } else {
    result.findings.push_back(std::move(*finding));
  }
}

void Subject::claim(Claim stated, const std::function<std::optional<Case>(const Summary&)>& state) {
  const auto completed = [&](const Summary& run) {
    std::optional<Case> side = state(run);
    if (side && side->calls.empty()) side->calls = {{&run}};
    return side;
  };
  if (runs().size() == 2) stated.before = completed(*runs().front());
  if (std::optional<Case> after = completed(*runs().back())) {
    stated.after = std::move(*after);
    claim(std::move(stated));
  }
}

bool Subject::is_refuted() const {
  return std::ranges::count(result.findings, Status::introduced, &Finding::status) != 0;
}

void Subject::cannot_decide(const std::string& property, const std::string& why) {
  result.findings.push_back({.property = property,
                             .function = name(),
                             .location = setting.after->function(name())->location,
                             .summary = why});
}

}  // namespace pmu::review::inline symbolic
