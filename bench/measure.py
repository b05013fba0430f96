"""Running a program under the clock, and printing what was found."""
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PMUPROOF = ROOT / "build" / "pmuproof"
CBMC_REFUTED = 10
NO_CBMC = "cbmc is not on the PATH"


@dataclass(frozen=True)
class Run:
    seconds: float  # by the wall clock; the limit, if it timed out
    peak_mib: float
    output: str = ""
    timed_out: bool = False


@dataclass(frozen=True)
class Row:
    work: str
    ours: Run
    beside: str = ""
    theirs: Run | None = None
    target: str = ""


def run(command: Sequence[object], limit: float = 3600, exits: Sequence[int] = (0,)) -> Run:
    """An exit code that is not among `exits` is an error, so that a failure is never timed as a success."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen([str(part) for part in command], stdout=output, stderr=subprocess.STDOUT)
        alarm = threading.Timer(limit, os.kill, (child.pid, signal.SIGKILL))
        alarm.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            alarm.cancel()
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if seconds < limit and child.returncode not in exits:
        raise RuntimeError(f"{command} exited with {child.returncode}:\n{text}")
    return Run(min(seconds, limit), usage.ru_maxrss / 1024, text, seconds >= limit)


def fastest(command: Sequence[object], times: int = 3, exits: Sequence[int] = (0,), limit: float = 3600) -> Run:
    """A run of many seconds is steady enough by itself."""
    first = run(command, limit, exits)
    more = [run(command, limit, exits) for _ in range(times - 1 if first.seconds < 5 else 0)]
    return min([first, *more], key=lambda one: one.seconds)


def total(runs: Iterable[Run]) -> Run:
    listed = list(runs)
    return Run(sum(one.seconds for one in listed), max(one.peak_mib for one in listed))


def print_row(row: Row) -> None:
    def cost(one: Run | None) -> str:
        return f"{one.seconds:8.3f} s {one.peak_mib:5.0f} MiB" if one else ""

    ratio = f"{row.theirs.seconds / row.ours.seconds:7.2f}x" if row.theirs else ""
    target = f"(target: {row.target})" if row.target else ""
    print(f"  {row.work:52} {cost(row.ours)}   {row.beside:26} {cost(row.theirs)} {ratio} {target}".rstrip(), flush=True)
