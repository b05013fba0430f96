// The user's cache. An entry is named by all that decides it, appears whole or not at all, and never changes,
// so runs may share the cache, and die at any point.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "review/system/descriptor.hpp"

namespace pmu::review {

/// $XDG_CACHE_HOME/pmuproof, or ~/.cache/pmuproof.
const std::filesystem::path& cache_folder();

/// A folder in the cache for this run alone. It is removed at exit, or by a later run if this one is killed.
const std::filesystem::path& scratch_folder();

/// Where the entry with this name is, or will be.
std::filesystem::path cache_entry(const std::string& name);

/// Whether the entry exists. If so, it counts as used now.
bool use_entry(const std::filesystem::path& entry);

/// Moves a finished file or folder from the scratch folder to its entry, unless another run was faster.
void publish(const std::filesystem::path& draft, const std::filesystem::path& entry);

/// Waits until no other run holds this name, and holds it while the result lives.
Descriptor lock_name(const std::string& name);

/// Removes what killed runs left, and the entries used longest ago beyond `most_bytes`.
void trim_cache(std::uintmax_t most_bytes = std::uintmax_t{4} << 30);

/// Work whose inputs are known only once it is done, as a compile's headers are.
class Memo {
 public:
  /// Tells an input's present content by a digest, or by an empty text if it does not exist. Runs on many threads.
  using Fingerprint = std::function<std::string(const std::string& input)>;

  struct Entry {
    std::filesystem::path path;
    std::vector<std::string> inputs;
  };

  /// `key` is a digest of all that decides the result, besides the inputs.
  Memo(std::string key, Fingerprint fingerprint) : key_(std::move(key)), fingerprint_(std::move(fingerprint)) {}

  /// An earlier result, if all of its inputs are as they were.
  std::optional<Entry> find() const;

  /// Publishes `draft` as the result for these inputs. Unless they held still meanwhile, no later run will find it.
  Entry keep(const std::filesystem::path& draft, std::vector<std::string> inputs, bool held_still) const;

 private:
  std::filesystem::path entry_for(const std::vector<std::string>& inputs) const;

  std::string key_;
  Fingerprint fingerprint_;
};

}  // namespace pmu::review
