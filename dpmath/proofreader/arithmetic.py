"""A number that was worked out wrongly."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from math import log10

from dpmath.proof.readers.tex.nodes import Node
from dpmath.proof.verdict import Verdict
from dpmath.proofreader.edits import Edit
from dpmath.reader.senses import in_scientific_form

LEAST_SLACK, CANCELLATION = 0.03, 10
_EXACT = ("number", "add", "neg", "mul", "frac", "bracket", "pow", "sqrt", "factorial", "binom")


def is_worked_out(left: Node, right: Node) -> bool:
    """Whether plain arithmetic is said to give a decimal. A logarithm, of unknown base, is not plain."""
    digits = in_scientific_form(right)[0]
    return digits.op == "number" and "." in digits.text and all(part.op in _EXACT for part in left.parts)


def right_number(verdict: Verdict, left: Node, right: Node) -> Edit | None:
    """The value to as many places, unless rounding or another unit may account for the difference."""
    found, digits = verdict.counterexample, in_scientific_form(right)[0]
    values = (
        [each for each in (found.lhs, found.rhs) if isinstance(each, int | Fraction | Decimal)]
        if found
        else []
    )
    if len(values) < 2 or not digits.span or not all(1e-100 < each < 1e15 for each in values):
        return None
    decades = log10(ratio := float(values[0]) / float(values[1]))
    if abs(decades - 2 * round(decades / 2)) < log10(1 + _slack(left)):
        return None
    return Edit(*digits.span, f"{ratio * float(digits.text):.{len(digits.text.partition('.')[2])}f}")


def _slack(left: Node) -> float:
    """The relative error that comes of rounding its decimals. One with a single digit is taken for exact."""
    digits = (part.text.replace(".", "").lstrip("0") for part in left.parts if "." in part.text)
    errors = [0.5 / int(each) for each in digits if len(each) > 1]
    may_cancel = len(errors) > 1 and any(part.op == "neg" for part in left.parts)
    return max(LEAST_SLACK, sum(errors) * (CANCELLATION if may_cancel else 1))
