// What the text of an obligation sees: it asks for its inputs by name, states its assumptions, and returns its claim.
#pragma once

#include <cstdint>
#include <pmu/word.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace pmu::model {

struct Input {
  enum class Kind : std::uint8_t { width, counter_value, word, bits, index, flag };

  std::string_view name;
  Kind kind;
  unsigned bits = 64;

  /// The first such input is the one that varies across lanes.
  bool has_many_values() const { return kind == Kind::counter_value || kind == Kind::word || kind == Kind::bits; }
};

/// The inputs' positions, from the one that matters most when counterexamples are compared: the width, then flags and
/// positions, then the others; within each group, from the last to the first.
std::vector<std::size_t> by_significance(std::span<const Input> inputs);

/// Supplies the inputs of one form of word: `W take(const Input&)`, and `void show(name, W)` if it keeps such values.
template <class W>
struct Source;

constexpr bool and_then(bool a, bool b) { return a && b; }

/// A text must ask for the same inputs in the same order each time, one to a statement.
template <Word W>
class Case {
 public:
  explicit Case(Source<W>& source) : source_(source) {}

  /// The counter's width, from 1 to the word's. A text has at most one.
  W width(std::string_view name = "width") { return source_.take({name, Input::Kind::width}); }
  /// A value below 2^width.
  W counter_value(std::string_view name) { return source_.take({name, Input::Kind::counter_value}); }
  W word(std::string_view name) { return source_.take({name, Input::Kind::word}); }
  /// A value of that many bits.
  W bits(std::string_view name, unsigned count) { return source_.take({name, Input::Kind::bits, count}); }
  /// The position of a bit in the word.
  W index(std::string_view name) { return source_.take({name, Input::Kind::index}); }
  Truth<W> flag(std::string_view name) { return source_.take({name, Input::Kind::flag}) != 0; }

  void assume(const Truth<W>& condition) { assumed_ = and_then(assumed_, condition); }

  /// Prints the value with a counterexample.
  W show([[maybe_unused]] std::string_view name, const W& value) {
    if constexpr (requires { source_.show(name, value); }) source_.show(name, value);
    return value;
  }

  /// The same for a truth value, as 0 or 1.
  void show_flag(std::string_view name, const Truth<W>& value) {
    if constexpr (requires { source_.show_flag(name, value); }) {
      source_.show_flag(name, value);
    } else {
      show(name, select(value, W(1), W(0)));
    }
  }

  Truth<W> assumed() const { return assumed_; }
  Truth<W> breaks(const Truth<W>& claim) const { return and_then(assumed_, !claim); }

 private:
  Source<W>& source_;
  Truth<W> assumed_ = always<W>();
};

}  // namespace pmu::model
