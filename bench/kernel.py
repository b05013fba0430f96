"""Debian's kernel for the benchmarks: patches to it, caches of known state, and Kbuild's own compiles."""
import difflib
import os
import random
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from measure import PMUPROOF, Run, run

PACKAGE = "linux-source-6.12"
VERDICTS = (0, 1, 3)
SECONDS_A_PATCH = 60
OPERATOR_SWAPS = {" & ": " | ", " >= ": " > ", " << ": " >> ", " == ": " != ", " |= ": " ^= "}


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
    """Mails that each swap one operator. Their hunks do not touch, so they apply alone and on top of each other."""
    sites = []
    for path in paths:
        lines = (tree() / path).read_text().splitlines(keepends=True)
        last = 0
        for number, line in enumerate(lines):
            operator = next((each for each in OPERATOR_SWAPS if each in line), None)
            is_statement = re.fullmatch(r"\t+(if \(.*\)( \{)?|[a-z_][\w>.-]* \|?= .*;|return .*;)\n", line)
            if operator and is_statement and number > last + 4:
                sites.append((path, lines, number, line.replace(operator, OPERATOR_SWAPS[operator], 1)))
                last = number
    mails = []
    for path, lines, number, line in random.Random(seed).sample(sites, count):
        diff = difflib.unified_diff(lines, [*lines[:number], line, *lines[number + 1:]], f"a/{path}", f"b/{path}")
        mails.append(f"From 0 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] {path}:{number + 1}\n\n---\n{''.join(diff)}\n")
    return mails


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


def kernel_compiles(architecture: str, config: Path, paths: Sequence[str]) -> dict[str, Run]:
    """Times the compiler alone, as Kbuild runs it, on those of the files that this configuration builds."""
    with folder() as build:
        shutil.copy(config, build)
        make = ["make", "-C", str(tree()), f"O={build}", "LLVM=-19", f"ARCH={architecture}", "CONFIG_OBJTOOL="]
        run([*make, f"-j{os.cpu_count()}", "olddefconfig", "prepare"])
        objects = {path[:-1] + "o": path for path in paths}
        planned = subprocess.run([*make, "-nk", *objects], capture_output=True, text=True, check=False).stdout
        compiles = {}
        for command, target in re.findall(r"; *(clang-19 [^;]* -c -o (\S+) \S+\.c)", planned):
            if target in objects:
                (build / target).parent.mkdir(parents=True, exist_ok=True)
                # A file that needs another configuration fails here, and is timed under that one.
                compiled = run(["env", "-C", build, *shlex.split(command)], exits=(0, 1))
                if (build / target).exists():
                    compiles[objects[target]] = compiled
        return compiles
