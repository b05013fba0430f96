// From the judgements of a patch's parts to one answer.
#pragma once

#include <string>

#include "review/report/report.hpp"

namespace pmu::review {

class Tally {
 public:
  explicit Tally(const Patch& patch) : report_{.patch = patch} {}

  /// `architecture` may be empty.
  void add(const Judgement& judgement, const std::string& architecture);
  /// C that was not compared: neither its behaviour nor its contracts are known.
  void add_gap(const std::string& why);
  /// Lists the patch's files that are not kernel C. Unless they are documents, behaviour is not known to be the same.
  void add_other_files();
  /// Something that the user did not ask about.
  void leave_out(const std::string& what);
  void assume(const std::string& assumption);
  void mention(const std::string& what_was_checked);

  bool shows_change() const { return !report_.differences.empty(); }
  PatchReport finish() &&;

 private:
  void add(const Finding& finding, const std::string& architecture, std::size_t earlier_findings);

  PatchReport report_;
  bool has_gap_ = false;
  bool all_compared_ = true;
  bool may_not_compile_ = false;
};

/// Whether it is C that is compiled into a kernel.
bool is_judged(const std::string& path);

}  // namespace pmu::review
