#include "review/fragment/shape.hpp"

#include <algorithm>

#include "review/fragment/token.hpp"

namespace pmu::review::fragment {
namespace {

using Kind = Shape::Kind;

Shape* find_member(Shape& record, const std::string& name) {
  for (const Shape::Member& member : record.root().members) {
    if (member.name == name) return member.shape;
    if (Shape* inner = member.name.empty() ? find_member(*member.shape, name) : nullptr) return inner;
  }
  return nullptr;
}

bool leads_to(const Shape& from, const Shape& to) {
  const Shape& root = from.root();
  return &root == &to || (root.target != nullptr && leads_to(*root.target, to));
}

bool is_nameless(const Shape& shape) { return shape.kind == Kind::record && shape.made_up && shape.spelling.empty(); }

}  // namespace

Shape& Shapes::scalar(const std::string& spelling) {
  return make({.kind = Kind::scalar,
               .spelling = spelling,
               .is_signed = spelling.find("unsigned") == std::string::npos,
               .wide = spelling.find("long") == std::string::npos ? Wide::unknown : Wide::by_company});
}

Shape& Shapes::pointee(Shape& pointer) {
  if (pointer.is(Kind::unknown)) unify(pointer, pointer_to(unknown(pointer.root().spelling + "[]")));
  if (pointer.is(Kind::function)) return pointer;
  if (!pointer.points()) throw Unreadable("a value is used both as a pointer and as something else");
  return *pointer.root().target;
}

Shape& Shapes::member(Shape& record, const std::string& name) {
  if (record.is(Kind::unknown)) unify(record, make({.kind = Kind::record, .made_up = true}));
  if (!record.is(Kind::record)) throw Unreadable("the member " + name + " is taken of what is no struct");
  if (Shape* known = find_member(record, name)) return *known;
  return *record.root().members.emplace_back(Shape::Member{name, &unknown(name)}).shape;
}

Shape& Shapes::callee(Shape& function, std::size_t arguments) {
  const std::string name = function.root().spelling;
  Shape& called = function.is(Kind::function) ? function : pointee(function);
  if (called.is(Kind::unknown)) {
    Shape& made = make({.kind = Kind::function, .target = &unknown(name + "()"), .made_up = true});
    for (std::size_t count = 0; count < arguments; ++count) made.members.push_back({"", &make({.receives = true})});
    unify(called, made);
  }
  Shape& root = called.root();
  if (root.kind != Kind::function) throw Unreadable("something is called that is no function");
  if (root.made_up && root.members.size() != arguments) {
    root.variadic = true;
    root.members.resize(std::min(root.members.size(), arguments));
  }
  return root;
}

void Shapes::unify(Shape& left, Shape& right) {
  Shape* gone = &left.root();
  Shape* kept = &right.root();
  if (gone == kept) return;
  if (kept->kind == Kind::unknown || (is_nameless(*kept) && gone->kind != Kind::unknown)) std::swap(gone, kept);
  if (gone->kind == Kind::unknown) {
    if (leads_to(*kept, *gone) || kept->spelling == "void") return;
    kept->receives |= gone->receives;
    if (kept->kind == Kind::unknown && kept->made_up) std::swap(gone, kept);
    gone->merged = kept;
  } else if (gone->points() && kept->points()) {
    unify(*gone->target, *kept->target);
  } else if (is_nameless(*gone) && kept->kind == Kind::record) {
    gone->merged = kept;
    for (const Shape::Member& moved : gone->members) unify(*moved.shape, member(*kept, moved.name));
  }
}

void Shapes::pass(Shape& argument, Shape& function, std::size_t index) {
  // An unknown function may be a macro or variadic, so one call says nothing of another's arguments.
  (function.made_up ? passed_ : alike_).emplace_back(function.members[index].shape, &argument);
}

void Shapes::widen(Shape& from, Shape& to, bool on_changed_line) {
  widenings_.push_back({&from, &to, on_changed_line ? Wide::by_need : Wide::by_company});
}

void Shapes::settle() {
  const auto unify_if_compound = [&](const std::pair<Shape*, Shape*>& pair) {
    auto [left, right] = pair;
    if (left->is_integer() && right->is_integer()) return false;
    if (left->is_integer()) std::swap(left, right);
    // Arrays and functions are passed as pointers, and a void pointer must stay free to point to anything.
    if (left->points() && right->is(Kind::unknown)) unify(*right, pointer_to(make({.made_up = true})));
    if (left->is(Kind::function)) left = &pointer_to(*left);
    unify(*left, *right);
    return true;
  };
  while (std::erase_if(alike_, unify_if_compound) != 0) {
  }
  for (const auto& [parameter, argument] : passed_) {
    if (argument->is_integer()) continue;
    unify(*parameter, argument->is(Kind::record) ? *argument : pointer_to(scalar("void")));
  }
  for (bool again = true; again;) {
    again = false;
    for (const auto& [from, to, least] : widenings_) {
      if (!to->is(Kind::unknown) || from->root().wide < least || from->root().wide <= to->root().wide) continue;
      to->root().wide = from->root().wide;
      again = true;
    }
  }
}

}  // namespace pmu::review::fragment
