#include "model/c_printer.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>

namespace pmu::model {
namespace {

using Kind = CNode::Kind;
using Bindings = std::map<std::string, CExpression>;
using Defined = std::vector<std::pair<std::string, CFunction>>;

constexpr std::size_t line_limit = 100;
constexpr std::size_t tab = 8;

CExpression unnamed(CExpression node) { return node->kind == Kind::local ? unnamed(node->operands[0]) : node; }

/// Whether the two are alike, but for names of locals. With `bindings`, the pattern's parameters stand for anything.
bool matches(CExpression given_pattern, CExpression given, Bindings* bindings) {
  CExpression pattern = unnamed(given_pattern);
  if (bindings != nullptr && pattern->kind == Kind::parameter) {
    return matches(bindings->try_emplace(pattern->text, given).first->second, given, nullptr);
  }
  CExpression node = unnamed(given);
  const auto alike = [bindings](CExpression a, CExpression b) { return matches(a, b, bindings); };
  return (bindings == nullptr && pattern == node) ||
         (pattern->kind == node->kind && pattern->text == node->text && pattern->value == node->value &&
          std::ranges::equal(pattern->operands, node->operands, alike));
}

std::size_t size_of(CExpression node) {
  std::size_t size = 1;
  for (CExpression operand : unnamed(node)->operands) size += size_of(operand);
  return size;
}

std::string number(u64 value, bool typed) {
  if (value == ~u64{0}) return "~0ULL";
  // Masks and identifiers read best in hexadecimal, amounts in decimal.
  const bool is_amount =
      value <= 64 ? value != 0xf && value != 0x11 : value % 1000 == 0 || (value <= 4096 && std::has_single_bit(value));
  char digits[20];
  const char* end = std::to_chars(std::begin(digits), std::end(digits), value, is_amount ? 10 : 16).ptr;
  return (is_amount ? "" : "0x") + std::string(std::cbegin(digits), end) + (typed || value >> 31U != 0 ? "ULL" : "");
}

/// Breaks a statement after its loosest operator or comma that fits, and indents what follows.
std::string wrapped(const std::string& line, std::size_t tabs) {
  const std::string indent(tabs, '\t');
  const std::size_t room = line_limit - tabs * tab;
  if (line.size() <= room) return indent + line + "\n";
  std::pair<int, std::size_t> best{std::numeric_limits<int>::min(), room};
  int depth = 0;
  for (std::size_t at = 1; at <= room; ++at) {
    depth += line[at] == '(' ? 1 : line[at] == ')' ? -1 : 0;
    if (line[at] != ' ' || at < room / 3 || std::string_view("?:,|&+-").find(line[at - 1]) == std::string_view::npos)
      continue;
    best = std::max(best, {-depth, at});
  }
  return indent + line.substr(0, best.second) + "\n" + wrapped(line.substr(best.second + 1), 2);
}

/// The statements of one function.
class Body {
 public:
  Body(const Defined& defined, const CFunction& function) : defined_(defined), function_(function) {}

  bool is_stored(std::string_view name) const {
    return std::ranges::count(function_.outputs, name, [](const auto& output) { return output.first; }) != 0;
  }

  std::string statements() {
    std::string stores;
    std::string result;
    for (const auto& [output, value] : function_.outputs) {
      const std::string name(output);
      if (std::ranges::count(function_.parameters, name, &CNode::text) == 0) {
        result = wrapped("return " + print(value).text + ";", 1);
      } else if (value->operands.empty()) {
        stores += wrapped("*" + name + " = " + print(value).text + ";", 1);
      } else {
        // Every new value is computed from the old ones before any is stored.
        stores += wrapped("*" + name + " = " + declare("new_" + name, value) + ";", 1);
      }
    }
    return declarations_ + (declarations_.empty() ? "" : "\n") + stores + result;
  }

 private:
  struct Printed {
    std::string text;
    std::string op;  ///< the outermost operator, if it may need parentheses
  };

  std::string declare(const std::string& wanted, CExpression value) {
    for (const auto& [name, known] : locals_) {
      if (matches(known, value, nullptr)) return name;
    }
    const std::string text = print(value).text;
    std::string name = wanted;
    const auto is_taken = [&] {
      return locals_.contains(name) || std::ranges::count(function_.parameters, name, &CNode::text) != 0;
    };
    for (int copy = 2; is_taken(); ++copy) name = wanted + std::to_string(copy);
    declarations_ += wrapped((value->is_truth ? "const bool " : "const u64 ") + name + " = " + text + ";", 1);
    locals_.emplace(name, value);
    return name;
  }

