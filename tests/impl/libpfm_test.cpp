// Our x86 layouts against libpfm4, for every event and unit mask that it knows.
#include <doctest/doctest.h>
#include <perfmon/pfmlib.h>

#include <cstdlib>
#include <map>
#include <memory>
#include <pmu/pmu.hpp>
#include <sstream>
#include <vector>

using namespace pmu;

namespace {

using Values = std::map<std::string, u64, std::less<>>;

struct Event {
  std::string name;
  u64 code;
  std::optional<u64> umask;
};

std::vector<Event> events_of(const pfm_pmu_info_t& pmu) {
  std::vector<Event> events;
  for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index)) {
    pfm_event_info_t event{.size = sizeof event};
    if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS) break;
    const std::string name = std::string(pmu.name) + "::" + event.name;
    events.push_back({name, event.code});
    for (int position = 0; position < event.nattrs; ++position) {
      pfm_event_attr_info_t attribute{.size = sizeof attribute};
      REQUIRE(pfm_get_event_attr_info(index, position, PFM_OS_NONE, &attribute) == PFM_SUCCESS);
      if (attribute.type == PFM_ATTR_UMASK) events.push_back({name + ":" + attribute.name, event.code, attribute.code});
    }
  }
  return events;
}

struct Encoded {
  u64 word;
  Values modifiers;  ///< all of them, by our names, as libpfm4 spells the event out
  bool has_extra_register;
};

std::optional<Encoded> encode(const std::string& event) {
  static const std::map<std::string, std::string> ours{{"k", "os"},       {"u", "usr"},          {"e", "edge"},
                                                       {"i", "inv"},      {"c", "cmask"},        {"t", "any"},
                                                       {"intx", "in_tx"}, {"intxcp", "in_tx_cp"}};
  char* spelled = nullptr;
  std::uint64_t codes[8];
  pfm_pmu_encode_arg_t result{.codes = codes, .fstr = &spelled, .size = sizeof result, .count = std::size(codes)};
  if (pfm_get_os_event_encoding(event.c_str(), PFM_PLM0 | PFM_PLM3, PFM_OS_NONE, &result) != PFM_SUCCESS) return {};
  const std::unique_ptr<char, decltype(&std::free)> owner(spelled, std::free);
  Encoded encoded{codes[0], {}, result.count > 1};
  std::istringstream terms(spelled);
  for (std::string term; std::getline(terms, term, ':');) {
    const std::size_t equals = term.find('=');
    const auto known = equals == std::string::npos ? ours.end() : ours.find(term.substr(0, equals));
    if (known != ours.end()) encoded.modifiers[known->second] = std::stoull(term.substr(equals + 1));
  }
  return encoded;
}

/// Every field of the config word. Together they must give the word back, bar the bits in `foreign`.
template <class Table>
Values fields_of(u64 word, u64 foreign = 0) {
  Values values;
  u64 rebuilt = 0;
  boost::hana::for_each(Table::fields, [&](auto field) {
    if (field.format.word == 0) rebuilt = field.set(rebuilt, values[std::string(field.name)] = field.get(word)).word;
  });
  CHECK(rebuilt == (word & ~foreign));
  return values;
}

}  // namespace

TEST_CASE("libpfm4 encodes its events as our layouts read them") {
  setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
  REQUIRE(pfm_initialize() == PFM_SUCCESS);
  std::map<std::string, int> checked;
  for (int id = 0; id < PFM_PMU_MAX; ++id) {
    pfm_pmu_info_t pmu{.size = sizeof pmu};
    if (pfm_get_pmu_info(static_cast<pfm_pmu_t>(id), &pmu) != PFM_SUCCESS) continue;
    const std::string name = pmu.name;
    const std::string layout = name.ends_with("_l3") ? "amd_l3" : name.starts_with("amd64_") ? "amd" : "intel";
    if ((pmu.type != PFM_PMU_TYPE_CORE && layout != "amd_l3") || name.starts_with("netburst")) continue;
    for (const Event& event : events_of(pmu)) {
      for (const char* modifiers : {"", ":u:c=165:e:i"}) {
        const std::optional<Encoded> encoded = encode(event.name + modifiers);
        if (!encoded) continue;
        INFO(event.name, std::string(modifiers));
        constexpr u64 set_by_the_driver = 0x53'0000;
        Values fields = layout == "intel" ? fields_of<IntelEventSelect>(encoded->word)
                        : layout == "amd" ? fields_of<AmdEventSelect>(encoded->word)
                                          : fields_of<AmdL3>(encoded->word, set_by_the_driver);
        for (const auto& [field, value] : encoded->modifiers) CHECK_MESSAGE(fields[field] == value, field);
        const bool same_event = fields["event"] == (layout == "intel" ? event.code % 256 : event.code);
        const u64 umask = encoded->has_extra_register ? 0 : event.umask.value_or(0) % 256;
        // A few of Intel's unit masks stand for another event, and libpfm4 does not tell its number.
        const bool as_listed = same_event && (fields["umask"] & umask) == umask;
        if (!as_listed) ++checked["aliases"];
        CHECK((as_listed || layout == "intel"));
        ++checked[layout];
      }
    }
  }
  CHECK(checked["aliases"] < checked["intel"] / 90);
  CHECK(checked["intel"] > 10'000);
  CHECK(checked["amd"] > 5'000);
  CHECK(checked["amd_l3"] > 0);
}
