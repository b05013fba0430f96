#include "review/report/layout.hpp"

#include <algorithm>

#include "review/system/text.hpp"

namespace pmu::review {
namespace {

std::size_t characters_in(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

template <class Words>
std::string filled(std::string_view lead, const Words& words, std::size_t width) {
  std::string text(lead);
  const std::size_t indent = characters_in(lead);
  std::size_t column = indent;
  for (const auto& raw : words) {
    const std::string word = printable(raw);
    if (column > indent && column + 1 + characters_in(word) > width) {
      text += "\n" + std::string(column = indent, ' ');
    } else if (column > indent) {
      text += ' ';
      ++column;
    }
    text += word;
    column += characters_in(word);
  }
  return text + "\n";
}

std::string table_of(const Timeline& timeline, std::size_t indent, std::size_t width) {
  std::vector<Timeline::Step> rows{{"", timeline.columns, ""}};
  rows.insert(rows.end(), timeline.steps.begin(), timeline.steps.end());
  std::size_t first = 0;
  std::vector<std::size_t> widths(timeline.columns.size());
  for (Timeline::Step& row : rows) {
    row.values.resize(widths.size());
    first = std::max(first, row.what.size());
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], row.values[column].size());
  }
  std::string text;
  for (const Timeline::Step& row : rows) {
    std::string line = std::string(indent, ' ') + padded(row.what, first);
    for (std::size_t column = 0; column < widths.size(); ++column) {
      line += std::string(2 + widths[column] - row.values[column].size(), ' ') + row.values[column];
    }
    const std::string remark = row.remark.empty() ? "" : "  <- " + row.remark;
    text += line +
            (line.size() + remark.size() <= width || remark.empty()
                 ? remark
                 : "\n" + std::string(indent + 2, ' ') + "^ " + row.remark) +
            "\n";
  }
  return printable(text);
}

}  // namespace

std::string wrapped(std::string_view lead, std::string_view text, std::size_t width) {
  return filled(lead, words_of(text), width);
}

std::string padded(std::string_view text, std::size_t width) {
  return std::string(text) + std::string(width - std::min(width, characters_in(text)), ' ');
}

std::string wrapped_values(std::string_view lead, const NamedValues& values, std::size_t width) {
  std::vector<std::string> pieces;
  for (const auto& [name, value] : values) {
    const std::string piece = name + " = " + value + (&name == &values.back().first ? "" : ",");
    if (lead.size() + piece.size() <= width) {
      pieces.push_back(piece);
    } else {
      for (const std::string_view word : words_of(piece)) pieces.emplace_back(word);
    }
  }
  return filled(lead, pieces, width);
}

std::string evidence(const Finding& finding, std::size_t indent, std::size_t width) {
  const std::string margin(indent, ' ');
  std::string text;
  if (finding.timeline) {
    text = "\n" + table_of(*finding.timeline, indent, width) + "\n";
  } else if (!finding.counterexample.empty()) {
    text = wrapped_values(margin + "with ", finding.counterexample, width);
  }
  for (const std::string& condition : finding.conditions) text += wrapped(margin + "needs: ", condition, width);
  return text;
}

}  // namespace pmu::review
