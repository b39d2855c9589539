"""What the form of an equation says of its role: whether it names, constrains or works something out."""

from collections.abc import Sequence

from dpmath.proof.readers.tex.nodes import (
    Node,
    arguments_of,
    head_of,
    is_symbol,
    number,
    unbracketed,
    without_brackets,
)
from dpmath.proof.readers.tex.usage import Usage, moment_of
from dpmath.proofreader.alarms import FEWEST_PARTS
from dpmath.reader.interpreting import Interpretation
from dpmath.reader.premises.events import is_an_inequality
from dpmath.reader.premises.laws import is_a_law, is_dirichlet
from dpmath.reader.premises.pieces import is_unknown_call, outline, pieces
from dpmath.reader.premises.probability import is_known_at
from dpmath.reader.premises.search import CONVENTION, Rewriting
from dpmath.reader.vocabulary import is_known

_OPERATIONS = ("over", "integral", "derivative", "binom", "factorial")


def is_a_name(side: Node) -> bool:
    """A symbol or an unknown function, which the step may be defining."""
    return is_symbol(side) or (is_unknown_call(side) and not (is_a_law(side) or is_dirichlet(side)))


def names(side: Node, other: Node) -> bool:
    """Whether it may be a name for the other side, which π is not, nor a symbol that stands in that."""
    is_a_chance = side.op == "call" and is_an_inequality(side.args[1])
    return is_a_name(side) and not is_a_chance and not pieces(side) <= pieces(other)


def only_repeats(sides: Sequence[Node], rewriting: Rewriting) -> bool:
    """Whether the sides are one and the same formula, once a premise is put for one of them."""
    left, right = map(without_brackets, rewriting.sides)
    return left == right and len(rewriting.moves) < 2 and all(move.named in sides for move in rewriting.moves)


def names_its_square(one: Interpretation) -> bool:
    """As s² = … does, which would hold only by taking it for granted."""
    usual = (move.named for move in one.rewriting.moves if move.cost == CONVENTION)
    return any(each and Node("pow", each, number(2)) == one.sides[0] for each in usual)


def is_a_normaliser(side: Node) -> bool:
    """As C, Z_{post} or C(ν, Λ) is. These are defined anew for each case."""
    head = side.args[0] if side.op == "call" and len(arguments_of(side)) > 1 else side
    return head_of(head) in ("c", "C", "K", "Z") and (not head.args or Usage.is_worded(head))


def is_an_update(left: Node, right: Node) -> bool:
    """As n = n + 1 and w_t = w_{t−1} − g are."""
    terms = Node("", *(right.args if right.op == "add" else ()))
    earlier = (each for each in terms.symbols if head_of(each) == head_of(left))
    return is_symbol(left) and any(each == left or _is_a_step_away(each, left) for each in earlier)


def _is_a_step_away(one: Node, other: Node) -> bool:
    return one.letters == other.letters and any(part.op == "add" for part in (*one.parts, *other.parts))


def goes_on_calculating(before: Sequence[Node], left: Node, right: Node) -> bool:
    """Whether a step within a chain is meant to hold in general, and gives no name or value to anything."""
    # A chain that holds a bare number, as 0 = f = g does, is about a special case.
    is_general = all(each.letters for each in before) or not left.letters
    gives_a_value = is_a_name(left) and not right.letters  # as β = ν = 2 does
    is_a_definition = gives_a_value or _shows_its_arguments(before[-1:], left) or names(right, left)
    return is_general and not is_a_definition and not _opens_with_a_constraint(before, left)


def _opens_with_a_constraint(before: Sequence[Node], side: Node) -> bool:
    """As v = |v| does, or A = Aᵀ: what follows is true only of such a v or A."""
    return len(before) == 1 and is_symbol(before[0]) and pieces(side) == set(before)


def _shows_its_arguments(before: Sequence[Node], side: Node) -> bool:
    """As the second side of α = α(x) does."""
    return len(side.args) == 2 and side.op in ("mul", "call") and side.args[0] in filter(is_symbol, before)


def may_be_another_root(equation: Sequence[Node], left: Node, right: Node) -> bool:
    is_squared = Node("pow", left, number(2)) in Node("", *equation).parts
    return is_squared or any(part.op == "sqrt" for part in right.parts)


def is_a_claim(one: Interpretation) -> bool:
    """Whether an equation is meant as an identity, however short it is."""
    is_as_it_stands = not (one.rewriting.moves or one.lonely or any(map(is_symbol, one.sides)))
    return (one.is_transparent and is_as_it_stands) or is_closed(one) or _is_a_computation(one)


def _is_a_computation(one: Interpretation) -> bool:
    """Whether its left side has a value without the page's equations, as a derivative or Var(X) has."""
    left, right = one.sides
    if left.op == "at" and left.args[2].op == "derivative" and is_symbol(left.args[1]):  # f′(x)
        left = Node("derivative", left.args[1], left.args[2].args[1])
        if left.args[0].text.startswith(r"\hat"):
            return False
    if left.op == "derivative":
        # In dL(λ̂)/dλ the derivative is taken first, and the estimate put in after.
        is_at_an_estimate = rf"\hat{{{left.args[0].text}}}" in left.letters
        return (
            bool(right.letters)
            and not is_at_an_estimate
            and one.lonely.isdisjoint(outline(one.rewriting.sides[1]))
        )
    is_operated = left.op in ("integral", "apply", "binom") or bool(moment_of(left))
    is_bare = all(move.cost == CONVENTION for move in one.rewriting.moves) and not one.lonely
    return is_operated and is_bare and len(right.parts) > FEWEST_PARTS // 2


def is_closed(one: Interpretation) -> bool:
    """Whether it works out a series, an integral, a derivative, a special function or a law's moment.

    Nothing in it is unknown, and it is not set to a number in order to be solved.
    """
    left = unbracketed(one.sides[0])
    is_special = left.op == "call" and is_known(left) and not is_known_at(left, arguments_of(left)[:1])
    is_operated = is_special or left.op in _OPERATIONS or bool(moment_of(left))
    is_known_throughout = one.is_transparent and not any(each.sort.takes for each in one.lhs.free)
    is_bare = all(move.cost == CONVENTION for move in one.rewriting.moves) and one.rhs.free <= one.lhs.free
    is_set = bool(one.lhs.free) and not one.rhs.free and not one.cancels
    return is_operated and is_known_throughout and is_bare and not is_set
