"""The commands that should feel instant, start-up included."""
from collections.abc import Iterator

from measure import PMUPROOF, ROOT, Row, fastest


def rows() -> Iterator[Row]:
    for command in ("list", "list --json", "eval period.target count=1000000 nsec=1000000 frequency=4000",
                    "eval period.filter period=-1 target=1 --path", "pack event=0x1c0,umask=1 --layout amd",
                    "unpack 0x5301b6", "emit c", "emit smt2 freeze.read"):
        yield Row(command, fastest([PMUPROOF, *command.split()], times=10))
    compare = [PMUPROOF, "compare", ROOT / "examples" / "elapsed.c", "--with", "counter.elapsed"]
    yield Row("compare examples/elapsed.c", fastest(compare, exits=[1]))
