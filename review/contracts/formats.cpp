#include "review/contracts/formats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/contracts/describe.hpp"
#include "review/contracts/extraction.hpp"
#include "review/contracts/inlining.hpp"
#include "spec/field.hpp"

namespace pmu::review::inline symbolic {
namespace {

constexpr const char* property = "field.format";
constexpr u64 whole_word = ~u64{0};

using Formats = std::vector<Format>;

bool has(const Formats& formats, const Format& wanted) { return std::ranges::count(formats, wanted) != 0; }

/// One side of a patch.
class Side {
 public:
  explicit Side(Program& program) : program(program), fields(advertised_fields(program)) {}

  const Formats& extracted_by(const std::string& function) {
    const auto [entry, is_new] = extracted_.try_emplace(function);
    if (!is_new || program.function(function) == nullptr) return entry->second;
    Inquiry inquiry(program);
    try {
      const Summary& run = run_for_extractions(inquiry, program, function);
      for (const Extraction& extraction : extractions(inquiry.world(), run)) entry->second.push_back(extraction.format);
    } catch (const Unmodelled&) {
      unread = function;
    }
    return entry->second;
  }

  /// The file's own functions that take from a config word, by themselves or in a callee nearby.
  std::vector<std::string> extractors() const {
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

  /// A driver may hand its mask to a library of perf code in another file.
  void borrow_helpers() {
    std::set<std::string> missing;
    for (const auto& [name, function] : program.functions()) {
      for (const std::string& callee : function.callees) {
        const bool is_core = callee.starts_with("perf_") || callee.starts_with('_') || callee.starts_with("pmuproof_");
        if (program.function(callee) == nullptr && !is_core) missing.insert(callee);
      }
    }
    if (program.borrow({missing.begin(), missing.end()})) extracted_.clear();
  }

  bool is_whole_fields(const Format& format) const {
    u64 covered = 0;
    for (const auto& [key, field] : fields) {
      if (field.format.word == format.word && (field.format.mask & ~format.mask) == 0) covered |= field.format.mask;
    }
    return covered == format.mask;
  }

  /// An extraction that is meant for the field and has other bits. `former` is what a function took where it agreed.
  std::optional<Format> misfit(const Format& field, const Formats& extracted, const Format& former_field,
                               const Formats& former) const {
    u64 in_pieces = 0;
    for (const Format& format : extracted) {
      if (format.word == field.word && (format.mask & ~field.mask) == 0) in_pieces |= format.mask;
    }
    for (const Format& format : in_pieces == field.mask ? Formats() : extracted) {
      if (format.mask == whole_word || is_whole_fields(format)) continue;
      const bool is_new = !has(former, format);
      const bool overlaps = format.word == field.word && (format.mask & field.mask) != 0;
      if (format == former_field || (is_new && (overlaps || std::popcount(format.mask) == std::popcount(field.mask))))
        return format;
    }
    return std::nullopt;
  }

  /// Runs the function on a config word that has one of the bits in dispute.
  Finding show(const std::string& function, const Advertised& field, const Format& taken, Status status) const {
    Finding finding{.property = property,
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
    finding.conditions = {
        fmt::format("an event sets bit {} of {}", std::countr_zero(config), config_names[taken.word])};
    finding.reproducer =
        values.program(finding.summary, {{"expected", model::constant(expected, 64)}, {"actual", extraction.value}});
    return finding;
  }

  Program& program;
  std::map<std::string, Advertised> fields;
  std::string unread;  ///< a function that was too large to run

 private:
  std::map<std::string, Formats> extracted_;
};

Finding holds(const Program& program, const std::string& function) {
  return {.property = property,
          .function = function,
          .status = Status::holds,
          .location = program.function(function)->location,
          .summary = "the fields that it extracts have the bits that sysfs advertises"};
}

/// With no old code to go by, only a field that is cut short counts: bits in no field are not judged.
std::vector<Finding> check_alone(Side& side, Status failure, const std::map<std::string, Advertised>& fields) {
  std::vector<Finding> findings;
  const std::vector<std::string> extractors = side.extractors();
  // What a private getter returns may yet be cut down by its callers, whose runs include it.
  std::vector<std::string> functions = extractors;
  std::erase_if(functions, [&](const std::string& name) {
    const auto is_listed = [&](const Function* caller) { return std::ranges::count(extractors, caller->name) != 0; };
    const Function& function = *side.program.function(name);
    const std::vector<const Function*> callers = side.program.callers(name);
    return !function.exported && !function.address_taken && !callers.empty() && std::ranges::all_of(callers, is_listed);
  });
  std::string agreeing;
  for (const auto& [key, field] : fields) {
    u64 covered = 0;
    std::optional<std::pair<std::string, Format>> partial;
    for (const std::string& function : functions) {
      for (const Format& format : side.extracted_by(function)) {
        if (format == field.format) agreeing = function;
        if (format.word != field.format.word || (format.mask & field.format.mask) == 0) continue;
        covered |= format.mask;
        const u64 lost = field.format.mask & ~format.mask;
        const bool cut_short = (format.mask & ~field.format.mask) == 0 && format.mask < (lost & -lost);
        if (!partial && cut_short && !side.is_whole_fields(format)) partial = {function, format};
      }
    }
    if (partial && (field.format.mask & covered) == partial->second.mask && side.unread.empty())
      findings.push_back(side.show(partial->first, field, partial->second, failure));
  }
  if (findings.empty() && !agreeing.empty() && side.unread.empty()) findings.push_back(holds(side.program, agreeing));
  return findings;
}

/// Each set of bits is then still some field, so only the hardware's manual can tell which.
bool takes_anothers_bits(const Side& after, const Format& old_field, const Format& field, const Formats& was,
                         const Formats& is) {
  if (!has(was, old_field)) return false;
  if (old_field != field) return was == is && has(is, field);
  const auto is_new_field = [&](const auto& entry) {
    return has(is, entry.second.format) && !has(was, entry.second.format);
  };
  return !has(is, field) && was.size() == 1 && is.size() == 1 && std::ranges::any_of(after.fields, is_new_field);
}

std::vector<Finding> check_change(Side& before, Side& after, const Changes& changes) {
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
    const Formats& was = before.extracted_by(function);
    const Formats& is = after.extracted_by(function);
    for (const auto& [key, field] : after.fields) {
      if (!before.fields.contains(key) || reported.contains(key)) continue;
      const Advertised& old_field = before.fields.at(key);
      const bool agreed = has(was, old_field.format);
      const bool agrees = has(is, field.format);
      if (agrees && agreeing.empty()) agreeing = function;
      if (takes_anothers_bits(after, old_field.format, field.format, was, is)) {
        findings.push_back(
            {.property = property,
             .function = function,
             .clause = field.name,
             .location = after.program.function(function)->location,
             .summary = field.name + " and another field seem to change places, in sysfs or in the code alone"});
        reported.insert(key);
      }
      if (agreed == agrees || reported.contains(key)) continue;
      const auto misfit = agreed ? after.misfit(field.format, is, old_field.format, was)
                                 : before.misfit(old_field.format, was, field.format, is);
      if (!misfit) continue;
      findings.push_back(agreed ? after.show(function, field, *misfit, Status::introduced)
                                : before.show(function, old_field, *misfit, Status::fixed));
      reported.insert(key);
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
    findings.push_back({.property = property,
                        .function = after.unread,
                        .location = after.program.function(after.unread)->location,
                        .summary = "it is too large to run"});
  }
  if (findings.empty() && !agreeing.empty()) findings.push_back(holds(after.program, agreeing));
  return findings;
}

}  // namespace

std::vector<Finding> check_formats(Program* before, Program& after, const Changes* changes, bool for_patch) {
  Side new_side(after);
  if (new_side.fields.empty()) return {};
  if (before == nullptr)
    return check_alone(new_side, for_patch ? Status::introduced : Status::refuted, new_side.fields);
  Side old_side(*before);
  return check_change(old_side, new_side, *changes);
}

}  // namespace pmu::review::inline symbolic
