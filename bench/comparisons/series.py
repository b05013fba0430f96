"""A series in one run, beside its patches one at a time. Each side starts from a prepared tree and nothing else."""
from collections.abc import Iterator

import kernel
from driver_edits import sources_under
from measure import Row, Run, total

SHORT = 30
LONG = 300


def rows() -> Iterator[Row]:
    files = sources_under(kernel.tree(), "arch/x86/events")
    scattered = kernel.mutants(files, LONG, seed=2)
    focused = kernel.mutants(sources_under(kernel.tree(), "arch/x86/events/amd"), SHORT, seed=2)
    with kernel.folder() as prepared:
        kernel.prepare(prepared)

        def timed(runs: list[str]) -> Run:
            with kernel.folder(prepared) as cache:
                done = [kernel.check(cache, each) for each in runs]
            if any(one.timed_out for one in done):
                raise RuntimeError(f"a check took over {kernel.SECONDS_A_PATCH} s a patch")
            return total(done)

        singly = f"{SHORT} single checks"
        yield Row(f"{SHORT} patches to one vendor's drivers", timed(["".join(focused)]), singly, timed(focused), "2x")
        short = timed(["".join(scattered[:SHORT])])
        yield Row(f"{SHORT} patches all over x86", short, singly, timed(scattered[:SHORT]), "2x")
        in_step = Run(short.seconds * LONG / SHORT, short.peak_mib)
        yield Row(f"{LONG} such patches", timed(["".join(scattered)]), f"{LONG // SHORT} times the {SHORT}", in_step, "1x")
