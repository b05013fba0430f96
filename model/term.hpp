// Bit-vector formulas: shared, immutable, and simplified as they are built.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace pmu::model {

/// A term's value. Terms are 1 to 128 bits wide, and a truth value is a term of width 1.
__extension__ using Bits = unsigned __int128;
inline constexpr unsigned max_term_width = 128;

constexpr Bits all_ones(unsigned width) { return width >= max_term_width ? ~Bits(0) : (Bits(1) << width) - 1; }

/// Every operation is total, with the meaning that SMT-LIB gives it.
enum class Op : std::uint8_t {
  constant,
  input,  ///< an unknown function of its operands; with none, a variable
  bit_not,
  bit_and,
  bit_or,
  bit_xor,
  add,
  sub,
  mul,
  udiv,
  urem,
  sdiv,
  srem,
  shl,
  lshr,
  ashr,
  eq,
  ult,
  slt,
  ite,
  zext,
  sext,
  trunc,
};

constexpr bool is_shift(Op op) { return op == Op::shl || op == Op::lshr || op == Op::ashr; }
constexpr bool multiplies_or_divides(Op op) { return op >= Op::mul && op <= Op::srem; }

class Term;

struct Node {
  Op op;
  unsigned width;
  std::uint32_t id;  ///< creation order in its pool, so operands come before their users
  Bits value;        ///< of a constant
  Bits maybe_ones;   ///< bits outside this mask are always 0
  std::string name;  ///< of an input
  std::vector<Term> operands;
};

/// A handle. Equal formulas of one pool are the same node, so `==` compares structure; `eq` builds a formula.
class Term {
 public:
  Term() = default;
  explicit Term(const Node* node) : node_(node) {}

  Op op() const { return node_->op; }
  unsigned width() const { return node_->width; }
  std::uint32_t id() const { return node_->id; }
  Bits value() const { return node_->value; }
  Bits maybe_ones() const { return node_->maybe_ones; }
  const std::string& name() const { return node_->name; }
  const std::vector<Term>& operands() const { return node_->operands; }
  Term operator[](std::size_t index) const { return node_->operands[index]; }

  bool is_constant() const { return op() == Op::constant; }
  bool is(Bits constant) const { return is_constant() && value() == constant; }
  bool is_true() const { return is(1); }
  bool is_false() const { return is(0); }
  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Term&) const = default;

 private:
  const Node* node_ = nullptr;
};

}  // namespace pmu::model

template <>
struct std::hash<pmu::model::Term> {
  std::size_t operator()(pmu::model::Term term) const noexcept { return term.id(); }
};

namespace pmu::model {

/// Owns the terms that this thread builds while it lives. Pools nest. Give each job its own, so that its
/// formulas, and thus its answers, do not depend on what the thread did before.
class TermPool {
 public:
  TermPool();
  ~TermPool();
  TermPool(const TermPool&) = delete;
  TermPool& operator=(const TermPool&) = delete;

  /// The node as given, unsimplified, in this thread's innermost pool.
  static Term intern(Node node);
  static std::size_t size();

 private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
  TermPool* outer_;
};

Term constant(Bits value, unsigned width);
inline Term truth(bool value) { return constant(value ? 1 : 0, 1); }
/// Inputs with one name and equal arguments are equal.
Term input(std::string_view name, unsigned width, std::vector<Term> arguments = {});

/// The simplified term for any operation but a constant or an input.
Term make(Op op, unsigned width, std::span<const Term> operands);
/// What `op` gives for constant operands that are `operand_width` bits wide.
Bits fold(Op op, unsigned width, unsigned operand_width, std::span<const Bits> operands);

Term binary(Op op, Term left, Term right);
Term operator~(Term operand);
inline Term operator&(Term a, Term b) { return binary(Op::bit_and, a, b); }
inline Term operator|(Term a, Term b) { return binary(Op::bit_or, a, b); }
inline Term operator^(Term a, Term b) { return binary(Op::bit_xor, a, b); }
inline Term operator+(Term a, Term b) { return binary(Op::add, a, b); }
inline Term operator-(Term a, Term b) { return binary(Op::sub, a, b); }
inline Term operator*(Term a, Term b) { return binary(Op::mul, a, b); }
inline Term shl(Term a, Term b) { return binary(Op::shl, a, b); }
inline Term lshr(Term a, Term b) { return binary(Op::lshr, a, b); }
inline Term eq(Term a, Term b) { return binary(Op::eq, a, b); }
inline Term ne(Term a, Term b) { return ~eq(a, b); }
inline Term ult(Term a, Term b) { return binary(Op::ult, a, b); }
inline Term ule(Term a, Term b) { return ~ult(b, a); }
inline Term slt(Term a, Term b) { return binary(Op::slt, a, b); }
inline Term sle(Term a, Term b) { return ~slt(b, a); }
inline Term implies(Term a, Term b) { return ~a | b; }
inline Term is_zero(Term a) { return eq(a, constant(0, a.width())); }
Term ite(Term condition, Term if_true, Term if_false);
/// Zero-extends or truncates.
Term resize(Term operand, unsigned width);
Term sign_extend(Term operand, unsigned width);
/// The `width` bits from bit `low` up.
Term extract(Term operand, unsigned low, unsigned width);

/// Every subterm once, operands before their users.
std::vector<Term> subterms(std::span<const Term> roots);
inline std::vector<Term> subterms(Term root) { return subterms(std::span(&root, 1)); }
/// Without those that occur only in the arguments of inputs.
std::vector<Term> subterms_outside_inputs(Term root);
/// The number of subterms, or any number above `enough` if there are more.
std::size_t size_of(Term root, std::size_t enough = ~std::size_t{0});
inline bool is_larger(Term root, std::size_t size) { return size_of(root, size) > size; }
/// The subterms that are inputs, those in other inputs' arguments included.
std::vector<Term> inputs_of(Term root);

/// Terms that add up to `sum`: all of them, unless there are many.
std::vector<Term> summands(Term sum);

/// The same operation, or the same input, on other operands.
Term with_operands(Term term, std::vector<Term> operands);

using Substitution = std::unordered_map<Term, Term>;
/// Replaces subterms, all at once, and simplifies.
Term substitute(Term root, const Substitution& replacements);

}  // namespace pmu::model
