// The word as a C expression. Nothing is rewritten but constants, so that the printed C follows the template.
#pragma once

#include <pmu/word.hpp>
#include <string>
#include <vector>

namespace pmu::model {

struct CNode;
/// Nodes last as long as the thread that made them, so a word is as cheap to copy as any other.
using CExpression = const CNode*;

struct CNode {
  enum class Kind : std::uint8_t { constant, parameter, prefix, infix, choice, call, local };

  Kind kind;
  bool is_truth = false;
  std::string text;  ///< the operator, or the name of the parameter, function or local
  u64 value = 0;
  std::vector<CExpression> operands;  ///< for a local, its value
};

/// The C header defines these, each from what the kernel or the compiler offers.
namespace c_primitives {
inline constexpr const char* divide = "pmu_divide";
inline constexpr const char* multiply_high = "pmu_multiply_high";
inline constexpr const char* bit_length = "pmu_bit_length";
inline constexpr const char* lowest_bit = "pmu_lowest_bit";
inline constexpr const char* signed_less = "pmu_signed_less";
}  // namespace c_primitives

struct CTruth {
  CExpression node;

  CTruth named(const char* name) const;
};

struct CWord {
  CExpression node;

  CWord(u64 constant = 0);
  /// A template, or the literal 0 could be taken for a null pointer.
  explicit CWord(std::same_as<CExpression> auto expression) : node(expression) {}
  static CWord parameter(std::string_view name, bool is_truth);
  static CWord bits() { return 64; }
  CWord named(const char* name) const;
};

CTruth operator!(const CTruth& a);
CTruth operator&&(const CTruth& a, const CTruth& b);
CTruth operator||(const CTruth& a, const CTruth& b);
inline CTruth and_then(const CTruth& a, const CTruth& b) { return a && b; }

CWord operator~(const CWord& a);
CWord operator+(const CWord& a, const CWord& b);
CWord operator-(const CWord& a, const CWord& b);
CWord operator*(const CWord& a, const CWord& b);
CWord operator/(const CWord& a, const CWord& b);
CWord operator&(const CWord& a, const CWord& b);
CWord operator|(const CWord& a, const CWord& b);
CWord operator^(const CWord& a, const CWord& b);
CWord operator<<(const CWord& a, const CWord& b);
CWord operator>>(const CWord& a, const CWord& b);
CTruth operator==(const CWord& a, const CWord& b);
CTruth operator!=(const CWord& a, const CWord& b);
CTruth operator<(const CWord& a, const CWord& b);
CTruth operator>(const CWord& a, const CWord& b);
CTruth operator<=(const CWord& a, const CWord& b);
CTruth operator>=(const CWord& a, const CWord& b);
CTruth signed_less(const CWord& a, const CWord& b);
CWord select(const CTruth& condition, const CWord& a, const CWord& b);
CWord bit_length(const CWord& a);
CWord lowest_bit(const CWord& a);
Halves<CWord> multiply_wide(const CWord& a, const CWord& b);

}  // namespace pmu::model
