"""Printing terms as they were written, in plain text and in TeX."""

from math import inf

from dpmath.proof.terms import Term
from dpmath.proof.typeset.lines import lines_of, stacked
from dpmath.proof.typeset.tex import TexPrinter
from dpmath.proof.typeset.text import TextPrinter

__all__ = ["latex", "plain"]


def plain(term: Term) -> str:
    """A term as one line of plain text.

    >>> from dpmath.proof.terms.constructors import Gamma, real
    >>> print(plain(Gamma(real("alpha") + 1) / 2))
    Γ(α + 1)/2
    """
    return TextPrinter([term]).show(term).text


def latex(term: Term, width: float | None = None) -> str:
    r"""A term in TeX, broken into lines of at most `width` ems if that is given.

    >>> from dpmath.proof.terms.constructors import Gamma, real
    >>> print(latex(Gamma(real("alpha") + 1) / 2))
    \frac{\Gamma(\alpha + 1)}{2}
    """
    return stacked(lines_of(TexPrinter([term]).show(term), width or inf))
