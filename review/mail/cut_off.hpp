// Tells a patch that lost only its final newline from one that lost more.
#pragma once

#include <string>
#include <string_view>

#include "review/mail/patch.hpp"

namespace pmu::review {

/// Throws InputError if the patch ends in an added line with no newline, unless git's name for `new_text` is the
/// diff's.
void refuse_cut_addition(const FileChange& change, std::string_view new_text);

/// With no file to match it against: throws InputError unless its last line is whole, or would mean the same if not.
void refuse_cut_line(const FileChange& change);

/// How the diff falls short of its diffstat; empty if it does not.
std::string shortfall(const Patch& patch);

}  // namespace pmu::review
