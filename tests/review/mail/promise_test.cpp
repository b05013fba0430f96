#include "review/mail/promise.hpp"

#include "tests/review/mail/sample.hpp"

using namespace pmu::review;
using namespace pmu::test;

TEST_CASE("a promise counts in its usual wordings") {
  for (const std::string message :
       {"Use macros for the bits, with no functional change", "No functional change for now.",
        "No functional changes in this patch.", "No functional change intended, it is only easier to read.",
        "There is no change in functionality.", "In preparation for more counters, no functional change.",
        "For clarity, move the mask into a helper, with no functional change."}) {
    CHECK_MESSAGE(promises_no_change(message), message);
  }
}

TEST_CASE("a promise with a limit does not count") {
  for (const std::string message :
       {"No functional change for older CPUs.", "Apart from the fix, no functional change.",
        "For older CPUs, no functional change.", "On Intel there is no functional change.",
        "No functional change in the 32-bit case.", "No functional change to existing users.",
        "Fix it.\n---\nv2: no functional change\n"}) {
    CHECK_MESSAGE(!promises_no_change(message), message);
  }
}

TEST_CASE("a commit's notes promise nothing") {
  const std::string shown = "commit 0123456789\n\n    Fix it\n\nNotes:\n    v2: no functional change\n\n";
  CHECK_FALSE(promises_no_change(series_in(shown + sample_diff()).patches.at(0).message));
}
