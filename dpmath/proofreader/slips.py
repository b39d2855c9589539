"""The slips that people make, each as the change that would undo it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, filterfalse, islice, product

from dpmath.proof.readers.tex.nodes import (
    BINDERS,
    NOTHING,
    Node,
    head_of,
    is_over,
    is_symbol,
    joined,
    number,
    unbracketed,
)
from dpmath.proof.readers.tex.templates import HOLES
from dpmath.proof.readers.tex.usage import averaged_in, is_capital, moment_of, stem
from dpmath.proofreader.edits import Change
from dpmath.reader.premises.laws import density_in
from dpmath.reader.premises.pieces import is_atomic, is_unknown_call

_INDICES = tuple("ijkl")
_NO_TERMS = ("add", "neg", "row", "list", "event", "nothing", "verbatim", "except", "infinity")


class Slips:
    """Those that one side may hold. What the other side has too was copied, and is left alone.

    Across a ∝ the writer `may_drop` a factor, so none is put back. The other side, `written_out` by the
    page, may show more symbols that were meant.
    """

    def __init__(self, side: Node, other: Node, may_drop: bool, written_out: Sequence[Node] = ()) -> None:
        self.side, self.other, self.may_drop = side, other, may_drop
        self.here, self.there = Counter(side.parts), Counter(other.parts)
        large = (part for part in self.there if len(part.parts) > 3 and not is_symbol(part))
        freed = side.letters ^ other.letters  # an index that has lost its ∑ or ∏ is one of these
        copied = {part for part in large if self.here[part] == self.there[part] and not part.letters & freed}
        self.parts = list(_fresh(side, copied))
        self.own, self.symbols = _symbols([side]), _symbols([side, other])
        self.others = [each for each in _symbols([side, other, *written_out]) if _is_a_letter(each)]
        holders = (
            part for part in self.parts if part.op != "mul" and not is_atomic(part) and part not in copied
        )
        inside = (
            arg for part in holders for arg in part.args[part.op in ("call", *BINDERS) :] if arg in self.parts
        )
        # One place for each product: there a factor could be put.
        self.terms = [each for each in (side, *inside) if each.span and each.op not in _NO_TERMS]

    def changes(self) -> Iterator[Change]:
        """The likeliest first."""
        simple = [change for part in self.parts for change in _of_a_part(part)]
        swaps = list(self._other_symbols())
        groups: list[Iterable[Change]] = [
            self._lost(),
            filter(self._is_for_a_namesake, swaps),
            simple,
            self._other_indices(),
            self._negated(),
            self._times("2"),
            self._times(r"\frac{1}{2}"),
            self._scaled(),
            self._off_by_one(),
        ]
        groups += [
            self._lost_sums(),
            filterfalse(self._is_for_a_namesake, swaps),
            *(self._times("#1", each) for each in self.others),
        ]
        groups += [self._undistributed(), self._of_matrices()]
        groups += [*(self._times(r"\frac{1}{#1}", each) for each in self._divisors()), self._powers()]
        groups += [self._lost_terms(), self._fallacies()]
        numbers = (each.text for each in self.there if each.op == "number" and each.text not in tuple("0124"))
        groups += map(self._times, ["4", r"\frac{1}{4}", *numbers])
        return filter(_is_in_the_source, (change for group in groups for change in group))

    def of_arithmetic(self) -> Iterator[Change]:
        """Those of signs, numbers and powers alone."""
        simple = (change for part in self.parts for change in _of_a_part(part))
        factors = chain(self._times("2"), self._times(r"\frac{1}{2}"), islice(self._scaled(), 2))
        return filter(_is_in_the_source, chain(simple, self._negated(), factors))

    def of_a_density(self) -> Iterator[Change]:
        """No factor or term is put in or taken out, since that may well give another density."""
        simple = (change for part in self.parts for change in _of_a_part(part))
        kept = (each for each in simple if not each.deletes and each.places[0].op not in ("number", "frac"))
        fractions = (
            part for part in self.parts if part.op == "frac" and all(arg.letters for arg in part.args)
        )
        turned = (Change([each], r"\frac{#1}{#0}", each.args) for each in fractions)
        return filter(_is_in_the_source, chain(kept, turned, self._off_by_one(), self._of_a_bell()))

    def _of_a_bell(self) -> Iterator[Change]:
        """A 2 or a root in a normal density. A 2 outside the root and the exponent may be a half-normal's."""
        holders = [part.args[0] for part in self.parts if part.op == "sqrt" or part.text == "exp"]
        holders += [part.args[1] for part in self.parts if part.op == "pow" and part.args[0].text == "e"]
        inside = {part.span for each in holders for part in each.parts}
        if r"\pi" in self.side.letters:
            numbers = (change for part in self.parts for change in _of_a_part(part))
            changes = chain(self._times("2"), self._times(r"\frac{1}{2}"), numbers)
            yield from (each for each in changes if each.places[0].span in inside and _is_numeric(each))
            below = (part.args[1] for part in self.parts if part.op == "frac")
            yield from (Change([each], r"\sqrt{#0}", [each]) for each in below if r"\pi" in each.letters)

    def of_shapes(self) -> Iterator[Change]:
        """Those that may mend shapes which do not fit."""
        arrays = (each for each in self.parts if is_symbol(each) or each.op == "bracket")
        changes = [Change([each], "#0", each.args) for each in self.parts if each.op == "transpose"]
        changes += [Change([each], r"#0^\top", [each]) for each in arrays]
        return filter(_is_in_the_source, (*changes, *self._other_symbols(), *self._of_matrices()))

    def _times(self, factor: str, *symbol: Node) -> Iterator[Change]:
        for term in (each for each in self.terms if each not in symbol or factor == "#1"):
            starts_with_a_number = (
                next(part for part in term.parts if part.op not in ("mul", "pow")).op == "number"
            )
            template = rf"{factor} \cdot #0" if starts_with_a_number else f"{factor} #0"
            yield Change([term], factor if term.text == "1" else template, [term, *symbol])

    def _scaled(self) -> Iterator[Change]:
        """A factor that all the terms of the side lack."""
        numbers = [(each, ()) for each in ("2", r"\frac{1}{2}", "4", r"\frac{1}{4}")]
        symbols = [*(("#1", (e,)) for e in self.others), *((r"\frac{1}{#1}", (e,)) for e in self._divisors())]
        for factor, symbol in (*numbers, *symbols) if self.side.op == "add" else ():
            yield Change([self.side], rf"{factor} \left( #0 \right)", [self.side, *symbol])

    def _negated(self) -> list[Change]:
        return [
            Change([self.side], r"- \left( #0 \right)" if self.side.op == "add" else "-#0", [self.side])
        ] * (self.side.op != "neg")

    def _undistributed(self) -> Iterator[Change]:
        """A minus or a factor that was given to the first of several terms only, or to neither of two."""
        sums = (part.args for part in self.parts if part.op == "add")
        for terms in (each[at:end] for each in sums for at, end in _stretches(each)):
            place, signs = [Node("add", *terms)], ["+" if each.op == "neg" else "-" for each in terms]
            plain = [each.args[0] if each.op == "neg" else each for each in terms]
            if len(terms) < len(HOLES):
                yield Change(place, " ".join(f"{sign} #{at}" for at, sign in enumerate(signs)), plain)
            for factor in ("2", r"\frac{1}{2}") if len(terms) == 2 and terms[0].op != "neg" else ():
                yield Change(place, rf"{factor} \left( #0 \right)", place)
            factors = plain[0].args if plain[0].op == "mul" else ()
            for cut in range(1, len(factors)):
                inside = Node("add", joined("mul", factors[cut:]), *terms[1:])
                template = "- " * (terms[0].op == "neg") + r"#0 \left( #1 \right)"
                yield Change(place, template, [joined("mul", factors[:cut]), inside])

    def _of_matrices(self) -> Iterator[Change]:
        """Factors in the wrong order, a transpose on the wrong one, and a matrix lost from among them."""
        inverted = (part.args[0] for part in self.here if part.op == "pow" and part.args[1].op == "neg")
        if not (
            any(part.op == "transpose" for part in (*self.here, *self.there))
            or any(map(is_capital, inverted))
        ):
            return
        products = [part.args for part in self.parts if part.op == "mul"]
        for first, *between, last in (each[at:end] for each in products for at, end in _stretches(each)):
            place, middle = [Node("mul", first, *between, last)], [Node("mul", *between)] * bool(between)
            if len(between) < 2:
                yield Change(place, "#1 #2 #0" if between else "#1 #0", [first, last, *middle])
            if (first.op == "transpose") != (last.op == "transpose"):
                one, other = (each.args[0] if each.op == "transpose" else each for each in (first, last))
                ends = ["#0", r"#1^\top"] if first.op == "transpose" else [r"#0^\top", "#1"]
                yield Change(place, (" #2 " if between else " ").join(ends), [one, other, *middle])
        for matrix, factor in product(filter(is_capital, self.symbols), chain(*products)):
            yield from (Change([factor], each, [factor, matrix]) for each in ("#0 #1", r"#0 #1^\top"))

    def _lost(self) -> Iterator[Change]:
        """A factor of the other side that is missing here. A term may well be 0, and a factor a written 1."""
        other = unbracketed(self.other)
        has_a_one = any(unbracketed(each).text == "1" for each in self.side.args)
        if other.op == self.side.op == "mul" and not self.may_drop and not has_a_one:
            has_news = any(
                each.op in ("call", "indicator") and each not in self.there for each in self.side.args
            )
            lost = (each for each in other.args if each not in self.here and not _may_be_one(each))
            lost = (each for each in lost if not (has_news and is_unknown_call(each)))  # it is written out
            yield from (Change([self.side], r"#0 \cdot #1", [each, self.side]) for each in lost)

    def _lost_sums(self) -> Iterator[Change]:
        """x or x_i, where ∑ x_i is meant."""
        sums = (
            part for part in (*self.here, *self.there) if is_over(part, r"\sum") and is_symbol(part.args[-1])
        )
        for total in dict.fromkeys(sums):
            alike = (each for each in self.parts if head_of(each) == head_of(total.args[-1]))
            yield from (Change([each], r"\left( #0 \right)", [total]) for each in alike)

    def _other_symbols(self) -> Iterator[Change]:
        limits = {part.args[2] for part in self.here if part.op == "over"}  # each example may have its own
        for part in filter(is_symbol, self.parts):
            others = (
                each for each in self.others if each != part and (part not in limits or each in self.symbols)
            )
            for symbol in sorted(others, key=lambda each: head_of(each) != head_of(part)):
                yield Change([part], "#0", [symbol])
        bound = {part.args[0] for part in self.here if part.op in BINDERS}
        for stray in (
            each for each in self.own if self.here[each] > 1 and each not in self.there.keys() | bound
        ):
            places = list({part.span: part for part in self.side.parts if part == stray}.values())
            yield from (Change(places, "#0", [symbol]) for symbol in self.symbols if symbol in self.there)

    def _other_indices(self) -> Iterator[Change]:
        """One index for another: in a subscript, in all of them, or under a ∑ whose terms lack its own.

        Then a_ji for a_ij.
        """
        members = [each for each in self.parts if each.op == "sub" and is_symbol(each)]
        used = [index for each in members for index in each.args[1:] if stem(index.text) in _INDICES]
        folds = [
            each for each in (*self.here, *self.there) if each.op == "over" and each.args[0].op == "name"
        ]
        known = dict.fromkeys(each for each in (*(fold.args[0] for fold in folds), *used) if each.span)
        idle = [
            each.args[0] for each in self.parts if each in folds and each.args[0] not in each.args[3].parts
        ]
        groups = [[each] for each in (*idle, *used)]
        groups += [[each for each in used if each == index] for index in known if used.count(index) > 1]
        for places, index in product(groups, known):
            yield from [Change(places, "#0", [index])] * (index != places[0])
        for entry in (each for each in members if len(each.args) == 3 and each.args[1] != each.args[2]):
            yield Change([entry], "#0_{#2 #1}", entry.args)

    def _is_for_a_namesake(self, swap: Change) -> bool:
        """As μ̂ is for μ, where each stands on one side only."""
        old, new = swap.places[0], swap.parts[0]
        return stem(head_of(old)) == stem(head_of(new)) and old not in self.there and new not in self.here

    def _divisors(self) -> list[Node]:
        below = (part.args[1] for part in (*self.here, *self.there) if part.op == "frac")
        factors = [each for part in below for each in (part.args if part.op == "mul" else [part])]
        small = (each for each in (*factors, *self.symbols) if _is_small(each))
        counts = (each for each in self.here if each.op == "add" and len(each.parts) == 3)  # as n + 1 is
        return list(
            dict.fromkeys(
                each
                for each in (*small, *counts)
                if each.letters and r"\bm" not in each.text and _is_a_letter(each)
            )
        )

    def _powers(self) -> Iterator[Change]:
        """A factor that was taken out of a product or a determinant, and not raised to its power."""
        raised = (part for part in (*self.here, *self.there) if part.op in ("over", "pow"))
        counts = {each for part in raised for arg in part.args[1:3] for each in arg.parts}
        for count in filter(counts.__contains__, self.symbols):
            bases = (each for each in self.parts if is_symbol(each) or each.op in ("bracket", "abs"))
            yield from (Change([base], "#0^{#1}", [base, count]) for base in bases)

    def _off_by_one(self) -> Iterator[Change]:
        """In an exponent, a limit of a sum or an integral, or a function's argument."""
        holders = (part for part in self.parts if part.op in ("pow", "over", "integral", "call", "bracket"))
        for place in (each for part in holders for each in part.args[part.op != "bracket" : 3]):
            if place.op == "number":
                yield from [Change([place], "0")] * (place.text == "1")
            elif place.letters and place.op not in ("list", "event", "verbatim", "except"):
                yield from (Change([place], f"#0 {sign} 1", [place]) for sign in "+-")

    def _lost_terms(self) -> Iterator[Change]:
        """n for n − k in an exponent, a parameter or a factor. The k stands elsewhere, so it is not 0."""
        shared = [each for each in self.own if each in self.there]
        exponents = [part.args[1] for part in self.parts if part.op == "pow" and part.args[1].letters]
        parameters = [
            each for part in self.parts if part.op == "list" for each in part.args if each.op == "add"
        ]
        for place, symbol, sign in product((*exponents, *parameters), shared, "+-"):
            yield Change([place], f"#0 {sign} #1", [place, symbol])
        counts = (part.args[0] for part in self.parts if part.op == "mul" and part.args[0].text in ("n", "N"))
        for count, symbol in product(counts, self.own):
            yield Change([count], "(#0 - #1)", [count, symbol])

    def _fallacies(self) -> Iterator[Change]:
        """A sum for a product or the other way round, a lost logarithm, and a square with no cross term."""
        has_a_log = any(part.text in ("log", "ln") for part in self.there)
        for part in self.parts:
            is_a_pair = len(part.args) == 2 and part.args[1].op != "neg" and number(1) not in part.args
            if part.op in ("add", "mul") and is_a_pair and not (self.may_drop and part is self.side):
                yield Change([part], r"#0 \cdot #1" if part.op == "add" else r"#0 + #1", part.args)
            if has_a_log and (is_symbol(part) or part.op == "bracket"):
                yield Change([part], r"\log #0", [part])
            squares = [each for each in part.args if each.op == "pow" and each.args[1].text == "2"]
            for one, other in combinations(squares, 2) if part.op == "add" else ():
                parts = [one, one.args[0], other.args[0]]
                yield from (Change([one], f"#0 {sign} 2 #1 #2", parts) for sign in "+-")

    def made_twice(self) -> Iterator[Change]:
        for change in filter(_is_in_the_source, (each for part in self.parts for each in _of_a_part(part))):
            places = [part for part in self.parts if part == change.places[0]]
            is_first = len(places) > 1 and places[0] is change.places[0]
            is_a_value = change.deletes and change.places[0].letters  # as σ = 1 is, said in words
            if is_first and all(each.span for each in places) and not is_a_value:
                yield change._replace(places=places)


