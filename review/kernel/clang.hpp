// Runs Clang on a stranger's C. It sees a made-up file system and nothing else, so no #include or #embed can leave it.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pmu::review {

/// Where Clang sees things. Messages and debug information name files relative to these.
inline const std::string source_root = "/pmuproof/source/";
inline const std::string generated_root = "/pmuproof/generated/";
inline const std::string resource_root = "/pmuproof/resources/";

/// Starts the file-scope assembly of all bitcode that `run_clang` makes.
inline constexpr std::string_view assembler_guard = ".end";

struct ClangJob {
  enum class Product : std::uint8_t { bitcode, precompiled_header, messages };

  Product product = Product::bitcode;
  std::string path;  ///< the file to compile, under source_root
  std::vector<std::string> flags;
  /// Texts that take the place of files under source_root. A null one hides the file.
  std::map<std::string, const std::string*> texts;
  std::map<std::string, std::filesystem::path> folders;  ///< real ones, by the name under which Clang sees them
  std::filesystem::path precompiled_header;              ///< to start from, if any
  std::filesystem::path output;
  bool sees_all_files = false;
  bool for_analysis = true;  ///< with names, bounds checks and no line numbers
  std::chrono::seconds time_limit{120};
};

struct ClangResult {
  bool ok = false;
  std::string diagnostics;          ///< one to a line
  std::vector<std::string> inputs;  ///< the files that it read, as it saw them
};

/// Throws InputError if Clang is missing, or fails for a reason other than the text.
ClangResult run_clang(const ClangJob& job);

/// Optimises, generates and assembles the code of `path`, and keeps only the messages. Throws as `run_clang` does.
ClangResult run_back_end(const std::string& bitcode, const std::vector<std::string>& flags, const std::string& path);

/// Changes whenever Clang does.
const std::string& clang_program_identity();

/// Changes whenever Clang, or the way that we run it, does.
std::string clang_identity();

/// The first line of the diagnostics that tells of an error.
std::string first_error(const std::string& diagnostics);

}  // namespace pmu::review
