// The executor and the replay against the host's compiler. PMUPROOF_RANDOM_FUNCTIONS sets how many functions are run.
#include <doctest/doctest.h>

#include <array>
#include <cstdlib>
#include <random>
#include <sstream>

#include "review/execute/replay.hpp"
#include "review/kernel/standalone.hpp"
#include "review/system/files.hpp"
#include "review/system/parallel.hpp"
#include "review/system/process.hpp"
#include "tests/review/execute/random_c.hpp"

using namespace pmu;
using namespace pmu::review;
using namespace pmu::test;

namespace {

constexpr unsigned batch_size = 50;
constexpr unsigned inputs_each = 6;

/// On every other input, both pointers are the same.
using Inputs = std::array<std::array<std::uint64_t, 3>, inputs_each>;

struct Batch {
  unsigned first;
  std::vector<RandomFunction> functions;
  std::string text = random_c_prelude;
  Inputs inputs{};

  explicit Batch(unsigned first_seed) : first(first_seed) {
    for (unsigned index = 0; index < batch_size; ++index) {
      text += functions.emplace_back(random_function(name(index), first + index)).text;
    }
    std::mt19937_64 random(first);
    for (auto& input : inputs) {
      for (std::uint64_t& value : input) {
        const std::uint64_t shapes[] = {random(), random(), random() % 8, -(random() % 300), 1ULL << random() % 64};
        value = shapes[random() % std::size(shapes)];
      }
    }
  }

  std::string name(unsigned index) const { return "f" + std::to_string(first + index); }
};

std::vector<std::uint64_t> native_results(const Batch& batch) {
  std::ostringstream main;
  main << "int printf(const char *, ...);\nint main(void) {\n  struct box boxes[2];\n";
  for (unsigned index = 0; index < batch_size; ++index) {
    for (unsigned round = 0; round < inputs_each; ++round) {
      main << R"(  printf("%llu\n", )" << batch.name(index) << "(";
      for (const std::uint64_t value : batch.inputs[round]) main << value << "ULL, ";
      main << "boxes, boxes + " << round % 2 << "));\n";
    }
  }
  const TemporaryFolder folder;
  const std::string program = folder.path() / "native";
  const Outcome built = run({.arguments = {"cc", "-w", "-fwrapv", "-fno-strict-aliasing", "-xc", "-", "-o", program},
                             .input = batch.text + main.str() + "}\n"});
  REQUIRE_MESSAGE(built.ok(), built.errors);
  std::istringstream printed(run({.arguments = {program}}).output);
  std::vector<std::uint64_t> results;
  for (std::uint64_t value = 0; printed >> value;) results.push_back(value);
  REQUIRE(results.size() == batch_size * inputs_each);
  return results;
}

/// Empty if all agree. Throws `Unmodelled` where the executor gives up. With no `native` results, only the replay is
/// compared.
std::string disagreement(const Program& program, const std::string& name, const Inputs& inputs,
                         const std::uint64_t* native) {
  const model::TermPool pool;
  World world(program.pointer_width(), program.big_endian());
  const Summary summary = execute(program, name, world, {.rounds = 8});
  const std::vector<Term>& parameters = summary.parameters;
  for (unsigned round = 0; round < inputs_each; ++round) {
    model::Evaluator values({{parameters[0], inputs[round][0]},
                             {parameters[1], inputs[round][1]},
                             {parameters[2], inputs[round][2]},
                             {parameters[3], world.home(parameters[3])},
                             {parameters[4], world.home(parameters[3 + round % 2])}});
    if (values(summary.cut) != 0) throw Unmodelled(*summary.cut_reasons.begin());
    const std::string where = " on input " + std::to_string(round);
    if (values(summary.exact() & summary.returns & ~summary.trapped()) == 0) return "no defined result" + where;
    if (native != nullptr && values(summary.result) != native[round]) return "not the native result" + where;
    if (const std::string mismatch = replay(summary, world, values); !mismatch.empty()) return mismatch + where;
  }
  return "";
}

/// Returns on how many functions the executor gave up.
unsigned compare(const Batch& batch, const std::vector<std::uint64_t>& native, const std::string& architecture) {
  StandaloneSource source{.path = "random.c", .text = batch.text, .architecture = architecture, .flags = {"-w"}};
  if (architecture == "powerpc") source.flags.emplace_back("-mbig-endian");
  const Compilation compiled = compile_standalone(source);
  REQUIRE_MESSAGE(compiled.unit.ir, compiled.diagnostics);
  const Program program(compiled.unit);
  CHECK(program.big_endian() == (architecture == "powerpc"));
  CHECK(program.pointer_width() == (architecture == "i386" ? 32 : 64));
  unsigned given_up = 0;
  for (unsigned index = 0; index < batch_size; ++index) {
    const RandomFunction& function = batch.functions[index];
    const bool portable = !program.big_endian() || !function.depends_on_byte_order;
    try {
      const std::string found = disagreement(program, batch.name(index), batch.inputs,
                                             portable ? &native[std::size_t{index} * inputs_each] : nullptr);
      CHECK_MESSAGE(found.empty(), architecture, " ", batch.name(index), ": ", found, "\n", function.text);
    } catch (const Unmodelled& unmodelled) {
      MESSAGE(architecture, " ", batch.name(index), " is not run: ", std::string(unmodelled.what()));
      ++given_up;
    }
  }
  return given_up;
}

}  // namespace

