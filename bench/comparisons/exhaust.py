"""`exhaust` on all cores, beside scalar code on one."""
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import PMUPROOF, ROOT, Row, fastest, run

# Below this, a run is mostly start-up.
SHORTEST_SCALAR_RUN = 0.3
# The scalar runs stop at this width, or they would take a quarter of an hour.
WIDTH = 15


def freeze_read() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "scalar"
        run(["clang++-19", "-std=c++20", "-O2", "-fno-vectorize", "-fno-slp-vectorize", f"-I{ROOT}", f"-I{ROOT}/impl",
             ROOT / "bench" / "freeze_read_scalar.cpp", "-o", program])
        scalar = run([program])
    offered = run([PMUPROOF, "exhaust", "--help"]).output
    for instructions, target in (("avx512", "20x"), ("avx2", "8x"), ("vector128", "")):
        if instructions in offered:
            ours = fastest([PMUPROOF, "exhaust", "freeze.read", "--json", "--instructions", instructions])
            if json.loads(ours.output)["obligations"][0]["cases"] != int(scalar.output):
                raise RuntimeError("the two loops ran different cases")
            yield Row(f"freeze.read, {instructions}", ours, "a scalar -O2 loop", scalar, target)


def others() -> Iterator[Row]:
    for obligation in json.loads(run([PMUPROOF, "list", "--json"]).output)["obligations"]:
        command = [PMUPROOF, "exhaust", obligation["name"], "--max-width", WIDTH]
        scalar = run([*command, "--instructions", "scalar", "--jobs", 1])
        if scalar.seconds >= SHORTEST_SCALAR_RUN:
            yield Row(obligation["name"], fastest(command), "its scalar run", scalar, "8x")


def rows() -> Iterator[Row]:
    yield from freeze_read()
    yield from sorted(others(), key=lambda row: row.theirs.seconds / row.ours.seconds if row.theirs else 0)
    yield Row("all obligations", run([PMUPROOF, "exhaust"]))
