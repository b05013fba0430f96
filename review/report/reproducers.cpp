#include "review/report/reproducers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "review/system/files.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

std::size_t write_all(const std::filesystem::path& folder, std::size_t number,
                      const std::vector<ReportedFinding>& findings, const std::vector<Difference>& differences) {
  std::map<std::string, unsigned> uses;
  std::size_t written = 0;
  const auto write = [&](const std::string& what, const std::string& function, const std::string& program) {
    if (program.empty()) return;
    constexpr std::size_t longest = 100;
    std::string name = fmt::format("{:02}-{}-{}", number, what, function).substr(0, longest);
    std::ranges::replace_if(name, std::not_fn(is_word_character), '-');
    const unsigned use = ++uses[name];
    write_file(folder / (name + (use == 1 ? "" : fmt::format("-{}", use)) + ".c"), program);
    ++written;
  };
  for (const Finding& finding : findings) write(finding.property, finding.function, finding.reproducer);
  for (const Difference& difference : differences) write("changed", difference.function, difference.reproducer);
  return written;
}

}  // namespace

std::size_t write_reproducers(const std::filesystem::path& folder, std::size_t number, const PatchReport& report) {
  return write_all(folder, number, report.findings, report.differences);
}

std::size_t write_reproducers(const std::filesystem::path& folder, std::size_t number, const FileReport& report) {
  return write_all(folder, number, report.findings, {});
}

}  // namespace pmu::review
