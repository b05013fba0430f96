// Arguments go through std::tuple{...}: braces, unlike a call's parentheses, ask for them from left to right.
#include <pmu/pmu.hpp>
#include <tuple>

#include "proofs/kernel_filter.hpp"
#include "proofs/reference/functions.hpp"

namespace pmu::proofs {
namespace {

using model::Case;

/// A function's text as an obligation's, with nothing to claim.
template <class Text>
struct Claimless {
  template <Word W>
  Truth<W> operator()(Case<W>& c) const {
    using Result = decltype(Text()(c));
    if constexpr (std::is_void_v<Result>) {
      Text()(c);
    } else if constexpr (std::same_as<Result, W>) {
      c.show("result", Text()(c));
    } else {
      c.show_flag("result", Text()(c));
    }
    return always<W>();
  }
};

template <class Text>
Function entry(std::string_view name, std::string_view summary, std::string_view preconditions, Text /*text*/) {
  using Whole = Claimless<Text>;
  return {name,
          summary,
          preconditions,
          model::replay_checked<Whole>,
          model::formula_of<Whole>,
          model::c_function_of<Whole>};
}

Function unprinted(Function function) {
  function.c_function = nullptr;
  return function;
}

constexpr std::string_view width_range = "width is from 1 to 64";
constexpr std::string_view readings_range = "width is from 1 to 64, and readings are below 2^width";
constexpr std::string_view run_range = "length is at least 1, and low + length at most 64";
constexpr std::string_view kernel_range = "period and target are from 1 to 2^62";

std::vector<Function> bit_functions() {
  return {
      entry("bits.low", "The lowest bits, as a mask.", width_range,
            []<Word W>(Case<W>& c) { return low_bits<W>(c.width()); }),
      entry("bits.smaller", "The smaller of two words.", "",
            []<Word W>(Case<W>& c) { return std::apply(smaller<W>, std::tuple{c.word("a"), c.word("b")}); }),
      entry("bits.larger", "The larger of two words.", "",
            []<Word W>(Case<W>& c) { return std::apply(larger<W>, std::tuple{c.word("a"), c.word("b")}); }),
      entry("bits.multiply_high_by_halves", "The high word of a product, with no wider type.", "",
            []<Word W>(Case<W>& c) {
              return std::apply(multiply_high_by_halves<W>, std::tuple{c.word("a"), c.word("b")});
            }),
      entry("bits.shed", "A two-word number without its lowest bits.", "shed is at most 64",
            []<Word W>(Case<W>& c) {
              const std::tuple arguments{c.word("high"), c.word("low"), c.word("shed")};
              c.assume(std::get<2>(arguments) <= 64);
              return std::apply(shed_bits<W>, arguments);
            }),
  };
}

template <Word W>
auto two_readings(Case<W>& c) {
  return std::tuple{c.counter_value("previous"), c.counter_value("reading"), c.width()};
}

template <Word W>
void step_freeze_counter(Case<W>& c, void (FreezeCounter<W>::*step)(W, W)) {
  FreezeCounter<W> state{c.counter_value("previous"), c.word("count"), c.flag("wrap_counted")};
  const W reading = c.counter_value("reading");
  (state.*step)(reading, c.width());
  c.show("previous", state.previous);
  c.show("count", state.count);
  c.show_flag("wrap_counted", state.wrap_counted);
}

std::vector<Function> counter_functions() {
  return {
      entry("counter.elapsed", "Events between two readings of a counter, if there were fewer than 2^width.",
            readings_range, []<Word W>(Case<W>& c) { return std::apply(elapsed<W>, two_readings(c)); }),
      entry("counter.elapsed_down", "The same for a counter that counts down.", readings_range,
            []<Word W>(Case<W>& c) { return std::apply(elapsed_down<W>, two_readings(c)); }),
      entry("counter.update", "Adds the events since the previous reading to a count.", readings_range,
            []<Word W>(Case<W>& c) {
              Counter<W> state{c.counter_value("previous"), c.word("count")};
              const W reading = c.counter_value("reading");
              state.update(reading, c.width());
              c.show("previous", state.previous);
              c.show("count", state.count);
            }),
      entry("counter.join_halves", "A 64-bit counter from three reads: high, low, high. It needs no retry.",
            "each half is below 2^32",
            []<Word W>(Case<W>& c) {
              return std::apply(join_halves<W>,
                                std::tuple{c.bits("high_before", 32), c.bits("low", 32), c.bits("high_after", 32)});
            }),
      entry("freeze.read", "Events between two readings of a counter that wrapped once between them if it overflowed.",
            readings_range,
            []<Word W>(Case<W>& c) {
              const auto [previous, reading, width] = two_readings(c);
              return elapsed_over_wrap<W>(previous, reading, width, c.flag("overflowed"));
            }),
      entry("freeze.elapsed_over_wrap", "The same for the handler, which knows that it did.", readings_range,
            []<Word W>(Case<W>& c) {
              const auto [previous, reading, width] = two_readings(c);
              return elapsed_over_wrap<W>(previous, reading, width);
            }),
      entry("freeze.plain_read", "A plain read of a counter that freezes on overflow. The state starts as all 0.",
            readings_range, []<Word W>(Case<W>& c) { step_freeze_counter(c, &FreezeCounter<W>::read); }),
      entry("freeze.handle_overflow", "The handler's read of it, before the overflow is cleared.", readings_range,
            []<Word W>(Case<W>& c) { step_freeze_counter(c, &FreezeCounter<W>::handle_overflow); }),
  };
}

template <Word W>
auto kernel_periods(Case<W>& c) {
  const W period = c.word("period");
  const W target = c.word("target");
  c.assume(period - 1 < W(1) << 62 && target - 1 < W(1) << 62);
  return std::tuple{period, target};
}

std::vector<Function> period_functions() {
  return {
      entry("period.filter",
            "Moves a period an eighth of the way to its target, rounding the move up. A target of 0 counts as 1.",
            "period is at least 1",
            []<Word W>(Case<W>& c) {
              const W period = c.word("period");
              c.assume(period != 0);
              return filter_step<W>(period, c.word("target"));
            }),
      unprinted(entry("period.old_kernel_filter", "The kernel's step before its fix, which can stall.", kernel_range,
                      []<Word W>(Case<W>& c) { return std::apply(old_kernel_step<W>, kernel_periods(c)); })),
      unprinted(entry("period.kernel_filter", "The kernel's step since its fix.", kernel_range,
                      []<Word W>(Case<W>& c) { return std::apply(patched_kernel_step<W>, kernel_periods(c)); })),
      entry("period.left_is_stale", "Whether the signed period_left exceeds 8 periods.", "",
            []<Word W>(Case<W>& c) {
              return std::apply(period_left_is_stale<W>, std::tuple{c.word("period_left"), c.word("period")});
            }),
      entry("period.divide_products",
            "a * b / (c * d). Products that need more than 64 bits both lose the same low bits.", "",
            []<Word W>(Case<W>& c) {
              return std::apply(divide_products<W>, std::tuple{c.word("a"), c.word("b"), c.word("c"), c.word("d")});
            }),
      entry("period.target",
            "The period that gives that many samples a second, when count events took nsec nanoseconds.", "",
            []<Word W>(Case<W>& c) {
              return std::apply(target_period<W>, std::tuple{c.word("count"), c.word("nsec"), c.word("frequency")});
            }),
      entry("period.armed", "The nearest period from 1 to half the counter's range.", width_range,
            []<Word W>(Case<W>& c) { return std::apply(armed_period<W>, std::tuple{c.word("period"), c.width()}); }),
      entry("period.start_value", "The value to write to a counter, so that it overflows after the armed period.",
            width_range,
            []<Word W>(Case<W>& c) { return std::apply(start_value<W>, std::tuple{c.word("period"), c.width()}); }),
      entry("period.limit", "The period rounded down to the alignment, but at least the minimum.",
            "alignment is a power of two, and minimum a multiple of it, not 0",
            []<Word W>(Case<W>& c) {
              const auto [period, minimum, alignment] =
                  std::tuple{c.word("period"), c.word("minimum"), c.word("alignment")};
              c.assume(minimum != 0 && alignment != 0 && ((alignment | minimum) & (alignment - 1)) == 0);
              return limit_period<W>(period, minimum, alignment);
            }),
  };
}

template <Word W>
auto word_and_run(Case<W>& c) {
  const auto [word, low, length] = std::tuple{c.word("word"), c.index("low"), c.width("length")};
  c.assume(low + length <= 64);
  return std::tuple{word, low, length};
}

std::vector<Function> field_functions() {
  return {
      entry("field.get", "The bits of a word from bit low up.", run_range,
            []<Word W>(Case<W>& c) { return std::apply(get_bits<W>, word_and_run(c)); }),
      entry("field.set", "The word with those bits replaced by the low bits of a value.", run_range,
            []<Word W>(Case<W>& c) {
              const auto [word, low, length] = word_and_run(c);
              return set_bits<W>(word, low, length, c.word("value"));
            }),
      entry(
          "field.fits", "Whether a value fits that many bits.", "length is from 1 to 64",
          []<Word W>(Case<W>& c) { return std::apply(fits_bits<W>, std::tuple{c.word("value"), c.width("length")}); }),
      entry("field.get_amd_event", "AMD's event number, which is split over bits 7:0 and 35:32.", "",
            []<Word W>(Case<W>& c) { return AmdEventSelect::field<"event">.template get<W>(c.word("config")); }),
      entry("field.set_amd_event", "The config word with that event number.", "event is below 4096",
            []<Word W>(Case<W>& c) {
              const W config = c.word("config");
              return AmdEventSelect::field<"event">.template with<W>(config, c.bits("event", 12));
            }),
      entry("field.amd_l3_thread", "A hardware thread's number within its complex of four cores.", "",
            []<Word W>(Case<W>& c) {
              return std::apply(amd_l3_thread<W>, std::tuple{c.word("core"), c.word("apic_id"), c.flag("smt")});
            }),
      entry("field.amd_l3_config", "The L3 config word that counts that thread alone, in all slices.", "",
            []<Word W>(Case<W>& c) {
              return std::apply(amd_l3_config<W>,
                                std::tuple{c.word("config"), c.word("core"), c.word("apic_id"), c.flag("smt")});
            }),
      entry("field.ibs_ldlat_is_valid", "Whether IBS takes this load latency threshold. 0 turns the filter off.", "",
            []<Word W>(Case<W>& c) { return ibs_ldlat_is_valid<W>(c.word("ldlat")); }),
      entry("field.ibs_control", "The IBS control register, with its latency filter set.",
            "ldlat is 0, or from 128 to 2048",
            []<Word W>(Case<W>& c) {
              const auto [control, ldlat] = std::tuple{c.word("control"), c.word("ldlat")};
              c.assume(ibs_ldlat_is_valid<W>(ldlat));
              return ibs_control<W>(control, ldlat);
            }),
      entry("field.ibs_keeps_sample", "Whether the handler keeps a sample that the hardware let through.", "",
            []<Word W>(Case<W>& c) {
              return std::apply(ibs_keeps_sample<W>, std::tuple{c.word("latency"), c.word("ldlat")});
            }),
  };
}

std::vector<Function> selection_functions() {
  return {
      entry("selection.midr_model", "The MIDR of a part's first version.",
            "implementer is below 256, and part below 4096",
            []<Word W>(Case<W>& c) {
              return std::apply(midr_model<W>, std::tuple{c.bits("implementer", 8), c.bits("part", 12)});
            }),
      entry("selection.midr_version", "The bits of a MIDR that say rNpM.", "both are below 16",
            []<Word W>(Case<W>& c) {
              return std::apply(midr_version<W>, std::tuple{c.bits("variant", 4), c.bits("revision", 4)});
            }),
      entry("selection.midr_in_range", "Whether the CPU is that model, from one version to another.",
            "each is below 2^32",
            []<Word W>(Case<W>& c) {
              return std::apply(midr_in_range<W>, std::tuple{c.bits("midr", 32), c.bits("model", 32),
                                                             c.bits("first", 32), c.bits("last", 32)});
            }),
      entry("selection.may_use_cycle_counter", "Whether an event may use Arm's cycle counter.", "midr is below 2^32",
            []<Word W>(Case<W>& c) {
              return std::apply(may_use_cycle_counter<W>,
                                std::tuple{c.word("event"), c.word("threshold"), c.flag("branch_stack"), c.flag("smt"),
                                           c.bits("midr", 32)});
            }),
      entry("selection.counter", "The lowest counter that is allowed and not used, or 64 if there is none.", "",
            []<Word W>(Case<W>& c) {
              return std::apply(choose_counter<W>, std::tuple{c.word("allowed"), c.word("used")});
            }),
      entry("selection.arm_counter",
            "The cycle counter, 31, if the event may use it and it is free; else a general one.", "",
            []<Word W>(Case<W>& c) {
              return std::apply(choose_arm_counter<W>,
                                std::tuple{c.word("general"), c.word("used"), c.flag("may_use_cycles")});
            }),
  };
}

}  // namespace

const std::vector<Function>& functions() {
  static const std::vector<Function> all = [] {
    std::vector<Function> list;
    for (const auto topic :
         {bit_functions, counter_functions, period_functions, field_functions, selection_functions}) {
      for (const Function& function : topic()) list.push_back(function);
    }
    return list;
  }();
  return all;
}

}  // namespace pmu::proofs
