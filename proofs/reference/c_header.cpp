#include <algorithm>
#include <sstream>

#include "proofs/reference/functions.hpp"
#include "proofs/reference/layouts.hpp"
#include "proofs/reference/terms.hpp"

namespace pmu::proofs {
namespace {

constexpr const char* opening = R"(/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The arithmetic of performance counters. "pmuproof emit c" printed this file
 * from the templates that "pmuproof prove" proves for all inputs.
 */
#ifndef PMUPROOF_H
#define PMUPROOF_H

)";

std::string comment(const std::string& text) {
  constexpr std::size_t columns = 80;
  if (text.size() + 6 <= columns) return "/* " + text + " */\n";
  std::string block = "/*\n *";
  std::istringstream words(text);
  for (std::string word; words >> word; block += " " + word) {
    if (block.size() - block.rfind('\n') + word.size() > columns) block += "\n *";
  }
  return block + "\n */\n";
}

std::string masks_of(const NamedLayout& layout) {
  std::string text = "\n/* The fields of " + layout.name + " events */\n";
  for (const auto& [name, format] : layout.fields) {
    std::string macro = "PMU_" + layout.name + "_" + std::string(config_names[format.word]) + "_" + name;
    std::ranges::transform(macro, macro.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
    constexpr std::size_t value_column = 6;  // in tabs
    text +=
        "#define " + macro + std::string(value_column - macro.size() / 8, '\t') + hexadecimal(format.mask) + "ULL\n";
  }
  return text;
}

}  // namespace

std::string c_header() {
  std::string text = std::string(opening) + model::c_prelude;
  model::CPrinter printer;
  for (const Function& function : functions()) {
    if (function.c_function == nullptr) continue;
    const std::string requirement =
        function.preconditions.empty() ? "" : " Requires that " + std::string(function.preconditions) + ".";
    text += "\n" + comment(std::string(function.summary) + requirement) +
            printer.define(function.c_name(), function.c_function());
  }
  for (const NamedLayout& layout : built_in_layouts()) text += masks_of(layout);
  return text + "\n" + model::c_epilogue + "\n#endif /* PMUPROOF_H */\n";
}

}  // namespace pmu::proofs
