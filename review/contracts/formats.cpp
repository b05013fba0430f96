#include "review/contracts/formats.hpp"

#include <fmt/format.h>

#include "review/contracts/field_side.hpp"
#include "review/contracts/inlining.hpp"
#include "spec/field.hpp"

namespace pmu::review::inline symbolic {
namespace {

Finding holds(const Program& program, const std::string& function) {
  return {.property = format_property,
          .function = function,
          .status = Status::holds,
          .location = program.function(function)->location,
          .summary = "the fields that it extracts have the bits that sysfs advertises"};
}

/// With no old code to go by, only a field that is cut short counts: bits in no field are not judged.
std::vector<Finding> check_alone(FieldSide& side, Status failure, const std::map<std::string, Advertised>& fields) {
  std::vector<Finding> findings;
  const std::vector<std::string>& functions = side.outer_extractors();
  std::string agreeing;
  for (const auto& [key, field] : fields) {
    for (const std::string& function : functions) {
      if (has(side.extracted_by(function), field.format)) agreeing = function;
    }
    if (const auto partial = side.cut_short(field.format))
      findings.push_back(side.show(partial->first, field, partial->second, failure));
  }
  if (findings.empty() && !agreeing.empty() && side.unread.empty()) findings.push_back(holds(side.program, agreeing));
  return findings;
}

/// Each set of bits is then still some field, so only the hardware's manual can tell which.
bool takes_anothers_bits(const FieldSide& after, const Format& old_field, const Format& field, const Formats& was,
                         const Formats& is) {
  if (!has(was, old_field)) return false;
  if (old_field != field) return was == is && has(is, field);
  const auto is_new_field = [&](const auto& entry) {
    return has(is, entry.second.format) && !has(was, entry.second.format);
  };
  return !has(is, field) && was.size() == 1 && is.size() == 1 && std::ranges::any_of(after.fields, is_new_field);
}

/// One field in one function, before and after the patch.
class FieldChange {
 public:
  FieldChange(FieldSide& before, FieldSide& after, const std::string& function, const std::string& key)
      : before_(before),
        after_(after),
        function_(function),
        old_field_(before.fields.at(key)),
        field_(after.fields.at(key)),
        was_(before.extracted_by(function)),
        is_(after.extracted_by(function)) {
    // A copy of the whole word that both sides make would hide what a mask beside it loses.
    const Format whole{field_.format.word, ~u64{0}};
    if (whole == field_.format || whole == old_field_.format || !has(was_, whole) || !has(is_, whole)) return;
    std::erase(was_, whole);
    std::erase(is_, whole);
  }

  std::optional<Finding> judge() {
    if (takes_anothers_bits(after_, old_field_.format, field_.format, was_, is_))
      return undecided("and another field seem to change places, in sysfs or in the code alone");
    const bool agrees = has(is_, field_.format);
    if (!has(was_, old_field_.format)) return agrees ? comes_to_agree() : still_disagrees();
    if (!agrees) return stops_agreeing();
    if (const auto part = std::ranges::find_if(is_, [this](const Format& each) { return is_new_cut(each); });
        part != is_.end())
      return undecided("is now cut to " + format_text(*part) + " in one of its uses");
    return loses_value() ? undecided(returned_as_flag) : std::optional<Finding>();
  }

 private:
  static constexpr const char* returned_as_flag = "has several bits, and is now returned as a flag";
  static constexpr const char* not_taken = "is no longer taken here";

  Finding undecided(const std::string& why) const {
    return {.property = format_property,
            .function = function_,
            .clause = field_.name,
            .location = after_.program.function(function_)->location,
            .summary = field_.name + " " + why};
  }

  bool loses_value() {
    return !std::has_single_bit(field_.format.mask) && after_.returns_as_flag(function_, field_.format) &&
           !before_.returns_as_flag(function_, old_field_.format);
  }

  /// As a narrower type makes it. Other parts of a field are mostly taken on purpose.
  bool is_new_cut(const Format& part) const {
    const Format rest{part.word, field_.format.mask & ~part.mask};
    return is_low_part(part, field_.format) && std::popcount(part.mask) % 8 == 0 && !has(was_, part) &&
           !after_.is_whole_fields(part) && bits_of(is_, lies_in, rest) == 0;
  }

  std::optional<Finding> stops_agreeing() {
    const Format& field = field_.format;
    if (const auto misfit = after_.misfit(field, is_, old_field_.format, was_)) {
      if (is_low_part(*misfit, field) &&
          after_.may_refuse(field, spec::field_value(first_lost_bit(*misfit, field), field.mask)))
        return undecided("is cut to " + format_text(*misfit) + ", but event_init may refuse the values that need more");
      return after_.show(function_, field_, *misfit, Status::introduced);
    }
    for (const Format& format : is_) {
      const Format neighbour{field.word, format.mask & ~field.mask};
      if (has(was_, format) || !overlap(format, field)) continue;
      const std::string together = "is now taken together with " + format_text(neighbour);
      if (has(is_, neighbour)) return undecided(together + ", which is also taken apart");
      if (lies_in(field, format) && before_.is_whole_fields(neighbour) && neighbour.mask != 0 &&
          bits_of(was_, overlap, neighbour) == 0)
        return undecided(together + ", which is another field");
    }
    if (bits_of(is_, overlap, field) == 0) return undecided(not_taken);
    return std::nullopt;
  }

