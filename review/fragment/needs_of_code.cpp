// The needs of the names in a function, found by reading it once with the new side and once without.
#include <fmt/core.h>

#include <algorithm>

#include "review/fragment/doubts.hpp"
#include "review/fragment/mend.hpp"
#include "review/fragment/needs.hpp"
#include "review/system/lists.hpp"
#include "review/system/text.hpp"

namespace pmu::review::fragment {
namespace {

using Kind = Shape::Kind;

constexpr const char* a_number = "a number";
constexpr unsigned deepest_pointer = 4;

/// One that nothing tells of goes by its own name.
std::string exactly(const Shape& shape, unsigned depth = 0) {
  const Shape& root = shape.root();
  if (shape.points())
    return depth == deepest_pointer ? "a pointer" : "a pointer to " + exactly(*root.target, depth + 1);
  if (root.kind == Kind::function) return "a function";
  if (!root.cell.empty()) return root.cell;
  const std::string& name = root.kind == Kind::unknown || root.spelling.empty() ? shape.spelling : root.spelling;
  return name.empty() ? "something" : name;
}

/// What a name is, as far as its uses tell.
class Types {
 public:
  explicit Types(const Piece& piece) {
    std::size_t known = 0;
    do {
      known = numbers_.size();
      for (const Version& version : piece.versions) {
        for (const Flow& flow : version.flows) learn(flow);
      }
    } while (known != numbers_.size());
  }

  std::string of(const Shape& shape) const { return is_number(shape) ? a_number : exactly(shape); }

  /// Empty if it surely fits.
  std::string misfit(const Flow& flow) const {
    const std::string value = of(*flow.value);
    switch (flow.kind) {
      case Flow::Kind::passed_to_unknown: return fmt::format("{} takes {}", flow.parameter, value);
      case Flow::Kind::operand_or_pointer:
        if (flow.value->points()) return "";
        [[fallthrough]];
      case Flow::Kind::operand: return value == a_number ? "" : value + " is a number";
      case Flow::Kind::chosen_between:
        return have_one_sign(flow.value->root(), flow.target->root())
                   ? ""
                   : fmt::format("{} and {} are both signed or both unsigned", exactly(*flow.value),
                                 exactly(*flow.target));
      case Flow::Kind::assigned: break;
    }
    const std::string target = of(*flow.target);
    const bool any_pointer_does =
        flow.value->points() && flow.target->points() && (points_to_void(*flow.value) || points_to_void(*flow.target));
    // The kernel lets pointers differ in the sign of what they point to.
    const bool fits = any_pointer_does || replaced(value, "unsigned ", "") == replaced(target, "unsigned ", "");
    return fits ? "" : fmt::format("{} converts to {}", value, target);
  }

 private:
  static bool points_to_void(const Shape& pointer) { return pointer.root().target->root().spelling == "void"; }

  static bool have_one_sign(const Shape& left, const Shape& right) {
    return left.kind == Kind::scalar && right.kind == Kind::scalar && left.is_signed == right.is_signed;
  }

  bool is_number(const Shape& shape) const {
    const Shape& root = shape.root();
    return shape.is_integer() && (root.kind == Kind::scalar || numbers_.contains(&root));
  }

  void learn(const Flow& flow) {
    if (flow.kind == Flow::Kind::passed_to_unknown) return;
    if (flow.kind != Flow::Kind::assigned || is_number(*flow.target)) numbers_.insert(&flow.value->root());
    if (flow.kind == Flow::Kind::assigned && is_number(*flow.value)) numbers_.insert(&flow.target->root());
  }

