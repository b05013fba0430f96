#include "review/check/users.hpp"

#include <algorithm>
#include <bitset>
#include <filesystem>
#include <utility>

#include "review/kernel/scope.hpp"
#include "review/system/lists.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

constexpr std::size_t most_names = 300;

/// Finds whole words, quickly enough for a whole tree.
class WordSearch {
 public:
  explicit WordSearch(const Names& names) : names_(names) {
    for (const std::string& name : names) sketches_.set(sketch(name));
  }

  bool operator()(std::string_view text) const {
    constexpr std::size_t few = 4;
    const auto is_within = [&](const std::string& name) { return contains(text, name); };
    if (names_.size() <= few && std::ranges::none_of(names_, is_within)) return false;
    for (auto start = text.begin(); (start = std::find_if(start, text.end(), is_word_character)) != text.end();) {
      const std::string_view word(start, std::find_if_not(start, text.end(), is_word_character));
      if (sketches_.test(sketch(word)) && names_.contains(word)) return true;
      start = word.end();
    }
    return false;
  }

 private:
  static constexpr std::size_t sketch_count = std::size_t{1} << 16;
  static std::size_t sketch(std::string_view word) {
    const auto code = [](char c) { return std::size_t{static_cast<unsigned char>(c)}; };
    return (code(word.front()) * 509 + code(word.back()) * 31 + word.size() * 4099) % sketch_count;
  }

  const Names& names_;
  std::bitset<sketch_count> sketches_;
};

bool is_public(const std::string& header) {
  return header.starts_with("include/") || (header.starts_with("arch/") && contains(header, "/include/"));
}

/// "arch/x86/", "drivers/perf/" or "kernel/": no file outside it includes a private header inside it.
std::string area_of(const std::string& path) {
  const std::size_t first = path.find('/');
  const bool is_divided = path.starts_with("arch/") || path.starts_with("drivers/");
  return path.substr(0, (is_divided ? path.find('/', first + 1) : first) + 1);
}

bool shares_architecture(const std::string& header, const std::string& user) {
  return !header.starts_with("arch/") || !user.starts_with("arch/") || user.starts_with(area_of(header));
}

