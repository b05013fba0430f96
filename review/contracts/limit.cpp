// The limit contract: a function that rounds a period to what the hardware can do.
#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "spec/period.hpp"

namespace pmu::review::inline symbolic {
namespace {

/// The function from period to period. It takes a pointer to the period, or takes and returns it.
class Limit {
 public:
  Limit(Subject& subject, const Summary& run) : run_(&run) {
    const Term last = run.parameters.back();
    if (subject.world().find(last)->label->is_pointer) {
      const Access cell{last, 8, std::make_shared<const Label>(Label{.name = "period"})};
      period_ = run.initially(cell);
      limited_ = run.finally(cell);
    } else {
      period_ = last;
      limited_ = run.result;
    }
  }

  bool is_clear() const { return limited_ && period_.op() == model::Op::input; }
  Term period() const { return model::resize(period_, 64); }
  Call call(Term period) const { return {run_, {{period_, model::resize(period, period_.width())}}}; }
  Term operator()(Term period) const { return model::resize(model::substitute(limited_, call(period).inputs), 64); }

  /// A clause about the limit at two periods.
  Case at(Term first, Term second, Term holds, const std::string& complaint) const {
    const auto explain = [=, *this](Describer& values, Finding& finding) {
      const Term one = (*this)(first);
      const Term other = (*this)(second);
      finding.counterexample = {{"period", values.show(first)},
                                {"limited", values.show(one, true)},
                                {"other period", values.show(second)},
                                {"other limited", values.show(other, true)}};
      values.list_inputs({one, other}, finding.counterexample, {period_});
      finding.summary = fmt::format("{} becomes {}, and {} becomes {}: {}", values.show(first), values.show(one, true),
                                    values.show(second), values.show(other, true), complaint);
      finding.reproducer = values.program(finding.summary, {{"expected to agree with", one}, {"actual", other}});
    };
    return {
        .applies = run_->returns & in_range(period(), 1, longest_period) & in_range(other_period(), 1, longest_period),
        .fails = ~holds,
        .outputs = {(*this)(period())},
        .calls = {call(first), call(second)},
        .least = {first, second},
        .explain = explain};
  }

  static Term other_period() { return model::input("another period", 64); }

 private:
  const Summary* run_;
  Term period_;
  Term limited_;
};

void note_lower_minimum(Subject& subject) {
  if (subject.runs().size() != 2) return;
  const Limit before(subject, *subject.runs().front());
  const Limit after(subject, *subject.runs().back());
  if (!before.is_clear() || !after.is_clear()) return;
  const Term one = word_constant(1);
  const Term is_lower = model::ult(after(one), before(one));
  if (!subject.inquiry.never(is_lower &
                             hardware_domain(subject.inquiry, subject.setting, is_lower, subject.result.assumptions)))
    subject.cannot_decide("period.limit_minimum",
                          "its minimum is lower; only the hardware's manual says which is right");
}

void state(Subject& subject) {
  const auto claim = [&](Claim stated, const std::function<Case(const Limit&, Term)>& clause) {
    subject.claim(std::move(stated), [&](const Summary& run) -> std::optional<Case> {
      const Limit limit(subject, run);
      if (!limit.is_clear()) return std::nullopt;
      Case side = clause(limit, limit.period());
      side.applies =
          side.applies & hardware_domain(subject.inquiry, subject.setting, side.fails, subject.result.assumptions);
      return side;
    });
  };
  claim({"period.limit_minimum", "", "no period ends up below the limit's own minimum"}, [](const Limit& f, Term a) {
    const Term one = word_constant(1);
    return f.at(one, a, spec::keeps_its_minimum(word(f(one)), word(f(a))).value, "that is 0, or below its own minimum");
  });
  claim({"period.limit_monotone", "", "a longer period is never limited to a shorter one"}, [](const Limit& f, Term a) {
    const Term b = Limit::other_period();
    return f.at(a, b, spec::is_monotone(word(a), word(f(a)), word(b), word(f(b))).value, "the order is reversed");
  });
  note_lower_minimum(subject);
  // A delay is taken off once, so the result is not meant to be limited again.
  if (subject.counter_facts().interrupts_late) return;
  claim({"period.limit_idempotent", "", "a limited period is left as it is"}, [](const Limit& f, Term a) {
    return f.at(a, f(a), spec::is_idempotent(word(f(a)), word(f(f(a)))).value, "its own result is not accepted");
  });
}

bool concerns(const Program& program, const std::string& function) {
  return std::ranges::any_of(program.roles(function),
                             [](const std::string& role) { return role.ends_with(".limit_period"); });
}

}  // namespace

const Contract limit_contract{"period.limit_monotone", concerns, state};

}  // namespace pmu::review::inline symbolic
