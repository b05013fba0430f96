#include "model/exhaust.hpp"

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "model/parallel.hpp"

namespace pmu::model {
namespace {

// Work is cases times the operations in each. An obligation gets the larger limit if that takes it all the way.
constexpr double work_to_finish = 0x1p41;
constexpr double work_otherwise = 0x1p37;
/// Starting a row costs as much as this many cases.
constexpr u64 cases_per_row_start = 256;
constexpr u64 cases_per_task = 1U << 22U;

/// The cases at one scale and one counter width: a number of rows, counted like an odometer.
struct Block {
  std::vector<u64> first;           ///< the inputs' values in row 0
  std::vector<u64> sizes;           ///< how many values each takes
  std::vector<std::size_t> digits;  ///< the inputs that tell rows apart, fastest first
  std::optional<std::size_t> varying;

  bool operator==(const Block&) const = default;
  u64 row_length() const { return varying ? sizes[*varying] : 1; }

  template <class Number>
  Number rows() const {
    Number count = 1;
    for (const std::size_t digit : digits) count *= static_cast<Number>(sizes[digit]);
    return count;
  }

  std::vector<u64> row(u64 number) const {
    std::vector<u64> values = first;
    for (const std::size_t digit : digits) {
      values[digit] += number % sizes[digit];
      number /= sizes[digit];
    }
    return values;
  }

  void advance(std::vector<u64>& values) const {
    for (const std::size_t digit : digits) {
      if (++values[digit] < first[digit] + sizes[digit]) return;
      values[digit] = first[digit];
    }
  }
};

class Enumerator {
 public:
  Enumerator(const Obligation& obligation, const ExhaustOptions& options) : obligation_(obligation), options_(options) {
    const TermPool pool;
    const Formula formula = obligation.formula();
    inputs_ = formula.inputs;
    work_per_case_ = static_cast<double>(subterms(formula.refuted).size()) * (scales_word() ? 1 : 4);
  }

  Enumeration run() {
    const unsigned last = std::max(std::min(options_.max_width, widest_enumerated), obligation_.least_bits);
    const double limit =
        options_.budget * (work_at(last) <= options_.budget * work_to_finish ? work_to_finish : work_otherwise);
    std::vector<Block> done;
    for (unsigned bits = obligation_.least_bits; bits <= last && work_at(bits) <= limit; ++bits) {
      result_.width = bits;
      const std::vector<Block> blocks = blocks_at(bits);
      work_done_ = 0;
      for (const Block& block : blocks) {
        // With a real word, a wider scale may leave the inputs as they were.
        if (!scales_word() && std::ranges::count(done, block) != 0) continue;
        if (const std::optional<u64> row = first_refuted_row(block, bits)) return refuted(block, *row, bits);
      }
      done = blocks;
    }
    if (result_.width == 0) {
      result_.reason = "too many cases at any width";
    } else if (result_.cases == 0) {
      result_.reason = "no case meets the assumptions";
    } else if (obligation_.expected == Verdict::refuted) {
      result_.reason = "no counterexample at these widths";
    } else {
      result_.verdict = Verdict::proved;
    }
    return result_;
  }

 private:
  bool scales_word() const { return obligation_.scale == Scale::word; }
  unsigned word_at(unsigned bits) const { return scales_word() ? bits : 64; }

  /// Another compiler than ours may have built the obligation, for other instruction sets.
  Sweep best_sweep() const {
    for (std::size_t set = static_cast<std::size_t>(options_.instructions) + 1; set-- != 0;) {
      if (obligation_.sweeps.at(set) != nullptr) return obligation_.sweeps.at(set);
    }
    throw std::logic_error("the obligation was compiled without lanes");
  }

  u64 size_of(const Input& input, unsigned bits, unsigned width) const {
    switch (input.kind) {
      case Input::Kind::width: return 1;
      case Input::Kind::counter_value: return u64{1} << width;
      case Input::Kind::word: return u64{1} << bits;
      case Input::Kind::bits: return u64{1} << std::min({input.bits, word_at(bits), 63U});
      case Input::Kind::index: return word_at(bits);
      case Input::Kind::flag: break;
    }
    return 2;
  }

