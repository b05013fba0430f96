// Finds the mails or commits in a text, however it was saved.
#pragma once

#include <string>
#include <vector>

#include "review/mail/diff.hpp"
#include "review/mail/patch.hpp"

namespace pmu::review {

/// One mail, commit or bare diff. Its diff is read only once it is known to be wanted: a reply may hold half of one.
struct Letter {
  Patch heading;  ///< all but the message and the files
  std::string body;
  Origin origin;
};

/// Splits and decodes the content of the file `name`. Throws InputError if it is not text.
std::vector<Letter> letters_in(std::string text, const std::string& name);

/// Throws InputError for a damaged diff. A letter with no diff gives a patch with no files.
Patch open_letter(const Letter& letter);

}  // namespace pmu::review
