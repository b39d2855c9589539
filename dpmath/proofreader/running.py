"""From a text or a file to a report."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from dpmath.proof.readers.tex.macros import declared_in
from dpmath.proofreader.documents import Document, text_of
from dpmath.proofreader.reports import Finding, Report
from dpmath.proofreader.statements import Page
from dpmath.proofreader.steps import Judge
from dpmath.reader.typed import require_raw

_SUFFIXES = (".md", ".markdown", ".rmd", ".qmd", ".tex", ".rst", ".ipynb", ".txt")


def proofread(
    source: str | os.PathLike[str],
    *,
    assume: str | Iterable[str] = (),
    macros: str | os.PathLike[str] | None = None,
) -> Report:
    r"""Check every ``=`` and ``∝`` of a document, and find the lines that are wrong.

    Parameters
    ----------
    source : text or path
        Markdown, TeX, reStructuredText, a notebook or plain text, with its formulas in LaTeX.
        A string of one line that ends like such a file's name is a path.
    assume : LaTeX or list of LaTeX
        What the document takes for granted without a formula, such as ``r"\sum_{i=1}^n p_i = 1"``.
    macros : path, optional
        A file that declares the document's macros, if the document does not read it in itself.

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
    if isinstance(source, str) and ("\n" in source or not source.lower().endswith(_SUFFIXES)):
        require_raw(source)
        document = Document(source.removeprefix("\ufeff").replace("\r\n", "\n"))
    else:
        document = Document.at(Path(source).expanduser())
    texts = [*([text_of(Path(macros).expanduser())] if macros else []), *document.inputs(), document.text]
    declared = {name: macro for text in texts for name, macro in declared_in(text).items()}
    assumed = [*([assume] if isinstance(assume, str) else assume), *document.assumptions()]
    judgements = Judge(Page(document, declared, assumed)).judgements()
    return Report(tuple(Finding.of(each, document) for each in judgements))
