#include "review/kernel/architecture.hpp"

#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::review {

const Architecture& Architecture::named(std::string_view name) {
  for (const Architecture& each : architectures) {
    if (each.name == name) return each;
  }
  throw InputError("unknown architecture " + quoted_line(name) + "; choose from " + joined(names(), ", "));
}

std::vector<std::string> Architecture::names() {
  std::vector<std::string> all;
  all.reserve(architectures.size());
  for (const Architecture& each : architectures) all.emplace_back(each.name);
  return all;
}

bool Architecture::may_use(std::string_view path) const {
  return !consume(path, "arch/") || (consume(path, folder) && path.starts_with('/'));
}

}  // namespace pmu::review
