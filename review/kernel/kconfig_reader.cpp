#include <set>

#include "review/kernel/kconfig.hpp"
#include "review/mail/paths.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

std::size_t indentation(std::string_view line) {
  constexpr std::size_t tab = 8;
  std::size_t width = 0;
  for (const char c : line.substr(0, line.find_first_not_of(" \t")))
    width = c == '\t' ? (width / tab + 1) * tab : width + 1;
  return width;
}

void require(std::string& expression, std::string_view more) {
  if (!more.empty()) expression.append(expression.empty() ? "(" : " && (").append(more).append(")");
}

/// Splits "value if condition".
std::pair<std::string_view, std::string_view> split_if(std::string_view text) {
  for (std::size_t at = text.starts_with('"') ? text.find('"', 1) : 0;
       (at = text.find("if", at)) != std::string_view::npos; ++at) {
    const bool is_word =
        (at == 0 || !is_word_character(text[at - 1])) && at + 2 < text.size() && !is_word_character(text[at + 2]);
    if (is_word) return {trimmed(text.substr(0, at)), text.substr(at + 2)};
  }
  return {text, ""};
}

class Reader {
 public:
  Reader(const Snapshot& snapshot, std::string_view folder) : snapshot_(snapshot), folder_(folder) {}

  Kconfig read() && {
    source("Kconfig");
    return std::move(result_);
  }

 private:
  /// An "if", a "menu" or a "choice".
  struct Block {
    std::string depends;
    std::optional<std::size_t> choice;
  };

  void source(const std::string& path) {
    if (!objection_to(path).empty() || !sourced_.insert(path).second) return;
    const std::string text = replaced(snapshot_.read(path).value_or(""), "\\\n", " ");
    std::optional<std::size_t> help;  // its indentation, or 0 before its first line
    for (const std::string_view line : lines_of(text)) {
      if (help && (trimmed(line).empty() || (indentation(line) > 0 && indentation(line) >= *help))) {
        if (*help == 0 && !trimmed(line).empty()) help = indentation(line);
        continue;
      }
      help.reset();
      const std::string_view code = trimmed(line.substr(0, line.find('#')));
      const std::string_view keyword = code.substr(0, code.find_first_of(" \t\"(!"));
      if (keyword == "help") help = 0;
      const std::string_view rest = trimmed(code.substr(keyword.size()));
      if (!structure(keyword, rest) && entry_ != nullptr) property(keyword, rest);
    }
  }

  bool structure(std::string_view keyword, std::string_view rest) {
    constexpr std::size_t deepest = 100;
    if (keyword == "depends" && consume(rest, "on")) {
      if (depends_ != nullptr) require(*depends_, rest);
      return true;
    }
    const bool opens = keyword == "if" || keyword == "menu" || keyword == "choice";
    const bool closes = keyword == "endif" || keyword == "endmenu" || keyword == "endchoice";
    const bool defines = keyword == "config" || keyword == "menuconfig";
    if (!opens && !closes && !defines && keyword != "source" && keyword != "comment") return false;
    entry_ = nullptr;
    depends_ = nullptr;
    if (keyword == "source") source(replaced(replaced(rest, "\"", ""), "$(SRCARCH)", folder_));
    if (closes && blocks_.size() > 1) blocks_.pop_back();
    if (opens && blocks_.size() < deepest) {
      blocks_.push_back(blocks_.back());
      depends_ = &blocks_.back().depends;
      if (keyword == "if") require(*depends_, rest);
      if (keyword == "choice") {
        blocks_.back().choice = result_.choices.size();
        result_.choices.emplace_back();
      }
    }
    if (defines) {
      name_ = rest;
      const Block& block = blocks_.back();
      entry_ = &result_.entries[name_].emplace_back(KconfigEntry{.depends = block.depends, .choice = block.choice});
      depends_ = &entry_->depends;
      if (block.choice) result_.choices[*block.choice].push_back(name_);
    }
    return true;
  }

  void property(std::string_view keyword, std::string_view rest) {
    const auto [value, condition] = split_if(rest);
    if ((keyword == "bool" || keyword == "tristate" || keyword == "prompt") && !value.empty()) {
      entry_->prompt = condition;
    } else if (keyword == "default" || keyword == "def_bool" || keyword == "def_tristate") {
      require(entry_->defaults.emplace_back(), value);
      require(entry_->defaults.back(), condition);
    } else if (keyword == "select") {
      require(result_.selected_by[std::string(value)].emplace_back(name_), condition);
    }
  }

  const Snapshot& snapshot_;
  std::string_view folder_;
  Kconfig result_;
  std::set<std::string> sourced_;
  std::vector<Block> blocks_{1};
  std::string name_;
  KconfigEntry* entry_ = nullptr;
  std::string* depends_ = nullptr;
};

}  // namespace

Kconfig read_kconfig(const Snapshot& snapshot, std::string_view architecture_folder) {
  return Reader(snapshot, architecture_folder).read();
}

}  // namespace pmu::review
