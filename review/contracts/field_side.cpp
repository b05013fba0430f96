#include "review/contracts/field_side.hpp"

#include <fmt/format.h>

#include "review/contracts/describe.hpp"
#include "review/contracts/inlining.hpp"
#include "spec/field.hpp"

namespace pmu::review::inline symbolic {

const Formats& FieldSide::extracted_by(const std::string& function) {
  const auto [entry, is_new] = extracted_.try_emplace(function);
  if (!is_new || program.function(function) == nullptr) return entry->second.all;
  Inquiry inquiry(program);
  try {
    for (const Extraction& each : extractions(inquiry.world(), run_for_extractions(inquiry, program, function))) {
      entry->second.all.push_back(each.format);
      if (each.returned_as_flag) entry->second.returned_as_flag.push_back(each.format);
    }
  } catch (const Unmodelled&) {
    unread = function;
  }
  return entry->second.all;
}

bool FieldSide::returns_as_flag(const std::string& function, const Format& format) {
  return has(extracted_by(function), format) && has(extracted_.at(function).returned_as_flag, format);
}

std::vector<std::string> FieldSide::extractors() const {
  std::set<std::string> direct;
  for (const auto& [name, function] : program.functions()) {
    if (names_config_word(program, name)) direct.insert(name);
  }
  std::vector<std::string> found = with_callers(program, direct, 1);
  std::erase_if(found, [this](const std::string& name) {
    return program.function(name)->borrowed || !program.function(name)->runnable;
  });
  return found;
}

const std::vector<std::string>& FieldSide::outer_extractors() {
  if (outer_) return *outer_;
  const std::vector<std::string> all = extractors();
  std::vector<std::string> functions = all;
  std::erase_if(functions, [&](const std::string& name) {
    const auto is_listed = [&](const Function* caller) { return std::ranges::count(all, caller->name) != 0; };
    const Function& function = *program.function(name);
    const std::vector<const Function*> callers = program.callers(name);
    return !function.exported && !function.address_taken && !callers.empty() && std::ranges::all_of(callers, is_listed);
  });
  return outer_.emplace(std::move(functions));
}

void FieldSide::borrow_helpers() {
  std::set<std::string> missing;
  for (const auto& [name, function] : program.functions()) {
    for (const std::string& callee : function.callees) {
      const bool is_core = callee.starts_with("perf_") || callee.starts_with('_') || callee.starts_with("pmuproof_");
      if (program.function(callee) == nullptr && !is_core) missing.insert(callee);
    }
  }
  if (!program.borrow({missing.begin(), missing.end()})) return;
  extracted_.clear();
  outer_.reset();
}

bool FieldSide::is_whole_fields(const Format& format) const {
  u64 covered = 0;
  for (const auto& [key, field] : fields) {
    if (lies_in(field.format, format)) covered |= field.format.mask;
  }
  return covered == format.mask;
}

std::optional<Format> FieldSide::misfit(const Format& field, const Formats& extracted, const Format& former_field,
                                        const Formats& former) const {
  if (bits_of(extracted, lies_in, field) == field.mask) return std::nullopt;
  for (const Format& format : extracted) {
    if (~format.mask == 0 || is_whole_fields(format)) continue;
    const bool is_new = !has(former, format);
    if (format == former_field ||
        (is_new && (overlap(format, field) || std::popcount(format.mask) == std::popcount(field.mask))))
      return format;
  }
  return std::nullopt;
}

std::optional<std::pair<std::string, Format>> FieldSide::cut_short(const Format& field) {
  u64 covered = 0;
  std::optional<std::pair<std::string, Format>> partial;
  for (const std::string& function : outer_extractors()) {
    covered |= bits_of(extracted_by(function), overlap, field);
    for (const Format& format : extracted_by(function)) {
      if (!partial && is_low_part(format, field) && !is_whole_fields(format)) partial = {function, format};
    }
  }
  return partial && (field.mask & covered) == partial->second.mask && unread.empty() ? partial : std::nullopt;
}

bool FieldSide::may_refuse(const Format& field, u64 value) const {
  return std::ranges::any_of(extractors(), [&](const std::string& function) {
    if (!program.roles(function).contains("pmu.event_init")) return false;
    Inquiry inquiry(program);
    try {
      return may_bound(inquiry.world(), run_for_extractions(inquiry, program, function), field, value);
    } catch (const Unmodelled&) {
      return false;
    }
  });
}

Finding FieldSide::show(const std::string& function, const Advertised& field, const Format& taken,
                        Status status) const {
  Finding finding{.property = format_property,
                  .function = function,
                  .clause = field.name,
                  .location = program.function(function)->location};
  const u64 disputed = taken.word == field.format.word ? taken.mask ^ field.format.mask : taken.mask;
  const u64 config = disputed & -disputed;
  Inquiry inquiry(program);
  const Summary& run = run_for_extractions(inquiry, program, function);
  const std::vector<Extraction> all = extractions(inquiry.world(), run);
  const Extraction& extraction = *std::ranges::find(all, taken, &Extraction::format);
  const Search search = inquiry.find(model::eq(extraction.word, model::constant(config, 64)), {{&run}});
  finding.summary = fmt::format("sysfs has {} as {}, but the driver takes {}", field.name, format_text(field.format),
                                format_text(taken));
  if (!search) {
    finding.summary += "; " + search.obstacle;
    return finding;
  }
  Describer values(inquiry.world(), search.witness);
  const u64 expected = taken.word == field.format.word ? spec::field_value(config, field.format.mask) : 0;
  finding.status = status;
  finding.counterexample = {{inquiry.world().find(extraction.word)->label->name, fmt::format("{:#x}", config)},
                            {"expected", number(expected)},
                            {"actual", number(spec::field_value(config, taken.mask))}};
  finding.likelihood = config >> 32U != 0 ? Likelihood::extreme_value : Likelihood::ordinary_use;
  finding.conditions = {fmt::format("an event sets bit {} of {}", std::countr_zero(config), config_names[taken.word])};
  finding.reproducer =
      values.program(finding.summary, {{"expected", model::constant(expected, 64)}, {"actual", extraction.value}});
  return finding;
}

}  // namespace pmu::review::inline symbolic
