"""`compare`, and `check` from the mail alone, beside CBMC with a harness for the same function."""
import difflib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import kernel
from claims import CLAIMS, Claim
from measure import CBMC_REFUTED, NO_CBMC, PMUPROOF, ROOT, Row, Run, fastest

SECONDS_FOR_CBMC = 60
WORTH_COMPARING = 0.2


def by_cbmc(claim: Claim, folder: Path) -> Run | None:
    if not shutil.which("cbmc"):
        return None
    arguments = claim.parameters.replace("u64 ", "")
    (folder / "harness.c").write_text(
        f'#include "{ROOT}/review/models/plain.h"\n{claim.function("plain", claim.plain)}{claim.function("other", claim.other)}'
        f'void harness({claim.parameters}) {{ __CPROVER_assert(plain({arguments}) == other({arguments}), "same"); }}\n')
    command = ["cbmc", folder / "harness.c", "--function", "harness", "--unwind", 65, "--no-signed-overflow-check", "--trace"]
    return fastest(command, exits=[0 if claim.holds else CBMC_REFUTED], limit=SECONDS_FOR_CBMC)


def by_compare(claim: Claim, folder: Path) -> Run:
    (folder / "other.c").write_text(claim.function("other", claim.other))
    return fastest([PMUPROOF, "compare", folder / "other.c", "--with", claim.reference], exits=[0 if claim.holds else 1])


def by_check(claim: Claim, folder: Path) -> Run:
    sides = [claim.function("example", body).splitlines(keepends=True) for body in (claim.plain, claim.other)]
    diff = difflib.unified_diff(sides[0], sides[1], "a/drivers/perf/example.c", "b/drivers/perf/example.c", n=len(sides[0]))
    (folder / "mail").write_text("".join(diff))
    ours = fastest([PMUPROOF, "check", folder / "mail", "--no-tree", "--json"], exits=kernel.VERDICTS)
    if json.loads(ours.output)["patches"][0]["behaviour"] != ("same" if claim.holds else "changed"):
        raise RuntimeError(f"check does not decide {claim.name}: {ours.output}")
    return ours


def rows() -> Iterator[Row]:
    with kernel.folder() as folder:
        for claim in CLAIMS:
            theirs = by_cbmc(claim, folder)
            peer = NO_CBMC if not theirs else "cbmc, stopped" if theirs.timed_out else "cbmc"
            target = "2x" if theirs and theirs.seconds > WORTH_COMPARING else ""
            yield Row(f"compare: {claim.name}", by_compare(claim, folder), peer, theirs, target)
            yield Row(f"check: {claim.name}", by_check(claim, folder), peer, theirs, target)
