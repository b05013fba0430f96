#include "review/kernel/standalone.hpp"

#include <doctest/doctest.h>

#include "review/system/error.hpp"
#include "review/system/files.hpp"
#include "review/system/text.hpp"

using namespace pmu::review;

TEST_CASE("C compiles to bitcode, with its headers and the built-in ones") {
  const Compilation result =
      compile_standalone({.path = "drivers/x.c",
                          .text = "#include \"x.h\"\n#include <y.h>\nint f(void) { return X + Y; }",
                          .headers = {{"drivers/x.h", "#define X 1"}, {"y.h", "#define Y 2"}},
                          .flags = {"-include", "models/primitives.h"}});
  INFO(result.diagnostics);
  REQUIRE(result.unit.ir);
  CHECK(result.unit.ir->starts_with("BC"));
}

TEST_CASE("an error names its file and line") {
  const Compilation result = compile_standalone({.path = "a/b.c", .text = "\nint f(void) { return nothing; }\n"});
  CHECK_FALSE(result.unit.ir);
  CHECK(result.diagnostics.starts_with("a/b.c:2:22: error: use of undeclared identifier 'nothing'"));
}

TEST_CASE("a stranger's C reads no file of ours") {
  const TemporaryFolder folder;
  const std::string secret = folder.path() / "secret";
  write_file(secret, "int hidden_word;\n");
  const auto compile = [](const std::string& text, bool trusted = false) {
    return compile_standalone({.path = "x.c", .text = text, .trusted = trusted});
  };
  CHECK(compile("#include \"" + secret + "\"\n", true).unit.ir);
  for (const std::string& name : {secret, "../../.." + secret}) {
    CHECK(contains(compile("#include \"" + name + "\"\n").diagnostics, "file not found"));
    CHECK(contains(compile("char a[] = {\n#embed \"" + name + "\"\n};\n").diagnostics, "file not found"));
  }
  const Compilation assembled = compile("__asm__(\".include \\\"" + secret + "\\\"\");\n");
  CHECK(assembled.unit.ir);
  CHECK(assembled.diagnostics.empty());
}

TEST_CASE("a patched text that Clang read but did not compile is an error") {
  const StandaloneSource source{
      .path = "x.c", .text = "char a[] = {\n#embed \"x.h\"\n};\n", .headers = {{"x.h", "int b;"}}};
  CHECK_THROWS_WITH(compile_standalone(source), "Clang did not compile the patched text of x.h");
}

TEST_CASE("an unknown architecture is refused") {
  CHECK_THROWS_AS(compile_standalone({.path = "x.c", .architecture = "vax"}), InputError);
}
