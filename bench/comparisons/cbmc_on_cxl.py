"""`check` of a new patch to the real CXL driver's read, beside CBMC with a harness for one of the same claims."""
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import kernel
from driver_edits import REWRITES, edits
from measure import NO_CBMC, ROOT, Row, Run, fastest, run

DRIVER = "drivers/perf/cxl_pmu.c"
# The quickest that we found; with its standard checks CBMC takes longer.
OPTIONS = ["--function", "harness", "--unwind", "2", "--drop-unused-functions", "--no-standard-checks",
           "--undefined-shift-check", "--unwinding-assertions"]


def by_cbmc(cache: Path) -> tuple[Run, Run]:
    """From the preprocessed text, and from the parsed one."""
    with kernel.folder() as work, kernel.kbuild_commands(*next(kernel.configs_in(cache)), [DRIVER]) as commands:
        text, parsed = work / "harness.i", work / "harness.goto"
        run([*commands[DRIVER][:-3], "-E", "-w", f"-I{kernel.tree()}", "-o", text, ROOT / "bench" / "cxl_harness.c"])
        text.write_text(text.read_text().replace("const __auto_type", "__auto_type"))  # which CBMC cannot parse
        run(["goto-cc", "-c", text, "-o", parsed])
        return fastest(["cbmc", text, *OPTIONS]), fastest(["cbmc", parsed, *OPTIONS])


def rows() -> Iterator[Row]:
    mail = next(edit for edit in edits(kernel.tree(), [DRIVER], REWRITES, 0) if "new_cnt - prev_cnt" in edit.old).mail()
    with kernel.folder() as prepared:
        kernel.prepare(prepared)
        runs = []
        for _ in range(3):
            with kernel.folder(prepared) as cache:
                runs.append(kernel.check(cache, mail, "--json"))
        ours = min(runs, key=lambda one: one.seconds)
        if json.loads(ours.output)["patches"][0]["behaviour"] != "same":
            raise RuntimeError(f"check does not prove the patch: {ours.output}")
        if not (shutil.which("cbmc") and shutil.which("goto-cc")):
            yield Row("the file's first patch", ours, NO_CBMC)
            return
        whole, once_parsed = by_cbmc(prepared)
    yield Row("the file's first patch", ours, "cbmc", whole, "15x")
    yield Row("the same", ours, "cbmc, once parsed", once_parsed, "2x")
