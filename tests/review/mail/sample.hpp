#pragma once

#include "review/mail/apply.hpp"
#include "review/mail/series.hpp"
#include "tests/support/kernel.hpp"

namespace pmu::test {

inline const std::string sample_path = "drivers/perf/sample.c";
inline const std::string old_text =
    "static u64 width;\n\nstatic u64 elapsed(u64 previous, u64 reading)\n{\n\tu64 mask = BIT_ULL(width) - 1;\n\n"
    "\treturn reading - previous; /* a line that is long enough for a mail client to wrap it */\n}\n\nint last;\n";
inline const std::string new_text = review::replaced(old_text, "reading - previous;", "(reading - previous) & mask;");

inline std::string sample_diff() {
  static const std::string diff = diff_of(sample_path, old_text, new_text);
  return "diff --git a/" + sample_path + " b/" + sample_path + "\nindex 1111111..2222222 100644\n" + diff;
}

inline std::string sample_mail() { return mail_of("[PATCH] perf: Mask the delta", sample_diff(), "Why it is needed."); }

/// Reads the text as `check` does.
inline review::Series series_in(const std::string& text) {
  const review::TemporaryFolder folder;
  review::write_file(folder.path() / "input", text);
  return review::read_series({folder.path() / "input"});
}

inline std::string refusal_of(const std::string& text) {
  return failure_of([&] { series_in(text); });
}

}  // namespace pmu::test
