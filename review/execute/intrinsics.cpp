// The compiler's built-in functions.
#include <llvm/IR/IntrinsicInst.h>

#include "review/execute/executor.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::constant;
using model::extract;
using model::resize;

Term count_ones(Term value) {
  constexpr unsigned sum_width = 8;
  std::vector<Term> sums;
  sums.reserve(std::size_t{2} * value.width());
  for (unsigned bit = 0; bit < value.width(); ++bit) sums.push_back(resize(extract(value, bit, 1), sum_width));
  for (std::size_t next = 0; next + 1 < sums.size(); next += 2) sums.push_back(sums[next] + sums[next + 1]);
  return resize(sums.back(), value.width());
}

Term count_zeros(Term value, bool leading) {
  const unsigned width = value.width();
  Term count = constant(width, 8);
  for (unsigned zeros = width; zeros-- > 0;) {
    count = model::ite(extract(value, leading ? width - 1 - zeros : zeros, 1), constant(zeros, 8), count);
  }
  return resize(count, width);
}

/// Clang writes __builtin_ffs() as a scan plus 1, which a select then drops if the word is 0.
bool is_part_of_ffs(const llvm::CallBase& scan) {
  const auto* sum = scan.hasOneUse() ? llvm::dyn_cast<llvm::AddOperator>(scan.user_back()) : nullptr;
  return sum != nullptr && sum->hasOneUse() && llvm::isa<llvm::SelectInst>(sum->user_back());
}

Term reversed(Term value, unsigned unit) {
  const unsigned width = value.width();
  Term result = constant(0, width);
  for (unsigned low = 0; low < width; low += unit) {
    result = result | model::shl(resize(extract(value, low, unit), width), constant(width - unit - low, width));
  }
  return result;
}

Term funnel_shift(Term high, Term low, Term count, bool left) {
  const Term width = constant(high.width(), high.width());
  const Term shift = model::binary(model::Op::urem, count, width);
  return left ? model::shl(high, shift) | model::lshr(low, width - shift)
              : model::lshr(low, shift) | model::shl(high, width - shift);
}

/// The result and whether it overflowed.
std::pair<Term, Term> with_overflow(const llvm::WithOverflowInst& call, Term a, Term b) {
  if (a.width() * 2 > model::max_term_width)
    throw Unmodelled("an overflow check on " + std::to_string(a.width()) + " bits");
  const auto widen = [&](Term term) {
    return call.isSigned() ? model::sign_extend(term, a.width() * 2) : resize(term, a.width() * 2);
  };
  const auto opcode = call.getBinaryOp();
  const model::Op op = opcode == llvm::Instruction::Add   ? model::Op::add
                       : opcode == llvm::Instruction::Sub ? model::Op::sub
                                                          : model::Op::mul;
  const Term narrow = model::binary(op, a, b);
  const Term wide = model::binary(op, widen(a), widen(b));
  return {narrow, model::ne(wide, widen(resize(wide, a.width())))};
}

}  // namespace

Executor::Value Executor::call_intrinsic(const llvm::CallBase& call, const llvm::Function& callee) {
  namespace id = llvm::Intrinsic;
  if (const llvm::Value* same = settled_intrinsic(call)) return value_of(*same);
  if (is_inert(call)) return {};
  const std::vector<Term> x = argument_terms(call);
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call)) {
    const auto [result, overflowed] = with_overflow(*checked, x[0], x[1]);
    const unsigned width = code_.width(call.getType());
    const auto at = [&](Term part, unsigned index) {
      return model::shl(resize(part, width), constant(code_.element_position(call.getType(), index), width));
    };
    return {at(result, 0) | at(overflowed, 1)};
  }
  switch (callee.getIntrinsicID()) {
    case id::ctpop: return {count_ones(x[0])};
    case id::ctlz:
    case id::cttz:
      if (x[1].is_true() && !is_part_of_ffs(call)) trap(Trap::Kind::scan, model::is_zero(x[0]), x[0]);
      return {count_zeros(x[0], callee.getIntrinsicID() == id::ctlz)};
    case id::bswap: return {reversed(x[0], 8)};
    case id::bitreverse: return {reversed(x[0], 1)};
    case id::fshl: return {funnel_shift(x[0], x[1], x[2], true)};
    case id::fshr: return {funnel_shift(x[0], x[1], x[2], false)};
    case id::abs:
      return {model::ite(model::slt(x[0], constant(0, x[0].width())), constant(0, x[0].width()) - x[0], x[0])};
    case id::read_register:
    case id::read_volatile_register:
    case id::returnaddress:
    case id::frameaddress:
      return unknown_function(call, callee.getName().str(), callee.getName().split('.').second.str());
    default: throw Unmodelled("the built-in " + callee.getName().str());
  }
}

}  // namespace pmu::review::inline symbolic