  std::vector<Block> blocks_at(unsigned bits) const {
    const bool has_width = std::ranges::count(inputs_, Input::Kind::width, &Input::kind) != 0;
    std::vector<Block> blocks;
    for (unsigned width = has_width ? 1 : bits; width <= bits; ++width) {
      Block& block = blocks.emplace_back();
      for (const Input& input : inputs_) {
        block.first.push_back(input.kind == Input::Kind::width ? width : 0);
        block.sizes.push_back(size_of(input, bits, width));
      }
      block.digits = by_significance(inputs_);
      if (!block.digits.empty() && inputs_[block.digits.back()].has_many_values()) {
        block.varying = block.digits.back();
        block.digits.pop_back();
      }
      std::ranges::reverse(block.digits);
    }
    return blocks;
  }

  double work_per_row(const Block& block) const {
    return static_cast<double>(block.row_length() + cases_per_row_start) * work_per_case_;
  }

  double work_at(unsigned bits) const {
    double work = 0;
    for (const Block& block : blocks_at(bits)) work += block.rows<double>() * work_per_row(block);
    return work;
  }

  /// Runs the whole block even after a failure, so that the count of cases repeats.
  std::optional<u64> first_refuted_row(const Block& block, unsigned bits) {
    const Sweep sweep = best_sweep();
    const u64 rows = block.rows<u64>();
    const u64 length = block.row_length();
    const u64 rows_per_task = cases_per_task / (length + cases_per_row_start) + 1;
    const double all_work = work_at(bits);
    u64 first_refuted = rows;
    std::mutex mutex;
    in_parallel((rows + rows_per_task - 1) / rows_per_task, options_.jobs, [&](std::size_t task) {
      scaled_bits = word_at(bits);
      const u64 begin = task * rows_per_task;
      const u64 end = std::min(rows, begin + rows_per_task);
      std::vector<u64> values = block.row(begin);
      u64 cases = 0;
      u64 refuted_row = rows;
      for (u64 row = begin; row < end; ++row, block.advance(values)) {
        const RowResult swept = sweep(values.data(), length);
        cases += swept.cases;
        if (swept.refuted) refuted_row = std::min(refuted_row, row);
      }
      const std::scoped_lock lock(mutex);
      result_.cases += cases;
      first_refuted = std::min(first_refuted, refuted_row);
      work_done_ += static_cast<double>(end - begin) * work_per_row(block);
      if (options_.progress) options_.progress(bits, work_done_ / all_work);
    });
    return first_refuted < rows ? std::optional(first_refuted) : std::nullopt;
  }

  Enumeration refuted(const Block& block, u64 row, unsigned bits) {
    std::vector<u64> values = block.row(row);
    for (u64 value = 0; value < block.row_length() && !result_.counterexample; ++value) {
      if (block.varying) values[*block.varying] = value;
      result_.counterexample = confirmed(obligation_, values, word_at(bits));
    }
    if (result_.counterexample) {
      result_.verdict = Verdict::refuted;
    } else {
      result_.reason = "the lanes' counterexample does not replay";
    }
    return result_;
  }

  const Obligation& obligation_;
  const ExhaustOptions& options_;
  std::vector<Input> inputs_;
  double work_per_case_ = 0;
  double work_done_ = 0;
  Enumeration result_;
};

}  // namespace

std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets{InstructionSet::scalar};
#ifdef PMUPROOF_AVX
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return sets;
  sets.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    sets.push_back(InstructionSet::avx512);
  }
#else
  sets.push_back(InstructionSet::vector128);
#endif
  return sets;
}

std::string_view name_of(InstructionSet set) {
  constexpr std::array names{"scalar", "vector128", "avx2", "avx512"};
  return names.at(static_cast<std::size_t>(set));
}

Enumeration exhaust(const Obligation& obligation, const ExhaustOptions& options) {
  return Enumerator(obligation, options).run();
}

}  // namespace pmu::model
