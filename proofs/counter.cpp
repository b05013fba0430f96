#include "spec/counter.hpp"

#include <pmu/counter.hpp>

#include "proofs/topics.hpp"

namespace pmu::proofs {
namespace {

/// The counter runs on by some events, and `read` must give their number.
template <Word W>
Truth<W> counts_exactly(Case<W>& c, auto read) {
  const W previous = c.counter_value("previous");
  const W events = c.counter_value("events");
  const W width = c.width();
  const W reading = c.show("reading", spec::counted_up(previous, events, width));
  return c.show("adds", read(previous, reading, width)) == events;
}

template <Word W>
W shifted_difference(const W& previous, const W& reading, const W& width) {
  const W unused = word_bits<W>() - width;
  return ((reading << unused) - (previous << unused)) >> unused;
}

/// A memory cell before each access to which an interrupt may come.
template <Word W, class Interrupt>
struct Cell {
  W& value;
  Interrupt& interrupt;

  W load() {
    interrupt();
    return value;
  }

  Truth<W> compare_exchange_strong(const W& expected, const W& desired) {
    const Truth<W> equal = load() == expected;
    value = select(equal, desired, value);
    return equal;
  }

  void fetch_add(const W& amount) { value = load() + amount; }
};

/// One read is under way when, before one of its four steps, the counter runs on and a second read runs whole.
template <Word W>
Truth<W> survives_interruption(Case<W>& c, auto update) {
  const W start = c.counter_value("start");
  const W before = c.counter_value("events_before");
  const W during = c.counter_value("events_during");
  const W point = c.bits("interrupted_step", 2);
  const W width = c.width();
  c.assume(during <= spec::highest(width) - before);

  Counter<W> shared{start, 0};
  W counter = spec::counted_up(start, before, width);
  const W later = spec::counted_up(counter, during, width);
  const auto run = [&](Counter<W>& state, const W& hardware, auto interrupt) {
    Cell<W, decltype(interrupt)> previous{state.previous, interrupt};
    Cell<W, decltype(interrupt)> count{state.count, interrupt};
    const auto read = [&] {
      interrupt();
      return hardware;
    };
    return update(previous, count, read, width);
  };
  u64 step = 0;
  const Truth<W> done = run(shared, counter, [&] {
    Counter<W> interrupted = shared;
    run(interrupted, later, [] {});
    const Truth<W> now = point == step++;
    shared = {select(now, interrupted.previous, shared.previous), select(now, interrupted.count, shared.count)};
    counter = select(now, later, counter);
  });
  const Truth<W> undisturbed = point == 0 || point == 3;
  return c.show("count", shared.count) == before + during && shared.previous == later &&
         spec::implies(undisturbed, done);
}

/// A counter as wide as the word is read at three moments, less than a full turn apart.
template <Word W>
struct ThreeMoments {
  W half = word_bits<W>() >> 1;
  W first;
  W middle;
  W last;

  explicit ThreeMoments(Case<W>& c) : first(c.word("first")), middle(c.word("middle")), last(c.word("last")) {
    c.assume(spec::was_held(middle, first, last) && last - first <= ~spec::highest(half));
  }

  W low_half(const W& value) const { return value & spec::highest(half); }
};

void add_reads(Obligations& list) {
  list.holds(
      "counter.elapsed", "A read adds exactly the events since the last one, if they are fewer than 2^width.",
      []<Word W>(Case<W>& c) { return counts_exactly(c, [](auto... operands) { return elapsed<W>(operands...); }); });

  list.holds("counter.idioms", "Masking and shifting give the same difference, whatever lies above the width.",
             []<Word W>(Case<W>& c) {
               const W previous = c.word("previous");
               const W reading = c.word("reading");
               const W width = c.width();
               return elapsed<W>(previous, reading, width) == shifted_difference(previous, reading, width);
             });

  list.holds("counter.down", "A read of a counter that counts down adds exactly the events since the last one.",
             []<Word W>(Case<W>& c) {
               const W previous = c.counter_value("previous");
               const W events = c.counter_value("events");
               const W width = c.width();
               return elapsed_down<W>(previous, spec::counted_down(previous, events, width), width) == events;
             });

  list.holds("counter.sum", "By induction, any number of reads sum to the true count.", []<Word W>(Case<W>& c) {
    const W true_count = c.word("true_count");
    const W events = c.counter_value("events");
    const W width = c.width();
    // The invariant: the state holds the true count, and what the counter showed at that count.
    const auto at = [&](const W& count) { return Counter<W>{spec::counted_up(W(0), count, width), count}; };
    const auto same = [](const Counter<W>& a, const Counter<W>& b) {
      return a.previous == b.previous && a.count == b.count;
    };
    Counter<W> state = at(true_count);
    state.update(at(true_count + events).previous, width);
    return same({}, at(0)) && same(state, at(true_count + events));
  });

  list.holds("counter.interrupted", "A read that another interrupts, at any step, loses and doubles nothing.",
             []<Word W>(Case<W>& c) {
               return survives_interruption(c, [](auto& previous, auto& count, auto read, const W& width) {
                 return try_shared_update<W>(previous, count, read, width);
               });
             })
      .from_bits(2);

  list.holds("counter.halves", "Reading high, low, high gives a value that the counter held meanwhile.",
             []<Word W>(Case<W>& c) {
               const ThreeMoments<W> at(c);
               const W joined = join_halves<W>(at.first >> at.half, at.low_half(at.middle), at.last >> at.half);
               return spec::is_joined(c.show("joined", joined), at.first, at.middle, at.last);
             });
}

void add_known_wrong(Obligations& list) {
  list.fails("counter.wrong.signed_shift", "Shifting the difference back as a signed number is exact.",
             []<Word W>(Case<W>& c) {
               return counts_exactly(c, [](const W& previous, const W& reading, const W& width) {
                 const W sign = W(1) << (width - 1);
                 return (shifted_difference(previous, reading, width) ^ sign) - sign;
               });
             });

  list.fails("counter.wrong.masked_operands", "Masking the two readings, and not their difference, is exact.",
             []<Word W>(Case<W>& c) {
               return counts_exactly(c, [](const W& previous, const W& reading, const W& width) {
                 return (reading & low_bits<W>(width)) - (previous & low_bits<W>(width));
               });
             });

  list.fails("counter.wrong.low_then_high", "Reading low, then high, gives a value that the counter held meanwhile.",
             []<Word W>(Case<W>& c) {
               const ThreeMoments<W> at(c);
               c.assume(at.first <= at.last);
               const W joined = (at.last >> at.half << at.half) | at.low_half(at.first);
               return spec::was_held(c.show("joined", joined), at.first, at.last);
             });

  list.fails("counter.wrong.no_exchange", "A read that stores its reading unconditionally survives interruption.",
             []<Word W>(Case<W>& c) {
               return survives_interruption(c, [](auto& previous, auto& count, auto read, const W& width) {
                 const W seen = previous.load();
                 const W reading = read();
                 previous.interrupt();
                 previous.value = reading;
                 count.fetch_add(elapsed<W>(seen, reading, width));
                 return always<W>();
               });
             })
      .from_bits(2);
}

}  // namespace

void add_counter(Obligations& list) {
  add_reads(list);
  add_known_wrong(list);
}

}  // namespace pmu::proofs
