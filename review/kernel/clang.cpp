#include "review/kernel/clang.hpp"

#include <fmt/core.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/YAMLParser.h>

#include <set>

#include "review/system/cache.hpp"
#include "review/system/digest.hpp"
#include "review/system/error.hpp"
#include "review/system/files.hpp"
#include "review/system/process.hpp"
#include "review/system/resources.hpp"
#include "review/system/text.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

constexpr const char* clang = "clang-19";
constexpr std::uint64_t memory_limit = std::uint64_t{2} << 30;

const std::string header_name = "/pmuproof/preamble.pch";
const std::string witness_root = "/pmuproof/witness/";

/// Writing bitcode runs the assembler over file-scope asm, and its `.include` knows nothing of our file system.
/// It ignores all that follows `assembler_guard`, and this comes before any other text.
const std::string guard_name = "/pmuproof/guard.h";
const std::string guard = fmt::format("__asm__(\"{}\");\n", assembler_guard);

const std::vector<std::string> message_flags{"-fno-caret-diagnostics", "-fno-color-diagnostics",
                                             "-fno-crash-diagnostics", "-fno-spell-checking", "-Qunused-arguments"};

const std::vector<std::string> front_end_flags{"-O2", "-Xclang", "-disable-llvm-passes", "-fno-stack-protector"};

const std::vector<std::string>& analysis_flags() {
  static const std::vector<std::string> flags{
      "-Xclang", "-disable-lifetime-markers", "-gdwarf-4", "-fno-discard-value-names",
      // Moving a line must not change behaviour.
      "-Wno-builtin-macro-redefined", "-D__LINE__=0", "-fsanitize=array-bounds", "-fsanitize-trap=array-bounds",
      "-fno-sanitize-ignorelist", "-ffile-compilation-dir=.", "-ffile-prefix-map=" + source_root + "=",
      "-ffile-prefix-map=" + generated_root + "=", "-ffile-prefix-map=" + resource_root + "="};
  return flags;
}

/// Writes the job's texts into `folder`, and returns the description of Clang's file system.
std::string lay_out(const ClangJob& job, const fs::path& folder) {
  std::vector<std::string> roots;
  const auto add = [&](const char* type, const std::string& name, const fs::path& real) {
    roots.push_back(fmt::format(R"({{"type": "{}", "name": "{}", "external-contents": "{}"}})", type,
                                llvm::yaml::escape(name), llvm::yaml::escape(real.string())));
  };
  write_file(folder / "guard", guard);

  add("file", guard_name, folder / "guard");
  if (!job.precompiled_header.empty()) add("file", header_name, job.precompiled_header);
  for (const auto& [path, text] : job.texts) {
    const fs::path real = folder / std::to_string(roots.size());
    // Clang is silent about an overlay that it ignores, so each text ends by including a file of its own.
    if (text != nullptr) write_file(real, fmt::format("{}\n\n#include \"{}{}\"\n", *text, witness_root, path));
    add("file", source_root + path, real);
    write_file(real.string() + ".witness", "");
    add("file", witness_root + path, real.string() + ".witness");
  }
  // Files must come before the folders that they lie in.
  for (const auto& [name, real] : job.folders) add("directory-remap", name, real);
  add("directory-remap", resource_root, resource_folder());
  return fmt::format(R"({{"version": 0, "use-external-names": false, "fallthrough": {}, "roots": [{}]}})",
                     job.sees_all_files, joined(roots, ",\n"));
}

std::vector<std::string> command_line(const ClangJob& job, const fs::path& folder) {
  std::vector<std::string> line{clang, "-ivfsoverlay", folder / "overlay", "-MD", "-MF", folder / "inputs"};
  const auto add = [&](const std::vector<std::string>& more) { line.insert(line.end(), more.begin(), more.end()); };
  if (job.precompiled_header.empty()) {
    add({"-include", guard_name});
  } else {
    // The cache has compared its inputs by content; Clang would go by their times.
    add({"-include-pch", header_name, "-Xclang", "-fno-validate-pch"});
  }
  add(job.flags);
  add(front_end_flags);
  if (job.for_analysis) add(analysis_flags());
  add(message_flags);
  switch (job.product) {
    case ClangJob::Product::bitcode: add({"-c", "-emit-llvm", "-o", job.output, "-x", "c"}); break;
    case ClangJob::Product::precompiled_header: add({"-o", job.output, "-x", "c-header"}); break;
    case ClangJob::Product::messages: add({"-E", "-o", "/dev/null", "-x", "c"}); break;
  }
  add({"-"});
  return line;
}

