// All that one function does, as formulas over its inputs.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <set>

#include "review/execute/memory.hpp"
#include "review/execute/program.hpp"

namespace pmu::review::inline symbolic {

/// An atomic update that returns a value also orders the accesses around it.
enum class Atomicity : std::uint8_t { none, update, ordered_update };

struct Effect {
  enum class Kind : std::uint8_t {
    store,         ///< arguments: the value
    device_read,   ///< arguments: the register
    device_write,  ///< arguments: the register, the value
    assembly,
    call,
    loop,     ///< entering a summarised loop, or going round it; arguments: its variables
    unknown,  ///< no effect at all: the code took a value that we know nothing about
  };
  Kind kind;
  Term guard;
  std::string channel;  ///< effects can be the same only on one channel
  std::string shown;    ///< its name for people
  std::vector<Term> arguments;
  Term target;  ///< of a call through a pointer
  Term result;
  Term occurrence;
  Access access;  ///< of a store
  Snapshot memory = nullptr;
  bool sees_memory = false;
  bool writes_memory = false;
  bool is_volatile = false;               ///< of a store
  Atomicity atomicity = Atomicity::none;  ///< of a store
  std::set<const Object*> locals;         ///< that it can see
  bool summarised = false;                ///< a call of a function that has a body here
  /// Library code or assembly that only computes, so that other code may do the same.
  bool only_computes = false;
  Location location;
  std::string function;
  const void* site = nullptr;
};

inline bool is_interference(const Effect& effect) { return effect.channel.starts_with("interference"); }

struct Trap {
  enum class Kind : std::uint8_t { shift, division, index, unset, null, scan };
  Kind kind;
  Term guard;
  Term fails;
  Term operand;  ///< the shift count, the divisor, the index, the pointer or the word that is scanned
  std::string subject;
  Location location;
  std::string function;
};

struct Limits {
  /// How often a loop goes round on a condition that is not constant, before the rest of it is summarised.
  unsigned rounds = 2;
  bool calls_overwrite_memory = false;
  bool interrupts = false;  ///< an interrupt may get in before the first try of an exchange
  /// Which functions with a body are left as calls.
  std::function<bool(const std::string&)> summarise;
  /// If not, what follows a loop's bound means nothing, and the formulas are smaller.
  bool summarise_loops = true;
  /// Past so many effects, a path that calls anything is cut. Those that return early are then cheap to compare.
  std::size_t most_effects = ~std::size_t{0};
};

struct Summary {
  const Program* program = nullptr;
  std::string function;
  std::vector<Term> parameters;
  Term result;  ///< empty if it returns nothing
  Label result_label;
  Term returns;
  std::shared_ptr<Memory> memory;
  Snapshot final_memory = nullptr;
  std::vector<Effect> effects;
  std::vector<Trap> traps;
  struct Load : Access {
    std::size_t effects_before = 0;
  };
  std::vector<Load> loads;
  std::vector<Term> pointers;  ///< the inputs that it dereferences
  std::vector<Term> tests;     ///< the conditions of all branches

  /// Where this is true, unmodelled code was met, and the rest of the summary means nothing.
  Term cut;
  std::set<std::string> cut_reasons;
  /// Where this is true, a loop was summarised: good for a proof, but not for a counterexample.
  Term past_bound;
  Location first_bound;
  /// In a loop that met its bound, a variable is worked out from an earlier round's, as a count of rounds is.
  bool carries_variables = false;

  /// Operations whose results follow from the addresses that we made up for globals: the opcode, and the operands' ids.
  std::set<std::array<std::uint32_t, 3>> uses_of_addresses;

  std::map<std::pair<std::string, unsigned>, Term> line_reached;
  /// By a hash of the calls that led to the variable.
  std::map<std::uint64_t, std::uint64_t> local_addresses;

  Term finally(const Access& access) const { return memory->load(final_memory, access); }
  Term initially(const Access& access) const { return memory->load(nullptr, access); }
  Term trapped(Trap::Kind kind) const;
  Term trapped() const;
  Term exact() const { return ~cut & ~past_bound; }
};

/// Runs a function from unconstrained memory; call it `with_deep_stack`. Throws `Unmodelled` if it is too large.
Summary execute(const Program& program, const std::string& function, World& world, const Limits& limits);

}  // namespace pmu::review::inline symbolic
