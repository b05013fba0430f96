#include "review/kernel/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "review/kernel/back_end.hpp"
#include "review/kernel/clang.hpp"
#include "review/system/cache.hpp"
#include "review/system/digest.hpp"
#include "review/system/files.hpp"
#include "review/system/resources.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace {

/// One file of one snapshot, on its way through Clang.
class Build {
 public:
  Build(const Snapshot& snapshot, const std::string& path, const Target& target)
      : snapshot_(snapshot),
        generated_(target.prepared->generated()),
        job_{.path = path,
             .flags = target.prepared->flags(path),
             .folders = {{source_root, snapshot.tree().root()}, {generated_root, generated_.root()}}} {
    for (const std::string& option : target.forced) job_.flags.push_back("-DCONFIG_" + option + "=1");
    for (const auto& [name, file] : snapshot.patched()) job_.texts[name] = file ? &file->text : nullptr;
  }

  const ClangJob& job() const { return job_; }

  Compiled compile(Preamble preamble) {
    const std::string text = snapshot_.read(job_.path).value_or("");
    return loaded(cached(kind_of(preamble), text, [&] {
      std::optional<Result> quick = preamble == Preamble::plain ? std::nullopt : after_preamble(text);
      return quick ? std::move(*quick) : run(job_, text);
    }));
  }

  Compiled compile_as_kbuild() {
    ClangJob job = job_;
    job.for_analysis = false;
    std::erase_if(job.flags, [](const std::string& flag) { return contains(flag, resource_root); });
    return loaded(run(job, snapshot_.read(job_.path).value_or("")));
  }

  bool is_cached(Preamble preamble) const {
    return memo_for(key_of(kind_of(preamble), snapshot_.read(job_.path).value_or(""))).find().has_value();
  }

 private:
  static std::string kind_of(Preamble preamble) { return preamble == Preamble::plain ? "unit" : "body"; }

  struct Result {
    Memo::Entry entry;
    std::string error;
  };

  static Compiled loaded(const Result& result) {
    if (!result.error.empty()) return {.error = result.error};
    return {std::make_shared<const std::string>(read_file(result.entry.path))};
  }

  /// Nothing if the preamble does not compile by itself.
  std::optional<Result> after_preamble(const std::string& text) {
    const unsigned lines = preamble_lines(text);
    std::size_t size = 0;
    for (unsigned line = 0; line < lines && size < text.size(); ++line)
      size = std::min(text.find('\n', size), text.size() - 1) + 1;
    const std::string head = text.substr(0, size);
    const std::string head_path = job_.path + ".preamble";
    const Result header = cached("preamble", head, [&] {
      ClangJob job = job_;
      job.product = ClangJob::Product::precompiled_header;
      job.path = head_path;
      return run(job, head);
    });
    if (!header.error.empty()) return std::nullopt;
    ClangJob job = job_;
    job.precompiled_header = header.entry.path;
    job.texts[head_path] = &head;
    std::erase_if(job.flags, [](const std::string& flag) { return flag.starts_with("-include"); });
    Result body = run(job, std::string(lines, '\n') + text.substr(size));
    std::erase(body.entry.inputs, source_root + head_path);
    std::ranges::copy(header.entry.inputs, std::back_inserter(body.entry.inputs));
    return body;
  }

  static unsigned preamble_lines(std::string_view text) {
    // No preamble reaches past a function's brace, and most of a file lies there.
    return outline_of(text.substr(0, text.find("\n{"))).preamble_lines;
  }

  Result run(ClangJob job, const std::string& text) {
    job.texts[job.path] = &text;
    job.output = drafts_.path() / std::to_string(++runs_);
    ClangResult result = run_clang(job);
    if (!result.ok) return {.error = first_error(result.diagnostics)};
    std::erase(result.inputs, source_root + job.path);  // its text is in the key
    add_rivals(result.inputs);
    return {{job.output, std::move(result.inputs)}};
  }

  /// A header that appears earlier on the search path would be read instead, so its absence is an input too.
  void add_rivals(std::vector<std::string>& inputs) const {
    std::vector<std::string> folders{source_root + folder_of(job_.path) + "/"};
    for (std::string_view flag : job_.flags) {
      if (consume(flag, "-I")) folders.push_back(std::string(flag) + (flag.ends_with('/') ? "" : "/"));
    }
    for (const std::string& input : std::vector(inputs)) {
      for (auto found_in = folders.begin(); found_in != folders.end(); ++found_in) {
        if (!input.starts_with(*found_in)) continue;
        for (auto earlier = folders.begin(); earlier != found_in; ++earlier) {
          inputs.push_back(*earlier + input.substr(found_in->size()));
        }
      }
    }
  }

