#include "review/kernel/outline.hpp"

#include "tests/support/kernel.hpp"

using namespace pmu::review;

namespace {

std::string names_in(const std::string& text) {
  std::vector<std::string> all;
  for (const Definition& each : outline_of(text).definitions) all.push_back(joined(each.names, ","));
  return joined(all, " | ");
}

}  // namespace

TEST_CASE("definitions are told apart and named") {
  CHECK(names_in("#define A(x) \\\n (x)\nstatic inline u64 __pure f(int a) { if (a) { return '}'; } return 0; }\nint "
                 "g(void);") == "A | f | g");
  CHECK(names_in("struct s { int a; } __packed;\nenum e { X = F(1, Z), Y };\ntypedef int (*call)(int);") ==
        "s | X,Y,e | call");
  CHECK(names_in("static const struct s table[] __initconst = { { g(1) } };\nint v __read_mostly;") == "table | v");
  CHECK(names_in("DEFINE_PER_CPU(int, x);\n#include <a.h>\n") == " | ");
  CHECK(names_in("#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n}\nint g;") == "f | g");
}

TEST_CASE("comments and layout leave a definition's text alone; its conditions and its spacing do not") {
  const auto text = [](const std::string& source) { return outline_of(source).definitions.at(0).text; };
  CHECK(text("int a /* one */ = 1; // two\n") == text("int a\n\t= 1;"));
  CHECK(text("#define F(x) x\n") != text("#define F (x) x\n"));
  CHECK(text("#ifdef A\nint a;\n#endif\n") != text("#ifdef B\nint a;\n#endif\n"));
  CHECK(outline_of("// \\\nint hidden;\n").definitions.empty());
}

TEST_CASE("branches, code lines and the preamble") {
  const Outline outline =
      outline_of("#ifndef GUARD\n#define GUARD\n#if A /*\n*/\nint a;\n#else\n/* b */\n#endif\n#endif\n");
  REQUIRE(outline.branches.size() == 2);
  CHECK(std::pair(outline.branches[0].after_line, outline.branches[0].before_line) == std::pair(4U, 6U));
  CHECK(std::pair(outline.branches[1].after_line, outline.branches[1].before_line) == std::pair(6U, 8U));
  CHECK(outline.code_lines == std::set<unsigned>{1, 2, 3, 5, 6, 8, 9});
  CHECK(outline_of("/* c */\n#define P\n#include <a>\n#if A\n#include <b>\n#endif\nint a;\n#include <c>\n")
            .preamble_lines == 3);
}
