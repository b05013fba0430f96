// Every example in the pages on the library and on obligations is built and run.
#include "tests/support/programs.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

namespace fs = std::filesystem;

std::vector<std::string> examples_in(const std::string& language) {
  const std::string text = read_file(source_dir + "/docs/library.md") + read_file(source_dir + "/docs/obligations.md");
  const std::string fence = "```" + language + "\n";
  std::vector<std::string> blocks;
  for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at)) {
    at += fence.size();
    blocks.push_back(text.substr(at, text.find("```", at) - at));
  }
  REQUIRE_FALSE(blocks.empty());
  return blocks;
}

std::vector<std::string> link_flags() { return shell_words(PMUPROOF_LINK_FLAGS); }

}  // namespace

TEST_CASE("the C++ examples run") {
  for (const std::string& example : examples_in("cpp")) {
    const std::vector<std::string> model{build_dir + "/model/libpmuproof_model.a"};
    const std::vector<std::string> compiler{PMUPROOF_COMPILER,           "-std=c++20", "-Wno-psabi", "-I" + source_dir,
                                            "-I" + source_dir + "/impl", "-xc++"};
    compile_and_run(compiler, example, "", link_flags() + model + shell_words(output_of({"pkgconf", "--libs", "z3"})));
  }
}

TEST_CASE("the commands print what the pages show") {
  for (const std::string& example : examples_in("console")) {
    std::string session;
    for (std::string_view line : lines_of(example)) {
      if (!consume(line, "$ pmuproof ")) continue;
      Command command = pmuproof_command(shell_words(line));
      command.folder = source_dir;
      session += "$ pmuproof " + std::string(line) + "\n" + run(command).output;
    }
    CHECK(session == example);
  }
}

TEST_CASE("each way to add the library to a project works") {
  const TemporaryFolder folder;
  const std::string prefix = folder.path() / "installed";
  const std::string copy = folder.path() / "pmuproof";
  output_of({"cmake", "--install", build_dir, "--prefix", prefix});
  fs::create_directory(copy);
  for (const char* part : {"CMakeLists.txt", "cmake", "impl"})
    fs::copy(source_dir + "/" + part, copy + "/" + part, fs::copy_options::recursive);
  output_of({"git", "-C", copy, "init"});
  output_of({"git", "-C", copy, "add", "."});
  output_of({"git", "-C", copy, "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Copy"});

  for (const std::string& example : examples_in("cmake")) {
    INFO(example);
    const bool uses_model = contains(example, "pmuproof::model");
    write_file(folder.path() / "app.cpp",
               uses_model ? read_file(source_dir + "/examples/own_obligation.cpp") : examples_in("cpp")[0]);
    write_file(folder.path() / "CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.25)\nproject(app CXX)\nadd_executable(app app.cpp)\n" + example);
    const TemporaryFolder build;
    const std::vector<std::string> configure{"cmake",
                                             "-GNinja",
                                             "-S",
                                             folder.path(),
                                             "-B",
                                             build.path(),
                                             "-DCMAKE_PREFIX_PATH=" + prefix,
                                             "-DPMUPROOF_URL=file://" + copy};
    const std::vector<std::string> as_built{"-DCMAKE_CXX_COMPILER=" PMUPROOF_COMPILER,
                                            "-DCMAKE_EXE_LINKER_FLAGS=" PMUPROOF_LINK_FLAGS};
    const std::vector<std::string> bare{"-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
                                        "-DCMAKE_DISABLE_FIND_PACKAGE_LLVM=ON"};
    output_of(configure + (uses_model ? as_built : bare));
    output_of({"cmake", "--build", build.path()});
    CHECK(output_of({build.path() / "app"}) ==
          (uses_model ? "midpoint: proved, proved\nhalved_sum: refuted, refuted\n" : ""));
  }
}
