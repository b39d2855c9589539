"""Verify many results at once, for ``dpmath verify`` and for the book."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import joblib

from ..proof.results import Result
from ..proof.verdict import CheckerBug, Verdict
from ..theory import results
from . import BookError, collect_garbage_seldom
from .caching import Memo
from .sources import fingerprint

# Below this, starting processes costs more than it saves.
_FEW = 24


@dataclass(frozen=True)
class Outcome:
    """What the checker said of one result, in a form that can be stored."""

    id: str
    title: str
    kind: str
    status: str
    required: str
    passed: bool
    scope: str
    assumes: list[str]
    depends_on: list[str]
    axioms: list[str]
    code: list[str]
    counterexample: str | None
    failed_step: int | None
    report: str


def require_known(name: str, own: Iterable[str] = ()) -> None:
    """Refuse an id that no result has, suggesting the nearest ones."""
    if name not in (ids := [*own, *results]):
        near = [known for known in ids if known.startswith(f"{name}.")]
        near = near or difflib.get_close_matches(name, ids)
        advice = f" Did you mean {', '.join(near)}?" if near else ""
        raise BookError(f"There is no result with the id {name!r}.{advice}")


def verify(names: Iterable[str]) -> list[Outcome]:
    """Verify the named results, on every core if there are many."""
    names = list(dict.fromkeys(names))
    for name in names:
        require_known(name)
    needed, alone = _with_all_they_use(names), {}
    if len(needed) >= _FEW:
        # Each is judged once, as if what it uses were proved. That stands where all that it uses passes.
        with suppress(CheckerBug):
            alone = {
                each.id: each for each in joblib.Parallel(n_jobs=-1)(map(joblib.delayed(_alone), needed))
            }
    passing = {name for name, each in alone.items() if each.passed and each.status != "checked"}
    return [
        alone[name]
        if len(passing) == len(needed) or passing.issuperset(_with_all_they_use([name]))
        else _outcome(results[name], results[name].verify())
        for name in names
    ]


def _with_all_they_use(names: list[str]) -> list[str]:
    found, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += results[name].depends_on
    return [name for name in results if name in found]


def verify_with_own(names: Iterable[str], own: Mapping[str, Result]) -> list[Outcome]:
    """Verify results of the reader's own, or the book's where the reader has none of that id."""
    names = list(dict.fromkeys(names))
    for name in names:
        require_known(name, own)
    outcomes = {outcome.id: outcome for outcome in verify(name for name in names if name not in own)}
    return [_outcome(own[name], own[name].verify()) if name in own else outcomes[name] for name in names]


def verify_for_publication(names: Sequence[str], cache: Path) -> dict[str, Outcome]:
    """Verify whatever this very code has not verified before, and refuse any result that falls short."""
    memo = Memo(cache / "verdicts.json", fingerprint())
    outcomes = {fields["id"]: Outcome(**fields) for fields in memo.recall() or []}
    outcomes |= {outcome.id: outcome for outcome in verify(name for name in names if name not in outcomes)}
    if failed := [outcome for outcome in outcomes.values() if not outcome.passed]:
        raise BookError(describe_failures(failed))
    memo.keep([asdict(outcome) for outcome in outcomes.values()])
    return {name: outcomes[name] for name in names}


def describe_failures(failed: Iterable[Outcome]) -> str:
    """Each failure with the checker's report, which holds the counterexample if there is one."""
    return "\n\n".join(
        f"{outcome.id} must be {outcome.required}, but is {outcome.status}:\n{outcome.report}"
        for outcome in sorted(failed, key=lambda outcome: outcome.status != "refuted")
    )


def _alone(name: str) -> Outcome:
    collect_garbage_seldom()
    return _outcome(results[name], results[name]._verdict_alone())


def _outcome(result: Result, verdict: Verdict) -> Outcome:
    name = result.id
    return Outcome(
        id=name,
        title=result.title,
        kind=result.kind,
        status=str(verdict.status),
        required=str(result.required),
        passed=verdict.meets(result.required),
        scope=verdict.scope,
        assumes=list(result.assumes),
        depends_on=list(result.depends_on),
        axioms=[axiom for axiom in verdict.rests_on if axiom != name],
        code=list(result.code),
        counterexample=str(verdict.counterexample) if verdict.counterexample else None,
        failed_step=verdict.failed_step,
        report=str(verdict),
    )
