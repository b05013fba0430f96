"""`check` of new one-line patches to real files, beside one kernel compile of the file that each touches."""
from collections.abc import Iterator

import kernel
from measure import Row, Run

FILES = ["drivers/perf/cxl_pmu.c", "drivers/perf/dwc_pcie_pmu.c", "kernel/events/core.c", "arch/x86/kvm/pmu.c",
         *(f"arch/x86/events/{name}.c" for name in ("core", "rapl", "amd/ibs", "amd/uncore", "intel/core", "intel/ds",
                                                    "intel/uncore_snbep"))]
PATCHES_TO_EACH = 4


def median_row(work: str, pairs: list[tuple[Run, Run]]) -> Row:
    ours, compiled = sorted(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)[len(pairs) // 2]
    return Row(f"{work}, median of {len(pairs)}", ours, "one compile", compiled, "0.67x, or 1.5 compiles")


def rows() -> Iterator[Row]:
    with kernel.folder() as cache:
        yield Row("the first check, which prepares the tree", kernel.prepare(cache))
        compiles = kernel.kernel_compiles(*next(kernel.configs_in(cache)), FILES)
        timed = {path: [(kernel.check(cache, mail), compiles[path]) for mail in kernel.mutants([path], PATCHES_TO_EACH, 1)]
                 for path in FILES}
        later = [pair for pairs in timed.values() for pair in pairs[1:]]
        yield median_row("a file's first patch", [pairs[0] for pairs in timed.values()])
        yield median_row("its later patches", later)
        path, slowest = max(((path, ours) for path in FILES for ours, _ in timed[path]), key=lambda one: one[1].seconds)
        yield Row(f"the slowest, to {path}{', stopped' if slowest.timed_out else ''}", slowest)
        mail = kernel.mutants(FILES[:1], PATCHES_TO_EACH, 1)[0]
        for form in ("--json", "--sarif", "--reply"):
            yield Row(f"a patch seen before, {form}", kernel.check(cache, mail, form))
