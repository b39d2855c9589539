"""Signs that a step which fails may be right all the same, by something that the page leaves unsaid."""

from collections.abc import Iterator
from itertools import pairwise

from dpmath.proof.readers.tex.naming import SIZE_LETTERS
from dpmath.proof.readers.tex.nodes import (
    Node,
    arguments_of,
    bracketed,
    head_of,
    is_over,
    is_symbol,
    number,
    substituted,
    unbracketed,
)
from dpmath.proof.readers.tex.usage import moment_of, stem
from dpmath.proof.terms import ZERO
from dpmath.reader.interpreting import Interpretation
from dpmath.reader.premises.events import by_outcomes
from dpmath.reader.premises.laws import density_in
from dpmath.reader.premises.pieces import inner_parts, outline, pieces
from dpmath.reader.premises.probability import is_known_at
from dpmath.reader.premises.search import CONVENTION
from dpmath.reader.senses import may_be_rounded

MOST_VALUES = 3
_ORTHOGONAL = tuple("UVQH")


def is_unsure(one: Interpretation) -> bool:
    """Whether too much was guessed. A kernel that is not quite one density's is another's."""
    has_integrals = any(part.op == "integral" for side in one.rewriting.sides for part in side.parts)
    is_another_kernel = one.rewriting.is_guessed and bool(one.in_)
    return (
        one.meaning.indefinite
        or one.liberties > 1
        or is_another_kernel
        or may_be_rounded(one.sense)
        or one.may_be_complex
        or _is_a_differential(one.sides[0])
        or (has_integrals and any(map(_misses_its_variable, Node("", *one.sides).parts)))
    )


def _is_a_differential(side: Node) -> bool:
    return (
        side.op == "mul"
        and len(side.args) == 2
        and stem(side.args[0].text) == "d"
        and is_symbol(side.args[1])
    )


def _misses_its_variable(part: Node) -> bool:
    """As ∫ f(π_1, π_2) dπ does, where the π stands for them all."""
    inside = part.args[3].symbols if part.op == "integral" else ()
    return (
        bool(inside)
        and part.args[0] not in inside
        and stem(head_of(part.args[0])) in map(stem, map(head_of, inside))
    )


def is_roundabout(one: Interpretation, is_written: bool) -> bool:
    """Whether its premises may be another part's of the page, as the numbers of an example are.

    To put in numbers is all that such a step does: it solves no equation, and brings in no new symbol.
    """
    solved, has_numbers = (
        one.rewriting.solved,
        any(m.value and not pieces(m.value) for m in one.rewriting.moves),
    )
    has_news = bool(one.lonely & outline(one.rewriting.sides[1]))
    return solved > 1 or (has_numbers and bool(solved or has_news or not is_written))


def may_know_a_chance(one: Interpretation) -> bool:
    """Whether, among nothing but probabilities, some that are on one side only may be the other's numbers."""
    left, right = one.sides
    is_all_chances = all(map(density_in, pieces(left) | pieces(right))) and pieces(left) and pieces(right)
    return bool(is_all_chances and pieces(left) != pieces(right) and _numbers(left) != _numbers(right))


def may_be_independent(one: Interpretation) -> bool:
    """Whether its events were taken to be any, on a page that speaks of independence."""
    premises = one.question.premises
    return bool(premises and premises.are_independent) and any(
        m.change is by_outcomes for m in one.rewriting.moves
    )


def assumes_a_spread(one: Interpretation) -> bool:
    """Whether "s = …" was held to the standard deviation. It may define a standard error, or a scale."""
    return one.sides[0].text == "s" and any(move.cost == CONVENTION for move in one.rewriting.moves)


def _numbers(node: Node) -> set[Node]:
    own = {node} - {number(1)} if node.op == "number" else set()
    return own.union(*map(_numbers, inner_parts(node)))


def is_misshapen(one: Interpretation) -> bool:
    """A vector that had to be read as a number is a sign that the step is misread."""
    return one.is_flattened


def works_one_out(one: Interpretation) -> bool:
    """Whether a limit, a maximum, a mean or an unstated range is on one side only, and so had no stand-in."""
    limits = {
        any(is_over(part, r"\lim") or part.op == "optimum" for part in side.parts)
        for side in one.rewriting.sides
    }
    sizes = {size for symbol in one.meaning.made for size in symbol.sort.sizes}
    lonely = (one.lhs.free ^ one.rhs.free) - one.meaning.made.keys() - sizes
    return len(limits) > 1 or (one.meaning.finite and bool(lonely))


