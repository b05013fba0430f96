// What `list`, `prove`, `exhaust` and `compare` print.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/command.hpp"
#include "proofs/obligations.hpp"

namespace pmu::cli {

/// "width = 4, previous = 12", with large values in hexadecimal too.
std::string as_text(const model::NamedValues& values);
/// Values are strings, to survive 64 bits.
nlohmann::ordered_json as_json(const model::NamedValues& values);
std::string painted_verdict(model::Verdict verdict, model::Verdict expected);

class ObligationReport {
 public:
  ObligationReport(std::vector<const model::Obligation*> obligations, bool json);
  ~ObligationReport();
  ObligationReport(const ObligationReport&) = delete;
  ObligationReport& operator=(const ObligationReport&) = delete;

  const std::vector<const model::Obligation*>& obligations() const { return obligations_; }

  // Each of these reports the next obligation.
  void add_claim();
  void add(const model::Proof& proof);
  void add(const model::Enumeration& enumeration);

  Exit finish();

 private:
  const model::Obligation& next();
  void add_result(model::Verdict verdict, const std::string& note, const std::optional<model::Replay>& counterexample);

  std::vector<const model::Obligation*> obligations_;
  bool json_;
  std::unique_ptr<nlohmann::ordered_json> entries_;
  std::size_t name_column_ = 0;
  std::size_t proved_ = 0;
  std::size_t refuted_as_required_ = 0;
  std::size_t undecided_ = 0;
  std::size_t failed_ = 0;
};

}  // namespace pmu::cli
