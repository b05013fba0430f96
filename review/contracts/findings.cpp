#include "review/contracts/findings.hpp"

#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "review/contracts/inlining.hpp"

namespace pmu::review::inline symbolic {
namespace {

constexpr unsigned farthest_caller = 3;
constexpr unsigned loop_bounds[] = {2, 9, 34};

constexpr std::size_t most_terms_to_unroll_further = 10'000;

bool is_undecided(const Finding& finding) { return finding.status == Status::undecided; }
bool shows_failure(const Finding& finding) {
  return finding.status == Status::refuted || finding.status == Status::introduced || finding.status == Status::remains;
}

class Examiner {
 public:
  Examiner(const Setting& setting, const Changes* changes) : setting_(setting), changes_(changes) {}

  Inspection run(bool proved_same) {
    const Program& program = *setting_.after;
    const std::vector<std::string> affected =
        changes_ != nullptr ? with_callers(program, changes_->functions, proved_same ? 0 : farthest_caller)
                            : own_functions();
    for (const Contract* contract :
         {&counter_contract, &counter_callers_contract, &retry_contract, &freeze_callers_contract, &arming_contract,
          &countdown_contract, &start_value_contract, &nonzero_period_contract, &limit_contract, &filter_contract,
          &register_contract}) {
      for (const std::string& name : affected) {
        if (program.function(name) != nullptr && plays_role(*contract, name)) add(examine(*contract, name));
      }
    }
    // A proof of sameness has already shown that nothing new is undefined.
    if (proved_same) return std::move(result_);
    for (const std::string& name : changes_ != nullptr ? with_callers(program, changes_->functions, 0) : affected) {
      const Function* function = program.function(name);
      const bool is_entry = function != nullptr && (function->exported || function->address_taken);
      // A new private function is judged where it is called, against the code that was there.
      if (function != nullptr &&
          (is_entry || (changes_ != nullptr ? !counterpart(defined_contract, name).empty() : is_summarised(name))))
        add(examine_defined(name));
    }
    return std::move(result_);
  }

 private:
  std::vector<std::string> own_functions() const {
    std::vector<std::string> names;
    for (const auto& [name, function] : setting_.after->functions()) {
      if (is_c_file(function.location.path) && !function.borrowed && function.runnable) names.push_back(name);
    }
    return names;
  }

  bool is_summarised(const std::string& name) const { return summarise_all_but(*setting_.after, {})(name); }

  bool plays_role(const Contract& contract, const std::string& name) const {
    if (contract.concerns(*setting_.after, name)) return true;
    // It may have lost the role by mistake, or have handed the work to a new callee.
    return setting_.before != nullptr && setting_.before->function(name) != nullptr &&
           contract.concerns(*setting_.before, name);
  }

  /// The function that did this one's work before the patch.
  std::string counterpart(const Contract& contract, const std::string& name) const {
    if (setting_.before == nullptr) return "";
    const Function* old_code = setting_.before->function(name);
    if (&contract != &counter_contract)
      return old_code != nullptr && old_code->signature == setting_.after->function(name)->signature ? name : "";
    if (old_code != nullptr && contract.concerns(*setting_.before, name)) return name;
    std::vector<std::string> gone;
    for (const std::string& changed : changes_->functions) {
      if (setting_.after->function(changed) == nullptr && contract.concerns(*setting_.before, changed))
        gone.push_back(changed);
    }
    return gone.size() == 1 ? gone[0] : old_code != nullptr ? name : "";
  }

  Inspection examine(const Contract& contract, const std::string& name) const {
    Inspection found = examine(contract, name, false);
    if (&contract != &counter_contract || std::ranges::none_of(found.findings, is_undecided) ||
        std::ranges::any_of(found.findings, shows_failure))
      return found;
    // However a helper comes by its reading, the arithmetic on that reading can still be judged.
    Inspection outer = examine(contract, name, true);
    if (outer.findings.empty() || std::ranges::any_of(outer.findings, is_undecided)) return found;
    outer.assumptions.push_back("What the helpers of " + name +
                                " give it is the counter's reading; they were not run.");
    return outer;
  }

  Inspection examine(const Contract& contract, const std::string& name, bool skip_helpers) const {
    Inspection found;
    for (const unsigned rounds : loop_bounds) {
      Subject subject(setting_, counterpart(contract, name), name,
                      changes_ != nullptr ? changes_->to_run : std::set<std::string>(), rounds,
                      &contract == &defined_contract ? setting_.for_undefined : setting_.for_contracts);
      if (skip_helpers) subject.skip_helpers();
      try {
        contract.state(subject);
      } catch (const Unmodelled& unmodelled) {
        if (rounds != loop_bounds[0]) break;
        subject.cannot_decide(std::string(contract.property), unmodelled.what());
      }
      found = std::move(subject.result);
      if (!subject.met_loop_bound || model::TermPool::size() > most_terms_to_unroll_further ||
          (changes_ == nullptr && &contract == &defined_contract))
        break;
    }
    return found;
  }

  /// What a private function cannot rule out by itself, its callers may.
  Inspection examine_defined(const std::string& name) const {
    // One hard function must not use up the allowance of all the others.
    setting_.for_undefined.spent = 0;
    Inspection own = examine(defined_contract, name);
    const Function& function = *setting_.after->function(name);
    if (changes_ == nullptr || function.exported || function.address_taken ||
        std::ranges::none_of(own.findings, is_undecided))
      return own;
    Inspection outer;
    for (const Function* caller : setting_.after->callers(name)) {
      Inspection found = examine(defined_contract, caller->name);
      if (std::ranges::any_of(found.findings, is_undecided)) return own;
      std::ranges::move(found.findings, std::back_inserter(outer.findings));
      std::ranges::move(found.assumptions, std::back_inserter(outer.assumptions));
    }
    return outer;
  }

  /// Each caller that runs a faulty line finds the same fault.
  void add(Inspection found) {
    for (Finding& finding : found.findings) {
      const auto same = [&](const Finding& known) {
        return known.property == finding.property && known.clause == finding.clause && known.status == finding.status &&
               known.location.path == finding.location.path && known.location.line == finding.location.line;
      };
      if (std::ranges::none_of(result_.findings, same)) result_.findings.push_back(std::move(finding));
    }
    // That one clause of a property holds is no news beside another that does not.
    std::set<std::pair<std::string, std::string>> eventful;
    for (const Finding& finding : result_.findings) {
      if (finding.status != Status::holds) eventful.emplace(finding.property, finding.function);
    }
    std::erase_if(result_.findings, [&](const Finding& finding) {
      return finding.status == Status::holds && eventful.contains({finding.property, finding.function});
    });
    std::ranges::move(found.assumptions, std::back_inserter(result_.assumptions));
  }

  const Setting& setting_;
  const Changes* changes_;
  Inspection result_;
};

}  // namespace

Inspection run_contracts(const Setting& setting, const Changes* changes, bool proved_same) {
  return Examiner(setting, changes).run(proved_same);
}

}  // namespace pmu::review::inline symbolic
