// The read contract takes a helper's arguments as given, so a caller that changes them has not been judged.
#include <algorithm>

#include "review/contracts/contracts.hpp"
#include "review/contracts/inlining.hpp"

namespace pmu::review::inline symbolic {
namespace {

/// The places of the numbers among its parameters that go into the count. A flag is left to `freeze.flag`.
std::set<std::size_t> counted_parameters(Subject& subject, const std::string& reader) {
  const Program& program = *subject.setting.before;
  const Summary& run = subject.inquiry.run(program, reader, {.summarise = summarise_all_but(program, {}, true)});
  std::set<std::size_t> places;
  for (const Effect* update : stores_to(run, count_field)) {
    const std::vector<Term> inputs = value_inputs(update->arguments[0]);
    for (std::size_t place = 0; place < run.parameters.size(); ++place) {
      const Term parameter = run.parameters[place];
      if (parameter.width() > 1 && std::ranges::count(inputs, parameter) != 0) places.insert(place);
    }
  }
  return places;
}

void compare_calls(Subject& subject, const std::string& reader) {
  const Setting& setting = subject.setting;
  std::set<std::string> edited = setting.after->reachable(subject.name());
  std::erase_if(edited, [&](const std::string& name) { return name == reader || !setting.edits(name); });
  if (edited.empty()) return;
  const std::set<std::size_t> places = counted_parameters(subject, reader);
  if (places.empty()) return;
  const auto run_of = [&](const Program& program) -> const Summary& {
    return subject.inquiry.run(program, subject.name(), {.summarise = summarise_also(reader, program, edited)});
  };
  const Summary& before = run_of(*setting.before);
  const Term differs = argument_differs(before, run_of(*setting.after), [&](const Effect& call, std::size_t place) {
    return call.channel == reader && places.contains(place);
  });
  if (!subject.inquiry.never(differs))
    subject.cannot_decide("counter.read", reader + " is given another reading or width than before");
}

std::set<std::string> readers_called_by(const Program& program, const std::string& function) {
  std::set<std::string> readers;
  for (const std::string& callee : program.function(function)->callees) {
    if (callee != function && program.function(callee) != nullptr && updates_count(program, callee))
      readers.insert(callee);
  }
  return readers;
}

void state(Subject& subject) {
  if (!subject.has_counterpart()) return;
  const Setting& setting = subject.setting;
  for (const std::string& reader : readers_called_by(*setting.before, subject.name())) {
    const Function* new_reader = setting.after->function(reader);
    if (new_reader != nullptr && new_reader->signature == setting.before->function(reader)->signature)
      compare_calls(subject, reader);
  }
}

bool concerns(const Program& program, const std::string& function) {
  return !readers_called_by(program, function).empty();
}

}  // namespace

const Contract counter_callers_contract{"counter.read", concerns, state};

}  // namespace pmu::review::inline symbolic
