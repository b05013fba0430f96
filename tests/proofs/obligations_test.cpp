#include "proofs/obligations.hpp"

#include "tests/support/programs.hpp"

using namespace pmu::model;
using namespace pmu::proofs;
using namespace pmu::test;

namespace {

const Obligation& named(const std::string& name) { return *obligations_matching(name).at(0); }

}  // namespace

TEST_CASE("every obligation is as required, for all inputs") {
  for (const Obligation* obligation : obligations_matching("*")) {
    const Proof proof = prove(*obligation);
    CHECK_MESSAGE(proof.verdict == obligation->expected, obligation->name, ": ", proof.reason);
  }
}

TEST_CASE("enumeration gives one result on every instruction set and any number of threads") {
  for (const Obligation* obligation : obligations_matching("*")) {
    if (obligation->name == "selection.midr.encoding" || obligation->name.ends_with("ibs.filter"))
      continue;  // slow as scalars
    INFO(obligation->name);
    const Enumeration scalar =
        exhaust(*obligation, {.max_width = 4, .jobs = 1, .instructions = InstructionSet::scalar});
    CHECK(scalar.verdict == obligation->expected);
    for (const InstructionSet set : instruction_sets()) {
      if (set == InstructionSet::scalar) continue;
      const Enumeration lanes = exhaust(*obligation, {.max_width = 4, .instructions = set});
      CHECK(lanes.cases == scalar.cases);
      CHECK(lanes.counterexample.value_or(Replay()).given == scalar.counterexample.value_or(Replay()).given);
    }
  }
}

TEST_CASE("each topic is enumerated completely up to 16 bits") {
  for (const char* name : {"counter.elapsed", "freeze.read", "period.filter.rest", "field.get"}) {
    const Enumeration result = exhaust(named(name));
    CHECK(result.verdict == Verdict::proved);
    CHECK(result.width == 16);
    if (std::string_view(name) != "freeze.read") continue;
    pmu::u64 cases = 0;
    for (unsigned width = 1; width <= 16; ++width) {
      const pmu::u64 range = pmu::u64{1} << width;
      cases += (17 - width) * (range * range + range * (range + 1) / 2);
    }
    CHECK(result.cases == cases);
  }
}

TEST_CASE("both ways give the smallest counterexample") {
  const NamedValues smallest{{"previous", 2}, {"reading", 0}, {"width", 2}, {"overflowed", 1}};
  CHECK(prove(named("freeze.wrong.double_count")).counterexample.value().given == smallest);
  CHECK(exhaust(named("freeze.wrong.double_count")).counterexample.value().given == smallest);
  CHECK(prove(named("period.wrong.old_path")).counterexample.value().shown == NamedValues{{"sticks_at", 23}});
  CHECK(prove(named("defined.wrong.shift_long_64")).counterexample.value().given[2].second == 64);
  CHECK(prove(named("defined.wrong.shift_long_32")).counterexample.value().given[2].second == 32);
}

TEST_CASE("cvc5 never disagrees") {
  const std::string report =
      output_of({source_dir + "/scripts/cross-check", "--steps=10000", "--pmuproof", PMUPROOF_BINARY});
  CHECK_CONTAINS(report, "and disagreed on 0");
  CHECK_FALSE(pmu::review::contains(report, "finished 0 "));
}

TEST_CASE("mutants of the reference are refuted") {
  for (const std::string header : {"counter", "freeze", "period", "field", "devices/ibs"}) {
    const std::string report = output_of({source_dir + "/scripts/mutate-impl", "--only=^" + header, "--sample=1",
                                          "--model", build_dir + "/model/libpmuproof_model.a", "--compiler",
                                          std::string(PMUPROOF_COMPILER) + " " + PMUPROOF_LINK_FLAGS});
    CHECK_CONTAINS(report, "1 mutants: 1 refuted");
  }
}
