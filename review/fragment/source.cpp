#include "review/fragment/source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "review/fragment/handover.hpp"
#include "review/fragment/mend.hpp"
#include "review/system/order.hpp"
#include "review/system/text.hpp"

namespace pmu::review::fragment {
namespace {

using Kind = Shape::Kind;

bool has_label(const Body& body, const std::string& name) { return contains(body.labels, name); }

bool leaves_by(const Body& body, const Hook& hook) {
  return hook.kind == Hook::Kind::jump && !has_label(body, hook.name);
}

class Writer {
 public:
  Writer(const Piece& piece, Side side, Reading reading, Guess guess)
      : piece_(piece),
        version_(piece.on(side)),
        reads_most_(reading == Reading::most),
        types_(piece.shapes, guess),
        handed_on_(reads_most_ ? variables_set(piece) : variables_handed_on(piece)),
        unset_(variables_left_unset(version_)) {
    for (const Version& version : piece.versions) {
      for (const Hook& hook : version.main.hooks) {
        if (leaves_by(version.main, hook)) exits_.insert("goes_to_" + hook.name);
        if (hook.name == seam::cut) exits_.insert("goes_on_in_block");
      }
    }
    if (!piece.has_end) exits_.insert("goes_on");
  }

  std::string write() {
    text_ = types_.records();
    declare_types();
    for (const Symbol& symbol : piece_.symbols) declare(symbol);
    declare_unseen_lines();
    // Unseen lines get to set even what is declared const.
    if (reads_most_) text_ += "#define const\n";
    for (const Body& helper : version_.helpers) text_ += "static " + signature(helper, helper.parameters) + ";\n";
    for (const Body& helper : version_.helpers) {
      text_ += line_mark(helper) + "static " + signature(helper, helper.parameters) + " {";
      copy(helper.tokens);
      text_ += "}\n";
    }
    define_main();
    return std::move(text_);
  }

 private:
  std::string signature(const Body& body, const std::vector<Shape::Member>& parameters) const {
    return types_.declare_function(*body.result, body.name, parameters, body.variadic);
  }

  std::string line_mark(const Body& body) {
    line_ = std::max(token_at(body.tokens, 0).line, 1U);
    return fmt::format("\n#line {} {:?}\n", line_, body.path);
  }

  void move_to(const Token& token) {
    if (token.line != line_ && token.line != 0) text_ += fmt::format("\n#line {}\n", line_ = token.line);
  }

  void copy(TokenSpan tokens) {
    for (const Token& token : tokens) {
      move_to(token);
      text_ += token.text + " ";
    }
  }

  void declare_types() {
    for (const auto& [spelling, shape] : piece_.tagged) {
      if (shape->kind == Kind::scalar && shape->made_up) {
        text_ += fmt::format("{} {{ unseen_{} = -1 }};\n", spelling, spelling.substr(spelling.find(' ') + 1));
      }
    }
    for (const Symbol& symbol : piece_.symbols) {
      if (symbol.kind == Symbol::Kind::type) text_ += "typedef " + types_.declare(*symbol.shape, symbol.name) + ";\n";
    }
    for (const Tokens& enumeration : piece_.enumerations) text_ += spelled(enumeration) + ";\n";
  }

  const char* purity(const Symbol& function) const {
    if (function.acts) return "";
    if (function.stand_in && reads_counter(piece_, function)) return "__attribute__((__pure__)) ";
    return function.stand_in && reads_most_ ? "" : "__attribute__((__const__)) ";
  }

  /// Variables are defined, not just declared, since only then does the debug information name their members.
  void declare(const Symbol& symbol) {
    if (symbol.kind == Symbol::Kind::function) {
      if (std::ranges::count(version_.helpers, symbol.name, &Body::name) != 0 || symbol.name == version_.main.name)
        return;
      const Shape& shape = symbol.shape->root();

      const Shape object{.kind = Kind::pointer, .target = shape.target};
      text_ += purity(symbol);
      text_ += types_.declare_function(symbol.is_lvalue ? object : *shape.target, symbol.name, shape.members,
                                       shape.variadic);
      text_ += symbol.is_lvalue ? fmt::format(";\n#define {0}(...) (*{0}(__VA_ARGS__))\n", symbol.name) : ";\n";
    } else if (symbol.is_constant() && symbol.in_case_label) {
      text_ += fmt::format("enum {{ {} = {} }};\n", symbol.name, next_case_value_++);
    } else if (symbol.kind == Symbol::Kind::variable && !is_parameter(piece_, symbol)) {
      text_ += (symbol.is_constant() ? "extern const " : "") + types_.declare(*symbol.shape, symbol.name) + ";\n";
    }
  }