def only_lacks_limits(one: Interpretation) -> bool:
    """Whether all that had a stand-in is one set or unstated range, over which both sides sum."""
    parts = Node("", *one.rewriting.sides).parts
    has_other_stand_ins = any(
        moment_of(part) or part.op == "integral" or is_over(part, r"\lim") for part in parts
    )
    left, right = (
        {part.args[:3] for part in side.parts if part.op == "over"} for side in one.rewriting.sides
    )
    return (
        len(left) == 1
        and left == right
        and not (has_other_stand_ins or one.meaning.opaque or one.may_be_complex)
    )


def regroups(one: Interpretation) -> bool:
    """Whether its ranges are sets such as {j : z_j = 1}, which may make up another range."""
    left, right = ({p.args[1:3] for p in side.parts if p.op == "over"} for side in one.sides)
    return bool(left and right) and left != right and any(low.op == "verbatim" for low, _ in left | right)


def may_drop_a_sign(one: Interpretation) -> bool:
    """Whether the bars of a Jacobian are a determinant on one side, and an absolute value on the other."""
    return {one.lhs.op, one.rhs.op} == {"det", "abs"}


def may_have_a_size(one: Interpretation) -> bool:
    """Whether what is transposed was read as a number, though one side has a letter that may be its size."""
    turned = {each for part in Node("", *one.sides).parts if part.op == "transpose" for each in part.symbols}
    numbers = {node for symbol, node in one.meaning.made.items() if not symbol.sort.shape}
    has_an_identity = "I" in map(stem, Node("", *one.sides).letters)
    has_a_size = has_an_identity or any(each.text in SIZE_LETTERS for each in one.lonely)
    return bool(turned) and turned <= numbers and has_a_size


def writes_a_function_out(one: Interpretation) -> bool:
    """Whether the left side integrates an f(x) for which the right has put a formula of its own."""
    left, right = ({p.args[0] for p in side.parts if p.op == "call"} for side in one.rewriting.sides)
    return one.has_limits and not right and any(each.text in ("f", "g") for each in left)


def may_be_orthogonal(one: Interpretation) -> bool:
    """Whether a matrix is inverted on one side only and transposed on the other, or one side lacks a UᵀU."""
    if len({frozenset(_grams(side)) for side in one.sides}) > 1:
        return True
    minus_one = Node("neg", number(1))
    inverted = [
        {part.args[0] for part in side.parts if part.op == "pow" and part.args[1] == minus_one}
        for side in one.sides
    ]
    transposed = [{part.args[0] for part in side.parts if part.op == "transpose"} for side in one.sides]
    both = (inverted[0] | inverted[1]) & (transposed[0] | transposed[1])
    is_usual = any(stem(head_of(each)) in _ORTHOGONAL for each in both)
    return is_usual or any((inverted[at] - inverted[1 - at]) & transposed[1 - at] for at in (0, 1))


def _grams(side: Node) -> Iterator[Node]:
    """Each UᵀU or UUᵀ, where U has the usual letter of an orthogonal matrix or a projection."""
    for pair in (pair for part in side.parts if part.op == "mul" for pair in pairwise(part.args)):
        for plain, turned in (pair, pair[::-1]):
            if turned == Node("transpose", plain) and stem(head_of(plain)) in _ORTHOGONAL:
                yield Node("mul", *pair)


def may_be_normalised(one: Interpretation) -> bool:
    """Whether a named density takes the place of a kernel and of something unknown, such as its constant."""
    calls = (part for part in one.sides[1].parts if part.op == "call")
    return bool(one.lonely) and any(is_known_at(each, arguments_of(each)[:1]) for each in calls)


def drops_factors(one: Interpretation) -> bool:
    """Before a ∝, p(y | θ) may be meant as a function of θ."""
    left, right = (
        set(tree.args if tree.op == "mul" else [tree]) for tree in map(unbracketed, one.rewriting.sides)
    )
    return one.question.proportional and right < left


