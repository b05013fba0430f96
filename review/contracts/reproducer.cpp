// A counterexample's arithmetic as a C program.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "review/contracts/describe.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::Op;

constexpr std::size_t most_lines = 200;

constexpr std::string_view prelude = R"(#include <inttypes.h>
#include <stdio.h>

/* Every value is held in 64 bits. These read one as a signed number, and define what C leaves undefined. */
static inline int64_t as_signed(uint64_t x, int bits) { return (int64_t)(x << (64 - bits)) >> (64 - bits); }
static inline uint64_t shift_count(uint64_t n, int bits)
{
	if (n >= (uint64_t)bits)
		printf("undefined: a %d-bit shift by %" PRIu64 "\n", bits, n);
	return n & (uint64_t)(bits - 1);
}
static inline uint64_t divisor(uint64_t x)
{
	if (!x)
		printf("undefined: a division by zero\n");
	return x ? x : 1;
}

int main(void)
{
)";

/// Names come from a stranger's source, so only these characters reach the program.
std::string plain(std::string text, std::string_view allowed, char filler) {
  const auto unwanted = [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) == 0 && allowed.find(c) == allowed.npos;
  };
  std::ranges::replace_if(text, unwanted, filler);
  return text;
}

std::string expression(Term term, const std::vector<std::string>& x) {
  const unsigned bits = term[0].width();
  const auto with_sign = [&](std::size_t index) { return fmt::format("as_signed({}, {})", x[index], bits); };
  const auto count = [&] {
    return term[1].is_constant() && term[1].value() < bits ? x[1] : fmt::format("shift_count({}, {})", x[1], bits);
  };
  switch (term.op()) {
    case Op::bit_not: return term.width() == 1 ? "!" + x[0] : "~" + x[0];
    case Op::bit_and: return x[0] + " & " + x[1];
    case Op::bit_or: return x[0] + " | " + x[1];
    case Op::bit_xor: return x[0] + " ^ " + x[1];
    case Op::add: return x[0] + " + " + x[1];
    case Op::sub: return x[0] + " - " + x[1];
    case Op::mul: return x[0] + " * " + x[1];
    case Op::udiv: return x[0] + " / divisor(" + x[1] + ")";
    case Op::urem: return x[0] + " % divisor(" + x[1] + ")";
    case Op::sdiv: return fmt::format("{} / as_signed(divisor({}), {})", with_sign(0), x[1], bits);
    case Op::srem: return fmt::format("{} % as_signed(divisor({}), {})", with_sign(0), x[1], bits);
    case Op::shl: return x[0] + " << " + count();
    case Op::lshr: return x[0] + " >> " + count();
    case Op::ashr: return with_sign(0) + " >> " + count();
    case Op::eq: return x[0] + " == " + x[1];
    case Op::ult: return x[0] + " < " + x[1];
    case Op::slt: return with_sign(0) + " < " + with_sign(1);
    case Op::ite: return x[0] + " ? " + x[1] + " : " + x[2];
    case Op::sext: return with_sign(0);
    default: return x[0];
  }
}

class Printer {
 public:
  Printer(World& world, model::Evaluator& values) : world_(world), values_(values) {}

  /// Empty if the term is too long or too wide for a small program.
  std::string name(Term term) {
    if (term.width() > 64 || names_.size() > most_lines) return "";
    std::string value = number(values_(term)) + "ULL";
    if (term.is_constant()) return value;
    if (const auto known = names_.find(term); known != names_.end()) return known->second;
    if (term.op() == Op::input) {
      const Input* input = world_.find(term);
      const std::string label = input != nullptr ? input->label->name : term.name();
      const std::string variable =
          fmt::format("in{}_{}", names_.size(), plain(label.substr(label.find_last_of(">.") + 1), "", '_'));
      inputs_ += fmt::format("\tconst uint64_t {} = {}; /* {} */\n", variable, value, plain(label, "_->.[]() ", ' '));
      return names_[term] = variable;
    }
    std::vector<std::string> operands;
    for (std::size_t index = 0; index < term.operands().size(); ++index) {
      // The arm that is not taken might be undefined, so it is not computed.
      const bool untaken =
          term.op() == Op::ite && index == (values_(term[0]) != 0 ? 2 : 1) && !term[index].is_constant();
      operands.push_back(untaken ? "0 /* not taken */" : name(term[index]));
      if (operands.back().empty()) return "";
    }
    std::string computed = expression(term, operands);
    if (term.width() < 64 && (term.width() > 1 || term.op() == Op::trunc) && term.op() != Op::zext) {
      computed = fmt::format("({}) & {:#x}", computed, model::all_ones(term.width()));
    }
    const std::string variable = fmt::format("t{}", names_.size());
    steps_ += fmt::format("\tconst uint64_t {} = {};\n", variable, computed);
    return names_[term] = variable;
  }

  std::string body() const { return inputs_ + "\n" + steps_ + "\n"; }

 private:
  World& world_;
  model::Evaluator& values_;
  std::unordered_map<Term, std::string> names_;
  std::string inputs_;
  std::string steps_;
};

}  // namespace

std::string Describer::program(const std::string& title, const std::vector<std::pair<std::string, Term>>& results) {
  Printer printer(world_, values_);
  std::string printing;
  for (const auto& [label, term] : results) {
    const std::string variable = term ? printer.name(term) : "";
    if (variable.empty()) return "";
    printing += fmt::format("\tprintf(\"{}: %\" PRIu64 \" (%#\" PRIx64 \")\\n\", (uint64_t){}, (uint64_t){});\n",
                            plain(label, " ", ' '), variable, variable);
  }
  return fmt::format("/* {} */\n{}{}{}\treturn 0;\n}}\n", plain(title, "_.,:- ", ' '), prelude, printer.body(),
                     printing);
}

}  // namespace pmu::review::inline symbolic
