// C types, as far as declarations give them or uses imply them.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace pmu::review::fragment {

/// How sure it is that an integer has 64 bits.
enum class Wide : std::uint8_t {
  unknown,
  by_company,  ///< it meets a 64-bit value, which counts only on a line that the patch leaves alone
  by_need,     ///< it meets a bit that is or may be above 31
};

struct Shape {
  enum class Kind : std::uint8_t { unknown, scalar, pointer, array, record, function };
  struct Member {
    std::string name;  ///< empty for an anonymous struct or union, or a parameter
    Shape* shape = nullptr;
    std::string bits;       ///< of a bit-field
    bool is_const = false;  ///< a parameter that is, or leads to, a constant struct
  };

  Kind kind = Kind::unknown;
  /// A scalar's type, an array's length, "struct tag" (empty if it has no tag), or the name whose type is unknown.
  std::string spelling;
  Shape* target = nullptr;      ///< what it points to, holds or returns
  std::vector<Member> members;  ///< or parameters
  bool is_union = false;
  bool made_up = false;  ///< a record or function that only its uses tell of; an unknown that none does
  bool variadic = false;
  bool receives = false;  ///< values flow into it
  bool is_signed = false;
  bool is_mask = false;
  bool is_count = false;  ///< of a shift
  std::string cell;       ///< the name of a type that is an integer here, and that the kernel wraps in a struct
  Wide wide = Wide::unknown;
  Shape* merged = nullptr;  ///< the shape that it turned out to be

  Shape& root() { return merged != nullptr ? merged->root() : *this; }
  const Shape& root() const { return merged != nullptr ? merged->root() : *this; }
  bool is(Kind other) const { return root().kind == other; }
  bool points() const { return is(Kind::pointer) || is(Kind::array); }
  bool is_integer() const { return is(Kind::unknown) || (is(Kind::scalar) && root().spelling != "void"); }
};

class Shapes {
 public:
  Shape& make(Shape shape) { return shapes_.emplace_back(std::move(shape)); }
  Shape& unknown(std::string name = "") { return make({.spelling = std::move(name)}); }
  Shape& scalar(const std::string& spelling);
  Shape& pointer_to(Shape& target) { return make({.kind = Shape::Kind::pointer, .target = &target}); }

  /// These make an unknown shape whatever the use needs.
  Shape& pointee(Shape& pointer);
  Shape& member(Shape& record, const std::string& name);
  Shape& callee(Shape& function, std::size_t arguments);

  /// Both have one type.
  void unify(Shape& left, Shape& right);
  /// A value passes between them, so if either is a pointer or a record, both are.
  void liken(Shape& left, Shape& right) { alike_.emplace_back(&left, &right); }
  void pass(Shape& argument, Shape& function, std::size_t index);
  /// If `from` has 64 bits, that is a sign that `to` has.
  void widen(Shape& from, Shape& to, bool on_changed_line);
  /// Draws the conclusions of all the above.
  void settle();

  std::deque<Shape>& all() { return shapes_; }
  const std::deque<Shape>& all() const { return shapes_; }

 private:
  struct Widening {
    Shape* from;
    Shape* to;
    Wide least;
  };
  std::deque<Shape> shapes_;
  std::vector<std::pair<Shape*, Shape*>> alike_;
  std::vector<std::pair<Shape*, Shape*>> passed_;
  std::vector<Widening> widenings_;
};

}  // namespace pmu::review::fragment