def has_values(one: Interpretation) -> bool:
    """Whether a value may have been put in for a symbol in some of its places only."""
    premises, sides = one.question.premises, one.rewriting.sides
    if not (premises and pieces(sides[0])):
        return any(part.text in ("log", "ln") for part in Node("", *sides).parts)  # of an unknown base
    left, right = ({part for part in side.parts if part.op == "number"} for side in one.sides)
    if any(len(each.text) > 1 for each in right - left):  # it may have been given in words
        return True
    values = {
        symbol: [bracketed(value) for rule in premises.rules_for(symbol) if (value := rule.value_for(symbol))]
        for symbol in pieces(sides[0])
    }
    choices = [{symbol: value} for symbol, found in values.items() for value in found[:MOST_VALUES]]
    choices += [{symbol: found[0] for symbol, found in values.items() if found}] * (len(choices) > 1)
    return any(one.agrees_with(*(substituted(side, each) for side in sides)) for each in choices)


def loses_a_symbol(one: Interpretation) -> bool:
    """Writing out what both sides share hides a symbol that one of them lacks, but does not explain it."""
    left, right = map(outline, one.sides)
    written_out = (move.named for move in one.rewriting.moves)
    is_hidden = left != right and all(each and outline(each) <= left & right for each in written_out)
    return is_hidden and not one.cancels


def may_be_tied(one: Interpretation) -> bool:
    """A sum that is gone may have a known value, as ∑ p_i has. So may y_1 + y_2, or a product of matrices."""
    sides = one.rewriting.sides
    sums = [[part.args[2] for part in side.parts if is_over(part, r"\sum")] for side in sides]
    numbered = [
        each.args[0] for each in pieces(sides[0]) if each.op == "sub" and each.args[1].text in ("1", "2")
    ]
    is_scalar = not any(each.sort.shape for each in one.lhs.free)
    has_members = any(each.sort.takes for each in one.lhs.free)
    return (
        (has_members and (len(sums[1]) < len(sums[0]) or set(sums[0]) != set(sums[1])))
        or len(set(numbered)) < len(numbered)
        or (not is_scalar and len(sides[1].parts) < len(sides[0].parts))
    )


def is_far_fetched(one: Interpretation, likeliest: Node) -> bool:
    """Whether it reads f(x) or V(x + y) as a product, or takes a derivative for 0 for want of a formula."""
    calls = (part for part in likeliest.parts if part.op == "call")
    calls = (each for each in calls if moment_of(each) or density_in(each) or is_symbol(each.args[1]))
    is_undone = bool(one.liberties) and any(each not in one.sides[0].parts for each in calls)
    return is_undone or "absent" in one.reading.taken


def may_be_idempotent(one: Interpretation) -> bool:
    """Whether a matrix with the usual letter of a projection is squared on the left only."""
    left, right = (
        {part for part in side.parts if part.op == "pow" and part.args[1] == number(2)} for side in one.sides
    )
    return any(_is_a_projection(each.args[0]) and each.args[0] in one.sides[1].parts for each in left - right)


def _is_a_projection(node: Node) -> bool:
    """As H and I − H are."""
    terms = unbracketed(node).args
    is_a_complement = unbracketed(node).op == "add" and len(terms) == 2 and terms[0].text in ("1", "I")
    return (terms[1].parts[-1].text in tuple("HP")) if is_a_complement else node.text in tuple("HPMJC")


def is_piecewise(one: Interpretation) -> bool:
    """The step may be about one of the pieces, unless they only part what is taken to be positive."""
    tests = (part.args[0] for side in (one.lhs, one.rhs) for part in side.walk() if part.op == "cases")
    return any(
        test.op != ">=" or test.args[1] != ZERO or test.args[0].op not in ("symbol", "call") for test in tests
    )


OF_MATRICES = (may_be_orthogonal, may_be_idempotent)
# If the likeliest reading has one of these, no other reading is held against the step.
OF_STEPS = (regroups, may_drop_a_sign, may_have_a_size)
OF_READINGS = (is_unsure, may_know_a_chance, may_be_independent, assumes_a_spread)
OF_PLAIN_STEPS = (loses_a_symbol, may_be_tied, drops_factors, is_piecewise, *OF_MATRICES, has_values)
OF_REPAIRS = (is_misshapen, works_one_out, writes_a_function_out, drops_factors, *OF_MATRICES)
