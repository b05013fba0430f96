#include "review/execute/plain_function.hpp"

#include "review/execute/replay.hpp"

namespace pmu::review {

PlainFile::PlainFile(const Unit& unit) : program_(std::make_shared<const Program>(unit)) {}

std::vector<std::string> PlainFile::functions() const {
  std::vector<std::string> names;
  for (const bool uncalled : {true, false}) {
    for (const auto& [name, facts] : program_->functions()) {
      if (facts.location.path == program_->path() && program_->callers(name).empty() == uncalled) names.push_back(name);
    }
  }
  return names;
}

std::vector<std::string> PlainFile::entry_points() const {
  std::vector<std::string> names = functions();
  std::erase_if(names, [this](const std::string& name) { return !program_->callers(name).empty(); });
  return names;
}

PlainFunction PlainFile::run(const std::string& name, unsigned rounds) const {
  if (program_->function(name) == nullptr) throw Unmodelled(program_->path() + " defines no function " + name);
  const auto world = std::make_shared<World>(program_->pointer_width(), program_->big_endian());
  const auto summary = std::make_shared<const Summary>(execute(*program_, name, *world, {.rounds = rounds}));

  PlainFunction function{.name = name,
                         .result = summary->result,
                         .result_is_signed = summary->result_label.is_signed,
                         .undefined = summary->trapped(),
                         .incomplete = ~summary->exact() | ~summary->returns};
  for (const Term parameter : summary->parameters) {
    const Label& label = *world->find(parameter)->label;
    function.parameters.push_back({label.name, parameter, label.is_signed});
  }
  function.incomplete_reason = summary->cut_reasons.empty() ? "the loop bound" : *summary->cut_reasons.begin();
  for (const Term input : summary->result ? model::inputs_of(summary->result) : std::vector<Term>()) {
    const Input& source = *world->find(input);
    // A loop's variable is arbitrary only past the bound, where the run is incomplete anyway.
    const bool own = source.origin == Origin::parameter || source.origin == Origin::unset ||
                     source.origin == Origin::garbage || source.origin == Origin::loop;
    const Object* object = source.address ? world->split(source.address).object : nullptr;
    const Global* table = object != nullptr ? program_->global(object->name) : nullptr;
    if (own || (table != nullptr && table->defined && table->never_written)) continue;
    function.incomplete = model::truth(true);
    function.incomplete_reason = "the result depends on " + source.label->name;
  }
  function.replay = [program = program_, world, summary](const model::Assignment& assignment) {
    model::Evaluator values(assignment);
    return replay(*summary, *world, values);
  };
  return function;
}

}  // namespace pmu::review
