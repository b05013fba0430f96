// Our parsers take any text: they answer, or throw InputError. PMUPROOF_FUZZ_ROUNDS asks for a longer run.
#include <random>

#include "review/check/edit.hpp"
#include "review/contracts/judge.hpp"
#include "review/kernel/kbuild.hpp"
#include "review/kernel/kconfig.hpp"
#include "review/kernel/statements.hpp"
#include "review/mail/promise.hpp"
#include "review/mail/series.hpp"
#include "review/system/error.hpp"
#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

/// Calls `parse` on mutants of `seed`, and returns how many it refused.
template <class Parse>
long fuzz(const std::string& seed, const Parse& parse) {
  const char* const wanted = std::getenv("PMUPROOF_FUZZ_ROUNDS");
  const long rounds = wanted != nullptr ? std::stol(wanted) : 3000;
  std::mt19937 random(2);
  long refused = 0;
  for (long round = 0; round < rounds; ++round) {
    std::string text = seed;
    for (auto edits = 1 + random() % 4; edits > 0; --edits) {
      const std::size_t at = random() % (text.size() + 1);
      const std::size_t size = 1 + random() % (random() % 4 == 0 ? 60 : 3);
      switch (random() % 5) {
        case 0: text.erase(at, size); break;
        case 1: text.insert(at, seed.substr(random() % seed.size(), size)); break;
        case 2: text.replace(at, 1, 1, static_cast<char>(random())); break;
        case 3: text.insert(at, std::to_string(random() >> (random() % 32))); break;
        default: text.resize(random() % 4 == 0 ? at : text.size());
      }
    }
    INFO(text);
    try {
      parse(text);
    } catch (const InputError&) {
      ++refused;
    }
  }
  return refused;
}

const std::string c_text =
    "#ifndef X_H\n#define X_H\n#include <a.h> /* b\n */\n#define F(x) \\\n\t(x##_y)\nenum e { A = 1, B };\n#if A\n"
    "static int f(int a)\n{\n\treturn '\\'' + \"}\"[a]; // c\n}\n#else\nint (*p)(void) = { 0 };\n#endif\n#endif\n";

}  // namespace

TEST_CASE("diffs, and what is done with them") {
  const FakeTree folder({{"kernel/x.h", c_text}, {"kernel/old.c", "int a;"}});
  const Tree tree(folder.path());
  const std::string seed =
      "commit 0123456789\n\n    [PATCH v2 1/2] No functional change.\n\ndiff --git a/kernel/x.h b/kernel/x.h\nindex "
      "1..2 100644\n" +
      diff_of("kernel/x.h", c_text, replaced(replaced(c_text, "X_H", "Y_H"), "{ 0 }", "0")) +
      "diff --git a/kernel/old.c b/kernel/new.c\nrename from kernel/old.c\nrename to kernel/new.c\n" +
      diff_of("kernel/old.c", "int a;", "int b;\n") + "-- \n2.39\n";
  long applied = 0;
  const long refused = fuzz(seed, [&](const std::string& text) {
    for (const Patch& patch : assemble_series(letters_in(text, "input")).patches) {
      promises_no_change(patch.message);
      const Step step = apply_patch(patch, Snapshot(tree));
      for (const FileChange& change : patch.files) applied += Edit(change, step).only_comments ? 0 : 1;
    }
  });
  CHECK(refused > 0);
  CHECK(applied > 0);
}

TEST_CASE("profiles") {
  const TemporaryFolder folder;
  const std::string seed =
      "files = ['a/*.c']\n[[counter]]\nfunctions = ['f']\nwidth = 48\nfreezes = true\noverflow_status = 0x10\nsource = "
      "'s'\n"
      "[[range]]\nfield = 'a.b'\nlow = 1\nhigh = 8\nsource = 's'\n";
  long accepted = 0;
  CHECK(fuzz(seed, [&](const std::string& text) {
          write_file(folder.path() / "profile", text);
          accepted += Profiles::load({folder.path() / "profile"}).text().ends_with(text) ? 1 : 0;
        }) > 0);
  CHECK(accepted > 0);
}

TEST_CASE("C") {
  CHECK(fuzz(c_text, [](const std::string& text) {
          for (const Definition& each : outline_of(text).definitions) {
            REQUIRE(each.first_line <= each.last_line);
            for (const Statement& statement : statements_in(c_tokens(text), each, {}))
              REQUIRE(statement.last_line <= each.last_line);
          }
        }) == 0);
}

TEST_CASE("Kconfig files and Makefiles") {
  const TemporaryFolder folder;
  const Tree tree(folder.path());
  const std::string seed =
      "menu \"m\"\n\tdepends on A || (!B && C=y)\nchoice\nconfig A\n\tbool \"a\" if $(cc-option,-x)\n\tselect B if C "
      "!= n\n"
      "endchoice\nif A\nconfig B\n\tdef_bool y\n\thelp\n\t  text\nendif\nsource \"Kconfig\"\nendmenu\n"
      "ifdef CONFIG_B\nobj-$(CONFIG_A) += m.o \\\n\td/\nelse\nm-y := x.o $(m-y)\nendif\n";
  CHECK(fuzz(seed, [&](const std::string& text) {
          Snapshot snapshot(tree);
          snapshot.set("Kconfig", text);
          snapshot.set("kernel/Makefile", text);
          settings_for(build_condition(snapshot, "kernel/x.c"), read_kconfig(snapshot, "x86"), architectures[0],
                       settings_in(with_settings(text, {{"C", true}})), Changes::any);
        }) == 0);
}
