"""`compare`, and `check` from the mail alone, beside CBMC with a harness for the same function."""
import shutil
import tempfile
from collections.abc import Iterator

from measure import PMUPROOF, ROOT, Row, Run, fastest

CBMC_REFUTED = 10
HARNESS = """
typedef unsigned long long u64;
#define GENMASK_ULL(high, low) ((~0ULL >> (63 - (high))) & (~0ULL << (low)))
#include "%s"
void harness(u64 previous, u64 reading, unsigned width) {
  __CPROVER_assume(%s);
  const u64 mask = GENMASK_ULL(width - 1, 0);
  __CPROVER_assume(previous <= mask && reading <= mask);
  __CPROVER_assert(events_since(previous, reading, width) == ((reading - previous) & mask), "elapsed");
}
"""


def cbmc(widths: str) -> Run | None:
    if not shutil.which("cbmc"):
        return None
    with tempfile.NamedTemporaryFile("w", suffix=".c") as file:
        file.write(HARNESS % (ROOT / "examples" / "elapsed.c", widths))
        file.flush()
        return fastest(["cbmc", file.name, "--function", "harness", "--trace"], exits=[CBMC_REFUTED])


def rows() -> Iterator[Row]:
    peer = "cbmc" if shutil.which("cbmc") else "cbmc is not on the PATH"
    compare = [PMUPROOF, "compare", ROOT / "examples" / "elapsed.c", "--with", "counter.elapsed"]
    yield Row("compare", fastest(compare, exits=[1]), peer, cbmc("width >= 1 && width <= 64"), "2x, over 0.2 s")
    # The example patch writes the same arithmetic for a 32-bit counter.
    check = [PMUPROOF, "check", ROOT / "examples" / "wrap-by-comparison.patch", "--no-tree"]
    yield Row("check, with no tree", fastest(check, exits=[1]), peer, cbmc("width == 32"), "2x, over 0.2 s")
