// An obligation is written once, and `prove` and `exhaust` both run that text:
//
//   list.holds("average.between", "The average lies between its operands.", []<Word W>(Case<W>& c) {
//     const W a = c.word("a");
//     const W b = c.word("b");
//     c.assume(a <= b);
//     const W mean = c.show("average", average(a, b));
//     return a <= mean && mean <= b;
//   });
#pragma once

#include <deque>
#include <optional>

#include "model/formula.hpp"
#include "model/replay.hpp"
#include "model/sweep.hpp"

namespace pmu::model {

enum class Verdict : std::uint8_t { proved, refuted, undecided };
std::string_view name_of(Verdict verdict);

/// Its strings must outlive it, as literals do.
struct Obligation {
  std::string_view name;
  std::string_view claim;
  Verdict expected;
  Scale scale;
  Formula (*formula)();
  Replay (*replay)(std::span<const u64> values, unsigned bits);
  bool (*holds_natively)(std::span<const u64> values);
  Sweeps sweeps;
  unsigned least_bits = 1;

  /// For a text whose constants need a word of some size.
  void from_bits(unsigned bits) { least_bits = bits; }
};

class Obligations {
 public:
  template <Scale scale = Scale::word, class Text>
  Obligation& holds(std::string_view name, std::string_view claim, Text /*text*/) {
    return add({name, claim, Verdict::proved, scale, formula_of<Text>, replay_checked<Text>, holds_natively<Text>,
                sweeps_of<Text, scale>});
  }

  /// A known-wrong variant, which must be refuted.
  template <Scale scale = Scale::word, class Text>
  Obligation& fails(std::string_view name, std::string_view claim, Text text) {
    Obligation& added = holds<scale>(name, claim, text);
    added.expected = Verdict::refuted;
    return added;
  }

  const std::deque<Obligation>& all() const { return all_; }

 private:
  Obligation& add(const Obligation& obligation);

  std::deque<Obligation> all_;
};

/// Runs the values on checked words of `bits`, and at 64 also on std::uint64_t. Nothing if they refute nothing.
std::optional<Replay> confirmed(const Obligation& obligation, std::span<const u64> values, unsigned bits);

}  // namespace pmu::model
