#include "cli/encoding_command.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "proofs/reference/terms.hpp"
#include "review/system/text.hpp"

namespace pmu::cli {
namespace {

using proofs::hexadecimal;

/// The bits of the mask, highest first, in bytes; the others as dots.
std::string drawn(u64 word, u64 mask) {
  std::string text;
  for (unsigned bit = 64; bit-- != 0;) {
    text += (mask >> bit & 1U) == 0 ? '.' : (word >> bit & 1U) == 0 ? '0' : '1';
    if (bit % 8 == 0) text += ' ';
  }
  return text;
}

std::string as_term(const proofs::FieldValue& term) {
  return review::printable(term.field.name) + "=" + hexadecimal(term.value);
}

bool is_used(const proofs::Encoding& encoding, unsigned word) {
  const auto lies_in_word = [word](const proofs::FieldValue& term) { return term.field.format.word == word; };
  return word == 0 || encoding.config[word] != 0 || std::ranges::any_of(encoding.values, lies_in_word);
}

void print_text(const proofs::Encoding& encoding) {
  std::vector<std::string> terms(encoding.values.size());
  std::ranges::transform(encoding.values, terms.begin(), as_term);
  if (!terms.empty()) fmt::print("{}\n", fmt::join(terms, ","));
  for (unsigned word = 0; word < config_words; ++word) {
    if (!is_used(encoding, word)) continue;
    const u64 value = encoding.config[word];
    fmt::print("{}={:#x}\n  63       55       47       39       31       23       15       7      0\n",
               config_names[word], value);
    for (const proofs::FieldValue& term : encoding.values) {
      if (term.field.format.word == word) fmt::print("  {} {}\n", drawn(value, term.field.format.mask), as_term(term));
    }
    if (const u64 rest = encoding.unexplained()[word]; rest != 0) fmt::print("  {} in no field\n", drawn(value, rest));
  }
}

void print_json(const proofs::Encoding& encoding) {
  nlohmann::ordered_json result{{"fields", nlohmann::ordered_json::object()},
                                {"in_no_field", nlohmann::ordered_json::object()}};
  for (const auto& [field, value] : encoding.values)
    result["fields"][review::printable(field.name)] = hexadecimal(value);
  for (unsigned word = 0; word < config_words; ++word) {
    const std::string name(config_names[word]);
    if (is_used(encoding, word)) result[name] = hexadecimal(encoding.config[word]);
    if (const u64 rest = encoding.unexplained()[word]; rest != 0) result["in_no_field"][name] = hexadecimal(rest);
  }
  fmt::print("{}\n", result.dump(2));
}

}  // namespace

void EncodingCommand::describe(Options& options) {
  options.add(operand_, &operands_, help_).required();
  const std::string names = proofs::listed(proofs::built_in_layouts(), &proofs::NamedLayout::name);
  options.add("--layout", &layout_, "A sysfs format folder, or one of: " + names + ". The default is " + layout_)
      .takes("LAYOUT");
  options.json(json_);
}

Exit EncodingCommand::run() {
  (json_ ? print_json : print_text)(convert_(proofs::find_layout(layout_), operands_));
  return Exit::as_required;
}

}  // namespace pmu::cli