std::string tidy(std::string_view diagnostics) {
  std::string kept;
  for (const std::string_view line : lines_of(diagnostics)) {
    if (!line.starts_with("In file included from")) kept.append(line).append("\n");
  }
  for (const std::string& root : {source_root, generated_root, resource_root}) kept = replaced(kept, root, "");
  return printable(kept);
}

std::vector<std::string> inputs_read(const ClangJob& job, const std::string& rule) {
  std::set<std::string> seen;
  for (const std::string_view word : words_of(rule)) {
    if (!word.starts_with("/pmuproof/")) continue;
    seen.insert(contains(word, "/.") || contains(word, "//") ? fs::path(word).lexically_normal().string()
                                                             : std::string(word));
  }
  for (const auto& [path, text] : job.texts) {
    if (seen.erase(witness_root + path) == 0 && seen.contains(source_root + path) && !job.sees_all_files) {
      throw InputError("Clang did not compile the patched text of " + path);
    }
  }
  seen.erase(guard_name);
  seen.erase(header_name);
  return {seen.begin(), seen.end()};
}

/// Runs it within its limits. A failure that it returns is the text's.
ClangResult run_limited(Command command, const std::string& path) {
  // Huge pages spare Clang most of its page faults.
  command.environment = {"GLIBC_TUNABLES=glibc.malloc.hugetlb=1"};
  command.memory_limit = memory_limit;
  const Outcome outcome = run(command);
  ClangResult result{.ok = outcome.ok(), .diagnostics = tidy(outcome.errors)};
  if (outcome.timed_out)
    throw InputError(fmt::format("Clang did not finish {} in {} s", path, command.time_limit.count()));
  if (outcome.status > 1 || contains(outcome.errors, "IO failure on output stream") ||
      contains(outcome.errors, "unable to open output file")) {
    throw InputError(fmt::format("Clang crashed, or ran out of disk space or of its {} GiB of memory, on {}: {}",
                                 memory_limit >> 30, path, first_error(result.diagnostics)));
  }
  return result;
}

}  // namespace

ClangResult run_clang(const ClangJob& job) {
  const TemporaryFolder folder(scratch_folder());
  write_file(folder.path() / "overlay", lay_out(job, folder.path()));
  // The driver looks for its input among real files, so the file is named from standard input.
  ClangResult result = run_limited({.arguments = command_line(job, folder.path()),
                                    .input = fmt::format("#include \"{}{}\"\n", source_root, job.path),
                                    .folder = folder.path(),
                                    .time_limit = job.time_limit},
                                   job.path);
  if (result.ok) result.inputs = inputs_read(job, read_file(folder.path() / "inputs"));
  return result;
}

ClangResult run_back_end(const std::string& bitcode, const std::vector<std::string>& flags, const std::string& path) {
  // One descriptor is spare, for the loader. The output then holds it, so the assembler can open no file.
  std::vector<std::string> line{"prlimit", "--nofile=4", "--", clang};
  line.insert(line.end(), flags.begin(), flags.end());
  line.insert(line.end(), {"-O2", "-fintegrated-as", "-fintegrated-cc1", "-c", "-o", "/dev/null", "-x", "ir", "-"});
  line.insert(line.end(), message_flags.begin(), message_flags.end());
  return run_limited({.arguments = std::move(line), .input = bitcode, .folder = scratch_folder()}, path);
}

const std::string& clang_program_identity() {
  static const std::string identity = [] {
    const auto found = llvm::sys::findProgramByName(clang);
    if (!found) throw InputError(std::string(clang) + " is needed, and is not installed or not on the PATH");
    const fs::path program = fs::canonical(*found);
    return digest({program.string(), std::to_string(fs::file_size(program)),
                   std::to_string(fs::last_write_time(program).time_since_epoch().count())});
  }();
  return identity;
}

std::string clang_identity() {
  return digest({clang_program_identity(), guard, joined(front_end_flags, " "), joined(analysis_flags(), " ")});
}

std::string first_error(const std::string& diagnostics) {
  constexpr std::size_t longest = 300;
  const std::vector<std::string_view> lines = lines_of(diagnostics);
  for (const std::string_view line : lines) {
    if (!contains(lower_case(line), "error") || contains(line, "Program arguments:")) continue;
    // An assertion's expanded condition would crowd out its message.
    std::string error(line);
    const std::size_t start = error.find(" due to requirement '");
    const std::size_t end = error.find("': ", start);
    if (end != std::string::npos) error.erase(start, end + 1 - start);
    return printable(error.substr(0, longest));
  }
  return lines.empty() ? "no message" : printable(lines.front().substr(0, longest));
}

}  // namespace pmu::review
