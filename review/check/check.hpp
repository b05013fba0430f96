// Checks a series, with a tree or without.
#pragma once

#include <functional>
#include <vector>

#include "review/fragment/rebuild.hpp"
#include "review/kernel/workspace.hpp"
#include "review/report/report.hpp"

namespace pmu::review {

/// Takes the reports one at a time and in order, each as soon as it is ready.
using ReportSink = std::function<void(PatchReport)>;

/// Each patch on top of the last. Throws InputError, before any is checked, if one does not apply.
void check_series(const std::vector<Patch>& patches, const Workspace& workspace, const Profiles& profiles,
                  const ReportSink& sink);

/// Each patch by itself, as far as its hunks show it.
void check_mails(const std::vector<Patch>& patches, const MailOnly& options, const Profiles& profiles,
                 const ReportSink& sink);

}  // namespace pmu::review
