"""`prove` on one thread, beside stock z3 on the queries that `emit smt2` prints."""
import json
import tempfile
from collections.abc import Iterator

from measure import PMUPROOF, Row, Run, fastest, run, total

Z3_LIMIT = 20


def z3_on(name: str, expected: str) -> Run:
    with tempfile.NamedTemporaryFile("w", suffix=".smt2") as query:
        query.write(run([PMUPROOF, "emit", "smt2", name]).output)
        query.flush()
        answer = run(["z3", query.name], limit=Z3_LIMIT)
    if not answer.timed_out and answer.output.strip() != ("unsat" if expected == "proved" else "sat"):
        raise RuntimeError(f"z3 disagrees on {name}: {answer.output}")
    return answer


def rows() -> Iterator[Row]:
    obligations = json.loads(run([PMUPROOF, "list", "--json"]).output)["obligations"]
    z3 = {one["name"]: z3_on(one["name"], one["expected"]) for one in obligations}
    finished = [name for name, answer in z3.items() if not answer.timed_out]
    yield Row(f"all {len(z3)} obligations", fastest([PMUPROOF, "prove", "--jobs", 1]),
              f"z3, {len(z3) - len(finished)} time-outs of {Z3_LIMIT} s", total(z3.values()), "20x")
    yield Row(f"the {len(finished)} that z3 finishes, a process each",
              total(run([PMUPROOF, "prove", name]) for name in finished),
              "z3", total(z3[name] for name in finished), "2x")
