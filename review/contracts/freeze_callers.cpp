// The freeze contract takes a read's flag to mark the handler's call. Its callers must bear that out.
#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "review/contracts/inlining.hpp"
#include "review/contracts/reading.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::truth;

/// The function with a flag that this one calls to read a freezing counter; empty if there is none.
std::string flagged_reader(Subject& subject) {
  const Program& program = *subject.setting.after;
  for (const std::string& callee : program.function(subject.name())->callees) {
    const Profile::Counter* counter = subject.setting.profile.counter(callee);
    if (counter == nullptr || !counter->facts.freezes || !updates_count(program, callee) ||
        subject.setting.edits(callee))
      continue;
    const Summary& run = subject.inquiry.run(program, callee, {.summarise = summarise_all_but(program, {})});
    const std::optional<Reading> reading = take_apart(subject, run);
    if (reading && reading->previous && run.parameters.back().width() == 1 && has_handler_flag(subject, *reading))
      return callee;
  }
  return "";
}

Case state_case(Subject& subject, const Program& program, const std::string& reader, bool is_handler) {
  const Summary& run = subject.inquiry.run(program, subject.name(), {.summarise = summarise_also(reader, program)});
  Term calls = truth(false);
  Term flagged = truth(false);
  Term flags = truth(false);
  std::string incomplete;
  bool ever_flagged = false;
  Location location;
  for (const Effect& call : run.effects) {
    if (call.channel != reader) continue;
    location = call.location;
    calls = calls | call.guard;
    flags = flags | (call.guard & call.arguments.back());
    const bool is_chosen =
        !is_handler && call.arguments.back().is_true() && depends_on_device(subject.world(), call.guard);
    if (is_chosen || !call.arguments.back().is_constant())
      incomplete = "the flag is worked out, and may or may not be the overflow status";
    if (call.arguments.back().is_true() && !is_chosen) flagged = flagged | call.guard;
    ever_flagged |= !call.arguments.back().is_false();
  }
  const auto explain = [=](Describer& values, Finding& finding) {
    finding.location = location;
    finding.counterexample = {{"the flag given to " + reader, is_handler ? "false" : "true"}};
    values.list_inputs({calls}, finding.counterexample);
    finding.summary = is_handler ? "the handler calls " + reader + " as a plain read does, which loses a period"
                                 : "a plain read calls " + reader + " as the handler does, which adds a period";
  };
  return {.applies = calls,
          .fails = is_handler ? truth(!ever_flagged) : flagged,
          .outputs = {flags},
          .calls = {{&run}},
          .explain = explain,
          .incomplete = incomplete};
}

void state(Subject& subject) {
  const Setting& setting = subject.setting;
  if (!setting.edits(subject.name())) return;
  const std::string reader = flagged_reader(subject);
  if (reader.empty() || setting.before->function(reader) == nullptr) return;
  // Of the callbacks that reach the read, perf calls those in struct pmu, and an interrupt the others.
  const bool is_handler = std::ranges::none_of(setting.after->roles(subject.name()),
                                               [](const std::string& role) { return role.starts_with("pmu."); });
  subject.claim({.property = "freeze.flag",
                 .meaning = "the handler's read, and no other, is marked as such",
                 .before = state_case(subject, *setting.before, reader, is_handler),
                 .after = state_case(subject, *setting.after, reader, is_handler),
                 .only_if_kept = true});
}

bool concerns(const Program& program, const std::string& function) { return program.function(function)->address_taken; }

}  // namespace

const Contract freeze_callers_contract{"freeze.flag", concerns, state};

}  // namespace pmu::review::inline symbolic
