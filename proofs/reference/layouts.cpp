#include "proofs/reference/layouts.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <pmu/pmu.hpp>
#include <stdexcept>

#include "proofs/reference/terms.hpp"

namespace pmu::proofs {
namespace {

namespace fs = std::filesystem;

template <class Table>
NamedLayout layout_of(const char* name) {
  NamedLayout layout{name};
  boost::hana::for_each(Table::fields,
                        [&](auto field) { layout.fields.push_back({std::string(field.name), field.format}); });
  return layout;
}

NamedField read_field(const fs::path& file) {
  std::string text(4096, '\0');  // a sysfs attribute is at most a page
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + file.string());
  text.resize(static_cast<std::size_t>(stream.read(text.data(), std::ssize(text)).gcount()));
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const auto format =
      parse_format(std::string_view(text).substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
  if (!format) throw std::runtime_error(file.string() + " does not hold a format such as config:0-7,32-35");
  return {file.filename().string(), *format};
}

NamedLayout read_layout(const fs::path& folder) {
  NamedLayout layout{folder.string()};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
      layout.fields.push_back(read_field(entry.path()));
  }
  if (layout.fields.empty()) throw std::runtime_error(folder.string() + " holds no format files");
  std::ranges::sort(layout.fields, {}, [](const NamedField& field) {
    return std::tuple(field.format.word, lowest_bit(field.format.mask), field.name);
  });
  return layout;
}

std::optional<NamedField> whole_word(const std::string& name) {
  const std::optional<Format> format = parse_format(name + ":0-63");
  return format ? std::optional(NamedField{name, *format}) : std::nullopt;
}

NamedField field_named(const NamedLayout& layout, const std::string& name) {
  const auto found = std::ranges::find(layout.fields, name, &NamedField::name);
  if (found != layout.fields.end()) return *found;
  if (const auto word = whole_word(name)) return *word;
  throw std::runtime_error(layout.name + " has no field '" + name +
                           "'. It has: " + listed(layout.fields, &NamedField::name));
}

u64 value_in(const Config& config, const Format& format) { return get_field(config[format.word], format.mask); }

}  // namespace

const std::vector<NamedLayout>& built_in_layouts() {
  static const std::vector all{layout_of<IntelEventSelect>("intel"), layout_of<AmdEventSelect>("amd"),
                               layout_of<AmdL3>("amd_l3"),           layout_of<IbsOp>("ibs_op"),
                               layout_of<CxlEvent>("cxl"),           layout_of<ArmPmuV3>("arm_pmuv3")};
  return all;
}

NamedLayout find_layout(const std::string& name_or_folder) {
  const auto found = std::ranges::find(built_in_layouts(), name_or_folder, &NamedLayout::name);
  if (found != built_in_layouts().end()) return *found;
  for (const fs::path& folder : {fs::path(name_or_folder) / "format", fs::path(name_or_folder)}) {
    if (fs::is_directory(folder)) return read_layout(folder);
  }
  throw std::runtime_error("'" + name_or_folder + "' is neither a format folder nor a built-in layout: " +
                           listed(built_in_layouts(), &NamedLayout::name));
}

Config Encoding::unexplained() const {
  Config rest = config;
  for (const auto& [field, value] : values) rest[field.format.word] &= ~field.format.mask;
  return rest;
}

Encoding pack(const NamedLayout& layout, std::vector<std::string> terms) {
  for (std::string& term : terms) {
    if (std::ranges::count(term, '/') == 2 && term.ends_with('/'))
      term = term.substr(0, term.size() - 1).substr(term.find('/') + 1);
  }
  Encoding encoding;
  for (const auto& [name, value] : parse_terms(terms)) encoding.values.push_back({field_named(layout, name), value});
  // Whole words go first, for the fields to refine.
  const auto is_whole = [](const FieldValue& term) { return whole_word(term.field.name).has_value(); };
  for (const bool whole : {true, false}) {
    for (const FieldValue& term : encoding.values) {
      if (is_whole(term) != whole) continue;
      const auto& [name, format] = term.field;
      const Packed<> packed = set_field(encoding.config[format.word], format.mask, term.value);
      if (!packed.accepted) {
        throw std::runtime_error(name + "=" + hexadecimal(term.value) + " is too large: the field holds at most " +
                                 hexadecimal(get_field(~u64{0}, format.mask)));
      }
      encoding.config[format.word] = packed.word;
    }
  }
  for (const FieldValue& term : encoding.values) {
    if (!is_whole(term) && value_in(encoding.config, term.field.format) != term.value) {
      throw std::runtime_error("'" + term.field.name + "' shares bits with another of these fields, and they disagree");
    }
  }
  return encoding;
}

Encoding unpack(const NamedLayout& layout, std::vector<std::string> words) {
  for (std::size_t index = 0; index < std::min<std::size_t>(words.size(), config_words); ++index) {
    if (words[index].find('=') == std::string::npos)
      words[index] = std::string(config_names[index]) + "=" + words[index];
  }
  Encoding encoding;
  for (const auto& [name, value] : parse_terms(words)) {
    const std::optional<NamedField> word = whole_word(name);
    if (!word) throw std::runtime_error("'" + name + "' is not one of " + listed(config_names, std::identity()));
    encoding.config[word->format.word] = value;
  }
  for (const NamedField& field : layout.fields) {
    if (const u64 value = value_in(encoding.config, field.format); value != 0)
      encoding.values.push_back({field, value});
  }
  return encoding;
}

}  // namespace pmu::proofs