  const Shape& shape_of(const std::string& variable) const {
    for (const Version& version : {std::cref(version_), std::cref(piece_.on(Side::after))}) {
      if (version.declared.contains(variable)) return *version.declared.at(variable);
    }
    return *piece_.symbol(variable)->shape;
  }

  /// Its bits are then what is handed on, and not the number that each side takes them for.
  bool changes_only_sign(const std::string& variable) const {
    std::set<std::string> types;
    for (const Version& version : piece_.versions) {
      if (!version.declared.contains(variable) || !version.declared.at(variable)->is(Kind::scalar)) return false;
      types.insert(replaced(
          replaced(replaced(replaced(version.declared.at(variable)->root().spelling, "unsigned", ""), "signed", ""),
                   "int", ""),
          " ", ""));
    }
    return types.size() == 1;
  }

  bool returns_value() const { return version_.main.result->root().spelling != "void"; }

  void declare_unseen_lines() {
    text_ +=
        "void unseen_lines(int place, ...);\n"
        "__attribute__((__pure__)) long long unseen_value(int place, ...);\n"
        "__attribute__((__const__)) long long unset(const char *variable);\n";
    if (returns_value()) text_ += "extern " + types_.declare(*version_.main.result, "result_of_unseen_lines") + ";\n";
    text_ += "struct {";
    for (const std::string& exit : exits_) text_ += " _Bool " + exit + ";";
    for (const std::string& name : handed_on_) {
      const Shape& shape = shape_of(name);
      const char* integer = types_.is_signed(shape) ? " long long " : " unsigned long long ";
      text_ += (changes_only_sign(name) ? " " + types_.declare(*piece_.on(Side::before).declared.at(name), name)
                                        : (shape.is_integer() ? integer : " void *") + name) +
               ";";
    }
    text_ += " } afterwards;\n";
    for (const auto& [hook, names] : unset_) {
      for (const std::string& name : names)
        text_ += types_.declare_function(shape_of(name), "unseen_" + name, {}) + ";\n";
    }
  }

  bool is_expected_value(const std::string& variable) const {
    return piece_.symbol(variable) != nullptr && piece_.symbol(variable)->is_expected_value;
  }

  bool is_in_scope(const std::string& variable, const Hook& hook) const {
    const Symbol* symbol = piece_.symbol(variable);
    return hook.visible.contains(variable) || (symbol != nullptr && is_parameter(piece_, *symbol));
  }

  /// An expression that shows the variables to the unseen lines. At the function's end its own are dead.
  std::string hand_over(const Hook& hook, int place, bool function_ends = false,
                        const char* reader = "unseen_lines") const {
    std::string text;
    for (const std::string& name : handed_on_) {
      if (!is_in_scope(name, hook) || (function_ends && (hook.visible.contains(name) || is_expected_value(name))))
        continue;
      const bool record = shape_of(name).is(Kind::record);
      if (reads_most_) text += (record ? ", &" : shape_of(name).is_integer() ? ", (long long)" : ", ") + name;
      if (!reads_most_ && !record) text += fmt::format(", afterwards.{0} = {0}", name);
    }
    if (!reads_most_ || (function_ends && text.empty())) return "(void)0" + text;
    return fmt::format("{}({}{})", reader, place, text);
  }

  std::string leave(const Hook& hook, const std::string& exit) const {
    return fmt::format("{{ {}; afterwards.{} = 1; return {}; }}", hand_over(hook, 0), exit,
                       returns_value() ? "result_of_unseen_lines" : "");
  }

  /// Statements for lines that are not shown, after which shown ones follow.
  std::string skip(const Hook& hook) {
    std::string text;
    if (const auto unset = unset_.find(&hook); unset != unset_.end()) {
      for (const std::string& name : unset->second) text += fmt::format("{0} = unseen_{0}(); ", name);
    }
    if (!reads_most_) return "{" + text + "}";
    // Lines that wrote the cell or its expected value would keep a retry loop from ever ending.
    const bool retried = awaits_exchange(version_.main, hook);
    text = hand_over(hook, ++places_, false, retried ? "unseen_value" : "unseen_lines") + "; " + text;
    std::set<std::string> variables = hook.visible;
    for (const Symbol& symbol : piece_.symbols) {
      if (is_parameter(piece_, symbol)) variables.insert(symbol.name);
    }
    for (const std::string& name : variables) {
      // A pointer that no shown line assigns, such as `event`, is taken to stay.
      const Symbol* symbol = piece_.symbol(name);
      const bool moves = symbol != nullptr ? symbol->written : shape_of(name).root().receives;
      const bool settable = shape_of(name).is_integer() || (shape_of(name).is(Kind::pointer) && moves);
      if (settable && !piece_.is_private(name) && !(retried && is_expected_value(name)))
        text += name + " = unseen_value(0); ";
    }
    return "{" + text + "}";
  }

