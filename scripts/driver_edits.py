"""Seeded one-line edits of real drivers, as mails. The benchmarks time them, and mutate-drivers checks the answers.

A mutant changes an operator, a cast, a mask or a shift count, or drops a store. It may happen to mean the same.
A rewrite means the same by construction. A slip is one of the hand, and seldom compiles.
"""

import itertools
import random
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

Rule = tuple[str, str | Callable[[re.Match[str]], str]]
LVALUE = r"^(\s+)([a-z_][\w.>-]*)"
SIMPLE = r"[\w.]+(?:->[\w.]+)*"

# These leave every operand its type, and so compile.
OPERATOR_SWAPS: list[Rule] = [
    (r" << ", " >> "),
    (r" >> ", " << "),
    (r"(?<=[\w)]) & (?=[\w(~])", " | "),
    (r"(?<=[\w)]) \| (?=[\w(])", " & "),
    (r" \|= ", " = "),
    (r" &= ~", " &= "),
    (r" <= ", " < "),
    (r" >= ", " > "),
    (r"(?<=\w) < (?=\w)", " <= "),
    (r"(?<=\w) > (?=\w)", " >= "),
    (r" == ", " != "),
    (r" && ", " || "),
]

MUTATIONS: list[Rule] = [
    *OPERATOR_SWAPS,
    (r"(<<|>>) (\d+)\b", lambda m: f"{m[1]} {int(m[2]) + 1}"),
    (r"(?<=[\w)]) - (?=[\w(])", " + "),
    (r"(?<=[\w)]) \+ (?=[\w(])", " - "),
    (r"\b0x([0-9a-fA-F]+)", lambda m: hex(int(m[1], 16) >> 1 or 1)),
    (r"\(u64\)", "(u32)"),
    (r"^\tu64 (?=\w+[,; ])", "\tu32 "),
    (r"^\tu64 (?=delta)", "\ts64 "),
    (r"\bBIT_ULL\(", "(int)BIT_ULL("),
    (r"^(\t+)(?:WRITE_ONCE|local64_\w+|write[lq]\w*)\(.*\);$", r"\1;"),
]

REWRITES: list[Rule] = [
    (LVALUE + r" \|= ([^;]+);$", r"\1\2 = ~(~\2 & ~(typeof(\2))(\3));"),
    (LVALUE + r" &= ([^;]+);$", r"\1\2 ^= \2 & ~(typeof(\2))(\3);"),
    (LVALUE + r" \+= (\w+);$", r"\1\2 = \3 + \2;"),
    (rf"if \(({SIMPLE}) >= ({SIMPLE})\)", r"if (!(\2 > \1))"),
    (rf"if \(({SIMPLE}) < ({SIMPLE})\)", r"if (\1 != \2 && !(\1 > \2))"),
    (rf"if \(({SIMPLE}) == ({SIMPLE})\)", r"if (\1 <= \2 && \2 <= \1)"),
    (r"if \(([^()|?]+) && ([^()|?]+)\)", r"if ((\1) ? !!(\2) : 0)"),
    (r"\bBIT_ULL\((\w+)\)", r"(~(~1ULL << (\1)) & (~0ULL << (\1)))"),
    (r"\((\w*(?:new|now)\w*) - (\w*prev\w*)\) &", r"(\1 + ~\2 + 1) &"),
    (r"; (\w+) < (\w+); (\w+)\+\+\)", r"; \2 > \1; \3 = 1 + \3)"),
    (r"^\treturn ([^;]*[&|+][^;]*);$", r"\t{ typeof((\1) + 0) kept = (\1); return kept; }"),
]

NAME = r"(?<![\w.>])([a-z]\w{2,})\b"

SLIPS: list[Rule] = [
    (NAME + r"(?=[,;)])", r"\1x"),
    (NAME + r"(?=\()", r"\1x"),
    (r"\b([A-Z]\w{3,})", r"\1X"),
    (r"(->|\.)([a-z]\w+)", r"\1\2x"),
    (r"\b(struct \w+|[us]\d\d) ", r"\1x "),
    (r"goto (\w+)", r"goto \1x"),
    (r"^(\w+):", r"\1x:"),
    (r"->", "."),
    (r"(?<=\w)\.(?=[a-z])", "->"),
    (r"->\w+(?=[,;) ])", ""),
    (r"(?<=[( ])&(?=[a-z])", ""),
    (r"(?<=[( ])\*(?=[a-z])", ""),
    (r"(?<=\w\()(?=[a-z])", "&"),
    (r"(?<= = )(?=[a-z])", "*"),
    (rf", {SIMPLE}\);", ");"),
    (r"(?<=\w)\);", ", 0);"),
    (rf"(?<=\w\()({SIMPLE}), ({SIMPLE})(?=[,)])", r"\2, \1"),
    (r"return [^;]+;", "return;"),
    (r"return;", "return 0;"),
    (r"local64_set\(&(.*), (.*)\);", r"\1 = \2;"),
    (r"^\t(?:int|u64|u32|unsigned long) [\w, ]+;$", ""),
    (r"^\t(int|u64|u32) ", r"\tconst \1 "),
    (r"GENMASK(\w*)\((\d+), (\d+)\)", r"GENMASK\1(\3, \2)"),
    (r";$", ""),
    (r"\)(?=[; ]|$)", ""),
]


@dataclass(frozen=True)
class Edit:
    tree: Path
    path: str
    index: int
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.path}:{self.index + 1}"

    def mail(self, undo: bool = False) -> str:
        lines = (self.tree / self.path).read_text().split("\n")
        texts = ["\n".join(lines), "\n".join([*lines[: self.index], self.new, *lines[self.index + 1 :]])]
        with tempfile.NamedTemporaryFile("w") as before:
            before.write(texts[undo])
            before.flush()
            # Unlike difflib, diff names each hunk's function, as real mails do.
            command = ["diff", "-up", "--label", f"a/{self.path}", "--label", f"b/{self.path}", before.name, "-"]
            diff = subprocess.run(command, input=texts[not undo], capture_output=True, text=True, check=False).stdout
        return f"From 0 Mon Sep 17 00:00:00 2001\nSubject: [PATCH] {'Restore' if undo else 'Edit'} {self}\n\n---\n{diff}\n"


def code_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines inside functions, without those that hold comments or strings."""
    inside = False
    for index, line in enumerate(text.split("\n")):
        inside = line == "{" or (inside and not line.startswith("}"))
        if inside and not re.search(r'^\s*(\*|#)|/\*|//|"|\\$|BUILD_BUG', line):
            yield index, line


def sources_under(tree: Path, folder: str) -> list[str]:
    return [str(source.relative_to(tree)) for source in sorted((tree / folder).rglob("*.c"))]


def edits(tree: Path, paths: Iterable[str], rules: list[Rule], seed: int) -> Iterator[Edit]:
    """Every edit that the rules allow, in random order. The rules take turns."""
    by_rule: list[list[Edit]] = [[] for _ in rules]
    for path in paths:
        for index, line in code_lines((tree / path).read_text()):
            for found, (pattern, replacement) in zip(by_rule, rules, strict=True):
                if (new := re.sub(pattern, replacement, line, count=1)) != line:
                    found.append(Edit(tree, path, index, line, new))
    chance = random.Random(seed)
    for found in by_rule:
        chance.shuffle(found)
    return (edit for turn in itertools.zip_longest(*by_rule) for edit in turn if edit)
