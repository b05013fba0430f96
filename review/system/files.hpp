// Whole-file reading and writing. Each function throws InputError, naming the file and the cause.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pmu::review {

std::string read_file(const std::filesystem::path& path);

/// Nothing if there is no regular file at `path`.
std::optional<std::string> read_file_if_present(const std::filesystem::path& path);

/// Makes the folders that are missing. Other processes see all of the new content or none.
void write_file(const std::filesystem::path& path, std::string_view content);

void make_folder(const std::filesystem::path& path);

/// A new, empty folder that is removed with this object.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace pmu::review
