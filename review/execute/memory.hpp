// Symbolic memory: a graph of stores and joins, read by walking back.
#pragma once

#include <deque>
#include <functional>
#include <set>
#include <unordered_map>

#include "review/execute/world.hpp"

namespace pmu::review::inline symbolic {

struct MemoryState;
/// Memory at one moment. Null is memory as the function found it.
using Snapshot = const MemoryState*;

struct MemoryState {
  enum class Kind : std::uint8_t { store, join, overwrite };
  Kind kind;
  Snapshot earlier = nullptr;
  Snapshot otherwise = nullptr;  ///< of a join, where `value` is false
  Term value;
  Access access;
  Pointer pointer;
  Input epoch;                     ///< of an overwrite
  bool overwrites_shared = false;  ///< all memory but locals
  std::set<const Object*> locals;  ///< overwritten
};

/// Two accesses through unrelated pointers overlap only if they name the same field, members of one union, or no field
/// and one size.
class Memory {
 public:
  /// The value of an access to a global that nothing writes, or an empty term.
  using Constants = std::function<Term(const Access&, const Pointer&)>;

  Memory(World& world, Constants constants);
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  Term load(Snapshot state, const Access& access);
  Snapshot store(Snapshot state, const Access& access, Term value);
  Snapshot join(Term condition, Snapshot if_true, Snapshot if_false);
  /// Makes the given locals unknown, and all shared memory too if asked.
  Snapshot overwrite(Snapshot state, Input epoch, bool shared, std::set<const Object*> locals);

  /// A function may hand back a pointer into the locals that it was given.
  void may_point_into(Term pointer, const std::set<const Object*>& locals);

  /// The locals that such pointers in `value` may point into.
  std::set<const Object*> locals_behind(Term value) const;

  /// The addresses that `address` may be, each with its condition.
  std::vector<std::pair<Term, Term>> cases(Term address) const;
  /// The locals whose addresses went into `value`.
  const std::set<const Object*>& locals_in(Term value);

 private:
  struct Reads;

  Pointer checked(Term address);
  Term read(Snapshot state, const Access& access);
  Term read_at(Snapshot state, const Access& access, const Pointer& pointer);
  Term read_over_store(const MemoryState& store, const Access& access, const Pointer& pointer);
  bool affects(const MemoryState& state, const Access& access, const Pointer& pointer) const;
  bool share_base(const Pointer& a, const Pointer& b) const;
  bool may_reach(const Pointer& pointer, const Object* local) const;

  World& world_;
  Constants constants_;
  std::deque<MemoryState> states_;
  std::unique_ptr<Reads> read_;
  std::unordered_map<Term, std::set<const Object*>> locals_;
  std::unordered_map<Term, std::set<const Object*>> handed_back_;
};

}  // namespace pmu::review::inline symbolic
