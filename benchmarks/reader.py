"""The reader's checker on the test corpus, beside SymPy's ``simplify`` and ``equals``.

SymPy is given the identities that are typed in SymPy, each in a process of its own with the same time limit.
"""

import multiprocessing
import statistics
import time
from collections import Counter

import sympy

import dpmath as dp
from benchmarks.timing import Row, report
from tests.reader.corpus import CORPUS, IN_SYMPY, Identity

LIMIT = 10


def by_simplify(identity: Identity) -> bool | None:
    """Zero means true. Anything else counts as a claim that it is false."""
    difference = sympy.simplify((identity.lhs - identity.rhs).doit())
    return bool(difference == 0 or getattr(difference, "is_ZeroMatrix", False))


def by_equals(identity: Identity) -> bool | None:
    return sympy.sympify(identity.lhs).equals(sympy.sympify(identity.rhs))


def answer(method, index: int) -> bool | None:
    try:
        return method(IN_SYMPY[index])
    except Exception:  # a crash is no answer
        return None


def peer_answers(method) -> list[bool | None]:
    answers = []
    for index in range(len(IN_SYMPY)):
        with multiprocessing.Pool(1) as pool:
            try:
                answers.append(pool.apply_async(answer, (method, index)).get(LIMIT))
            except multiprocessing.TimeoutError:
                answers.append(None)
    return answers


def tally(name: str, answers: list[bool | None]) -> None:
    counts = Counter(
        "no answer" if given is None else "right" if given == identity.true else f"wrongly {given}".lower()
        for identity, given in zip(IN_SYMPY, answers, strict=False)
    )
    print(f"{name:10} of {len(IN_SYMPY)} in SymPy: {dict(counts)}")


def measure() -> list[bool | None]:
    """Report on dp.check, and give its answers."""
    verdicts, seconds = [], []
    for identity in CORPUS:
        start = time.process_time()
        verdicts.append(dp.check(identity.lhs, identity.rhs, identity.given))
        seconds.append(time.process_time() - start)
    statuses = [verdict.status for verdict in verdicts]
    answers = [{"proved": True, "checked": True, "refuted": False}.get(status) for status in statuses]
    right = [given == identity.true for identity, given in zip(CORPUS, answers, strict=True)]
    proved = [status == "proved" for identity, status in zip(CORPUS, statuses, strict=True) if identity.true]
    slips = [verdict for identity, verdict in zip(CORPUS, verdicts, strict=True) if not identity.true]
    repaired = [verdict.repair is not None for verdict in slips]
    report(
        f"dp.check on {len(CORPUS)} identities, {len(proved)} of them true",
        [
            Row("right verdict", 100 * statistics.mean(right), "%", at_least=98),
            Row("true ones proved", 100 * statistics.mean(proved), "%", at_least=80),
            Row("slips repaired", 100 * statistics.mean(repaired), "%", at_least=70),
            Row("median call", statistics.median(seconds), "s", at_most=0.5),
            Row("slowest call", max(seconds), "s", at_most=LIMIT),
        ],
    )
    return answers


def main() -> None:
    tally("dp.check", measure())
    tally("simplify", peer_answers(by_simplify))
    tally("equals", peer_answers(by_equals))


if __name__ == "__main__":
    main()