  std::optional<Finding> comes_to_agree() {
    const auto misfit = before_.misfit(old_field_.format, was_, field_.format, is_);
    if (!misfit) return std::nullopt;
    if (loses_value()) return undecided(returned_as_flag);
    // That one function agrees does not mend the field.
    if (const auto partial = after_.cut_short(field_.format))
      return after_.show(partial->first, field_, partial->second, Status::remains);
    const Format dropped{field_.format.word, old_field_.format.mask & ~field_.format.mask};
    for (const std::string& other : after_.outer_extractors()) {
      for (const Format& format : after_.extracted_by(other)) {
        if (overlap(format, dropped) && overlap(format, field_.format) && ~format.mask != 0 &&
            !after_.is_whole_fields(format))
          return undecided("is narrowed in sysfs, but " + other + " takes " + format_text(format));
      }
    }
    return before_.show(function_, old_field_, *misfit, Status::fixed);
  }

  /// Many a function takes part of a field on purpose. Only one that the whole file cuts short is followed.
  std::optional<Finding> still_disagrees() {
    const u64 was_taken = bits_of(was_, overlap, old_field_.format);
    const u64 is_taken = bits_of(is_, overlap, field_.format);
    if (is_taken == 0 && (was_taken & field_.format.mask) == field_.format.mask) return undecided(not_taken);
    if (was_taken == 0 || is_taken == 0 || (was_taken == is_taken && old_field_.format == field_.format))
      return std::nullopt;
    const u64 lost = field_.format.mask & ~is_taken;
    if (lost != 0 && old_field_.format == field_.format && (field_.format.mask & ~was_taken) == 0)
      return undecided("was taken in full, and " + format_text({field_.format.word, lost}) + " is now left out");
    const auto old_part = before_.cut_short(old_field_.format);
    if (!old_part) return std::nullopt;
    const auto part = after_.cut_short(field_.format);
    if (part && (old_part->second.mask & field_.format.mask & ~part->second.mask) != 0)
      return after_.show(part->first, field_, part->second, Status::introduced);
    return undecided("was cut short to " + format_text(old_part->second) + ", and " + function_ + " now takes " +
                     format_text({field_.format.word, is_taken}) + " of " + format_text(field_.format));
  }

  FieldSide& before_;
  FieldSide& after_;
  const std::string& function_;
  const Advertised& old_field_;
  const Advertised& field_;
  Formats was_;
  Formats is_;
};

std::vector<Finding> check_change(FieldSide& before, FieldSide& after, const Changes& changes) {
  const auto moved = [&](const auto& entry) {
    return before.fields.contains(entry.first) && before.fields.at(entry.first).format != entry.second.format;
  };
  std::vector<std::string> functions = with_callers(after.program, changes.functions, 1);
  if (std::ranges::any_of(after.fields, moved)) {
    before.borrow_helpers();
    after.borrow_helpers();
    functions = after.extractors();
  }
  std::vector<Finding> findings;
  std::set<std::string> reported;
  std::string agreeing;
  for (const std::string& function : functions) {
    const auto takes_config = [&](const std::string& name) { return names_config_word(after.program, name); };
    if (std::ranges::none_of(after.program.reachable(function), takes_config)) continue;
    for (const auto& [key, field] : after.fields) {
      if (!before.fields.contains(key) || reported.contains(key)) continue;
      if (agreeing.empty() && has(after.extracted_by(function), field.format)) agreeing = function;
      if (std::optional<Finding> finding = FieldChange(before, after, function, key).judge()) {
        findings.push_back(std::move(*finding));
        reported.insert(key);
      }
    }
  }
  std::map<std::string, Advertised> new_fields = after.fields;
  std::erase_if(new_fields, [&](const auto& entry) {
    return std::ranges::any_of(before.fields, [&](const auto& old) {
      return old.second.name == entry.second.name || old.second.format == entry.second.format;
    });
  });
  if (!new_fields.empty()) {
    std::ranges::copy_if(check_alone(after, Status::introduced, new_fields), std::back_inserter(findings),
                         [](const Finding& each) { return each.status != Status::holds; });
  }
  if (!after.unread.empty()) {
    findings.push_back({.property = format_property,
                        .function = after.unread,
                        .location = after.program.function(after.unread)->location,
                        .summary = "it is too large to run"});
  }
  if (findings.empty() && !agreeing.empty()) findings.push_back(holds(after.program, agreeing));
  return findings;
}

}  // namespace

std::vector<Finding> check_formats(Program* before, Program& after, const Changes* changes, bool for_patch) {
  FieldSide new_side(after);
  if (new_side.fields.empty()) return {};
  if (before == nullptr)
    return check_alone(new_side, for_patch ? Status::introduced : Status::refuted, new_side.fields);
  FieldSide old_side(*before);
  return check_change(old_side, new_side, *changes);
}

}  // namespace pmu::review::inline symbolic
