"""`audit` of the whole tree on one thread, beside compiling the same files one after another."""
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import kernel
from measure import Row, Run, total

EDITED = "drivers/perf/cxl_pmu.c"


def rows() -> Iterator[Row]:
    with kernel.folder() as cache, kernel.folder() as copy:
        def audit(tree: Path) -> Run:
            return kernel.pmuproof(cache, "audit", "--tree", tree, "--json", "--jobs", 1)

        yield Row("the first audit, which prepares each configuration", audit(kernel.tree()))
        for entry in cache.glob("pmuproof/entries/*"):
            if entry.is_file():  # compiled files and their results; a prepared configuration is a folder
                entry.unlink()
        whole = audit(kernel.tree())
        files = {one["path"]: one["architecture"] for one in json.loads(whole.output)["files"]}
        compiles: dict[str, Run] = {}
        for architecture, config in kernel.configs_in(cache):
            if left := [path for path in files if files[path] == architecture and path not in compiles]:
                compiles |= kernel.kernel_compiles(architecture, config, left)
        yield Row(f"{len(files)} files", whole, f"compiling {len(compiles)} of them", total(compiles.values()),
                  "0.33x, or 3 compiles")

        shutil.copytree(kernel.tree(), copy, symlinks=True, dirs_exist_ok=True)
        (copy / EDITED).write_text((copy / EDITED).read_text().replace("new_cnt >= prev_cnt)", "new_cnt > prev_cnt)"))
        yield Row("again, after one edit", audit(copy), "the audit before", whole, "10x")
