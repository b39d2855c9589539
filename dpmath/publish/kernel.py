"""An IPython extension for the kernels that run the book: it typesets outputs for a phone as well."""

from collections.abc import Callable
from functools import partial
from typing import Any

from IPython.core.formatters import BaseFormatter

from ..proof.terms import Term
from ..proof.typeset import latex
from ..proof.typeset.styles import line_width
from . import collect_garbage_seldom
from .sources import BOTH_WIDTHS, NARROW, WIDE


class BothWidths(BaseFormatter):
    """Offers a term, or anything that shows itself as Markdown, with its lines broken for each width."""

    def __call__(self, shown: Any) -> dict[str, str] | None:
        typeset: Callable[[int], str]
        if isinstance(shown, Term):
            typeset = partial(_term, shown)
        elif type(shown).__module__.startswith("dpmath.") and hasattr(shown, "_repr_markdown_"):
            typeset = partial(_markdown, shown)
        else:
            return None
        return {str(width): typeset(width) for width in (WIDE, NARROW)}


def load_ipython_extension(shell: Any) -> None:
    """Called by ``%load_ext``."""
    collect_garbage_seldom()
    shell.display_formatter.formatters[BOTH_WIDTHS] = BothWidths()


def _term(term: Term, width: int) -> str:
    return f"$$\n{latex(term, width)}\n$$"


def _markdown(shown: Any, width: int) -> str:
    token = line_width.set(width)
    try:
        return shown._repr_markdown_()
    finally:
        line_width.reset(token)
