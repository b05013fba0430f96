"""Debian's kernel for the benchmarks: patches to it, caches of known state, and Kbuild's own compiles."""
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from driver_edits import OPERATOR_SWAPS, Edit, edits
from measure import PMUPROOF, Run, run

PACKAGE = "linux-source-6.12"
VERDICTS = (0, 1, 3)
SECONDS_A_PATCH = 60
CONTEXT_LINES = 3


@cache
def tree() -> Path:
    place = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "pmuproof-acceptance" / PACKAGE
    if not place.exists():
        raise SystemExit(f"{place} is not unpacked; run scripts/test first")
    return place


def pmuproof(cache_folder: Path, *arguments: object, limit: float = 3600) -> Run:
    return run(["env", f"XDG_CACHE_HOME={cache_folder}", PMUPROOF, *arguments], limit, VERDICTS)


@contextmanager
def folder(copy_of: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        if copy_of:
            shutil.copytree(copy_of, name, symlinks=True, dirs_exist_ok=True)
        yield Path(name)


def mutants(paths: Sequence[str], count: int, seed: int) -> list[str]:
    """Mails whose hunks do not touch, so that they apply alone and on top of each other."""
    chosen: list[Edit] = []
    for edit in edits(tree(), paths, OPERATOR_SWAPS, seed):
        if all(other.path != edit.path or abs(other.index - edit.index) > CONTEXT_LINES for other in chosen):
            chosen.append(edit)
        if len(chosen) == count:
            return [each.mail() for each in chosen]
    raise RuntimeError(f"there are not {count} edits to {paths}")


def check(cache_folder: Path, mail: str, *options: object, extra_seconds: float = 0) -> Run:
    """A patch that takes too long is counted at the limit, and its Run says so."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(mail)
        file.flush()
        return pmuproof(cache_folder, "check", file.name, "--tree", tree(), "--arch", "x86_64", *options,
                        limit=extra_seconds + SECONDS_A_PATCH * mail.count("\nSubject: "))


def prepare(cache_folder: Path) -> Run:
    return check(cache_folder, mutants(["arch/x86/events/probe.c"], 1, seed=0)[0], extra_seconds=3600)


def configs_in(cache_folder: Path) -> Iterator[tuple[str, Path]]:
    """Each configuration that pmuproof prepared there, with its architecture."""
    for config in sorted(cache_folder.glob("pmuproof/entries/*/.config"), key=lambda one: one.stat().st_mtime):
        yield config.read_text().split("# Linux/")[1].split()[0], config


@contextmanager
def kbuild_commands(architecture: str, config: Path, paths: Sequence[str]) -> Iterator[dict[str, list[object]]]:
    """How Kbuild runs the compiler on each file. The last three words are "-o", the object and the source."""
    with folder() as build:
        shutil.copy(config, build)
        make = ["make", "-C", str(tree()), f"O={build}", "LLVM=-19", f"ARCH={architecture}", "CONFIG_OBJTOOL="]
        run([*make, f"-j{os.cpu_count()}", "olddefconfig", "prepare"])
        objects = {path[:-1] + "o": path for path in paths}
        planned = subprocess.run([*make, "-nk", *objects], capture_output=True, text=True, check=False).stdout
        commands: dict[str, list[object]] = {}
        for command, target in re.findall(r"; *(clang-19 [^;]* -c -o (\S+) \S+\.c)", planned):
            if target in objects:
                (build / target).parent.mkdir(parents=True, exist_ok=True)
                commands[objects[target]] = ["env", "-C", build, *shlex.split(command)]
        yield commands


def kernel_compiles(architecture: str, config: Path, paths: Sequence[str]) -> dict[str, Run]:
    """Times the compiler alone, on those of the files that this configuration builds."""
    compiles = {}
    with kbuild_commands(architecture, config, paths) as commands:
        for path, command in commands.items():
            # A file that needs another configuration fails here, and is timed under that one.
            with suppress(RuntimeError):
                compiles[path] = run(command)
    return compiles