  std::set<const Shape*> numbers_;
};

void add_needs_of_uses(const Version& version, const Types& types, Needs& needs) {
  for (const Use& use : version.uses) {
    if (use.writes && use.stand_in) add_once(needs, use.name + " can be assigned");
    if (use.kind != Use::Kind::member) continue;
    if (use.member->kind == Kind::unknown)
      add_once(needs, fmt::format("{} has a member {}", replaced(types.of(*use.record), "[]", ""), use.name));
    if (!use.member->root().cell.empty() && !use.by_address) add_once(needs, use.name + " is a plain number");
  }
}

void add_needs_of_jumps(const Body& body, Needs& needs) {
  for (const Hook& hook : body.hooks) {
    if (hook.kind != Hook::Kind::jump || contains(body.labels, hook.name)) continue;
    add_once(needs, body.tokens[hook.first].is("goto") ? "there is a label " + hook.name
                                                       : fmt::format("'{}' has a block to leave", hook.name));
  }
}

/// A block whose head is not shown may declare what is used in it.
void add_needs_of_scopes(const Version& version, Needs& needs) {
  const auto end = std::ranges::find(version.main.hooks, seam::block, &Hook::name);
  if (end == version.main.hooks.end()) return;
  for (const Use& use : version.uses) {
    if (use.kind == Use::Kind::variable && use.stand_in && !use.in_helper && use.position > end->first &&
        lower_case(use.name) == use.name)
      add_once(needs, use.name + " is declared outside the block that ends in the hunk");
  }
}

void add_needs_of_removals(const Piece& piece, Needs& needs) {
  const Version& before = piece.on(Side::before);
  const Version& after = piece.on(Side::after);
  for (const auto& [name, shape] : before.declared) {
    std::set<std::string> lost = seams_that_see(piece, Side::before, name);
    // A jump that the patch drops takes its unseen lines with it.
    if (after.declared.contains(name)) lost.erase(std::string(seam::jump));
    for (const std::string& kept : seams_that_see(piece, Side::after, name)) lost.erase(kept);
    if (!lost.empty()) needs.push_back(unused(name));
  }
  for (const Token& label : before.main.labels) {
    if (!piece.whole && !contains(after.main.labels, label.text)) needs.push_back(unused("the label " + label.text));
  }
}

Needs needs_of_names(const Piece& piece) {
  Needs needs;
  for (const Symbol& symbol : piece.symbols) {
    if (symbol.stand_in && !symbol.is_declared) needs.push_back(symbol.name + " is declared");
  }
  for (const auto& [tag, shape] : piece.tagged) {
    if (shape->made_up) needs.push_back(tag + " is declared");
  }
  add_needs_of_scopes(piece.on(Side::after), needs);
  add_needs_of_jumps(piece.on(Side::after).main, needs);
  add_needs_of_removals(piece, needs);
  return needs;
}

Needs needs_of_types(const Piece& piece) {
  Needs needs;
  const Types types(piece);
  for (const Version& version : piece.versions) add_needs_of_uses(version, types, needs);
  for (const Shape& shape : piece.shapes.all()) {
    if (shape.kind != Kind::unknown || shape.spelling.empty() || types.of(shape) == shape.spelling) continue;
    add_once(needs, fmt::format("{} is {}", shape.spelling, shape.points() ? "a pointer" : types.of(shape)));
    // A flag's type is only our choice.
    if (const Shape* inner = shape.points() ? shape.root().target : &shape;
        (inner->is(Kind::scalar) || inner->is(Kind::record)) && !inner->root().spelling.empty() &&
        inner->root().spelling != "_Bool")
      add_once(needs, fmt::format("{} is {}", shape.spelling, exactly(shape)));
  }
  for (const Version& version : piece.versions) {
    for (const Flow& flow : version.flows) {
      if (const std::string need = types.misfit(flow); !need.empty()) add_once(needs, need);
    }
  }
  return needs;
}

Needs without(Needs needs, const Needs& met) {
  std::erase_if(needs, [&](const std::string& need) { return std::ranges::count(met, need) != 0; });
  return needs;
}

}  // namespace

Needs needs_of_code(const Item& before, const Item& after, const BySide<Definitions>& definitions) {
  const auto both = assemble(before, after, usual_surroundings(before, after), definitions);
  const auto old_code = assemble(before, before, usual_surroundings(before, before), {definitions[0], definitions[0]});
  // Nothing is known of an undeclared name's type either, which would be no news.
  const Needs of_names = without(needs_of_names(*both), needs_of_names(*old_code));
  return of_names.empty() ? without(needs_of_types(*both), needs_of_types(*old_code)) : of_names;
}

}  // namespace pmu::review::fragment
