"""`exhaust` on all cores, beside scalar code on one."""
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import PMUPROOF, ROOT, Row, fastest, run

# Below this, a run is mostly start-up.
SHORTEST_SCALAR_RUN = 0.5
WIDEST = 16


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


def beside_scalar(name: str) -> Iterator[Row]:
    """At the first width where the scalar run is long enough to time; at 16 bits, some would take minutes."""
    for width in range(1, WIDEST + 1):
        command = [PMUPROOF, "exhaust", name, "--max-width", width, "--json"]
        scalar = run([*command, "--instructions", "scalar", "--jobs", 1], exits=(0, 3))
        if scalar.seconds >= SHORTEST_SCALAR_RUN:
            yield Row(f"{name}, to {width} bits", fastest(command, exits=(0, 3)), "its scalar run", scalar, "8x")
            return


def rows() -> Iterator[Row]:
    yield from freeze_read()
    for obligation in json.loads(run([PMUPROOF, "list", "--json"]).output)["obligations"]:
        yield from beside_scalar(obligation["name"])
    yield Row("all obligations", run([PMUPROOF, "exhaust"]))
