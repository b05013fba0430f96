// Event fields to config words and back, by a layout that is chosen at run time.
#pragma once

#include <array>
#include <pmu/format.hpp>
#include <string>
#include <vector>

namespace pmu::proofs {

struct NamedField {
  std::string name;
  Format format;
};

struct NamedLayout {
  std::string name;
  std::vector<NamedField> fields;
};

using Config = std::array<u64, config_words>;

struct FieldValue {
  NamedField field;
  u64 value;
};

const std::vector<NamedLayout>& built_in_layouts();

/// A built-in layout by name, or else a sysfs `format` folder, or the PMU's folder that holds one.
NamedLayout find_layout(const std::string& name_or_folder);

struct Encoding {
  Config config{};
  std::vector<FieldValue> values;

  /// The bits that are set, and are in none of the fields of `values`.
  Config unexplained() const;
};

/// From terms such as "event=0x1c0,umask=1", or "cpu/event=0x1c0/". A whole word can be set as "config1=5". It is an
/// error to name an unknown field, to give too large a value, or to give overlapping fields values that disagree.
Encoding pack(const NamedLayout& layout, std::vector<std::string> terms);

/// The fields that are not 0, from words such as "0x1c0" or "config1=5". Bare numbers are config, config1, and so on.
Encoding unpack(const NamedLayout& layout, std::vector<std::string> words);

}  // namespace pmu::proofs
