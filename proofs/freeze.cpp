#include "spec/freeze.hpp"

#include <pmu/freeze.hpp>

#include "proofs/topics.hpp"

namespace pmu::proofs {
namespace {

/// Two readings, with one wrap between them if the counter overflowed and otherwise none.
template <Word W>
struct Read {
  W previous;
  W reading;
  W width;
  Truth<W> overflowed;

  explicit Read(Case<W>& c)
      : previous(c.counter_value("previous")),
        reading(c.counter_value("reading")),
        width(c.width()),
        overflowed(c.flag("overflowed")) {
    c.assume(overflowed || reading >= previous);
  }

  W events() const { return spec::events_until(previous, reading, overflowed, width); }
  Truth<W> is_exact(Case<W>& c, const W& added) const {
    const W adds = c.show("adds", added);
    return adds == c.show("events", events());
  }

  /// The CXL driver before its fix. `long_bits` is the width of the 1UL that it shifts.
  W guarded_by_difference(const W& long_bits) const {
    const W difference = elapsed<W>(previous, reading, width);
    const Truth<W> adds_period = overflowed && difference < low_bits<W>(width);
    const W unused = word_bits<W>() - long_bits;
    return difference + select(adds_period, W(1) << (select(adds_period, width, W(0)) + unused) >> unused, W(0));
  }
};

/// The driver's state beside the hardware's.
template <Word W>
struct System {
  FreezeCounter<W> driver;
  spec::FreezingCounter<W> hardware;
  W width;

  /// The count lags by the events since the last read, less a wrap that a plain read has counted already.
  Truth<W> invariant() const {
    const Truth<W> wrap_owed = hardware.pending && !driver.wrap_counted;
    const W owed = spec::events_until(driver.previous, hardware.counter, wrap_owed, width);
    return spec::fits(driver.previous, width) && spec::fits(hardware.counter, width) &&
           spec::implies(!hardware.pending, driver.previous <= hardware.counter) &&
           spec::implies(driver.wrap_counted, hardware.pending && driver.previous == hardware.counter) &&
           driver.count + owed == hardware.true_count;
  }

  Truth<W> is_true() const { return driver.count == hardware.true_count; }

