// Parses a function whose declarations are mostly missing, to learn what each name must be. Clang needs them first.
#pragma once

#include <optional>

#include "review/fragment/definitions.hpp"
#include "review/fragment/piece.hpp"

namespace pmu::review::fragment {

/// Reads one side's function into the piece. `statements` replace its body. Throws `Unreadable`.
void read_function(Piece& piece, Side side, const Definitions& definitions, const Item& function, TokenSpan statements);

/// One run of tokens. Its three parts are in read_declarations.cpp, read_expressions.cpp and read_statements.cpp.
class Reader {
 public:
  Reader(Piece& piece, Version& version, const Definitions& definitions, unsigned nesting = 0)
      : piece_(piece), shapes_(piece.shapes), version_(version), definitions_(definitions), nesting_(nesting) {}

  Body function(const Item& item, TokenSpan statements);

 private:
  struct Value {
    Shape* shape = nullptr;
    std::optional<std::uint64_t> literal;
    std::optional<std::size_t> use;  ///< of the variable or member that it is, or is the address of
    Symbol* symbol = nullptr;        ///< likewise, or the function whose result it is
    bool is_address = false;
    bool is_cast = false;
  };
  /// Keeps hostile nesting from overflowing the stack.
  struct Nested {
    explicit Nested(Reader& reader);
    ~Nested() { --depth; }
    unsigned& depth;
  };

  const Token& peek(std::size_t ahead = 0) const { return token_at(body_.tokens, at_ + ahead); }
  const Token& next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string expect_name();
  [[noreturn]] void fail() const;
  /// For what is wrong if the function is the one that it seems to be.
  [[noreturn]] void refuse(const Token& token, const std::string& what) const;
  Reader reader_of(const Item& item, TokenSpan tokens) const;

  // Names and declarations.
  Shape* local(const std::string& name) const;
  Symbol* known(const std::string& name);
  Symbol& add_symbol(Symbol symbol) { return piece_.symbols.emplace_back(std::move(symbol)); }
  void define(const Item& item);
  Shape& tagged(const std::string& keyword, const std::string& tag);
  bool starts_type(std::size_t ahead = 0);
  bool starts_declaration();
  void skip_qualifiers();
  Shape& specifiers();
  Shape& record_or_enum();
  void members(Shape& record);
  Shape::Member declarator(Shape& base);
  Shape& suffixes(Shape& base);
  Shape& type_name() { return *declarator(specifiers()).shape; }
  void declaration();
  void initialiser(Shape& target);
  void signature(const Item& item);

  // Expressions.
  Value expression();
  Value assignment();
  Value binary(int least_precedence);
  Value combine(const Token& operation, const Value& left, const Value& right);
  Value unary();
  Value size_of();
  Value postfix();
  Value primary();
  Value name();
  Value member(Shape& record);
  Value call(const Value& function);
  /// Without what may follow it.
  Value bare_call();
  Shape& record_behind(Shape& pointer);
  void assign(const Token& operation, const Value& target, const Value& source);
  void hand_over(const Value& source, Shape& target);
  void note_assigned(const Value& source, const Shape& target);
  void note_operand(const Token& operation, const Value& operand);
  void note_arguments(const Shape& called, const std::vector<Value>& arguments);
  void note_write(const Value& target, bool updates);
  std::size_t note(Use::Kind kind, const Token& token, bool stand_in);

  // Statements.
  Value statement();
  Value expression_statement();
  Value block();
  void branch();
  void loop_body();
  void condition();
  void for_statement();
  void jump_statement();
  void case_label();
  void hook(Hook::Kind kind, std::size_t first, std::size_t last, std::string name = "");

  Piece& piece_;
  Shapes& shapes_;
  Version& version_;
  const Definitions& definitions_;
  unsigned nesting_;
  bool in_helper_ = false;
  bool is_all_shown_ = false;  ///< from the signature up to here
  Body body_;
  std::size_t at_ = 0;
  std::vector<std::map<std::string, Shape*>> scopes_{1};
  unsigned branches_ = 0;
  unsigned loops_ = 0;
  unsigned switches_ = 0;
  bool is_at_top_level_ = false;  ///< by its indentation, no unseen block holds the outermost statement
  bool in_case_label_ = false;
  bool in_shift_count_ = false;
};

}  // namespace pmu::review::fragment
