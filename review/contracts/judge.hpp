// The ways into the checker. Each call is independent of the others and may run on any thread.
#pragma once

#include <string>
#include <vector>

#include "review/kernel/unit.hpp"
#include "review/report/finding.hpp"

namespace pmu::review {

struct Profile;

/// Hardware facts: the built-in profiles and the user's.
class Profiles {
 public:
  /// Throws std::runtime_error, naming the file and line, for a bad profile.
  static Profiles load(const std::vector<std::string>& user_files);

  Profile for_file(const std::string& path) const;
  /// All their text, for cache keys.
  const std::string& text() const { return text_; }

 private:
  std::shared_ptr<const std::vector<Profile>> profiles_;
  std::string text_;
};

/// Compares the two sides, and runs the contracts on the code that changed.
/// If it finds out what must be rebuilt, it calls `meanwhile` with that, on a thread that is free.
Judgement judge(const Revision& revision, const Profiles& profiles,
                const std::function<void(const Rebuild&)>& meanwhile = {});

/// Runs the contracts on a file as it stands.
Inspection inspect(const Unit& unit, const Profiles& profiles);

}  // namespace pmu::review
