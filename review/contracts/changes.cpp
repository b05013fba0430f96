#include "review/contracts/changes.hpp"

#include <algorithm>
#include <cctype>

#include "review/contracts/describe.hpp"

namespace pmu::review::inline symbolic {
namespace {

/// The private items of one side only. Among equals, the order in the file tells which became which.
template <typename Item>
std::vector<const Item*> unpaired(const std::map<std::string, Item>& side, const std::map<std::string, Item>& other) {
  std::vector<const Item*> items;
  for (const auto& [name, item] : side) {
    if (!other.contains(name) && !item.exported) items.push_back(&item);
  }
  std::ranges::sort(items, {}, [](const Item* item) { return std::tie(item->location.line, item->name); });
  return items;
}

template <typename Item, typename Alike>
void match_renamed(const std::map<std::string, Item>& before, const std::map<std::string, Item>& after, Alike alike,
                   std::map<std::string, std::string>& old_names) {
  std::vector<const Item*> removed = unpaired(before, after);
  for (const Item* added : unpaired(after, before)) {
    const auto match = std::ranges::find_if(removed, [&](const Item* item) { return alike(*item, *added); });
    if (match == removed.end()) continue;
    old_names[added->name] = (*match)->name;
    removed.erase(match);
  }
}

void undo_renames(const Program& before, Program& after, Changes& changes) {
  // A renamed callee shows its caller to be a mere rename only in the next round.
  for (int round = 0; round < 4; ++round) {
    std::map<std::string, std::string> old_names;
    match_renamed(
        before.functions(), after.functions(),
        [](const Function& a, const Function& b) {
          return a.fingerprint == b.fingerprint && a.location.path == b.location.path;
        },
        old_names);
    match_renamed(
        before.globals(), after.globals(),
        [](const Global& a, const Global& b) {
          return !a.literal && !b.literal && a.size == b.size && a.parts == b.parts;
        },
        old_names);
    // A callback that takes another's place is compared with it, whatever its code.
    const auto same_role = [&](const Function& a, const Function& b) {
      return a.address_taken && b.address_taken && a.signature == b.signature && !before.roles(a.name).empty() &&
             before.roles(a.name) == after.roles(b.name);
    };
    if (old_names.empty()) match_renamed(before.functions(), after.functions(), same_role, old_names);
    if (old_names.empty()) return;
    after.rename(old_names);
    for (const auto& [name, old_name] : old_names) changes.new_names[old_name] = name;
  }
}

std::string part_text(const Global::Part* part) {
  if (part == nullptr) return "0";
  if (part->symbol.empty()) return number(part->number);
  const bool literal = part->symbol.starts_with('"') || part->symbol.starts_with('{');
  return (literal ? "" : "&") + part->symbol + (part->number != 0 ? " + " + number(part->number) : "");
}

/// Byte by byte, since Clang may spell the same bytes as other parts.
std::map<std::uint64_t, std::pair<std::string, const Global::Part*>> image(const Global& global, bool big_endian) {
  std::map<std::uint64_t, std::pair<std::string, const Global::Part*>> bytes;
  for (const Global::Part& part : global.parts) {
    if (!part.symbol.empty()) bytes[part.offset] = {part_text(&part), &part};
    for (unsigned index = 0; index < part.size && part.symbol.empty(); ++index) {
      const Bits byte = part.number >> (8 * (big_endian ? part.size - 1 - index : index)) & 0xffU;
      if (byte != 0) bytes[part.offset + index] = {number(byte), &part};
    }
  }
  return bytes;
}

std::optional<Difference> compare_data(const Program& before, const Global& old_data, const Program& after,
                                       const Global& new_data) {
  if (old_data.parts == new_data.parts && old_data.size == new_data.size) return std::nullopt;
  Difference found{
      .function = new_data.name, .location = new_data.location, .not_replayed = "it is data, which does not run"};
  auto old_bytes = image(old_data, before.big_endian());
  auto new_bytes = image(new_data, after.big_endian());
  for (const auto& entry : old_bytes) new_bytes.try_emplace(entry.first);
  for (const auto& [offset, byte] : new_bytes) {
    const auto& [old_text, old_part] = old_bytes[offset];
    if (old_text == byte.first) continue;
    const auto covering = [at = offset](const Global& global) {
      const auto part =
          std::ranges::find_if(global.parts, [&](const Global::Part& p) { return at - p.offset < p.size; });
      return part == global.parts.end() ? nullptr : &*part;
    };
    const Global::Part* was = covering(old_data);
    const Global::Part* is = covering(new_data);
    // A literal inside a table is named by its contents: show the part of it that differs.
    const Global* old_literal = was != nullptr && was->symbol.starts_with('{') ? before.global(was->symbol) : nullptr;
    const Global* new_literal = is != nullptr && is->symbol.starts_with('{') ? after.global(is->symbol) : nullptr;
    const auto inner = old_literal != nullptr && new_literal != nullptr
                           ? compare_data(before, *old_literal, after, *new_literal)
                           : std::nullopt;
    found.observed = (is != nullptr ? after.label(new_data, *is) : before.label(old_data, *was)).name;
    found.before = inner ? inner->before : part_text(was);
    found.after = inner ? inner->after : part_text(is);
    return found;
  }
  if (old_data.size == new_data.size) return std::nullopt;
  found.observed = "sizeof(" + new_data.name + ")";
  found.before = number(old_data.size);
  found.after = number(new_data.size);
  return found;
}

void find_changed_functions(const Program& before, const Program& after, Changes& changes) {
  for (const auto& [side, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    for (const auto& [name, function] : side->functions()) {
      const Function* counterpart = other->function(name);
      if (counterpart != nullptr && function.weak && !counterpart->weak)
        changes.undecided.push_back(name + " is weak on one side only, and another file may define it too");
      if (counterpart != nullptr && counterpart->fingerprint == function.fingerprint) continue;
      if (!function.modelled) {
        changes.functions.insert(name);
      } else if (counterpart != nullptr && side == &after) {
        changes.undecided.push_back("the patch changes " + name + ", a primitive that is modelled and not run");
      }
    }
  }
}

void find_changed_data(const Program& before, const Program& after, Changes& changes) {
  for (const auto& [side, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    for (const auto& [name, global] : side->globals()) {
      const Global* counterpart = other->global(name);
      if (!global.defined || global.literal) continue;
      if (counterpart == nullptr || !counterpart->defined) {
        if (global.kept || global.exported || counterpart != nullptr)
          changes.undecided.push_back(name + " is defined on one side only, and other files may use it");
        continue;
      }
      const auto difference = side == &after ? compare_data(before, *counterpart, after, global) : std::nullopt;
      if (!difference) continue;
      changes.globals.insert(name);
      std::set<std::string> readers;
      for (const auto& [user, function] : after.functions()) {
        if (function.globals.contains(name)) readers.insert(user);
      }
      // A private table that changes together with its readers may mean the same as before, so they are compared.
      const bool private_table = global.never_written && !global.exported && global.only_indexed;
      const bool readers_change =
          std::ranges::any_of(readers, [&](const std::string& user) { return changes.functions.contains(user); });
      if (private_table && readers_change) {
        changes.functions.merge(readers);
      } else {
        changes.data.push_back(*difference);
      }
    }
  }
}

/// Without the numbers that keep the names of init calls apart. Only exports may come in any order.
std::pair<std::vector<std::string>, std::multiset<std::string>> assembly_lines(const Program& program) {
  std::vector<std::string> lines;
  std::multiset<std::string> exports;
  std::string line;
  bool in_name = false;
  for (const char c : program.file_assembly() + "\n") {
    const bool digit = std::isdigit(static_cast<unsigned char>(c)) != 0;
    if (!digit) in_name = c == '_' && line.find("__initcall__") != std::string::npos;
    if (c == '\n') {
      if (line.find(".export_symbol") != std::string::npos) {
        exports.insert(line);
      } else {
        lines.push_back(line);
      }
      line.clear();
    } else if (!digit || !in_name) {
      line += c;
    }
  }
  return {lines, exports};
}

}  // namespace

bool has_same_file_assembly(const Program& before, const Program& after) {
  return before.file_assembly() == after.file_assembly() || assembly_lines(before) == assembly_lines(after);
}

Changes find_changes(Program& before, Program& after) {
  Changes changes;
  undo_renames(before, after, changes);
  changes.moved_fields = after.adopt_layout(before);
  find_changed_functions(before, after, changes);
  find_changed_data(before, after, changes);
  if (!has_same_file_assembly(before, after)) {
    changes.undecided.emplace_back("exports, init calls or other assembly outside functions differ");
  }

  changes.to_run = changes.functions;
  for (const std::string& name : changes.functions) {
    const Function none;
    const Function* old_code = before.function(name);
    const Function* new_code = after.function(name);
    std::ranges::set_symmetric_difference((old_code != nullptr ? *old_code : none).callees,
                                          (new_code != nullptr ? *new_code : none).callees,
                                          std::inserter(changes.to_run, changes.to_run.end()));
  }
  std::erase_if(changes.to_run, [&](const std::string& name) {
    const Function* function = after.function(name) != nullptr ? after.function(name) : before.function(name);
    return function == nullptr || (!changes.functions.contains(name) && !is_c_file(function->location.path));
  });
  return changes;
}

}  // namespace pmu::review::inline symbolic
