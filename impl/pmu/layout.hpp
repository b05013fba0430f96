// A device's fields as a table, checked at compile time:
//
//   using Mine = Layout<Field<"event", "config:0-7,32-35">, Field<"umask", "config:8-15">>;
//   static_assert(Mine::field<"event">.set(0, 0x1c0).word == 0x1'0000'00c0);
#pragma once

#include <boost/hana/count_if.hpp>
#include <boost/hana/find_if.hpp>
#include <boost/hana/for_each.hpp>
#include <boost/hana/tuple.hpp>
#include <pmu/field.hpp>
#include <pmu/format.hpp>

namespace pmu {

/// A string literal as a template argument.
template <std::size_t size>
struct Literal {
  char letters[size]{};

  constexpr Literal(const char (&text)[size]) { std::char_traits<char>::copy(letters, text, size); }
  constexpr std::string_view view() const { return {letters, size - 1}; }
};

/// Two fields may share bits only if one of them says so.
enum class Overlap : bool { refused, declared };

template <Literal field_name, Literal format_text, Overlap overlap = Overlap::refused>
struct Field {
  static_assert(parse_format(format_text.view()).has_value(), "a format reads like config:0-7,32-35");

  static constexpr std::string_view name = field_name.view();
  static constexpr Format format = *parse_format(format_text.view());
  static constexpr bool may_overlap = overlap == Overlap::declared;

  /// `word` is the config word that the format names.
  template <Word W = u64>
  static constexpr W get(Arg<W> word) {
    return get_field<W>(word, Mask<format.mask>());
  }

  /// Refuses a value that is too large.
  template <Word W = u64>
  static constexpr Packed<W> set(Arg<W> word, Arg<W> value) {
    return set_field<W>(word, Mask<format.mask>(), value);
  }

  /// For a value that is known to fit. Any bits beyond the field's are dropped.
  template <Word W = u64>
  static constexpr W with(Arg<W> word, Arg<W> value) {
    return write_field<W>(word, Mask<format.mask>(), value).word;
  }
};

/// Whether no two fields share a name, or share a bit without declaring it.
template <class Table>
constexpr bool is_sound_layout(Table fields) {
  bool sound = true;
  boost::hana::for_each(fields, [&](auto one) {
    const auto clashes = [one](auto other) {
      const bool share = one.format.word == other.format.word && (one.format.mask & other.format.mask) != 0;
      return one.name == other.name || (share && !one.may_overlap && !other.may_overlap);
    };
    sound = sound && boost::hana::count_if(fields, clashes) == 1U;  // with itself
  });
  return sound;
}

template <class... Fields>
struct Layout {
  static constexpr boost::hana::tuple<Fields...> fields{};
  static_assert(is_sound_layout(fields), "two fields share a name, or share bits without Overlap::declared");

  template <Literal name>
  struct IsNamed {
    template <class Candidate>
    constexpr boost::hana::bool_<Candidate::name == name.view()> operator()(Candidate /*field*/) const {
      return {};
    }
  };

  template <Literal name>
  static constexpr auto field = boost::hana::find_if(fields, IsNamed<name>()).value();
};

}  // namespace pmu
