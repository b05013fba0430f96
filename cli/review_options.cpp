#include "cli/review_options.hpp"

#include <iostream>
#include <mutex>

#include "cli/terminal.hpp"
#include "review/system/cache.hpp"
#include "review/system/error.hpp"
#include "review/system/text.hpp"

namespace pmu::cli {

void ReviewOptions::describe(Options& options) {
  options.add("--tree", &tree, "The kernel's source, which is only read; default: this folder, if it is one")
      .takes("DIR");
  options.add("--arch", &architecture, "Default: chosen for each file")
      .takes("ARCH")
      .one_of(review::Architecture::names());
  options.add("--config", &config, "A .config to use in place of defconfig").takes("FILE");
  options.add("--profile", &profiles, "More hardware facts, in TOML; may be repeated").takes("FILE");
  options.add("--repro", &reproducers, "Write a C program there for each arithmetic counterexample").takes("DIR");
  options.json(json);
  options.add("--sarif", &sarif, "Print SARIF 2.1.0");
  options.jobs(threads);
}

Exit ReviewOptions::run(const std::function<Exit()>& work) {
  if (json && sarif) throw review::InputError("give only one of --json and --sarif");
  if (tree.empty() && review::is_kernel_tree(".")) tree = '.';
  if (!reproducers.empty()) review::make_folder(reproducers);
  review::scratch_folder();
  review::trim_cache();
  Exit exit = Exit::bad_input;
  review::with_threads(threads, [&] { exit = work(); });
  tell_progress("");
  return exit;
}

review::TreeOptions ReviewOptions::tree_options() const { return {tree, architecture, config, tell_progress}; }

std::string paint(std::string_view text, review::Tone tone) {
  constexpr std::array colours{Colour::green, Colour::red, Colour::yellow, Colour::bold};
  return painted(text, colours.at(static_cast<std::size_t>(tone)));
}

void remark(const std::string& text) {
  tell_progress("");
  std::cerr << "pmuproof: " << review::printable(text) << '\n';
}

void tell_progress(const std::string& line) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  show_progress(review::printable(line));
}

}  // namespace pmu::cli