def _of_a_part(part: Node) -> Iterator[Change]:
    args, op = part.args, part.op
    if op == "neg":
        yield Change([part], "+ #0", args)
        if args[0].op == "mul" and not args[0].args[0].letters:  # a factor −2 or −½ too many
            yield Change([part], "+ #0", [joined("mul", args[0].args[1:])])
    elif op == "number" and part.text.isdigit():
        value = int(part.text)
        others = dict.fromkeys([value + 1, value - 1, 2 * value, value // 2])
        yield from (Change([part], str(each)) for each in others if each > 0)
    elif op == "frac":
        yield Change([part], r"\frac{#1}{#0}", args)
    is_wrapper = op in ("pow", "transpose", "sqrt", "factorial") or part.text in ("exp", "log", "ln")
    if (is_wrapper and args[0].text != "e") or (op == "frac" and _is_small(args[1])):
        yield Change([part], "(#0)" if args[0].op == "add" else "#0", args[:1])
    if op in ("pow", "bracket", "frac") and (inner := args[op == "pow"]).op not in _NO_TERMS:
        yield Change([inner], "-#0", [inner])
    is_closed = op in ("bracket", "abs", "call") and not density_in(part)
    if is_closed or (is_symbol(part) and part.text not in ("i", "j")):
        powers = ["^2", "^{-1}", r"^\top", *(["^{1/2}", "^{-1/2}"] * (op in ("bracket", "abs")))]
        yield from (Change([part], f"#0{power}", [part]) for power in powers)
    if op == "pow" and is_symbol(args[0]) and args[1].letters:
        yield Change([args[0]], "(1 - #0)", args[:1])
    if op == "mul" and len(args) > 1 and args[1].op == "pow" and args[0].op == "number":  # 2π^k for (2π)^k
        yield Change(
            [part],
            "(#0 #1)^{#2}" + " #3" * (len(args) > 2),
            [args[0], *args[1].args, *[Node("mul", *args[2:])] * (len(args) > 2)],
        )
    if op == "add" and len(args) == 2 and args[1].op == "neg":
        yield Change([part], "#1 - #0", [args[0], args[1].args[0]])
    if op == "call":
        yield Change([part], r"\log #0", [part])
    if op in ("add", "mul"):
        small = (each for each in args if _is_small(each.args[0] if each.op == "neg" else each))
        yield from (Change([each], "0" if op == "add" else "1", deletes=True) for each in small)
    if op == "add":
        yield from (Change([term], "-#0", [term]) for term in args if term.op != "neg")
    if op == "bracket" and args[0].op == "add":
        yield from _bracket_moved(part)


def _bracket_moved(bracket: Node) -> Iterator[Change]:
    """(a + b c) for (a + b) c."""
    *before, last = bracket.args[0].args
    sign, last = ("-", last.args[0]) if last.op == "neg" else ("+", last)
    for cut in range(1, len(last.args)) if last.op == "mul" else ():
        parts = [Node("add", *before), Node("mul", *last.args[:cut]), Node("mul", *last.args[cut:])]
        yield Change([bracket], f"(#0 {sign} #1) #2", parts)


def _stretches(items: Sequence[Node]) -> Iterator[tuple[int, int]]:
    """The start and the end of each run of two or more."""
    return ((at, last + 1) for at, last in combinations(range(len(items)), 2))


def _fresh(node: Node, copied: set[Node]) -> Iterator[Node]:
    """The parts of a formula, but of a copied one only the whole."""
    yield node
    if node not in copied:
        is_whole = is_symbol(node) or node.op == "verbatim"
        is_over_a_set = node.op == "integral" and node.args[2] == NOTHING
        inner = node.args[3 if is_over_a_set else node.op == "call" :]
        for arg in () if is_whole else averaged_in(node) if node.op == "sub" and moment_of(node) else inner:
            yield from _fresh(arg, copied)


def _symbols(sides: Sequence[Node]) -> list[Node]:
    found = (part for side in sides for part in _fresh(side, set()) if is_symbol(part) and part.span)
    return list(dict.fromkeys(found))


def _is_a_letter(symbol: Node) -> bool:
    """A word such as "const" is no factor that could be lost, and nor is an operator such as E_{x | y}."""
    is_plain = all(part.op not in ("verbatim", "event", "list") for part in symbol.parts)
    return is_plain and stem(head_of(symbol)).lower() not in ("const", "constant")


def _is_numeric(change: Change) -> bool:
    return not (change.deletes and change.places[0].letters)


def _may_be_one(factor: Node) -> bool:
    """As the sum or the integral of a density is."""
    return any(part.op == "integral" or is_over(part, r"\sum") for part in unbracketed(factor).parts[:1])


def _is_small(factor: Node) -> bool:
    """Whether it could have been written, or left out, by accident."""
    base = factor.args[0] if factor.op == "pow" and len(factor.args[1].args) < 2 else factor
    return is_symbol(base) or base.op == "number" or (base.op == "frac" and not base.letters)


def _is_in_the_source(change: Change) -> bool:
    return all(each.span for each in (*change.places, *change.parts))
