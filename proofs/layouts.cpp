#include <pmu/pmu.hpp>

#include "proofs/topics.hpp"
#include "spec/field.hpp"

namespace pmu::proofs {
namespace {

template <class Table>
struct EveryField {
  template <Word W>
  Truth<W> operator()(Case<W>& c) const {
    const W value = c.word("value");
    const W low_word = c.word("word");
    // Enumerated words have few bits. Their complement fills the high fields too.
    const W word = select(c.flag("complemented"), ~low_word, low_word);
    Truth<W> right = always<W>();
    // Equations are gathered as the bits in which their sides differ: lanes compare more slowly than they xor.
    W differing = 0;
    boost::hana::for_each(Table::fields, [&](auto field) {
      constexpr u64 mask = field.format.mask;
      const Truth<W> fits = value <= spec::highest(u64{std::popcount(mask)});
      const Packed<W> packed = field.template set<W>(word, value);
      const W expected = select(fits, field.template with<W>(word, value), word);
      right = right && packed.accepted == fits;
      differing = differing | (packed.word ^ expected) | ((packed.word ^ word) & ~mask) |
                  select(fits, field.template get<W>(packed.word) ^ value, W(0)) |
                  (field.template get<W>(word) ^ spec::field_value(word, mask));
    });
    return right && differing == 0;
  }
};

/// A mask that is known only at run time, as from sysfs.
struct RunTimeLayout {
  struct Split {
    static constexpr Format format{0, 0x9800'000f'0000'00ff};

    template <Word W>
    static W get(const W& word) {
      return get_field<W>(word, format.mask);
    }
    template <Word W>
    static W with(const W& word, const W& value) {
      return write_field<W>(word, format.mask, value).word;
    }
    template <Word W>
    static Packed<W> set(const W& word, const W& value) {
      return set_field<W>(word, format.mask, value);
    }
  };

  static constexpr boost::hana::tuple<Split> fields{};
};

}  // namespace

void add_layouts(Obligations& list) {
  constexpr const char* claim =
      "Each field reads bit by bit, round-trips, touches no other bit and refuses too large a value.";
  list.holds<Scale::inputs>("field.layout.intel", claim, EveryField<IntelEventSelect>());
  list.holds<Scale::inputs>("field.layout.amd", claim, EveryField<AmdEventSelect>());
  list.holds<Scale::inputs>("field.layout.amd_l3", claim, EveryField<AmdL3>());
  list.holds<Scale::inputs>("field.layout.ibs_op", claim, EveryField<IbsOp>());
  list.holds<Scale::inputs>("field.layout.cxl", claim, EveryField<CxlEvent>());
  list.holds<Scale::inputs>("field.layout.arm_pmuv3", claim, EveryField<ArmPmuV3>());
  list.holds<Scale::inputs>("field.layout.run_time", claim, EveryField<RunTimeLayout>());
}

}  // namespace pmu::proofs
