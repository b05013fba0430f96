// Counterexamples in the source's own names.
#pragma once

#include "model/assignment.hpp"
#include "review/execute/world.hpp"
#include "review/report/finding.hpp"

namespace pmu::review::inline symbolic {

/// Decimal if small, otherwise hexadecimal.
std::string number(Bits value);
std::string signed_number(Bits value, unsigned width);

class Describer {
 public:
  Describer(World& world, const model::Assignment& witness) : world_(world), values_(witness) {}

  Bits operator()(Term term) { return values_(term); }
  /// A number, or what an address points at.
  std::string show(Term term, bool is_signed = false);
  /// The inputs that decide these terms here: not those of the branches that are not taken.
  std::vector<Term> deciding(const std::vector<Term>& terms);
  /// Adds those inputs to `shown`, but for the ones in `except`.
  void list_inputs(const std::vector<Term>& terms, NamedValues& shown, const std::vector<Term>& except = {});
  /// A C program that computes each term from its inputs, and prints it under its name.
  std::string program(const std::string& title, const std::vector<std::pair<std::string, Term>>& results);

 private:
  /// Two elements of an array may give their pointers one name, so the later ones are numbered.
  std::string name_of(Term pointer);

  World& world_;
  model::Evaluator values_;
  std::map<std::string, std::vector<Term>> pointers_shown_;
};

/// Appends a value, numbering its name if that is taken.
void add_value(NamedValues& values, const std::string& name, std::string value);

}  // namespace pmu::review::inline symbolic
