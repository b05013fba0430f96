// Holds the includes to the table in docs/architecture.md.
#include <regex>
#include <set>

#include "tests/support/programs.hpp"

using namespace pmu;

namespace {

/// What a header belongs to: a folder of ours, "word" for the library's word concept, "z3", "llvm", or "other".
std::string owner_of(const std::string& header) {
  if (header == "pmu/word.hpp") return "word";
  if (header.starts_with("z3")) return "z3";
  std::string folder = header.substr(0, header.find('/'));
  if (folder == header) return header.find('.') == std::string::npos ? "standard" : "other";
  if (folder == "pmu") return "impl";
  if (header.starts_with("boost/hana")) return "hana";
  if (folder == "llvm" || folder == "llvm-c" || folder == "clang") return "llvm";
  return folder == ".." || std::filesystem::is_directory(test::source_dir + "/" + folder) ? folder : "other";
}

const std::map<std::string, std::set<std::string>> allowed{
    {"impl", {"word", "hana"}},
    {"spec", {"word"}},
    {"model", {"word", "z3", "other"}},
    {"proofs", {"word", "impl", "spec", "model", "other"}},
    {"review", {"word", "impl", "spec", "model", "llvm", "other"}},
    {"cli", {"proofs", "review", "other"}},
};

bool may_include(const std::string& folder, const std::string& header) {
  const std::string owner = owner_of(header);
  return owner == folder || owner == "standard" || allowed.at(folder).contains(owner);
}

}  // namespace

TEST_CASE("the table refuses what it should") {
  CHECK_FALSE(may_include("spec", "pmu/counter.hpp"));
  CHECK_FALSE(may_include("review", "z3++.h"));
  CHECK_FALSE(may_include("model", "llvm/IR/Module.h"));
  CHECK_FALSE(may_include("impl", "fmt/format.h"));
  CHECK_FALSE(may_include("proofs", "../review/version.hpp"));
}

TEST_CASE("each folder includes only what the table allows") {
  const std::regex include(R"(\s*#\s*include\s*["<]([^">]+).*)");
  for (const auto& [folder, owners] : allowed) {
    int includes = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(test::source_dir + "/" + folder)) {
      if (file.path().extension() != ".cpp" && file.path().extension() != ".hpp") continue;
      const std::string text = review::read_file(file.path());
      for (const std::string_view line : review::lines_of(text)) {
        std::cmatch found;
        if (!review::contains(line, "include") || !std::regex_match(line.begin(), line.end(), found, include)) continue;
        CHECK_MESSAGE(may_include(folder, found[1]), file.path().string(), " includes ", found.str(1));
        ++includes;
      }
    }
    CHECK(includes > 0);
  }
}
