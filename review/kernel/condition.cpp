#include "review/kernel/condition.hpp"

#include <algorithm>

#include "review/system/text.hpp"

namespace pmu::review {
namespace {

using Kind = Condition::Kind;

std::string_view option_on(std::string_view line) {
  if (!consume(line, "# CONFIG_") && !consume(line, "CONFIG_")) return "";
  return line.substr(0, line.find_first_of("= "));
}

class ExpressionReader {
 public:
  explicit ExpressionReader(std::string_view text) : rest_(text) {}

  Condition any(unsigned depth) {
    Condition alternatives{.kind = Kind::any};
    do {
      Condition& all = alternatives.parts.emplace_back();
      do {
        all.parts.push_back(factor(depth + 1));
      } while (take("&&"));
    } while (take("||"));
    return alternatives;
  }

 private:
  bool take(std::string_view token) { return consume(rest_ = trimmed(rest_), token); }

  /// A name, a number, a string or a macro call.
  std::string_view operand() {
    rest_ = trimmed(rest_);
    std::size_t size = 0;
    for (int open = 0; size < rest_.size(); ++size) {
      const char c = rest_[size];
      if (open == 0 && (c == ')' || contains(" \t&|=!<>", std::string_view(&c, 1)))) break;
      open += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    }
    const std::string_view word = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return word;
  }

  Condition factor(unsigned depth) {
    constexpr unsigned deepest = 64;
    if (depth > deepest) return {};
    if (take("!")) return Condition::negation(factor(depth + 1));
    if (take("(")) {
      Condition inner = any(depth);
      take(")");
      return inner;
    }
    const std::string_view name = operand();
    const bool is_option = name.size() > 1 && std::ranges::all_of(name, is_word_character);
    Condition plain = is_option ? Condition::option(name) : Condition{.kind = name == "n" ? Kind::any : Kind::all};
    const bool differs = take("!=");
    const bool is_equality = differs || take("=");
    if (!is_equality && !take("<=") && !take(">=") && !take("<") && !take(">")) return plain;
    const std::string_view value = operand();
    if (!is_equality || (value != "y" && value != "n")) return {};
    return (value == "y") != differs ? plain : Condition::negation(plain);
  }

  std::string_view rest_;
};

}  // namespace

Settings settings_in(std::string_view config) {
  Settings settings;
  for (const std::string_view line : lines_of(config)) {
    if (line.starts_with("CONFIG_") && (line.ends_with("=y") || line.ends_with("=m"))) {
      settings.emplace(option_on(line), true);
    }
  }
  return settings;
}

std::string with_settings(std::string_view config, const Settings& settings) {
  std::string text;
  for (const std::string_view line : lines_of(config)) {
    if (!settings.contains(option_on(line))) text.append(line).append("\n");
  }
  for (const auto& [name, on] : settings) text += on ? "CONFIG_" + name + "=y\n" : "# CONFIG_" + name + " is not set\n";
  return text;
}

Condition Condition::parse(std::string_view expression) {
  return trimmed(expression).empty() ? Condition{} : ExpressionReader(expression).any(0);
}

bool Condition::holds(const Settings& settings) const {
  const auto part_holds = [&](const Condition& part) { return part.holds(settings); };
  switch (kind) {
    case Kind::all: return std::ranges::all_of(parts, part_holds);
    case Kind::any: return std::ranges::any_of(parts, part_holds);
    case Kind::negation: return !part_holds(parts.front());
    case Kind::option: break;
  }
  const auto setting = settings.find(name);
  return setting != settings.end() && setting->second;
}

std::vector<std::string> Condition::options() const {
  if (kind == Kind::option) return {name};
  std::vector<std::string> names;
  if (kind == Kind::negation) return names;
  for (const Condition& part : parts) std::ranges::move(part.options(), std::back_inserter(names));
  return names;
}

}  // namespace pmu::review
