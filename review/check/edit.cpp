#include "review/check/edit.hpp"

#include <algorithm>
#include <map>

namespace pmu::review {

Edit::Edit(const FileChange& change, const Step& step)
    : old_path(change.copied ? "" : change.old_path),
      new_path(change.new_path),
      before(outline_of(step.before.read(old_path).value_or(""))),
      after(outline_of(step.after.read(new_path).value_or(""))) {
  only_comments = old_path == new_path &&
                  std::ranges::equal(before.definitions, after.definitions, {}, &Definition::text, &Definition::text);
  std::map<std::string_view, int> balance;
  for (const Definition& each : before.definitions) --balance[each.text];
  for (const Definition& each : after.definitions) ++balance[each.text];
  const auto changed_in = [&](const Outline& outline) {
    Names names;
    for (const Definition& each : outline.definitions) {
      if (balance[each.text] == 0) continue;
      names.insert(each.names.begin(), each.names.end());
      untraceable = untraceable || each.names.empty();
    }
    return names;
  };
  changed = changed_in(before);
  Names newer = changed_in(after);
  std::ranges::set_intersection(changed, newer, std::inserter(redefined, redefined.end()));
  changed.merge(newer);
  // A definition that only moves can come to stand on the other side of a use, and so can a whole file.
  const bool is_moved = !old_path.empty() && !new_path.empty() && old_path != new_path;
  untraceable = untraceable || is_moved || (changed.empty() && !only_comments);
}

bool uses_any(const Definition& definition, const Names& names) {
  return std::ranges::any_of(definition.mentions, [&](const std::string& word) {
    return names.contains(word) && !definition.names.contains(word);
  });
}

}  // namespace pmu::review
