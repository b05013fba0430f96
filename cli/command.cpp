#include "cli/command.hpp"

#include <sched.h>

namespace pmu::cli {
namespace {

constexpr unsigned most_threads = 1024;

/// Unlike std::thread::hardware_concurrency, this respects taskset and a container's CPU set.
unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

}  // namespace

Option& Option::takes(std::string value) {
  value_name = std::move(value);
  return *this;
}

Option& Option::required() {
  is_required = true;
  return *this;
}

Option& Option::one_of(std::vector<std::string> values) {
  choices = std::move(values);
  return *this;
}

Option& Option::between(unsigned least, unsigned most) {
  bounds = {least, most};
  return *this;
}

Option& Options::add(std::string name, Option::Target target, std::string help) {
  return options_.emplace_back(Option{.name = std::move(name), .target = target, .help = std::move(help)});
}

void Options::json(bool& wanted) { add("--json", &wanted, "Print JSON instead of text"); }

void Options::jobs(unsigned& threads) {
  threads = usable_cores();
  add("--jobs", &threads, "Threads to use (default: one for each core)").takes("N").between(1, most_threads);
}

std::vector<Registration>& commands() {
  static std::vector<Registration> all;
  return all;
}

}  // namespace pmu::cli
