#include "review/report/report.hpp"

#include <array>

namespace pmu::review {
namespace {

template <class Enum, class... Names>
std::string_view pick(Enum value, Names... names) {
  return std::array{names...}.at(static_cast<std::size_t>(value));
}

}  // namespace

std::string_view name_of(Verdict verdict) { return pick(verdict, "passed", "undecided", "refuted"); }

std::string_view name_of(Behaviour behaviour) { return pick(behaviour, "same", "changed", "undecided"); }

std::string_view name_of(Status status) {
  return pick(status, "holds", "fixed", "introduced", "remains", "refuted", "undecided");
}

std::string_view name_of(Likelihood likelihood) {
  return pick(likelihood, "in ordinary use", "when the counter wraps", "in a race", "after a long gap between reads",
              "at an extreme value");
}

bool refutes(const Finding& finding) {
  return finding.status == Status::introduced || finding.status == Status::refuted ||
         (finding.status == Status::remains && finding.outputs_changed);
}

int gravity(const Finding& finding) {
  switch (finding.status) {
    case Status::holds: return 0;
    case Status::fixed: return 1;
    case Status::remains: return finding.outputs_changed ? 4 : 2;
    case Status::undecided: return 3;
    case Status::introduced:
    case Status::refuted: break;
  }
  return 5;
}

std::string describe(const Location& location) {
  return location.line == 0 ? location.path : location.path + ":" + std::to_string(location.line);
}

std::string describe(const NamedValues& values) {
  std::string text;
  for (const auto& [name, value] : values) text += (text.empty() ? "" : ", ") + name + " = " + value;
  return text;
}

std::string describe(const Difference& difference) {
  return difference.observed + ": " + difference.before + " before, " + difference.after + " after";
}

}  // namespace pmu::review
