"""What a sign may mean beside plain equality: up to a constant, at the same optimum, or when rounded."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from dpmath.proof.readers.tex.meaning import signature
from dpmath.proof.readers.tex.nodes import (
    NOTHING,
    Node,
    arguments_of,
    bracketed,
    head_of,
    is_symbol,
    name,
    number,
    substituted,
    unbracketed,
)
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.usage import stem
from dpmath.reader.premises.pieces import pieces
from dpmath.reader.vocabulary import is_known

_CONSTANTS = {"const", "constant", "constants", "Const", "cst", "定数"}


class Sense(NamedTuple):
    """Two formulas that must be equal, or `proportional` in the `variables`."""

    left: Node
    right: Node
    proportional: bool
    variables: tuple[Node, ...]


def as_meant(asked: Sense, reading: Reading, is_a_logarithm: bool = False) -> Sense:
    left, right = map(unbracketed, asked[:2])
    if left.op == right.op == "optimum" and _have_one_domain(left, right):
        return _at_an_optimum(left, right, reading)
    if not asked.proportional and _is_a_number(left) and _is_a_number(right) and _decimals_in(left, right):
        return _up_to_rounding(asked, reading)
    if not asked.proportional and (parameters := _as_parameters(left, right, reading)):
        return asked._replace(left=parameters[0], right=parameters[1])
    if slopes := _as_antiderivatives(left, right, reading):
        return asked._replace(left=slopes[0], right=slopes[1])
    is_a_logarithm |= any(part.text in ("log", "ln") for side in (left, right) for part in side.parts)
    terms = (term for side in (left, right) for term in _terms(side))
    constants = [term for term in terms if _is_constant(term, asked, reading, is_a_logarithm)]
    if constants or (
        asked.proportional and is_a_logarithm and reading.choose("∝", "", "∝ is read as + const")
    ):
        sides = [substituted(side, dict.fromkeys(constants, number(0))) for side in (left, right)]
        left, right = (Node("apply", side, NOTHING, text="exp") for side in sides)
        return Sense(left, right, True, asked.variables)
    if factors := _constant_factors(left, right, asked.variables):
        for factor in factors:
            reading.remark(f"{factor} is any constant")
        left, right = (substituted(side, dict.fromkeys(factors, number(1))) for side in (left, right))
        return Sense(left, right, True, asked.variables)
    return asked


def _as_parameters(left: Node, right: Node, reading: Reading) -> list[Node]:
    """The parameters in which two densities of one name differ. A singular covariance has no density."""
    if not (left.op == right.op == "call" and signature(left) == signature(right) and is_known(left)):
        return []
    (point, *others) = zip(arguments_of(left), arguments_of(right), strict=True)
    pairs = [pair for pair in others if pair[0] != pair[1]]
    has_labels = any(each.op == "event" for pair in pairs for each in pair)
    if ";" not in signature(left)[1] or point[0] != point[1] or not 0 < len(pairs) <= 2 or has_labels:
        return []
    if reading.choose("parameters", "the parameters of the two distributions are compared", ""):
        return []
    return [
        each[0] if len(each) == 1 else Node("matrix", Node("row", *each)) for each in zip(*pairs, strict=True)
    ]


def _as_antiderivatives(left: Node, right: Node, reading: Reading) -> list[Node]:
    """The derivatives of both sides, if an integral has no limits and its variable stands outside it too."""
    whole = Node("", left, right)
    bare = {part.args[0] for part in whole.parts if _is_indefinite(part)}
    if (
        len(bare) != 1
        or not bare <= pieces(whole)
        or any(part.op in ("call", "angle") for part in whole.parts)
    ):
        return []
    (variable,) = bare

    def slope(node: Node) -> Node:
        moving = [each for each in node.args if variable in each.parts]
        if _is_indefinite(node):
            return Node("bracket", node.args[-1])
        if node.op != "add" and not any(map(_is_indefinite, node.parts)):
            return Node("derivative", variable, bracketed(node)) if variable in node.parts else number(0)
        if node.op in ("add", "neg", "bracket"):
            return node.mapped(slope)
        return node.mapped(lambda arg: slope(arg) if node.op == "mul" and [arg] == moving else arg)

    slopes = [slope(left), slope(right)]
    is_clear = variable.op == "name" and not any(map(_is_indefinite, Node("", *slopes).parts))
    remark = "an integral with no limits is an antiderivative, so the sides are differentiated"
    return slopes if is_clear and not reading.choose("antiderivative", remark, "") else []


def _is_indefinite(node: Node) -> bool:
    return node.op == "integral" and node.args[1] == node.args[2] == NOTHING


def _terms(side: Node) -> list[Node]:
    return [each.args[0] if each.op == "neg" else each for each in side.args] if side.op == "add" else []


def _is_constant(term: Node, asked: Sense, reading: Reading, is_a_logarithm: bool) -> bool:
    if term.op == "dots":  # in a log density, the terms that are left out lack its variables
        return is_a_logarithm and bool(asked.variables)
    if not is_symbol(term) or stem(head_of(term)) in _CONSTANTS:
        return is_symbol(term)
    is_alone = all(side.parts.count(term) == _terms(unbracketed(side)).count(term) for side in asked[:2])
    may_be = stem(head_of(term)) in ("C", "c") and is_alone and (is_a_logarithm or term.text == "C")
    is_lonely = sum(term in side.parts for side in asked[:2]) == 1
    remarks = {True: f"{term} is any constant", False: ""}
    return may_be and reading.pick("constant", {each: remarks[each] for each in (is_lonely, not is_lonely)})


def _constant_factors(left: Node, right: Node, variables: tuple[Node, ...]) -> list[Node]:
    """As in const · f(x) and exp(f(x) + const), or in the densities C(a) f(x) and f(x)/Z, with C or Z new."""
    whole = Node("", left, right)

    def is_constant(each: Node) -> bool:
        is_new = bool(variables) and set(variables).isdisjoint(each.parts) and whole.parts.count(each) == 1
        if each.op == "call":  # C(a) is the constant for a, and for no other parameter
            is_new &= all(whole.parts.count(symbol) > 1 for symbol in each.symbols)
        letter = stem(head_of(each.args[0] if each.op == "call" else each))
        is_left_out = each.op == "dots" and bool(variables)
        return is_left_out or letter in _CONSTANTS or (is_new and letter in ("C", "c", "Z"))

    return list(filter(is_constant, (*_factors(left), *_factors(right))))


def _factors(side: Node) -> Iterator[Node]:
    """The symbols and calls that only scale it."""
    if side.op in ("mul", "frac", "bracket"):
        yield from (each for arg in side.args for each in _factors(arg))
    elif side.op == "apply" and side.text == "exp":
        yield from (
            each for each in _terms(unbracketed(side.args[0])) if is_symbol(each) or each.op == "dots"
        )
    elif is_symbol(side) or side.op == "call":
        yield side


def _have_one_domain(left: Node, right: Node) -> bool:
    """It may be written under one of the two optima only."""
    return left.args[0] == right.args[0] and len({left.args[1], right.args[1]} - {NOTHING}) < 2


def _at_an_optimum(left: Node, right: Node, reading: Reading) -> Sense:
    """A maximum stays where it is if a constant is added, a positive factor is, or the logarithm is taken."""
    bodies, variables = [left.args[-1], right.args[-1]], tuple(left.args[0].symbols)
    if not left.text.startswith("arg") or not variables:
        left, right = bodies if left.text == right.text else (left, right)
        return Sense(left, right, False, ())
    logs = [sum(part.text in ("log", "ln") for part in body.parts) for body in bodies]
    order = [None, 0, 1] if bool(logs[0]) == bool(logs[1]) else [int(logs[0] > 0), None]
    if (logged := reading.pick("optimum", dict.fromkeys(order, ""))) is not None:
        bodies[logged] = Node("apply", bodies[logged], NOTHING, text="log")
    reading.remark("the two have their optimum at the same place, since their changes are proportional")
    elsewhere = {name(head_of(each)): name(f"{{{head_of(each)}}}^{{*}}") for each in variables}
    changes = [
        Node("add", bracketed(each), Node("neg", bracketed(substituted(each, elsewhere)))) for each in bodies
    ]
    return Sense(
        changes[0], changes[1] if left.text == right.text else Node("neg", changes[1]), True, variables
    )


def _is_a_number(side: Node) -> bool:
    return not pieces(side) and side.op != "verbatim"


def _decimals_in(left: Node, right: Node) -> list[str]:
    """The decimal numbers that stand on one side only."""
    return [part.text for part in {*left.parts} ^ {*right.parts} if part.op == "number" and "." in part.text]


def may_be_rounded(sense: Sense) -> bool:
    """Whether formulas in symbols may differ only because a number in them was rounded."""
    is_numerical = sense.left.op == "indicator" or (_is_a_number(sense.left) and _is_a_number(sense.right))
    return not is_numerical and any(len(each) > 3 for each in _decimals_in(sense.left, sense.right))


def in_scientific_form(side: Node) -> tuple[Node, Node]:
    """The 3.2 and the 10⁻⁵ of 3.2 × 10⁻⁵, and for anything else itself and 1."""
    side = unbracketed(side)
    is_scaled = side.op == "mul" and [each.op for each in side.args] == ["number", "pow"]
    return (
        (side.args[0], side.args[1])
        if is_scaled and side.args[1].args[0] == number(10)
        else (side, number(1))
    )


def _up_to_rounding(asked: Sense, reading: Reading) -> Sense:
    """The sides may differ by a unit in the last place of a decimal that is not exact."""
    if not reading.choose("rounding", "", "its decimals are rounded"):
        return asked
    left, right = map(bracketed, asked[:2])
    plain = next((part for part in right.parts if part.op not in ("bracket", "neg", "percent")), right)
    digits, scale = in_scientific_form(plain)
    if digits.op == "number":
        places = len(digits.text.partition(".")[2]) + 2 * any(part.op == "percent" for part in right.parts)
        slack = Node("frac", scale, number(10**places))
    else:
        counts = [len(each.replace(".", "").lstrip("0")) for each in _decimals_in(left, right)]
        slack = Node(
            "frac",
            Node("abs", left),
            number(10 ** (min((each for each in counts if each > 2), default=3) - 1)),
        )
    is_near = Node("event", Node("abs", Node("add", left, Node("neg", right))), slack, text="<")
    return asked._replace(left=Node("indicator", is_near), right=number(1))