  /// Any state in which the invariant holds. It leaves the true count no choice.
  static System any(Case<W>& c) {
    System system{{c.counter_value("previous"), c.word("count"), c.flag("wrap_counted")},
                  {c.counter_value("counter"), c.flag("pending"), 0},
                  c.width()};
    const auto& [driver, hardware, width] = system;
    const Truth<W> wrap_owed = hardware.pending && !driver.wrap_counted;
    system.hardware.true_count = driver.count + spec::events_until(driver.previous, hardware.counter, wrap_owed, width);
    c.assume(system.invariant());
    return system;
  }
};

void add_protocol(Obligations& list) {
  list.holds("freeze.read", "The handler's read adds exactly the events since the last read, and so does a plain one.",
             []<Word W>(Case<W>& c) {
               const Read<W> read(c);
               return read.is_exact(c, elapsed_over_wrap<W>(read.previous, read.reading, read.width, read.overflowed));
             });

  list.holds("freeze.over_wrap", "Unless told otherwise, that read counts one wrap.", []<Word W>(Case<W>& c) {
    const W previous = c.counter_value("previous");
    const W reading = c.counter_value("reading");
    const W width = c.width();
    return elapsed_over_wrap<W>(previous, reading, width) == spec::events_until(previous, reading, always<W>(), width);
  });

  list.holds("freeze.protocol.start",
             "At the start the invariant holds: the count lags by the events since the last "
             "read, less a wrap that is marked as counted.",
             []<Word W>(Case<W>& c) { return System<W>{{}, {0, never<W>(), 0}, c.width()}.invariant(); });

  list.holds("freeze.protocol.events", "Any events keep the invariant.", []<Word W>(Case<W>& c) {
    System<W> system = System<W>::any(c);
    const W events = c.word("events");
    c.assume(system.hardware.can_count(events, system.width));
    system.hardware = system.hardware.after(events, system.width);
    return system.invariant();
  });

  list.holds("freeze.protocol.read",
             "A plain read keeps the invariant, and the count is true unless an overflow is pending.",
             []<Word W>(Case<W>& c) {
               System<W> system = System<W>::any(c);
               system.driver.read(system.hardware.counter, system.width);
               return system.invariant() && (system.hardware.pending || system.is_true());
             });

  list.holds("freeze.protocol.handler", "The handler keeps the invariant, and the count is true.",
             []<Word W>(Case<W>& c) {
               System<W> system = System<W>::any(c);
               c.assume(system.hardware.pending);
               system.driver.handle_overflow(system.hardware.counter, system.width);
               system.hardware = system.hardware.handled();
               return system.invariant() && system.is_true();
             });

  list.holds("defined.freeze", "The handler's read shifts within the word, whatever the readings.",
             []<Word W>(Case<W>& c) {
               const W reading = c.word("reading");
               const W previous = c.counter_value("previous");
               return is_defined(elapsed_over_wrap<W>(previous, reading, c.width()));
             });
}

void add_known_wrong(Obligations& list) {
  list.fails("freeze.wrong.double_count", "Before the CXL fix, the handler never counts too many.",
             []<Word W>(Case<W>& c) {
               const Read<W> read(c);
               c.assume(read.width < word_bits<W>() - 1);
               const W adds = c.show("adds", read.guarded_by_difference(word_bits<W>()));
               return adds <= c.show("events", read.events());
             });

  list.fails("freeze.wrong.lost_period", "Before the CXL fix, the handler never counts too few.",
             []<Word W>(Case<W>& c) {
               const Read<W> read(c);
               c.assume(read.width < word_bits<W>() - 1);
               const W adds = c.show("adds", read.guarded_by_difference(word_bits<W>()));
               return adds >= c.show("events", read.events());
             });

  list.fails("freeze.wrong.version_1", "The masked difference alone, as in version 1 of the fix, is exact.",
             []<Word W>(Case<W>& c) {
               const Read<W> read(c);
               return read.is_exact(c, elapsed<W>(read.previous, read.reading, read.width));
             });

  list.fails("freeze.wrong.read_before_handler",
             "The posted fix stays exact when a read comes between wrap and handler.", []<Word W>(Case<W>& c) {
               const W before_read = c.counter_value("events_before_read");
               const W until_frozen = c.word("events_until_frozen");
               const W width = c.width();
               c.assume(width < word_bits<W>() - 1);
               spec::FreezingCounter<W> hardware{before_read, never<W>(), before_read};
               Counter<W> driver;
               driver.update(hardware.counter, width);
               c.assume(hardware.can_count(until_frozen, width));
               hardware = hardware.after(until_frozen, width);
               c.assume(hardware.pending);
               driver.update(c.show("residual", hardware.counter), width);
               const W count = driver.count + elapsed_over_wrap<W>(driver.previous, hardware.counter, width);
               const W counted = c.show("count", count);
               return counted == c.show("true_count", hardware.true_count);
             });

  list.fails("defined.wrong.shift_long_64", "Before the CXL fix, 1UL << width is defined where long has 64 bits.",
             []<Word W>(Case<W>& c) { return is_defined(Read<W>(c).guarded_by_difference(word_bits<W>())); });

  list.fails("defined.wrong.shift_long_32", "Before the CXL fix, 1UL << width is defined where long has 32 bits.",
             []<Word W>(Case<W>& c) { return is_defined(Read<W>(c).guarded_by_difference(word_bits<W>() >> 1)); })
      .from_bits(4);
}

}  // namespace

void add_freeze(Obligations& list) {
  add_protocol(list);
  add_known_wrong(list);
}

}  // namespace pmu::proofs
