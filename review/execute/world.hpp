// What the runs that are compared have in common: where objects lie, and what each unknown stands for.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/term.hpp"

namespace pmu::review::inline symbolic {

using model::Bits;
using model::Term;

/// A pointer may hold the negative of one.
inline constexpr std::uint64_t largest_error_number = 4095;

/// The executor met something that it does not model, or ran out of room.
struct Unmodelled : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A value as the source names and types it.
struct Label {
  struct BitField {
    std::string name;
    unsigned low;
    unsigned width;
  };
  std::string name;   ///< "event->hw.prev_count"
  std::string field;  ///< "hw_perf_event.prev_count": the innermost named struct and its member; may be empty
  bool is_signed = false;
  bool is_pointer = false;
  bool is_allocation = false;  ///< new memory or null, and never an error number
  bool in_union = false;
  std::int64_t start = 0;  ///< with `end`, the bytes of that struct which the member takes up
  std::int64_t end = 0;
  bool whole_variable = false;
  bool file_private = false;  ///< its struct is declared in a .c file, so that no other file writes it
  /// Of a field that a patch resizes: memory that is not known holds only what the narrower type can.
  unsigned narrow_bits = 0;
  bool narrow_is_signed = false;
  std::string pointee;
  std::vector<BitField> bit_fields;
};

/// What memory holds for a value of a resized field's narrower type.
Term widened(Term narrow, const Label& field);

struct Access {
  Term address;
  unsigned size = 0;  ///< in bytes
  std::shared_ptr<const Label> label;
};

enum class Origin : std::uint8_t {
  parameter,
  memory,        ///< as the function found it
  device,        ///< read from hardware
  result,        ///< of an outside call
  overwritten,   ///< memory as an outside call or a summarised loop left it
  unset,         ///< a scalar variable before its first assignment
  garbage,       ///< a local struct or array before its first assignment
  loop,          ///< a variable in an arbitrary iteration
  interference,  ///< what an interrupt added just before an exchange
};

struct Input {
  Origin origin = Origin::parameter;
  std::shared_ptr<const Label> label;
  Term address;         ///< of memory
  std::string channel;  ///< of the call or device access that it came from
  Term occurrence;      ///< how many uses of that channel came before
};

struct Object {
  enum class Kind : std::uint8_t { symbol, local, counter };
  Kind kind;
  std::string name;
  std::uint64_t address;
};

/// An address as `stem + offset`. For a known object the stem is an index into it, or absent.
struct Pointer {
  Term stem;
  std::uint64_t offset = 0;
  const Object* object = nullptr;
};

class World {
 public:
  World(unsigned pointer_width, bool big_endian) : pointer_width_(pointer_width), big_endian_(big_endian) {}

  unsigned pointer_width() const { return pointer_width_; }
  bool big_endian() const { return big_endian_; }

  /// Objects have fixed, well separated addresses, so that comparing or adding to them folds away.
  const Object& object(Object::Kind kind, const std::string& name, std::uint64_t size = 0);
  const Object* object_near(Bits address) const;
  Term address(std::uint64_t value) const { return model::constant(value, pointer_width_); }
  Pointer split(Term address) const;

  Term declare(Term term, Input input);
  /// Null for a term that is not one of our inputs.
  const Input* find(Term term) const;
  /// In the order that they were made.
  const std::vector<Term>& inputs() const { return order_; }
  /// Where a pointer input points unless a counterexample needs otherwise: apart from everything else.
  std::uint64_t home(Term pointer);

  /// The pointer whose home is close to this address, if any.
  Term resident_near(Bits address) const;

  /// The unknown contents of memory, as of the moment that `epoch` describes.
  Term contents(const Access& access, const Input& epoch);

  /// The `size` bytes that lie `position` bytes into `value` in memory.
  Term bytes_of(Term value, std::uint64_t position, unsigned size) const;
  /// `piece`, widened to `total` bytes, so that it lies `position` bytes in.
  Term placed(Term piece, std::uint64_t position, unsigned total) const;

 private:
  using CellKey = std::tuple<Origin, std::string, std::uint32_t, std::uint32_t>;

  unsigned pointer_width_;
  bool big_endian_;
  std::map<std::uint64_t, Object> objects_;
  std::map<std::pair<Object::Kind, std::string>, const Object*> by_name_;
  std::uint64_t used_ = 0;
  std::unordered_map<Term, Input> inputs_;
  std::unordered_map<std::string, Term> first_named_;
  std::vector<Term> order_;
  std::unordered_map<Term, std::uint64_t> homes_;
  std::vector<Term> residents_;
  std::map<CellKey, std::map<std::int64_t, Term>> cells_;
};

}  // namespace pmu::review::inline symbolic
