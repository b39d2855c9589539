"""``dpmath check`` on many files: each once, on every core, with its progress shown on a terminal."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from .language import current, tr, using
from .proofreader import Report, proofread
from .proofreader.documents import Document, UnreadableFile, with_inputs
from .proofreader.findings import printable
from .publish import collect_garbage_seldom

_FEW = 6  # below this, starting processes costs more than it saves


def proofread_files(
    paths: Sequence[Path], assume: list[str], macros: Path | None
) -> tuple[Report, list[str]]:
    """One report on them all, and why some could not be read."""
    paths = _outermost(paths) if len(paths) > 1 else paths
    one = partial(_outcome, assume=assume, macros=macros, language=current())
    outcomes: Iterable[Report | str] = (one(path, progress=_show_steps) for path in paths)
    if len(paths) >= _FEW:
        import joblib

        outcomes = joblib.Parallel(n_jobs=-1, return_as="generator")(map(joblib.delayed(one), paths))
    done: list[Report | str] = []
    try:
        for outcome in outcomes:
            done.append(outcome)
            _show(tr("{done} of {total} files", done=len(done), total=len(paths)))
    finally:
        _show("")
    reports = [each for each in done if isinstance(each, Report)]
    remarks = dict.fromkeys(printable(remark) for each in reports for remark in each.remarks)
    report = Report(tuple(finding for each in reports for finding in each), tuple(remarks))
    return report, list(dict.fromkeys(printable(each) for each in done if isinstance(each, str)))


def _outcome(
    path: Path,
    assume: list[str],
    macros: Path | None,
    language: str,
    progress: Callable[[int, int], None] | None = None,
) -> Report | str:
    collect_garbage_seldom()
    try:
        with using(language):
            return proofread(path, assume=assume, macros=macros, progress=progress)
    except ValueError as error:
        return str(error)


def _outermost(paths: Sequence[Path]) -> list[Path]:
    """Without those that another reads in: they are checked with it, and so with its macros."""
    kept: dict[str, Path] = {}
    covered: set[str] = set()
    for path in paths:
        if (real := os.path.realpath(path)) not in covered:
            inner = {real}
            with suppress(UnreadableFile):
                inner |= {os.path.realpath(each.name) for each in with_inputs(Document.at(path))[0]}
            kept = {name: each for name, each in kept.items() if name not in inner} | {real: path}
            covered |= inner
    return list(kept.values())


def _show_steps(done: int, total: int) -> None:
    _show(tr("{done} of {total} steps", done=done, total=total))


def _show(status: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{status:30}\r", end="", file=sys.stderr, flush=True)