bool includes(std::string_view text, const std::string& includer, const std::string& header) {
  if (!contains(text, header.substr(header.rfind('/') + 1))) return false;
  return std::ranges::any_of(lines_of(text), [&](std::string_view line) {
    const std::size_t open = line.find_first_of("\"<");
    if (!line.starts_with('#') || !contains(line, "include") || open == std::string_view::npos) return false;
    const std::string name(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
    const bool on_search_path = is_public(header) || includer.starts_with(folder_of(header) + "/");
    return (std::filesystem::path(folder_of(includer)) / name).lexically_normal() == header ||
           (on_search_path && header.ends_with("/" + name));
  });
}

class Tracer {
 public:
  Tracer(const Edit& edit, const Step& step, Reach reach) : edit_(edit), snapshot_(step.after), names_(edit.changed) {
    const std::string& header = edit.path();
    std::vector<std::string> files = reach == Reach::perf ? perf_files_by_place(snapshot_)
                                     : is_public(header)  ? kernel_files(snapshot_)
                                                          : snapshot_.files_under(folder_of(area_of(header)));
    for (std::string& path : files) {
      const bool may_see =
          shares_architecture(header, path) && (is_public(header) || path.starts_with(area_of(header)));
      if (!may_see || path == header) continue;
      if (is_c_file(path))
        sources_.push_back(std::move(path));
      else if (is_header(path))
        headers_.push_back(std::move(path));
      else if (is_assembly(path))
        assembly_.push_back(std::move(path));
    }
  }

  Users run() && {
    add(files_where(snapshot_, sources_, WordSearch(names_)));
    follow_names();
    if (names_.size() > edit_.changed.size()) add(files_where(snapshot_, sources_, WordSearch(names_)));
    if (!edit_.redefined.empty()) note_assembly();
    // A name can be pasted together with ##, and then no text shows its use.
    const bool may_be_pasted = !edit_.redefined.empty() && (users_.files.empty() || !is_public(edit_.path()));
    if (edit_.untraceable || may_be_pasted || users_.files.empty()) {
      std::vector<std::string> all = includers();
      // For new names that nothing uses, one file shows that the header still compiles.
      if (!edit_.untraceable && !may_be_pasted && !all.empty()) all.resize(1);
      add(all);
    }
    return std::move(users_);
  }

 private:
  void add(const std::vector<std::string>& files) {
    for (const std::string& path : files) {
      add_once(users_.files, path);
    }
  }

  /// Of all definitions, assembly can use only macros.
  void note_assembly() {
    Names macros;
    for (const std::vector<Definition>* list : {&edit_.after.definitions, &std::as_const(users_.between)}) {
      for (const Definition& each : *list) {
        if (each.kind == Definition::Kind::macro && names_.contains(*each.names.begin()))
          macros.insert(*each.names.begin());
      }
    }
    const std::vector<std::string> files = files_where(snapshot_, assembly_, WordSearch(macros));
    if (!files.empty()) users_.incomplete = edit_.path() + " is also used by assembly, in " + some_of(files, 2);
  }

  /// Adds the names of the definitions that use ours, until there are no more.
  void follow_names() {
    for (Names fresh = names_; !fresh.empty();) {
      Names found;
      const auto follow = [&](const Outline& outline) {
        for (const Definition& each : outline.definitions) {
          if (!uses_any(each, fresh)) continue;
          users_.between.push_back(each);
          std::ranges::copy_if(each.names, std::inserter(found, found.end()),
                               [&](const std::string& name) { return !names_.contains(name); });
        }
      };
      follow(edit_.before);
      follow(edit_.after);
      for (const std::string& path : files_where(snapshot_, headers_, WordSearch(fresh))) {
        follow(outline_of(snapshot_.read(path).value_or("")));
      }
      if (names_.size() + found.size() > most_names) {
        users_.incomplete = "the change to " + edit_.path() + " reaches too many other definitions to follow";
        return;
      }
      names_.insert(found.begin(), found.end());
      fresh = std::move(found);
    }
  }

  std::vector<std::string> including(const std::vector<std::string>& paths,
                                     const std::vector<std::string>& headers) const {
    const auto names_one = [&](std::string_view text) {
      return std::ranges::any_of(
          headers, [&](const std::string& header) { return contains(text, header.substr(header.rfind('/') + 1)); });
    };
    std::vector<std::string> found = files_where(snapshot_, paths, names_one);
    std::erase_if(found, [&](const std::string& path) {
      const std::string text = snapshot_.read(path).value_or("");
      return std::ranges::none_of(headers, [&](const std::string& header) { return includes(text, path, header); });
    });
    return found;
  }

  std::vector<std::string> includers() {
    constexpr std::size_t most_headers = 12;
    std::vector<std::string> all{edit_.path()};
    if (!edit_.old_path.empty() && edit_.old_path != edit_.path()) all.push_back(edit_.old_path);
    for (std::size_t known = 0; known < all.size();) {
      known = all.size();
      for (const std::string& path : including(headers_, all)) {
        add_once(all, path);
      }
      if (all.size() > most_headers) {
        all.resize(known);
        if (edit_.untraceable || !edit_.redefined.empty())
          users_.incomplete = "too many files include " + edit_.path() + " to compare them all";
      }
    }
    return including(sources_, all);
  }

  const Edit& edit_;
  const Snapshot& snapshot_;
  Names names_;
  std::vector<std::string> sources_;
  std::vector<std::string> headers_;
  std::vector<std::string> assembly_;
  Users users_;
};

}  // namespace

Users users_of(const Edit& header, const Step& step, Reach reach) { return Tracer(header, step, reach).run(); }

}  // namespace pmu::review
