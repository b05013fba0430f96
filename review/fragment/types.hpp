// Prints shapes as C, under a guess at the integer types that nothing shows.
#pragma once

#include <map>
#include <set>

#include "review/fragment/shape.hpp"

namespace pmu::review::fragment {

struct Guess {
  enum class Wider : std::uint8_t { none, all, receivers, odd, even };
  Wider wider = Wider::all;  ///< which unknown integers have 64 bits; the others are narrow
  bool is_signed = false;
  bool heeds_uses = true;  ///< what the uses suggest of a width or a sign comes first
  const char* narrow = "int";
};

class TypePrinter {
 public:
  TypePrinter(const Shapes& shapes, Guess guess);

  /// A declaration of `name`, without its semicolon.
  std::string declare(const Shape& shape, const std::string& name) const;
  std::string declare_function(const Shape& result, const std::string& name,
                               const std::vector<Shape::Member>& parameters, bool variadic = false) const;
  bool is_signed(const Shape& integer) const;
  /// The definitions of all structs and unions.
  std::string records() const;

 private:
  std::string tag(const Shape& record) const;
  std::string members(const Shape& record) const;
  void define(const Shape& shape, std::set<const Shape*>& defined, std::string& text) const;

  const Shapes& shapes_;
  Guess guess_;
  std::map<const Shape*, unsigned> numbers_;
};

}  // namespace pmu::review::fragment
