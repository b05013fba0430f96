// Printing templates as kernel-style C functions.
#pragma once

#include "model/c_text.hpp"
#include "model/case.hpp"

namespace pmu::model {

struct CFunction {
  std::vector<CExpression> parameters;
  /// One that is named like a parameter is stored through it. Any other is the result.
  std::vector<std::pair<std::string_view, CExpression>> outputs;
};

template <>
struct Source<CWord> {
  CFunction function;

  CWord take(const Input& input);
  void show(std::string_view name, const CWord& value);
  void show_flag(std::string_view name, const CTruth& value);
};

/// The values that a text shows, as C.
template <class Text>
CFunction c_function_of() {
  Source<CWord> source;
  Case<CWord> call(source);
  Text()(call);
  return std::move(source.function);
}

class CPrinter {
 public:
  /// The definition. Where its body repeats that of a function printed before, it calls that one.
  std::string define(const std::string& name, const CFunction& function);

 private:
  std::vector<std::pair<std::string, CFunction>> defined_;
};

/// The primitives that printed functions call, for the kernel and for user space. The text that follows may use `u64`
/// until `c_epilogue`, and must define pmu_bits_multiply_high_by_halves.
extern const char* const c_prelude;
extern const char* const c_epilogue;

}  // namespace pmu::model
