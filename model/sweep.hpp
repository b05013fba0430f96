// Running a text on a row of cases, in lanes: one input takes each of its values, and the others stand still.
#pragma once

#include <array>

#include "model/case.hpp"
#include "model/lanes.hpp"

// g++ splits wide vectors up before it inlines them, which takes minutes and gains nothing.
#if defined(__x86_64__) && defined(__clang__)
#define PMUPROOF_AVX
#endif

namespace pmu::model {

/// How a scale of n bits applies to a text.
enum class Scale : std::uint8_t {
  word,    ///< the word itself has n bits
  inputs,  ///< for a real register: the word keeps its 64 bits, `word` inputs have n, and `bits` inputs are whole
};

enum class InstructionSet : std::uint8_t { scalar, vector128, avx2, avx512 };

struct RowResult {
  u64 cases = 0;  ///< that met the assumptions
  bool refuted = false;
};

/// `values` has one for each input. The varying one takes the `length` values from 0, a power of two.
using Sweep = RowResult (*)(const u64* values, u64 length);
using Sweeps = std::array<Sweep, 4>;  ///< by InstructionSet

template <class Element, unsigned count, bool scaled>
struct Source<CheckedWord<LaneForm<Element, count, scaled>>> {
  using Form = LaneForm<Element, count, scaled>;

  const u64* values;
  CheckedWord<Form> varying;
  bool varying_taken = false;

  CheckedWord<Form> take(const Input& input) {
    const u64 value = *values++;
    if (varying_taken || !input.has_many_values()) return CheckedWord<Form>::of(Form::all(value));
    varying_taken = true;
    return varying;
  }
};

template <class Text, Scale scale, unsigned vector_bytes>
RowResult sweep(const u64* values, u64 length) {
  using Element = std::conditional_t<scale == Scale::word, std::uint16_t, u64>;
  // Real words take two registers, whose chains of comparisons then overlap.
  constexpr unsigned lanes = vector_bytes == 0 ? 1 : vector_bytes / sizeof(Element) * (scale == Scale::word ? 1 : 2);
  using Form = LaneForm<Element, lanes, scale == Scale::word>;
  using W = CheckedWord<Form>;
  // A lane counts at most 2^16 / lanes cases.
  using Count = std::conditional_t<lanes == 1, u64, Element>;
  using Tally = Vector<Count, lanes>;

  typename Form::Value varying{};
  for (unsigned lane = 0; lane < lanes; ++lane) varying[lane] = static_cast<Element>(lane);
  const typename Form::Mask in_row = Form::template compare<Op::eq>(varying & Form::all(length - 1), varying);
  varying &= Form::all(length - 1);

  Tally tally{};
  typename Form::Mask refuted{};
  for (u64 first = 0; first < length; first += lanes, varying += Form::all(lanes)) {
    Source<W> source{values, W::of(varying)};
    Case<W> cases(source);
    const Truth<W> breaks = cases.breaks(Text()(cases));
    tally -= __builtin_convertvector(cases.assumed().value, Tally);
    refuted |= breaks.value | breaks.undefined;
  }
  tally &= __builtin_convertvector(in_row, Tally);

  RowResult result;
  for (const u64 cases : std::bit_cast<std::array<Count, lanes>>(tally)) result.cases += cases;
  Element any = 0;
  for (const Element lane : std::bit_cast<std::array<Element, lanes>>(refuted)) any |= lane;
  result.refuted = any != 0;
  return result;
}

#if defined(PMUPROOF_NO_LANES)  // for a program that only proves: it compiles in half the time
template <class Text, Scale scale>
inline constexpr Sweeps sweeps_of{};
#elif defined(PMUPROOF_AVX)
template <class Text, Scale scale>
[[gnu::target("avx2,bmi2"), gnu::flatten]] RowResult sweep_avx2(const u64* values, u64 length) {
  return sweep<Text, scale, 32>(values, length);
}

template <class Text, Scale scale>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,bmi2"), gnu::flatten]] RowResult sweep_avx512(const u64* values,
                                                                                                u64 length) {
  return sweep<Text, scale, 64>(values, length);
}

template <class Text, Scale scale>
inline constexpr Sweeps sweeps_of{sweep<Text, scale, 0>, nullptr, sweep_avx2<Text, scale>, sweep_avx512<Text, scale>};
#else
template <class Text, Scale scale>
inline constexpr Sweeps sweeps_of{sweep<Text, scale, 0>, sweep<Text, scale, 16>};
#endif

}  // namespace pmu::model