  std::string fingerprint(std::string_view input) const {
    if (consume(input, source_root)) return snapshot_.fingerprint(std::string(input));
    if (consume(input, generated_root)) return generated_.fingerprint(std::string(input));
    consume(input, resource_root);
    const auto found = std::ranges::find(resources(), input, &Resource::path);
    return found == resources().end() ? "" : digest({found->text});
  }

  std::string key_of(const std::string& kind, const std::string& text) const {
    return digest({kind, clang_identity(), job_.path, joined(job_.flags, "\n"), text});
  }

  Memo memo_for(const std::string& key) const {
    return {key, [this](const std::string& input) { return fingerprint(input); }};
  }

  template <class Make>
  Result cached(const std::string& kind, const std::string& text, const Make& make) {
    const std::string key = key_of(kind, text);
    const Memo memo = memo_for(key);
    if (auto found = memo.find()) return {std::move(*found)};
    // Whoever wants the same waits for it. Keys share a few hundred locks; each kind has its own, as they nest.
    const Descriptor lock = lock_name(kind + key.substr(0, 2));
    if (auto found = memo.find()) return {std::move(*found)};
    Result made = make();
    if (!made.error.empty()) return made;
    const bool held_still = std::ranges::all_of(made.entry.inputs, [&](std::string_view input) {
      if (!consume(input, source_root) || snapshot_.patched().contains(std::string(input))) return true;
      return fingerprint(source_root + std::string(input)).empty() || snapshot_.tree().held_still(std::string(input));
    });
    return {memo.keep(made.entry.path, std::move(made.entry.inputs), held_still)};
  }

  const Snapshot& snapshot_;
  const Tree& generated_;
  ClangJob job_;
  TemporaryFolder drafts_{scratch_folder()};
  unsigned runs_ = 0;
};

}  // namespace

Compiled compile_file(const Snapshot& snapshot, const std::string& path, const Target& target, Preamble preamble) {
  return Build(snapshot, path, target).compile(preamble);
}

std::string back_end_error(const Snapshot& snapshot, const std::string& path, const Target& target,
                           const std::string& ir, const Rebuild& rebuild) {
  const std::vector<std::string>& flags = target.prepared->flags(path);
  const auto accepted = cache_entry(digest({"back end", clang_identity(), joined(flags, "\n"), ir,
                                            rebuild.whole_file ? "*" : joined(rebuild.functions, "\n")}));
  if (use_entry(accepted)) return "";
  // This may fail for lack of the rest of the file, or through our models. So Kbuild's own compile has the last word.
  const auto builds = [&](const std::string& trial) { return run_back_end(trial, flags, path).ok; };
  if (!std::ranges::all_of(trials_for_back_end(ir, rebuild), builds)) {
    const Compiled unmodelled = Build(snapshot, path, target).compile_as_kbuild();
    if (!unmodelled.ir) return unmodelled.error;
    const ClangResult whole = run_back_end(whole_for_back_end(*unmodelled.ir), flags, path);
    if (!whole.ok) return replaced(first_error(whole.diagnostics), "<stdin>:1:1: ", "");
  }
  write_file(accepted, "");
  return "";
}

bool is_compiled(const Snapshot& snapshot, const std::string& path, const Target& target, Preamble preamble) {
  return Build(snapshot, path, target).is_cached(preamble);
}

std::set<std::size_t> live_branches(const Snapshot& snapshot, const std::string& path, const Target& target,
                                    const std::string& file, const std::vector<Branch>& branches) {
  const auto mark = [](std::size_t index) { return fmt::format("pmuproof-branch-{}-is-live", index); };
  const std::string original = snapshot.read(file).value_or("");
  std::string marked;
  unsigned number = 0;
  for (const std::string_view line : lines_of(original)) {
    marked.append(line).append("\n");
    ++number;
    for (std::size_t index = 0; index < branches.size(); ++index) {
      if (branches[index].after_line == number) marked += "#warning " + mark(index) + "\n";
    }
  }
  ClangJob job = Build(snapshot, path, target).job();
  job.product = ClangJob::Product::messages;
  job.flags.emplace_back("-W#warnings");
  job.texts[file] = &marked;
  const std::string messages = run_clang(job).diagnostics;
  std::set<std::size_t> live;
  for (std::size_t index = 0; index < branches.size(); ++index) {
    if (contains(messages, mark(index))) live.insert(index);
  }
  return live;
}

}  // namespace pmu::review
