#include "review/system/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdlib>

#include "review/system/descriptor.hpp"
#include "review/system/error.hpp"

namespace pmu::review {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_file = std::size_t{256} << 20;

std::string read_all(const Descriptor& file, std::size_t expected, const fs::path& path) {
  std::string text(std::min(expected, largest_file) + 1, '\0');
  for (std::size_t size = 0;;) {
    if (size > largest_file) throw InputError(path.string() + " is larger than 256 MiB");
    if (size == text.size()) text.resize(std::min(2 * size, largest_file + 1));
    const ssize_t got = read(file.get(), text.data() + size, text.size() - size);
    if (got < 0 && errno != EINTR) throw_system_error("cannot read " + path.string());
    if (got > 0) size += static_cast<std::size_t>(got);
    if (got == 0) {
      text.resize(size);
      return text;
    }
  }
}

}  // namespace

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) throw_system_error("cannot read " + path.string());
  return read_all(file, static_cast<std::size_t>(status.st_size), path);
}

std::optional<std::string> read_file_if_present(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) throw_system_error("cannot read " + path.string());
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return read_all(file, static_cast<std::size_t>(status.st_size), path);
}

void make_folder(const fs::path& path) {
  std::error_code failure;
  if (!path.empty()) fs::create_directories(path, failure);
  if (failure) throw_system_error("cannot make the folder " + path.string(), failure.value());
}

void write_file(const fs::path& path, std::string_view content) {
  static std::atomic<unsigned> serial;
  make_folder(path.parent_path());
  const fs::path draft = path.parent_path() / (".draft-" + std::to_string(getpid()) + "-" + std::to_string(serial++));
  Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (file && file.write(content) && file.close() && rename(draft.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  unlink(draft.c_str());
  throw_system_error("cannot write " + path.string(), cause);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  make_folder(parent);
  std::string name = fs::absolute(parent) / "pmuproof-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw_system_error("cannot make a folder in " + parent.string());
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace pmu::review
