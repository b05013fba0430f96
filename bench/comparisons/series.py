"""A series in one run, beside its patches one at a time. Each side starts from a prepared tree and nothing else."""
from collections.abc import Iterator

import kernel
from measure import Row, Run, total

SHORT = 30
LONG = 300


def rows() -> Iterator[Row]:
    files = [str(path.relative_to(kernel.tree())) for path in sorted(kernel.tree().glob("arch/x86/events/**/*.c"))]
    mails = kernel.mutants(files, LONG, seed=2)
    with kernel.folder() as prepared:
        kernel.prepare(prepared)

        def timed(runs: list[str]) -> Run:
            with kernel.folder(prepared) as cache:
                done = [kernel.check(cache, each) for each in runs]
            if any(one.timed_out for one in done):
                raise RuntimeError(f"a check took over {kernel.SECONDS_A_PATCH} s a patch")
            return total(done)

        short = timed(["".join(mails[:SHORT])])
        yield Row(f"{SHORT} patches", short, f"{SHORT} single checks", timed(mails[:SHORT]), "2x")
        in_step = Run(short.seconds * LONG / SHORT, short.peak_mib)
        yield Row(f"{LONG} patches", timed(["".join(mails)]), f"{LONG // SHORT} times the {SHORT}", in_step, "1x")
