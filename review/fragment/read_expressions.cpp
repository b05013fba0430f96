#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "review/fragment/reader.hpp"

namespace pmu::review::fragment {
namespace {

using Kind = Shape::Kind;

constexpr unsigned narrow_bits = 32;
/// As kernel.h names it.
constexpr std::string_view first_of_min_or_max = "__a";

int precedence(const Token& token) {
  static const std::map<std::string, int> levels{{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                                                 {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                                                 {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  const auto found = levels.find(token.text);
  return found == levels.end() ? 0 : found->second;
}

/// The struct of perf's core that a pointer of this name, or one with this member, usually points to.
std::string usual_struct(const std::string& pointer, const Token& member, const Token& next) {
  if (pointer == "event" || (member.is_any({"hw", "attr"}) && next.is("."))) return "perf_event";
  if (pointer == "attr") return "perf_event_attr";
  const bool hardware = member.is_any({"prev_count", "period_left", "sample_period", "event_base", "config_base"});
  return pointer == "hwc" || hardware ? "hw_perf_event" : "";
}

}  // namespace

std::size_t Reader::note(Use::Kind kind, const Token& token, bool stand_in) {
  version_.uses.push_back({.kind = kind,
                           .name = token.text,
                           .line = token.line,
                           .position = at_,
                           .changed = token.changed,
                           .novel = token.novel || (in_helper_ && token.changed),
                           .stand_in = stand_in,
                           .in_helper = in_helper_});
  return version_.uses.size() - 1;
}

void Reader::note_write(const Value& target, bool updates) {
  target.shape->root().receives = true;
  if (target.symbol != nullptr) {
    (target.symbol->kind == Symbol::Kind::function ? target.symbol->is_lvalue : target.symbol->written) = true;
  }
  if (!target.use) return;
  Use write = version_.uses[*target.use];
  version_.uses[*target.use].reads = updates;
  write.position = at_;
  write.reads = false;
  write.writes = true;
  write.updates = updates || branches_ != 0;
  version_.uses.push_back(std::move(write));
}

void Reader::note_assigned(const Value& source, const Shape& target) {
  // 0 is a pointer too.
  if (source.literal != 0U || !target.points()) version_.flows.push_back({.value = source.shape, .target = &target});
}

void Reader::note_operand(const Token& operation, const Value& operand) {
  if (operation.is_any({"==", "!=", "&&", "||", ":"})) return;
  const bool may_point = operation.is_any({"+", "-", "+=", "-=", "<", ">", "<=", ">="});
  version_.flows.push_back({may_point ? Flow::Kind::operand_or_pointer : Flow::Kind::operand, operand.shape});
}

void Reader::hand_over(const Value& source, Shape& target) {
  shapes_.liken(target, *source.shape);
  note_assigned(source, target);
}

void Reader::assign(const Token& operation, const Value& target, const Value& source) {
  if (operation.is("=")) {
    const bool undeclared_local = target.symbol != nullptr && target.symbol->kind == Symbol::Kind::variable;
    // A narrower cast is often there just because the variable is wider.
    const bool widest_cast = source.is_cast && source.shape->is_integer() && source.shape->root().wide != Wide::unknown;
    if (undeclared_local && widest_cast && !operation.changed && target.shape->is(Kind::unknown)) {
      shapes_.unify(*target.shape, *source.shape);
      target.symbol->typed_by_cast = true;
    }
    hand_over(source, *target.shape);
  } else {
    for (const Value* operand : {&target, &source}) note_operand(operation, *operand);
  }
  if (operation.is_any({"|=", "&="}) && source.symbol != nullptr) source.symbol->used_as_mask = true;
  if (!operation.is_any({"<<=", ">>="})) shapes_.widen(*source.shape, *target.shape, operation.changed);
  note_write(target, !operation.is("="));
}

Reader::Value Reader::expression() {
  Value value = assignment();
  while (accept(",")) value = assignment();
  return value;
}

Reader::Value Reader::assignment() {
  const Nested nested(*this);
  const Value left = binary(1);
  if (accept("?")) {
    const Value chosen = peek().is(":") ? left : expression();
    const Token& colon = peek();
    expect(":");
    const Value otherwise = assignment();
    shapes_.liken(*chosen.shape, *otherwise.shape);
    Value result = combine(colon, chosen, otherwise);
    shapes_.liken(*result.shape, *chosen.shape);
    return result;
  }
  if (!peek().assigns()) return left;
  const Token& operation = next();
  assign(operation, left, assignment());
  return {left.shape};
}

Reader::Value Reader::binary(int least_precedence) {
  Value left = unary();
  while (precedence(peek()) >= least_precedence) {
    const Token& operation = next();
    const bool outer = std::exchange(in_shift_count_, in_shift_count_ || operation.is_any({"<<", ">>"}));
    const Value right = binary(precedence(operation) + 1);
    in_shift_count_ = outer;
    left = combine(operation, left, right);
  }
  return left;
}

Reader::Value Reader::combine(const Token& operation, const Value& left, const Value& right) {
  const bool compares = operation.is_any({"==", "!=", "<", ">", "<=", ">="});
  if (compares || operation.is_any({"+", "-", "&", "|", "^"})) {
    shapes_.widen(*left.shape, *right.shape, operation.changed);
    shapes_.widen(*right.shape, *left.shape, operation.changed);
  }
  for (const Value* operand : {&left, &right}) {
    note_operand(operation, *operand);
    if (operation.is_any({"&", "|"}) && operand->symbol != nullptr) operand->symbol->used_as_mask = true;
  }
  if (compares && left.use && version_.uses[*left.use].name == first_of_min_or_max)
    version_.flows.push_back({Flow::Kind::chosen_between, left.shape, right.shape});
  right.shape->root().is_mask |= operation.is("&");
  if (compares) shapes_.liken(*left.shape, *right.shape);
  if (operation.is_any({"<", ">="}) && right.literal == 0U && left.shape->is(Kind::unknown)) {
    left.shape->root().is_signed = true;
  }
  if (compares || operation.is_any({"&&", "||"})) return {&shapes_.scalar("int")};

  Shape& result = shapes_.unknown();
  shapes_.widen(*left.shape, result, false);
  if (!operation.is_any({"<<", ">>"})) {
    shapes_.widen(*right.shape, result, false);
  } else if (operation.is("<<") && left.literal == 1U && left.shape->spelling == "long long" && !right.literal) {
    // Nobody writes BIT_ULL(n) for a word of 32 bits.
    result.wide = Wide::by_need;
  } else if (right.literal >= narrow_bits) {
    if (operation.is("<<")) result.wide = Wide::by_need;
    if (left.shape->is(Kind::unknown) && operation.is(">>")) left.shape->root().wide = Wide::by_need;
  }
  if (operation.is("-") && left.shape->points() && right.shape->points()) return {&shapes_.scalar("long")};
  if (operation.is_any({"+", "-"})) shapes_.liken(result, *left.shape);
  note_operand(operation, {&result});
  return {left.shape->points() ? left.shape : &result};
}

Reader::Value Reader::size_of() {
  const bool changed = next().changed;
  const bool of_type = peek().is("(") && starts_type(1);
  if (of_type) next();
  const Shape& measured = of_type ? type_name() : *unary().shape;
  if (of_type) expect(")");
  if (changed && !measured.is_integer()) throw Unreadable("a changed line takes the size of a type that is not shown");
  return {&shapes_.make({.kind = Kind::scalar, .spelling = "unsigned long"})};
}

Reader::Value Reader::unary() {
  const Nested nested(*this);
  if (peek().is("sizeof")) return size_of();
  if (peek().is("(") && starts_type(1)) {
    next();
    Shape& type = type_name();
    expect(")");
    if (peek().is("{")) {
      initialiser(type);
      return {&type};
    }
    const Value operand = unary();
    if (operand.symbol != nullptr && type.root().spelling == "void") operand.symbol->acts = true;
    if (operand.is_address) return {.shape = &type, .use = operand.use, .symbol = operand.symbol, .is_address = true};
    return {.shape = &type, .literal = operand.literal, .is_cast = true};
  }
  if (!peek().is_any({"&", "*", "-", "+", "~", "!", "++", "--"})) return postfix();

  const Token& operation = next();
  const bool was_read = peek().is_name() && known(peek().text) != nullptr && known(peek().text)->read;
  Value operand = unary();
  if (operation.is("&")) {
    if (operand.use) version_.uses[*operand.use].by_address = true;
    if (operand.symbol != nullptr && operand.symbol->kind == Symbol::Kind::variable) {
      operand.symbol->address_taken = true;
      operand.symbol->read = was_read;
    } else if (operand.symbol != nullptr && !operand.shape->is(Kind::function)) {
      operand.symbol->is_lvalue = true;
    }
    return {
        .shape = &shapes_.pointer_to(*operand.shape), .use = operand.use, .symbol = operand.symbol, .is_address = true};
  }
  if (operation.is("*")) {
    Shape& target = shapes_.pointee(*operand.shape);
    return operand.is_address ? Value{.shape = &target, .use = operand.use, .symbol = operand.symbol} : Value{&target};
  }
  if (operation.is("!")) return {&shapes_.scalar("int")};
  if (operation.is_any({"++", "--"})) {
    note_write(operand, true);
  } else {
    note_operand(operation, operand);
  }
  return {.shape = operand.shape, .symbol = operation.is("~") ? operand.symbol : nullptr};
}

Shape& Reader::record_behind(Shape& pointer) {
  const std::string usual = pointer.is(Kind::unknown) ? usual_struct(pointer.root().spelling, peek(), peek(1)) : "";
  if (!usual.empty()) shapes_.unify(pointer, shapes_.pointer_to(tagged("struct", usual)));
  return shapes_.pointee(pointer);
}

Reader::Value Reader::member(Shape& record) {
  const Token& token = peek();
  Shape& shape = shapes_.member(record, expect_name());
  const std::size_t use = note(Use::Kind::member, token, shape.is(Kind::unknown) || record.root().made_up);
  version_.uses[use].record = &record;
  version_.uses[use].member = &shape;
  return {.shape = &shape, .use = use};
}

Reader::Value Reader::postfix() {
  Value value = primary();
  while (peek().is_any({"[", "(", ".", "->", "++", "--"})) {
    const Token& operation = next();
    if (operation.is("(")) {
      value = call(value);
    } else if (operation.is("[")) {
      value = {&shapes_.pointee(*value.shape)};
      note_operand(operation, expression());
      expect("]");
    } else if (operation.is(".")) {
      if (value.symbol != nullptr && value.symbol->kind == Symbol::Kind::function) value.symbol->is_lvalue = true;
      value = member(*value.shape);
    } else if (operation.is("->")) {
      value = member(record_behind(*value.shape));
    } else {
      note_write(value, true);
      value = {value.shape};
    }
  }
  value.shape->root().is_count |= in_shift_count_;
  return value;
}

void Reader::note_arguments(const Shape& called, const std::vector<Value>& arguments) {
  const auto note_passed = [&](const Shape& value, const std::string& which) {
    version_.flows.push_back({.kind = Flow::Kind::passed_to_unknown,
                              .value = &value,
                              .parameter = fmt::format("{} of {}", which, called.target->spelling)});
  };
  if (called.made_up && arguments.empty()) note_passed(shapes_.scalar("void"), "the parameters");
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (called.made_up) {
      note_passed(*arguments[index].shape, fmt::format("parameter {} of {}", index + 1, arguments.size()));
    } else if (index < called.members.size()) {
      note_assigned(arguments[index], *called.members[index].shape);
    }
  }
}

Reader::Value Reader::call(const Value& function) {
  std::vector<Value> arguments;
  while (!accept(")")) {
    if (!arguments.empty()) expect(",");
    arguments.push_back(assignment());
  }
  Symbol* symbol =
      function.symbol != nullptr && function.symbol->kind == Symbol::Kind::function ? function.symbol : nullptr;
  Shape& called = shapes_.callee(*function.shape, arguments.size());
  note_arguments(called, arguments);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const Value& argument = arguments[index];
    if (index < called.members.size()) shapes_.pass(*argument.shape, called, index);
    if (symbol == nullptr || !argument.use || version_.uses[*argument.use].kind != Use::Kind::variable) continue;
    version_.uses[*argument.use].is_argument = symbol->stand_in;
    if (!argument.is_address) continue;
    // The callee may set what it is given the address of.
    if (symbol->stand_in && argument.symbol == nullptr) symbol->acts = true;
    if (!symbol->stand_in && argument.symbol != nullptr && argument.symbol->read) {
      argument.symbol->written = true;
      argument.symbol->is_expected_value |= index == 1 && symbol->name.ends_with("try_cmpxchg");
    }
  }
  return {.shape = called.target, .symbol = symbol};
}

Reader::Value Reader::bare_call() {
  const Value function = name();
  expect("(");
  return call(function);
}

Reader::Value Reader::name() {
  const Token& token = next();
  if (Shape* shape = local(token.text)) return {.shape = shape, .use = note(Use::Kind::variable, token, false)};
  if (token.text.starts_with("__builtin_"))
    return {&shapes_.make({.kind = Kind::function, .target = &shapes_.unknown(), .variadic = true})};
  const bool called = peek().is("(");
  Symbol* symbol = known(token.text);
  if (symbol == nullptr) {
    symbol = &add_symbol({.name = token.text, .shape = &shapes_.unknown(token.text), .stand_in = true});
    if (called) {
      const std::size_t length = closing(body_.tokens, at_) - at_ - 1;
      symbol->kind = Symbol::Kind::function;
      symbol->shape =
          &shapes_.callee(*symbol->shape, split_at_commas(TokenSpan(body_.tokens).subspan(at_ + 1, length)).size());
    }
  }
  symbol->read = true;
  symbol->shared |= in_helper_;
  symbol->in_case_label |= in_case_label_;
  const Use::Kind kind = symbol->kind == Symbol::Kind::function ? Use::Kind::call : Use::Kind::variable;
  return {.shape = symbol->shape, .use = note(kind, token, symbol->stand_in), .symbol = symbol};
}

Reader::Value Reader::primary() {
  // Its arguments are for Clang alone, and are never evaluated.
  if (accept("PMUPROOF_REFUSE")) {
    at_ = closing(body_.tokens, at_) + 1;
    return {&shapes_.scalar("int")};
  }
  if (peek().is_name() && !starts_type()) return name();
  if (peek().kind == Token::Kind::number) {
    const std::string& text = next().text;
    const std::uint64_t literal = std::strtoull(text.c_str(), nullptr, 0);
    const auto longs = std::ranges::count_if(text, [](char c) { return c == 'l' || c == 'L'; });
    Shape& shape = shapes_.scalar(longs == 0 ? "int" : longs == 1 ? "long" : "long long");
    if (literal >> narrow_bits != 0) shape.wide = Wide::by_need;
    return {.shape = &shape, .literal = literal};
  }
  if (peek().kind == Token::Kind::quoted) {
    if (next().text[0] == '\'') return {&shapes_.scalar("int")};
    while (peek().kind == Token::Kind::quoted) next();
    return {&shapes_.pointer_to(shapes_.scalar("char"))};
  }
  expect("(");
  const Value value = peek().is("{") ? Value{block().shape} : expression();
  expect(")");
  return value;
}

}  // namespace pmu::review::fragment
