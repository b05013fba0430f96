#include "cli/obligation_report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/terminal.hpp"

namespace pmu::cli {

using model::Verdict;

std::string as_text(const model::NamedValues& values) {
  std::string text;
  for (const auto& [name, value] : values) {
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, value);
    if (value > 0xffff) text += fmt::format(" ({:#x})", value);
  }
  return text;
}

nlohmann::ordered_json as_json(const model::NamedValues& values) {
  auto object = nlohmann::ordered_json::object();
  for (const auto& [name, value] : values) object[std::string(name)] = std::to_string(value);
  return object;
}

std::string painted_verdict(Verdict verdict, Verdict expected) {
  const Colour colour = verdict == expected             ? Colour::green
                        : verdict == Verdict::undecided ? Colour::yellow
                                                        : Colour::red;
  return painted(fmt::format("{:9}", name_of(verdict)), colour);
}

ObligationReport::ObligationReport(std::vector<const model::Obligation*> obligations, bool json)
    : obligations_(std::move(obligations)), json_(json), entries_(std::make_unique<nlohmann::ordered_json>()) {
  for (const model::Obligation* obligation : obligations_)
    name_column_ = std::max(name_column_, obligation->name.size());
}

ObligationReport::~ObligationReport() = default;

const model::Obligation& ObligationReport::next() {
  const model::Obligation& obligation = *obligations_.at(entries_->size());
  entries_->push_back(
      {{"name", obligation.name}, {"claim", obligation.claim}, {"expected", name_of(obligation.expected)}});
  return obligation;
}

void ObligationReport::add_claim() {
  const model::Obligation& obligation = next();
  const char* warning = obligation.expected == Verdict::refuted ? "Known to be wrong: " : "";
  if (!json_) fmt::print("{:{}}  {}{}\n", obligation.name, name_column_, warning, obligation.claim);
}

void ObligationReport::add(const model::Proof& proof) {
  add_result(proof.verdict, proof.verdict == Verdict::undecided ? proof.reason : "by " + proof.strategy,
             proof.counterexample);
  entries_->back()["strategy"] = proof.strategy;
  if (!proof.reason.empty()) entries_->back()["reason"] = proof.reason;
}

void ObligationReport::add(const model::Enumeration& enumeration) {
  const auto& [verdict, width, cases, reason, counterexample] = enumeration;
  const std::string extent =
      fmt::format("{} {:2} bits {:>15} cases", counterexample ? "   at" : "up to", width, fmt::group_digits(cases));
  add_result(verdict, reason.empty() ? extent : extent + ": " + reason, counterexample);
  entries_->back().update({{"width", width}, {"cases", cases}});
  if (!reason.empty()) entries_->back()["reason"] = reason;
}

void ObligationReport::add_result(Verdict verdict, const std::string& note,
                                  const std::optional<model::Replay>& counterexample) {
  const model::Obligation& obligation = next();
  const bool known_wrong = obligation.expected == Verdict::refuted;
  ++(verdict == Verdict::undecided    ? undecided_
     : verdict != obligation.expected ? failed_
     : known_wrong                    ? refuted_as_required_
                                      : proved_);
  const model::Replay replay = counterexample.value_or(model::Replay());
  entries_->back().update({{"result", name_of(verdict)}, {"counterexample", as_json(replay.given)}});
  if (counterexample) entries_->back().update({{"observed", as_json(replay.shown)}, {"undefined", replay.undefined}});
  if (json_) return;

  const char* remark = !known_wrong ? "" : verdict == Verdict::refuted ? ", as it must be" : ", but must be refuted";
  fmt::print("{} {:{}}  {}{}\n", painted_verdict(verdict, obligation.expected), obligation.name, name_column_, note,
             remark);
  if (counterexample) {
    const std::string outcome = replay.undefined ? "a shift out of range or a division by zero" : as_text(replay.shown);
    fmt::print("{:12}not so: {}\n{:12}{}{}{}\n", "", obligation.claim, "", as_text(replay.given),
               outcome.empty() ? "" : ": ", outcome);
  }
  std::fflush(stdout);
}

Exit ObligationReport::finish() {
  if (json_) {
    fmt::print("{}\n", nlohmann::ordered_json{{"obligations", *entries_}}.dump(2));
  } else if (entries_->back().contains("result")) {
    fmt::print("\n{} proved, {} known-wrong refuted, {} undecided, {} failed\n", proved_, refuted_as_required_,
               undecided_, failed_);
  }
  return failed_ != 0 ? Exit::refuted : undecided_ != 0 ? Exit::undecided : Exit::as_required;
}

}  // namespace pmu::cli
