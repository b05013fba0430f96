// What the judge says about compiled code, as plain values.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace pmu::review {

/// Values under the source's own names, in the order to show them. No name occurs twice.
using NamedValues = std::vector<std::pair<std::string, std::string>>;

struct Location {
  std::string path;
  unsigned line = 0;
};

/// `check` gives any status but `refuted`; `audit` gives `holds`, `refuted` or `undecided`.
enum class Status : std::uint8_t { holds, fixed, introduced, remains, refuted, undecided };

/// How easily a failure occurs, easiest first.
enum class Likelihood : std::uint8_t { ordinary_use, on_wrap, on_race, after_long_gap, extreme_value };

/// A schedule of events, reads and the handler.
struct Timeline {
  struct Step {
    std::string what;
    std::vector<std::string> values;  ///< one for each column
    std::string remark;
  };
  std::vector<std::string> columns;
  std::vector<Step> steps;
};

struct Finding {
  std::string property;  ///< such as "counter.read"
  std::string function;
  std::string clause;  ///< tells apart findings of one property in one function, such as "too many"
  Status status = Status::undecided;
  Location location;
  std::string summary;  ///< one line: what goes wrong, what was proved, or why it is undecided
  /// Replayed. For `fixed` it is about the code before the patch, otherwise about the code after it.
  NamedValues counterexample;
  std::optional<Timeline> timeline;
  std::vector<std::string> conditions;  ///< what the failure needs, in words
  Likelihood likelihood = Likelihood::ordinary_use;
  bool outputs_changed = false;  ///< the patch changes what the property is about, so `remains` refutes it
  std::string reproducer;        ///< a C program that prints expected and actual; empty unless arithmetic
};

enum class Behaviour : std::uint8_t { same, changed, undecided };

/// An input on which the two sides of a patch differ.
struct Difference {
  std::string function;  ///< or the table, for changed data
  Location location;
  NamedValues inputs;
  std::string observed;  ///< what differs, such as "return value" or "event->hw.config"
  std::string before;
  std::string after;
  std::string not_replayed;  ///< why not; empty if it was replayed
  std::string reproducer;    ///< a C program that prints both results; empty unless arithmetic
  std::string out_of_reach;  ///< what every such input needs and the driver never gives; sought only for a promise

  bool may_refute() const { return not_replayed.empty() && out_of_reach.empty(); }
};

/// The answer for one `Revision`.
struct Judgement {
  Behaviour behaviour = Behaviour::undecided;
  std::vector<Difference> differences;  ///< the most telling first; not empty if changed
  std::vector<std::string> undecided;   ///< why behaviour is not known to be the same
  std::vector<Finding> findings;
  std::vector<std::string> checked;  ///< the functions and tables that were compared
  std::vector<std::string> assumptions;
  bool may_not_compile = false;  ///< then it is no pass, whatever its behaviour; `undecided` says why
};

/// The answer for one `Unit` as it stands.
struct Inspection {
  std::vector<Finding> findings;
  std::vector<std::string> assumptions;
};

}  // namespace pmu::review
