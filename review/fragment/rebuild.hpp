// The mode without a tree: rebuilds the changed code from the hunks, and hands it to the same judge.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "review/contracts/judge.hpp"
#include "review/mail/patch.hpp"

namespace pmu::review {

struct MailOnly {
  std::string architecture;                    ///< empty to go by each file's path
  std::map<std::string, std::string> context;  ///< the text of each --context header, by its name
};

/// One judgement for each function, macro or table that the patch changes, and one for each change that cannot be
/// rebuilt, which is undecided. None if only comments or layout change. The files must be C. Throws
/// `fragment::Malformed`.
std::vector<Judgement> judge_from_mail(const Patch& patch, const MailOnly& options, const Profiles& profiles);

}  // namespace pmu::review
