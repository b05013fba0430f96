// The fields that one side of a patch advertises, beside what each of its functions extracts.
#pragma once

#include <algorithm>

#include "review/contracts/extraction.hpp"

namespace pmu::review::inline symbolic {

inline constexpr const char* format_property = "field.format";

using Formats = std::vector<Format>;

inline bool has(const Formats& formats, const Format& wanted) { return std::ranges::count(formats, wanted) != 0; }
inline bool overlap(const Format& a, const Format& b) { return a.word == b.word && (a.mask & b.mask) != 0; }
inline bool lies_in(const Format& part, const Format& whole) {
  return part.word == whole.word && (part.mask & ~whole.mask) == 0;
}
/// The lowest bit of the field that `part` lacks; 0 if it lacks none.
inline u64 first_lost_bit(const Format& part, const Format& field) {
  const u64 lost = field.mask & ~part.mask;
  return lost & -lost;
}
/// Whether it is the field without its top bits.
inline bool is_low_part(const Format& part, const Format& field) {
  return overlap(part, field) && lies_in(part, field) && part.mask < first_lost_bit(part, field);
}

/// All the bits of those formats that stand to the field as `relation` says.
inline u64 bits_of(const Formats& formats, bool (*relation)(const Format&, const Format&), const Format& field) {
  u64 bits = 0;
  for (const Format& format : formats) bits |= relation(format, field) ? format.mask : 0;
  return bits;
}

class FieldSide {
 public:
  explicit FieldSide(Program& program) : program(program), fields(advertised_fields(program)) {}

  const Formats& extracted_by(const std::string& function);
  /// Whether the function extracts these bits, and returns only whether any is set.
  bool returns_as_flag(const std::string& function, const Format& format);
  /// The file's own functions that take from a config word, by themselves or in a callee nearby.
  std::vector<std::string> extractors() const;
  /// Without the private getters, whose results may yet be cut down by callers that include them.
  const std::vector<std::string>& outer_extractors();
  /// A driver may hand its mask to a library of perf code in another file.
  void borrow_helpers();

  bool is_whole_fields(const Format& format) const;
  /// An extraction that is meant for the field and has other bits. `former` is what a function took where it agreed.
  std::optional<Format> misfit(const Format& field, const Formats& extracted, const Format& former_field,
                               const Formats& former) const;
  /// The function that takes only the low bits of the field, with those bits, if no code takes the rest.
  std::optional<std::pair<std::string, Format>> cut_short(const Format& field);
  /// Whether `event_init` compares the field with a constant of `value` or less, or looks it up.
  bool may_refuse(const Format& field, u64 value) const;
  /// Runs the function on a config word that has one of the bits in dispute.
  Finding show(const std::string& function, const Advertised& field, const Format& taken, Status status) const;

  Program& program;
  std::map<std::string, Advertised> fields;
  std::string unread;  ///< a function that was too large to run

 private:
  struct Extracted {
    Formats all;
    Formats returned_as_flag;
  };
  std::map<std::string, Extracted> extracted_;
  std::optional<std::vector<std::string>> outer_;
};

}  // namespace pmu::review::inline symbolic