TEST_CASE("the replay rejects a summary that is wrong in any part") {
  const Compilation compiled = compile_standalone(
      {.path = "x.c", .text = "void take(int); int f(int x, int *p) { *p = x + 1; take(x + 2); return 8 / x; }"});
  const Program program(compiled.unit);
  const model::TermPool pool;
  World world(program.pointer_width(), program.big_endian());
  const Summary right = execute(program, "f", world, {});
  const auto mismatch = [&](const std::function<void(Summary&)>& spoil, unsigned x = 1) {
    Summary summary = right;
    spoil(summary);
    model::Evaluator values({{right.parameters[0], x}, {right.parameters[1], world.home(right.parameters[1])}});
    return replay(summary, world, values);
  };
  const Term wrong = model::constant(77, 32);
  CHECK(mismatch([](Summary&) {}).empty());
  CHECK(mismatch([&](Summary& summary) { summary.result = wrong; }).ends_with("another return value"));
  CHECK(mismatch([&](Summary& summary) {
          summary.effects[0].arguments[0] = wrong;
        }).ends_with("other stores before take"));
  CHECK(mismatch([&](Summary& summary) {
          summary.effects[1].arguments[0] = wrong;
        }).ends_with("other arguments to take"));
  CHECK(mismatch([](Summary& summary) { summary.effects.pop_back(); }).ends_with("a call of take"));
  CHECK(mismatch([](Summary& summary) { summary.traps.clear(); }, 0).ends_with("other undefined behaviour"));
}

TEST_CASE("the replay gives up on a run that does not end") {
  const Compilation compiled =
      compile_standalone({.path = "x.c", .text = "int f(int x) { while (x) x |= 1; return 0; }"});
  const Program program(compiled.unit);
  const model::TermPool pool;
  World world(program.pointer_width(), program.big_endian());
  const Summary summary = execute(program, "f", world, {});
  model::Evaluator values({{summary.parameters[0], 1}});
  CHECK(replay(summary, world, values).ends_with("no end"));
}

TEST_CASE("random functions give the native result, also with 32-bit pointers and in the other byte order") {
  const char* const wanted = std::getenv("PMUPROOF_RANDOM_FUNCTIONS");
  const unsigned long count = wanted != nullptr ? std::stoul(wanted) : 100;
  unsigned long given_up = 0;
  with_deep_stack([&] {
    for (unsigned first = 0; first < count; first += batch_size) {
      const Batch batch(first);
      const std::vector<std::uint64_t> native = native_results(batch);
      given_up += compare(batch, native, "x86_64");
      const unsigned turn = first / batch_size % 10;
      if (turn < 2) given_up += compare(batch, native, turn == 0 ? "powerpc" : "i386");
    }
  });
  CHECK(given_up <= 3 + count / 100);
}
