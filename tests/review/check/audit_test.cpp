// `pmuproof audit` on the real tree.
#include <nlohmann/json.hpp>

#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;
using Json = nlohmann::json;

namespace {

Outcome audit(std::vector<std::string> more) {
  more.insert(more.begin(), {"audit", "--tree", debian_tree()});
  return pmuproof(more);
}

}  // namespace

TEST_CASE("an audit fails on a defect, says the same from the cache, and passes against its own baseline") {
  const std::vector<std::string> arguments{"drivers/perf/cxl_pmu.c", "arch/s390/kernel", "--json"};
  const Outcome first = audit(arguments);
  REQUIRE_MESSAGE(first.status == 1, first.errors);
  const Json report = Json::parse(first.output);
  REQUIRE(report["files"].size() == 1);
  CHECK(report["files"][0]["architecture"] == "x86_64");
  CHECK(report["skipped"][0]["reason"] == "not built on any of our architectures");
  CHECK(audit(arguments).output == first.output);

  const FakeTree folder({{"known.json", first.output}, {"none.json", "{\"files\": []}"}});
  CHECK(audit({"drivers/perf/cxl_pmu.c", "--baseline", folder.path() / "known.json"}).status == 0);
  CHECK(audit({"drivers/perf/cxl_pmu.c", "--baseline", folder.path() / "none.json"}).status == 1);
}

TEST_CASE("an audit of nothing is an error") {
  for (const auto& [path, why] : std::map<std::string, std::string>{{"drivers/perf/none.c", "is not in the tree"},
                                                                    {"..", "is outside the tree"},
                                                                    {"Makefile", "is not a C file"},
                                                                    {"ipc", "no perf driver"},
                                                                    {"arch/s390", "nothing could be audited"}}) {
    const Outcome outcome = audit({path});
    CHECK(outcome.status == 2);
    CHECK_CONTAINS(outcome.errors, why);
  }
  CHECK_CONTAINS(pmuproof({"audit"}).errors, "give --tree DIR");
}