  std::string at_seam(const Hook& hook) {
    if (hook.name == seam::block) return reads_most_ ? hand_over(hook, ++places_) + ";" : ";";
    if (hook.name == seam::gap || (hook.name == seam::cut && reads_most_)) return skip(hook);
    if (hook.name == seam::cut) return leave(hook, "goes_on_in_block");
    return piece_.has_end ? hand_over(hook, 0, true) + ";" : leave(hook, "goes_on");
  }

  std::string initialiser(const Hook& hook) const {
    if (unset_.contains(&hook)) return "= unseen_" + hook.name + "()";
    // Showing an unset variable to the unseen lines must not count as using it.
    const bool shown = reads_most_ && handed_on_.contains(hook.name);
    return shown && (shape_of(hook.name).is_integer() || shape_of(hook.name).is(Kind::pointer))
               ? "= unset(\"" + hook.name + "\")"
               : "";
  }

  std::string replacement(const Hook& hook) {
    switch (hook.kind) {
      case Hook::Kind::seam: return at_seam(hook);
      case Hook::Kind::leave: return reads_most_ ? "for (" + hand_over(hook, 0, true) + ";;) " : "";
      case Hook::Kind::jump:
        return leaves_by(version_.main, hook) ? leave(hook, "goes_to_" + hook.name) : "goto " + hook.name + ";";
      case Hook::Kind::iterator_start: return reads_most_ ? "while (" : "for (_Bool __runs = ";
      case Hook::Kind::iterator_end: return reads_most_ ? ")" : "; __runs; __runs = 0)";
      case Hook::Kind::no_initialiser: return initialiser(hook);
    }
    return "";
  }

  /// The labels that unseen lines may jump to.
  std::vector<std::string> entries() const {
    std::vector<std::string> names;
    for (const Token& label : version_.main.labels) {
      const auto keeps = [&](const Version& version) {
        return has_label(version.main, label.text) &&
               (reads_most_ || !std::ranges::count(version.main.hooks, label.text, &Hook::name));
      };
      if (!piece_.whole && std::ranges::all_of(piece_.versions, keeps)) names.push_back(label.text);
    }
    std::ranges::sort(names);
    return names;
  }

  void define_main() {
    const Body& main = version_.main;
    std::vector<Shape::Member> parameters = main.parameters;
    for (const Symbol& symbol : piece_.symbols) {
      if (is_parameter(piece_, symbol) && std::ranges::count(parameters, symbol.name, &Shape::Member::name) == 0) {
        parameters.push_back({symbol.name, symbol.shape});
      }
    }
    Shape flag{.kind = Kind::scalar, .spelling = "_Bool"};
    std::string start;
    for (const std::string& exit : exits_) start += "afterwards." + exit + " = 0; ";
    for (const std::string& label : entries()) {
      parameters.push_back({"enters_at_" + label, &flag});
      start += fmt::format("if (enters_at_{0}) goto {0}; ", label);
    }
    text_ += line_mark(main) + signature(main, parameters) + " { " + start + "{ ";

    std::vector<const Hook*> hooks;
    hooks.reserve(main.hooks.size());
    for (const Hook& hook : main.hooks) hooks.push_back(&hook);
    order_by(hooks, &Hook::first);
    std::size_t at = 0;
    for (const Hook* hook : hooks) {
      copy(TokenSpan(main.tokens).subspan(at, hook->first - at));
      if (hook->kind == Hook::Kind::jump) move_to(main.tokens[hook->first]);
      text_ += replacement(*hook) + " ";
      at = hook->last;
    }
    copy(TokenSpan(main.tokens).subspan(at));
    text_ += "} }\n";
  }

  const Piece& piece_;
  const Version& version_;
  bool reads_most_;
  TypePrinter types_;
  std::set<std::string> handed_on_;
  std::map<const Hook*, std::vector<std::string>> unset_;
  std::set<std::string> exits_;
  std::string text_;
  unsigned line_ = 0;
  int places_ = 0;
  unsigned next_case_value_ = unseen_case_value + 1;
};

}  // namespace

std::string source(const Piece& piece, Side side, Reading reading, Guess guess) {
  // Where nothing is unseen, both readings are one text, which is then judged once.
  const auto is_unseen_function = [](const Symbol& symbol) {
    return symbol.stand_in && symbol.kind == Symbol::Kind::function;
  };
  const bool is_all_shown = piece.whole && std::ranges::none_of(piece.symbols, is_unseen_function);
  return Writer(piece, side, is_all_shown ? Reading::least : reading, guess).write();
}

}  // namespace pmu::review::fragment
