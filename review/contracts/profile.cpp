#include "review/contracts/profile.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <toml++/toml.h>

#include <algorithm>

#include "review/contracts/judge.hpp"
#include "review/system/error.hpp"
#include "review/system/files.hpp"
#include "review/system/parallel.hpp"
#include "review/system/resources.hpp"

namespace pmu::review {
namespace {

constexpr std::size_t most_profile_kib = 256;
[[noreturn]] void refuse(const toml::source_region& where, std::string_view why) {
  throw InputError(fmt::format("{}:{}: bad profile: {}", where.path ? *where.path : "", where.begin.line, why));
}

/// A table whose every key must be asked for, so that a misspelt fact is an error and not silently absent.
class Entry {
 public:
  explicit Entry(const toml::node& node) : table_(node.as_table()) {
    if (table_ == nullptr) refuse(node.source(), "expected a table");
  }

  bool flag(std::string_view key) {
    const toml::node* node = take(key);
    if (node != nullptr && !node->is_boolean()) refuse(node->source(), fmt::format("{} must be true or false", key));
    return node != nullptr && node->value_or(false);
  }

  template <typename Number>
  std::optional<Number> number(std::string_view key, std::int64_t low, std::int64_t high) {
    const toml::node* node = take(key);
    if (node == nullptr) return std::nullopt;
    const std::optional<std::int64_t> value = node->value_exact<std::int64_t>();
    if (!value || *value < low || *value > high) {
      refuse(node->source(), fmt::format("{} must be a whole number from {} to {}", key, low, high));
    }
    return static_cast<Number>(*value);
  }

  std::string text(std::string_view key) { return text_of(required(take(key), key), key); }

  std::vector<std::string> texts(std::string_view key) {
    std::vector<std::string> found;
    for (const toml::node* node : list(key)) found.push_back(text_of(*node, key));
    return found;
  }

  std::vector<const toml::node*> list(std::string_view key) {
    std::vector<const toml::node*> found;
    const toml::node* node = take(key);
    if (node == nullptr) return found;
    if (!node->is_array()) refuse(node->source(), fmt::format("{} must be a list", key));
    for (const toml::node& element : *node->as_array()) found.push_back(&element);
    return found;
  }

  template <typename Value>
  auto required(const Value& value, std::string_view key) const -> decltype(*value) {
    if (!value) refuse(table_->source(), fmt::format("{} is missing", key));
    return *value;
  }

  void finish() const {
    for (const auto& [key, node] : *table_) {
      if (std::ranges::find(taken_, key.str()) == taken_.end())
        refuse(key.source(), fmt::format("unknown key {}", key.str()));
    }
  }

 private:
  static std::string text_of(const toml::node& node, std::string_view key) {
    if (node.value_or(std::string()).empty()) refuse(node.source(), fmt::format("{} must be text, and not empty", key));
    return node.value_or(std::string());
  }

  const toml::node* take(std::string_view key) {
    taken_.push_back(key);
    return table_->get(key);
  }

  const toml::table* table_;
  std::vector<std::string_view> taken_;
};

constexpr std::int64_t largest = std::numeric_limits<std::int64_t>::max();

Profile::Counter read_counter(Entry entry) {
  Profile::Counter counter{.functions = entry.texts("functions"),
                           .facts = {.width = entry.number<unsigned>("width", 1, 64),
                                     .counts_down = entry.flag("counts_down"),
                                     .freezes = entry.flag("freezes"),
                                     .clears_on_read = entry.flag("clears_on_read"),
                                     .reloads = entry.flag("reloads"),
                                     .interrupts_late = entry.flag("interrupts_late"),
                                     .rolls_back = entry.number<unsigned>("rolls_back", 1, 1 << 15).value_or(0),
                                     .overflow_bit = entry.number<unsigned>("overflow_bit", 1, 63),
                                     .overflow_status = entry.number<std::uint64_t>("overflow_status", 0, largest)},
                           .source = entry.text("source")};
  entry.finish();
  return counter;
}

Profile parse(std::string_view text, const std::string& name) {
  toml::table table;
  try {
    table = toml::parse(text, name);
  } catch (const toml::parse_error& error) {
    refuse(error.source(), error.description());
  }
  Entry top(table);
  Profile profile{.files = top.texts("files")};
  if (profile.files.empty()) throw InputError(name + ": bad profile: it names no files");
  for (const toml::node* node : top.list("counter")) profile.counters.push_back(read_counter(Entry(*node)));
  for (const toml::node* node : top.list("range")) {
    Entry entry(*node);
    const std::uint64_t low = entry.required(entry.number<std::uint64_t>("low", 0, largest), "low");
    const std::uint64_t high =
        entry.required(entry.number<std::uint64_t>("high", static_cast<std::int64_t>(low), largest), "high");
    profile.ranges[entry.text("field")] = {low, high, entry.text("source")};
    entry.finish();
  }
  top.finish();
  return profile;
}

}  // namespace

const Profile::Counter* Profile::counter(const std::string& function) const {
  const auto covers = [&](const Counter& counter) {
    return counter.functions.empty() || std::ranges::find(counter.functions, function) != counter.functions.end();
  };
  const auto found = std::find_if(counters.rbegin(), counters.rend(), covers);
  return found == counters.rend() ? nullptr : &*found;
}

Profiles Profiles::load(const std::vector<std::string>& user_files) {
  Profiles all;
  std::vector<Profile> profiles;
  const auto add = [&](std::string_view text, const std::string& name) {
    profiles.push_back(parse(text, name));
    all.text_ += text;
  };
  for (const Resource& built_in : resources_under("profiles/")) add(built_in.text, std::string(built_in.path));
  for (const std::string& file : user_files) {
    const std::string text = read_file(file);
    if (text.size() > most_profile_kib << 10U)
      throw InputError(fmt::format("{} is larger than a profile's limit of {} KiB", file, most_profile_kib));
    // toml++ recurses once for each dot in a key.
    with_deep_stack([&] { add(text, file); });
  }
  all.profiles_ = std::make_shared<const std::vector<Profile>>(std::move(profiles));
  return all;
}

Profile Profiles::for_file(const std::string& path) const {
  Profile merged;
  if (!profiles_) return merged;
  for (const Profile& profile : *profiles_) {
    const auto matches = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME) == 0;
    };
    if (std::ranges::none_of(profile.files, matches)) continue;
    merged.counters.insert(merged.counters.end(), profile.counters.begin(), profile.counters.end());
    for (const auto& [field, range] : profile.ranges) merged.ranges[field] = range;
  }
  return merged;
}

}  // namespace pmu::review
