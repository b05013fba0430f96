#include "review/fragment/types.hpp"

namespace pmu::review::fragment {

using Kind = Shape::Kind;

TypePrinter::TypePrinter(const Shapes& shapes, Guess guess) : shapes_(shapes), guess_(guess) {
  unsigned records = 0;
  unsigned integers = 0;
  for (const Shape& shape : shapes.all()) {
    if (shape.merged != nullptr) continue;
    if (shape.kind == Kind::record) numbers_[&shape] = ++records;
    if (shape.kind == Kind::unknown) numbers_[&shape] = shape.spelling.empty() ? 0 : ++integers;
  }
}

bool TypePrinter::is_signed(const Shape& integer) const {
  if (!integer.is(Kind::unknown)) return integer.root().is_signed;
  if (!guess_.heeds_uses) return guess_.is_signed;
  return integer.root().is_signed || (guess_.is_signed && !integer.root().is_mask);
}

std::string TypePrinter::tag(const Shape& record) const {
  if (!record.spelling.empty()) return record.spelling;
  return (record.is_union ? "union" : "struct") + (" unseen" + std::to_string(numbers_.at(&record)));
}

std::string TypePrinter::declare(const Shape& shape, const std::string& name) const {
  const Shape& root = shape.root();
  switch (root.kind) {
    case Kind::scalar: return root.spelling + " " + name;
    case Kind::record: return tag(root) + " " + name;
    case Kind::pointer: return declare(*root.target, "(*" + name + ")");
    case Kind::array: return declare(*root.target, name + "[" + root.spelling + "]");
    case Kind::function: return declare_function(*root.target, name, root.members, root.variadic);
    case Kind::unknown: break;
  }
  if (root.made_up) return "void " + name;
  using Wider = Guess::Wider;
  bool wide = guess_.wider == Wider::all || (guess_.wider == Wider::receivers && root.receives) ||
              guess_.wider == (numbers_.at(&root) % 2 == 0 ? Wider::even : Wider::odd);
  if (guess_.heeds_uses) wide = root.wide != Wide::unknown || (wide && !root.is_count);
  return std::string(is_signed(root) ? "signed " : "unsigned ") + (wide ? "long long" : guess_.narrow) + " " + name;
}

std::string TypePrinter::declare_function(const Shape& result, const std::string& name,
                                          const std::vector<Shape::Member>& parameters, bool variadic) const {
  std::string list;
  for (const Shape::Member& parameter : parameters) {
    list += std::string(list.empty() ? "" : ", ") + (parameter.is_const ? "const " : "") +
            declare(*parameter.shape, parameter.name);
  }
  if (list.empty() != variadic) list += variadic ? ", ..." : "void";
  return declare(result, name + "(" + list + ")");
}

std::string TypePrinter::members(const Shape& record) const {
  std::string text = record.members.empty() ? " char unseen_members;" : "";
  for (const auto& [name, shape, bits, is_const] : record.members) {
    if (name.empty() && shape->is(Kind::record)) {
      text += (shape->is_union ? " union " : " struct ") + members(shape->root()) + ";";
    } else {
      text += " " + declare(*shape, name) + (bits.empty() ? "" : " : " + bits) + ";";
    }
  }
  // How the members of an unknown union overlap is unknown too; they are kept apart.
  return record.is_union && record.made_up ? "{ struct {" + text + " }; }" : "{" + text + " }";
}

void TypePrinter::define(const Shape& shape, std::set<const Shape*>& defined, std::string& text) const {
  const Shape& root = shape.root();
  if (root.kind == Kind::array) define(*root.target, defined, text);
  if (root.kind != Kind::record || !defined.insert(&root).second) return;
  for (const Shape::Member& member : root.members) define(*member.shape, defined, text);
  text += tag(root) + " " + members(root) + ";\n";
}

std::string TypePrinter::records() const {
  std::string text;
  for (const Shape& shape : shapes_.all()) {
    if (shape.merged == nullptr && shape.kind == Kind::record) text += tag(shape) + ";\n";
  }
  std::set<const Shape*> defined;
  for (const Shape& shape : shapes_.all()) define(shape, defined, text);
  return text;
}

}  // namespace pmu::review::fragment
