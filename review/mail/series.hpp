// From what the user named to the patches, in the order in which they apply.
#pragma once

#include <string>
#include <vector>

#include "review/mail/mailbox.hpp"
#include "review/mail/patch.hpp"

namespace pmu::review {

struct Series {
  std::vector<Patch> patches;
  std::vector<std::string> remarks;  ///< on what was left out or is missing
};

/// Drops cover letters, replies, second copies and superseded versions, and puts numbered parts in order.
Series assemble_series(const std::vector<Letter>& letters);

/// Reads files, gzipped or not, folders of them, and "-". Throws InputError unless each gives a patch.
Series read_series(const std::vector<std::string>& names);

}  // namespace pmu::review