  Printed call(const std::string& name, const std::vector<CExpression>& arguments) {
    std::string text;
    for (CExpression argument : arguments) text += (text.empty() ? "" : ", ") + print(argument).text;
    return {name + "(" + text + ")"};
  }

  /// A call of the largest earlier function whose body this is, or nothing.
  Printed as_call(CExpression node) {
    std::size_t largest = 0;
    std::pair<std::string, std::vector<CExpression>> found;
    for (const auto& [name, function] : defined_) {
      Bindings bindings;
      CExpression body = function.outputs[0].second;
      if (function.outputs.size() != 1 || !matches(body, node, &bindings)) continue;
      if (bindings.size() != function.parameters.size() || size_of(body) <= largest) continue;
      largest = size_of(body);
      found = {name, {}};
      for (CExpression parameter : function.parameters) found.second.push_back(bindings.at(parameter->text));
    }
    return largest == 0 ? Printed() : call(found.first, found.second);
  }

  /// Parentheses go wherever a reader would have to recall a rule of precedence.
  std::string operand(const CNode& parent, std::size_t index) {
    const std::string& op = parent.text;
    const auto among = [](const std::string& text, std::initializer_list<std::string_view> list) {
      return std::ranges::count(list, text) != 0;
    };
    CExpression node = parent.operands[index];
    const bool both_constant = parent.kind == Kind::choice && parent.operands[1]->kind == Kind::constant &&
                               parent.operands[2]->kind == Kind::constant;
    const auto [text, inner] = print(node, both_constant || (index == 0 && among(op, {"<<", ">>"})));
    const bool additive = among(inner, {"+", "-"});
    const bool compares = among(inner, {"==", "!=", "<", ">", "<=", ">="});
    const bool chained =
        index == 0 && parent.kind == Kind::infix && (inner == op || (additive && among(op, {"+", "-"})));
    const bool bare = inner.empty() || (chained && !compares) ||
                      (inner == "*" && parent.kind == Kind::infix && among(op, {"+", "-"})) ||
                      (compares && among(op, {"&&", "||", "?"})) || (op == "?" && inner != "?");
    return bare ? text : "(" + text + ")";
  }

  /// A literal needs its suffix where nothing else makes the operation 64 bits wide.
  Printed print(CExpression node, bool typed = false) {
    if (node->kind == Kind::constant)
      return {!node->is_truth ? number(node->value, typed) : node->value != 0 ? "true" : "false"};
    if (node->kind == Kind::parameter) return {(is_stored(node->text) ? "*" : "") + node->text};
    if (node->kind == Kind::local) return {declare(node->text, node->operands[0])};
    if (Printed called = as_call(node); !called.text.empty()) return called;
    if (node->kind == Kind::call) return call(node->text, node->operands);
    const std::string first = operand(*node, 0);
    if (node->kind == Kind::prefix) return {node->text + (first.starts_with('-') ? "(" + first + ")" : first)};
    const std::string both = first + " " + node->text + " " + operand(*node, 1);
    return {node->kind == Kind::choice ? both + " : " + operand(*node, 2) : both, node->text};
  }

  const Defined& defined_;
  const CFunction& function_;
  std::map<std::string, CExpression> locals_;
  std::string declarations_;
};

}  // namespace

CWord Source<CWord>::take(const Input& input) {
  return CWord(function.parameters.emplace_back(CWord::parameter(input.name, input.kind == Input::Kind::flag).node));
}

void Source<CWord>::show(std::string_view name, const CWord& value) { function.outputs.emplace_back(name, value.node); }
void Source<CWord>::show_flag(std::string_view name, const CTruth& value) {
  function.outputs.emplace_back(name, value.node);
}

std::string CPrinter::define(const std::string& name, const CFunction& function) {
  Body body(defined_, function);
  std::string result = "void";
  for (const auto& [output, value] : function.outputs) {
    if (std::ranges::count(function.parameters, output, &CNode::text) == 0) result = value->is_truth ? "bool" : "u64";
  }
  std::string parameters;
  for (CExpression parameter : function.parameters) {
    parameters += std::string(parameters.empty() ? "" : ", ") + (parameter->is_truth ? "bool " : "u64 ") +
                  (body.is_stored(parameter->text) ? "*" : "") + parameter->text;
  }
  std::string text =
      wrapped("static inline " + result + " " + name + "(" + parameters + ")", 0) + "{\n" + body.statements() + "}\n";
  defined_.emplace_back(name, function);
  return text;
}

}  // namespace pmu::model
