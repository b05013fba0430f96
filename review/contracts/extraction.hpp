// The fields that a file advertises in sysfs, and the bits that its code takes out of the config words.
#pragma once

#include <pmu/format.hpp>

#include "review/contracts/inquiry.hpp"

namespace pmu::review::inline symbolic {

struct Advertised {
  std::string name;
  Format format;
  Location location;
};

/// Under a key that stays the same across a patch, though several units may each have a field of one name.
std::map<std::string, Advertised> advertised_fields(const Program& program);

/// Some bits of a config word, masked out and perhaps shifted, as the code uses them.
struct Extraction {
  Format format;
  Term word;
  Term value;
  bool returned_as_flag = false;  ///< the function tells only whether any of the bits is set
};

bool names_config_word(const Program& program, const std::string& function);
/// Runs the function, and with it every callee that leads to a config word.
const Summary& run_for_extractions(Inquiry& inquiry, const Program& program, const std::string& function);
std::vector<Extraction> extractions(World& world, const Summary& run);
/// Whether the run compares the field with a constant of `value` or less, or looks it up among the driver's values.
bool may_bound(World& world, const Summary& run, const Format& field, u64 value);

std::string format_text(const Format& format);

}  // namespace pmu::review::inline symbolic
