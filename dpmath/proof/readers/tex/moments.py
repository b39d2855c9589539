"""Moments as some schools write them: EX² for E(X²), and DX or D(X) for the variance."""

from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile, zip_longest

from dpmath.proof.readers.tex.nodes import Node, head_of

_MEANS = {"E", r"\mathrm{E}", r"\mathbb{E}"}
_VARIANCES = {"D", r"\mathrm{D}", r"\mathbb{D}"}
_RANDOM = {*"XYZ", r"\xi", r"\bar{X}", r"\bar{Y}"}


def moments_among(runs: Iterable[Node]) -> set[str]:
    """The letters that never have a value of their own, as a matrix E or a dimension D would."""
    found = _MEANS | _VARIANCES
    for run in runs:
        for item, following in zip_longest(run.args, run.args[1:]):
            base = item.args[0] if item.op in ("pow", "transpose") else item
            if base.text in found and not (following and _may_take(item, following)):
                found.remove(base.text)
    return found


def with_moments_bracketed(items: Sequence[Node], moments: Collection[str]) -> Sequence[Node]:
    """With brackets round the random variables that follow one of the `moments`, and Var for D."""
    for at, item in enumerate(items):
        if item.op == "name" and item.text in moments and items[at + 1 :]:
            head = Node("name", text=r"\mathrm{Var}", span=item.span) if item.text in _VARIANCES else item
            taken = list(takewhile(_is_random, items[at + 1 :]))
            bracket = [Node("bracket", Node("run", *taken))] * bool(taken)
            return [
                *items[:at],
                head,
                *bracket,
                *with_moments_bracketed(items[at + 1 + len(taken) :], moments),
            ]
    return items


def _may_take(item: Node, following: Node) -> bool:
    if item.op == "name" and _is_random(following):
        return True
    is_bracket = (following.args[0] if following.op == "pow" else following).op == "bracket"
    if not _VARIANCES.isdisjoint(item.letters):  # D(P ‖ Q) is a divergence
        is_plain = item.op == "name" and all(part.op != "list" for part in following.parts)
        return is_bracket and is_plain and not _RANDOM.isdisjoint(following.letters)
    return is_bracket and item.op != "transpose"


def _is_random(item: Node) -> bool:
    return head_of(item.args[0] if item.op == "pow" and item.args[1].op == "run" else item) in _RANDOM
