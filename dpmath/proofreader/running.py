"""From a text or a file to a report."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from dpmath.language import mark
from dpmath.proof.readers.tex.chains import STEPS
from dpmath.proofreader.documents import Document, with_inputs
from dpmath.proofreader.findings import Finding
from dpmath.proofreader.reports import Report
from dpmath.proofreader.statements import Page
from dpmath.proofreader.steps import Judge
from dpmath.reader.givens import conditions_in
from dpmath.reader.strings import require_raw

SUFFIXES = (".md", ".markdown", ".mdx", ".rmd", ".qmd", ".tex", ".rnw", ".rst", ".ipynb", ".txt")
Progress = Callable[[int, int], object]


def proofread(
    source: str | os.PathLike[str],
    *,
    assume: str | Iterable[str] = (),
    macros: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Report:
    r"""Check every ``=`` and ``∝`` of a document, and find the lines that are wrong.

    Parameters
    ----------
    source : text or path
        Markdown, TeX, reStructuredText, a notebook or plain text, with its formulas in LaTeX.
        A string of one line that ends like such a file's name is a path. Files that it reads in with
        ``\input`` are checked too, if they lie within its folder.
    assume : LaTeX or list of LaTeX
        What the document takes for granted without a formula, such as ``r"\sum_{i=1}^n p_i = 1"``.
    macros : path, optional
        A file that declares the document's macros, if the document does not read it in itself.
    progress : callable, optional
        It is called after each step, with the number of the file's steps that are done and their total.

    Returns
    -------
    Report

    Examples
    --------
    >>> report = proofread(r"$$ x (a + b)^2 = x (a + b)(a + b) = x a^2 + x a b + x b^2 $$")
    >>> [each.status for each in report]
    ['proved', 'refuted']
    >>> report.wrong[0].repair
    '2 x a b'
    """
    if isinstance(source, str) and ("\n" in source or not source.lower().endswith(SUFFIXES)):
        require_raw(source)
        main = Document(source.removeprefix("\ufeff").replace("\r\n", "\n"))
    else:
        main = Document.at(Path(source).expanduser())
    documents, remarks = with_inputs(main, Path(macros).expanduser() if macros else None)
    assumed = [assume] if isinstance(assume, str) else list(assume)
    findings = (each for document in documents for each in findings_in(document, assumed, progress))
    remarks += [remark for document in documents for remark in _assumptions(document)[1]]
    return Report(tuple(findings), tuple(remarks))


def findings_in(
    document: Document, assumed: Sequence[str] = (), progress: Progress | None = None
) -> Iterator[Finding]:
    page = Page(document, document.macros, [*assumed, *_assumptions(document)[0]])
    sides = {
        sign: ((left.start, left.end), (right.start, right.end))
        for statement in page.statements
        for sign, (left, right) in zip(statement.signs, pairwise(statement.sides), strict=True)
    }
    total = sum(sign.text in STEPS for statement in page.statements for sign in statement.signs)
    for done, judged in enumerate(Judge(page).judgements(), 1):
        yield Finding.of(judged, document, *sides[judged.sign])
        if progress:
            progress(done, total)


def _assumptions(document: Document) -> tuple[list[str], list[str]]:
    """Those that can be read, and a remark on each of the others."""
    readable, remarks = [], []
    for offset, latex in document.assumptions():
        try:
            list(conditions_in(latex))
        except ValueError as error:
            place = f"{document.name}:{document.place(offset)[1]}"
            remarks.append(mark("{place}: this assumption was not used: {cause}", place=place, cause=error))
        else:
            readable.append(latex)
    return readable, remarks
