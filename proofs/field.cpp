// Fields of any layout. A mask falls into runs, and each run is one step of a reader or a writer, so the claims about
// one step hold for any number of runs by induction.
#include "spec/field.hpp"

#include <pmu/field.hpp>

#include "proofs/topics.hpp"

namespace pmu::proofs {
namespace {

template <Word W>
Run<W> any_run(Case<W>& c) {
  const Run<W> run{c.index("low"), c.width("length")};
  c.assume(run.length <= word_bits<W>() - run.low);
  return run;
}

/// A field that `set` has given a value that fits reads back as that value.
template <Word W>
Truth<W> reads_back(Case<W>& c, auto set) {
  const W value = c.counter_value("value");
  const W word = c.word("word");
  const auto [low, length] = any_run(c);
  return c.show("reads", get_bits<W>(set(word, low, length, value), low, length)) == value;
}

void add_runs(Obligations& list) {
  list.holds("field.get", "Each bit of a field's value is the word's bit at its place, and the rest are 0.",
             []<Word W>(Case<W>& c) {
               const W word = c.word("word");
               const auto [low, length] = any_run(c);
               return spec::is_copied_bit(get_bits<W>(word, low, length), c.index("position"), W(0), W(0), word, low,
                                          length);
             });

  list.holds("field.set", "Setting a field copies the value's bits to their places, and touches no other bit.",
             []<Word W>(Case<W>& c) {
               const W word = c.word("word");
               const W value = c.word("value");
               const auto [low, length] = any_run(c);
               const W result = set_bits<W>(word, low, length, value);
               return spec::is_copied_bit(result, c.index("position"), word, low, value, W(0), length);
             });

  list.holds("field.round_trip", "A field reads back the value that it was set to.", []<Word W>(Case<W>& c) {
    return reads_back(c, [](auto... operands) { return set_bits<W>(operands...); });
  });

  list.holds("field.fits", "A value fits a field exactly when it has no bit beyond the field's length.",
             []<Word W>(Case<W>& c) {
               const W value = c.word("value");
               const W length = c.width("length");
               return fits_bits<W>(value, length) == (spec::wide(value) >> spec::wide(length) == 0);
             });

  list.fails("field.wrong.or_without_clearing", "OR-ing a value into a field sets the field.", []<Word W>(Case<W>& c) {
    return reads_back(
        c, [](const W& word, const W& low, const W& /*length*/, const W& value) { return word | value << low; });
  });
}

void add_split_fields(Obligations& list) {
  list.holds("field.split.runs", "A mask's lowest run is all ones, with only zeros below it and a zero above.",
             []<Word W>(Case<W>& c) {
               const W mask = c.word("mask");
               const W position = c.index("position");
               c.assume(mask != 0);
               const auto [low, length] = lowest_run<W>(mask);
               return length != 0 && low < word_bits<W>() && length <= word_bits<W>() - low &&
                      spec::implies(position <= low + length,
                                    spec::bit(mask, position) == spec::is_within(position, low, length));
             });

  list.holds("field.split.get", "A reader starts empty, and puts each run's bits above those that it has.",
             []<Word W>(Case<W>& c) {
               const W word = c.word("word");
               const FieldReader<W> before{c.word("value"), c.index("taken")};
               const auto [low, length] = any_run(c);
               c.assume(before.taken <= low && spec::fits(before.value, before.taken));
               FieldReader<W> after = before;
               after.take(word, low, length);
               return FieldReader<W>().value == 0 && FieldReader<W>().taken == 0 &&
                      after.taken == before.taken + length &&
                      spec::is_copied_bit(after.value, c.index("position"), before.value, before.taken,
                                          get_bits<W>(word, low, length), W(0), length);
             });

  list.holds("field.split.set",
             "A writer sets each run from the lowest bits left, and keeps the others, so no excess is lost.",
             []<Word W>(Case<W>& c) {
               const FieldWriter<W> before{c.word("word"), c.word("rest")};
               const auto [low, length] = any_run(c);
               FieldWriter<W> after = before;
               after.put(low, length);
               return after.word == set_bits<W>(before.word, low, length, before.rest) &&
                      spec::wide(after.rest) == spec::wide(before.rest) >> spec::wide(length);
             });
}

}  // namespace

void add_field(Obligations& list) {
  add_runs(list);
  add_split_fields(list);
}

}  // namespace pmu::proofs
