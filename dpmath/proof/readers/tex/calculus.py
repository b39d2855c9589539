"""The meaning of sums, integrals, limits, derivatives and expectations."""

from __future__ import annotations

from abc import ABC
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from math import inf

from dpmath.proof.readers.tex.dots import is_dots
from dpmath.proof.readers.tex.naming import Implicit, Naming
from dpmath.proof.readers.tex.nodes import (
    NOTHING,
    Node,
    head_of,
    is_symbol,
    joined,
    name,
    number,
    substituted,
    unbracketed,
)
from dpmath.proof.readers.tex.spelling import WAVES
from dpmath.proof.readers.tex.tokens import GREEK
from dpmath.proof.readers.tex.usage import averaged_in, is_capital, law_of, moment_of, stem
from dpmath.proof.terms import INFINITY, INTEGER, ONE, REAL, ZERO, Symbol, Term
from dpmath.proof.terms import constructors as build
from dpmath.proof.terms.members import Derivative

_SMOOTH = ("name", "number", "nothing", "add", "neg", "mul", "frac", "pow", "sqrt", "bracket", "apply")
_ENDLESS = "a limit at ∞ is a value plus the integral of the derivative from there on"
_NOT = ("-", r"\neg", r"\neq", r"\setminus")
_RANGES = {"": None, "(−∞, ∞)": (-INFINITY, INFINITY), "(0, ∞)": (ZERO, INFINITY), "(0, 1)": (ZERO, ONE)}


class Calculus(Naming, ABC):
    """What is not spelt out gets a stand-in that keeps what is true of them all, and then `finite` is set.

    An expectation, and a sum or an integral over a set that is not given, becomes a finite sum of unknown
    length. A limit becomes the value at an unknown point, one for each target.
    """

    finite = False
    constant: frozenset[Node] = frozenset()  # the symbols that stand outside every expectation
    random: frozenset[Node] = frozenset()
    laws: Sequence[Node] = ()  # what stands in the subscripts of the step's expectations
    integrals: Sequence[Node] = ()
    may_vanish = False  # whether a derivative may be 0 because its variable is not in sight
    targets: Sequence[Node] = ()  # of its limits
    indefinite = False  # whether limits were guessed for an integral that may have none

    def _over(self, node: Node) -> Term:
        variable, low, high, body = node.args
        if node.text == r"\lim":
            return self._limit(variable, low, body)
        fold = build.Sum if node.text == r"\sum" else build.Product
        low, *skipped = low.args if low.op == "except" else (low,)
        is_a_subscript = any(variable in part.args[1:] for part in body.parts if part.op == "sub")
        bare = low == NOTHING and variable.text not in tuple("ijklmnst") and not is_a_subscript
        if low.op == "verbatim" or high.op == "verbatim" or bare:
            is_index = variable.text in self.usage.indices & set("ijkl")
            index, count = self._finite_set(str(variable if bare else low), self.moving_in([low]))
            member = Symbol(f"member({low})", build.function_sort([INTEGER], INTEGER))(index)
            with self.binding({variable: member} if is_index else {}, dict.fromkeys([variable], index)):
                return fold(index, 1, count, self.term(body))
        index = Symbol(str(variable), INTEGER, variable.tex)
        with self.binding({variable: index}, {}):
            term = self.term(body)
        first = ONE if low == NOTHING else self.whole(low)
        lengths = _lengths_along(index, term) if high == NOTHING else []
        self.sizes.join(*pairwise(lengths))
        last = lengths[0] if lengths else self._last(variable, high)
        return fold(index, first, last, term, *map(self.whole, skipped))

    def _last(self, index: Node, high: Node) -> Term:
        if high != NOTHING:
            return self.whole(high)
        self.finite = True
        alike = self.reading.choose("last", "", "all sums without limits are equally long", is_habit=True)
        return Symbol("last" if alike else f"last {index}", INTEGER)

    def _stack(self, node: Node) -> Term:
        """A column, or a matrix by its rows, as the sum of its entries times unit vectors."""
        variable, low, high, body = node.args
        index, first = Symbol(str(variable), INTEGER, variable.tex), self.whole(low)
        if high == NOTHING:
            last = self.unstated_size(node) if variable == name("ι") else self._last(variable, high)
        else:
            last = self.whole(high)
        size = last if first == ONE else last + 1 if first == ZERO else last - first + 1
        with self.binding({variable: index}, {}):
            unit = build.columns(size, index - first, 1)
            entry = self.term(body)
            return build.Sum(index, first, last, self.sizes.product([unit, entry]))

    def _diagonal(self, node: Node) -> Term:
        column = self.term(node.args[0])
        return _over_entries(column, lambda unit, entry: entry * (unit * unit.T))

    def _limit(self, variable: Node, target: Node, body: Node) -> Term:
        if (
            target.op == "infinity"
            and _is_smooth(body, variable)
            and not self.reading.choose("endless", _ENDLESS, "")
        ):
            return self.term(_at_infinity(variable, body))
        self.finite = True
        is_point = target.op != "verbatim" and all(part.op != "infinity" for part in target.parts)
        if is_point and self.reading.choose(("limit", variable), "", "a limit is the value at its point"):
            return self.term(substituted(body, {variable: Node("bracket", target)}))
        stars = "*" * (1 + [*self.targets, target].index(target))
        return self.term(substituted(body, {variable: name(f"{{{variable.tex}}}^{{{stars}}}")}))

    def _finite_set(self, label: str, outer: Sequence[Term] = ()) -> tuple[Symbol, Term]:
        """An index for it, and its size, which may depend on `outer` indices."""
        self.finite = True
        depth = 1 + max((int(each.name[1:]) for each in self.varying.values()), default=0)
        size = Symbol(
            f"size({label})", build.function_sort([INTEGER] * len(outer), INTEGER) if outer else INTEGER
        )
        return Symbol(f"ω{depth}", INTEGER), size(*outer) if outer else size

    def _end(self, node: Node) -> Term:
        """A limit of integration. (−∞ − μ)/σ is −∞."""
        endless = [arg for arg in node.args if any(part.op == "infinity" for part in arg.parts)]
        if len(endless) != 1 or node.op not in ("neg", "add", "mul", "bracket", "frac"):
            return self.term(node)
        inner = self._end(endless[0])
        return (inner.args[0] if inner.op == "neg" else -inner) if node.op == "neg" else inner

    def _integral(self, node: Node) -> Term:
        variable, low, high, body = node.args
        if high != NOTHING and self._runs_backwards(low, high):
            return -self.term(Node("integral", variable, high, low, body, text=node.text))
        regions = {each.args[1] for each in self.integrals if each.args[0] == variable and _is_on_a_set(each)}
        is_apart = high != NOTHING or (len(regions) > 1 and low in regions)
        if high != NOTHING:
            is_taken = not self.reading.choose("integrals", "", "")
            limits = (self._end(low), self._end(high)) if is_taken else None
        else:
            whole_line = any(head_of(part) == r"\mathbb{R}" for part in low.parts) and "+" not in low.tex
            order = sorted(_RANGES, key=lambda each: not (whole_line and each.startswith("(−∞")))
            remarks = {each: f"{variable} runs over {each}" if each else "" for each in order}
            limits = None if is_apart else _RANGES[self.reading.pick(("range", variable), remarks)]
            self.indefinite |= bool(limits) and variable in self.constant
        if limits and is_symbol(variable):
            point = Symbol(str(variable), self.sort(variable, str(variable)), variable.tex)
            try:
                with self.binding({variable: point}, {}):
                    term = self.term(body)
                if not point.sort.shape:
                    return build.Integral(point, *limits, term)
                if point.sort.shape[1] == ONE:
                    return build.IntegralOverSpace(point, term)
                return build.IntegralOverPositiveDefinite(self.sizes.square(point), term)  # type: ignore[arg-type]
            except Implicit:
                pass
        label = f"{variable}, {low}, {high}" if is_apart else f"{variable}"
        index, count = self._finite_set(label)
        outer = self.moving_in([low, high])
        weight = Symbol(f"weight({label})", build.function_sort([INTEGER] * (1 + len(outer)), REAL))
        varying = [variable] if is_symbol(variable) else variable.symbols
        with self.binding({}, dict.fromkeys(varying, index)):
            return build.Sum(index, 1, count, weight(index, *outer) * self.term(body))

    def _runs_backwards(self, low: Node, high: Node) -> bool:
        """As one from ∞ to 0 does, or one from b to a after one from a to b."""
        start, end = map(_on_the_line, (low, high))
        stated = (each.args[1:3] for each in self.integrals if set(each.args[1:3]) == {low, high})
        if None in (start, end) and inf not in (abs(start or 0), abs(end or 0)):
            return next(stated, (low, high)) != (low, high)
        return (start or 0) > (end or 0)

    def _between(self, node: Node) -> Term:
        """[F(x)] from a to b. Where an end is infinite, that is the integral of F′."""
        inside, *limits = node.args
        named = [each.args[0] for each in limits if each.op == "event"]
        named += [each.args[0] for each in self.integrals if each.args[0] in inside.parts]
        variable = named[0] if named else self.usage.variable_of(inside)
        ends = [each.args[1] if each.op == "event" else each for each in limits]
        if variable is None:
            return self.unknown(node)
        if any(part.op == "infinity" for end in ends for part in end.parts):
            return self.term(Node("integral", variable, *ends, Node("derivative", variable, inside)))
        low, high = (self.term(Node("at", variable, end, inside)) for end in ends)
        return high - low

    def _at(self, node: Node) -> Term:
        variable, value, body = node.args
        point = Symbol(str(variable), self.sort(variable, str(variable)), variable.tex)
        try:
            with self.binding({variable: point}, {}):
                term = self.term(body)
        except Implicit:
            return self.unknown(node)
        return term.subs({point: self.sizes.alike([point, self.term(value)])[1]})

    def _derivative(self, node: Node) -> Term:
        variable, body = node.args
        if (total := unbracketed(body)).op == "add" and is_dots(total.args[-1]):  # the rest is constant
            body = Node("add", *total.args[:-1])
        is_an_entry = variable.op == "sub" and variable.args[0].op == "bracket"
        roots = set(outside_moments(variable))
        if len(roots) == 1 and not (is_symbol(variable) or is_an_entry):  # by σ² or log σ, through σ
            above, below = (self.term(Node("derivative", *roots, each)) for each in (body, variable))
            return above / below
        if not (letter := head_of(unbracketed(variable.args[0]) if is_an_entry else variable)):
            return self.unknown(node)
        is_absent = letter not in body.letters and bool(body.letters)
        remark = f"{unbracketed(body)} does not depend on {variable}"
        if is_absent and not (self.may_vanish and self.reading.choose("absent", "", remark)):
            return self.unknown(node)
        point, opaque = self.term(variable), set(self.opaque)
        try:
            with self.binding({variable: point} if point.op == "symbol" else {}, {}):
                term = self.term(body)
        except Implicit:
            return self.unknown(node)
        hidden = any(letter in each.letters for each in self.opaque - opaque)
        if point.op != "symbol" and (hidden or variable in self.varying):
            return self.unknown(node)
        is_a_jacobian = point.sort.shape[1:] == term.sort.shape[1:] == (ONE,)
        gradient = _jacobian(point, term) if is_a_jacobian else Derivative(point, term)
        is_row = point.sort.shape and self.reading.choose(
            "layout", "", "a gradient is transposed", is_habit=True
        )
        return gradient.T if is_row else gradient

    def _moment(self, node: Node, moment: str) -> Term:
        parts, law = averaged_in(node), law_of(node)
        parameters = Node("", *law, *(each.args[0] for each in law if each.op == "call")).symbols
        if any(self.bound[each].sort != INTEGER for each in parameters if each in self.bound):
            raise Implicit  # under ∂/∂φ, the law q_φ moves too
        inside = [each for part in parts for each in part.symbols if each not in self.bound]
        is_a_parameter = _is_under_parameters(law, self.random.intersection(inside), inside)
        named = () if is_a_parameter or not law else letters_of_laws(law) or letters_of_laws(self.laws)
        random = [
            each
            for each in inside
            if (stem(head_of(each)).lower() in named if named else each in self.random)
        ]
        if not random:  # Under a bare q, p(x) is a constant, but p(x, z) is none.
            is_latent = not named and any(stem(head_of(each)) in ("z", "Z") for each in inside)
            is_constant = moment == "E" and (law or self.random) and not is_latent
            return self.term(parts[0]) if is_constant else self.unknown(node)
        self.reading.remark(f"the random quantities are {', '.join(sorted(set(map(str, random))))}")
        may_share = len(set(map(str, self.laws))) < 2 if is_a_parameter else _may_be_one_law(self.laws)
        elsewhere = letters_of_laws(self.laws).difference(named) if named else frozenset()
        may_share &= elsewhere.isdisjoint(stem(head_of(each)).lower() for each in inside)  # as in E_x f(x, y)
        shared = law and may_share and self.reading.choose("laws", "", "all expectations are under one law")

        def mean(of: Callable[[], Term]) -> Term:
            index, count = self._finite_set(" ".join(["outcomes", *map(str, () if shared else law)]))
            with self.binding({}, dict.fromkeys(random, index)):
                return build.Sum(index, 1, count, of()) / count

        def centred(part: Node) -> Term:
            return self.term(part) - mean(lambda: self.term(part))

        if moment == "E":
            return mean(lambda: self.term(parts[0]))
        return mean(lambda: self.sizes.product([centred(parts[0]), centred(parts[-1]).T]))

    def _random_in(self, trees: Sequence[Node]) -> frozenset[Node]:
        """What is random in the expectations that do not say: of the symbols in them, those that look it."""
        averaged = [
            each for tree in trees for part in tree.parts if moment_of(part) for each in averaged_in(part)
        ]
        inside = {
            each
            for part in averaged
            for each in part.symbols
            if each not in self.constant or each in averaged
        }
        inside -= {part.args[0] for tree in trees for part in tree.parts if part.op == "over"}
        letters = {each: stem(head_of(each)).lower() for each in inside}
        declared = {each for each in inside if letters[each] in self.usage.random}
        usual = {each for each in inside if self.usage.looks_random(letters[each])}
        sets = [usual, declared, declared | set(filter(is_capital, inside)), inside - self.constant, inside]
        options = dict.fromkeys(map(frozenset, filter(None, sets)), "")
        return self.reading.pick("random", options) if options else frozenset()


def _on_the_line(end: Node) -> float | None:
    """The value of a limit that is a plain number or infinite."""
    if end.op == "neg":
        return (size := _on_the_line(end.args[0])) and -size
    return inf if end.op == "infinity" else float(end.text) if end.op == "number" else None


def _is_on_a_set(integral: Node) -> bool:
    """As one over A is. One over ℝ, or with no limits, is over all values."""
    _, low, high, _ = integral.args
    return low != NOTHING == high and r"\mathbb{R}" not in low.letters


def _is_under_parameters(law: Sequence[Node], random: frozenset[Node], inside: Sequence[Node]) -> bool:
    """As E_θ(X) is. In E_θ(θ²), the subscript says what is random."""
    letters = {stem(head_of(each)) for each in law}
    is_absent = letters.isdisjoint(stem(head_of(each)) for each in inside)
    return bool(law) and letters <= GREEK.keys() and is_absent and any(map(is_capital, random))


def measures_in(laws: Sequence[Node]) -> set[str]:
    return {stem(each).lower() for each in Node("", *laws).letters} & {"p", "q"}


def _may_be_one_law(laws: Sequence[Node]) -> bool:
    """q, q(z) and z ∼ q may be. p and q are not, nor p(z) and p(z | x), nor q_j and q_{−j}."""
    marks = [[part.text for part in law.parts if part.text] for law in laws]
    densities = (law for law in marks if len(law) > 1 and not {"p", "P"}.isdisjoint(law))
    heads = (law.args[0] if law.op == "call" else law for law in laws)
    are_negated = {
        any(part.op in ("neg", "not") or part.text in _NOT for part in each.parts) for each in heads
    }
    are_conditional = {"|" in "".join(law) for law in densities}
    return max(len(measures_in(laws)), len(are_negated), len(are_conditional)) < 2


def _lengths_along(index: Symbol, term: Term) -> list[Term]:
    """Those of the vectors and matrices whose entries it picks."""
    entries = (part.args for part in term.walk() if part.op == "entry")
    return [
        size
        for array, *at in entries
        for size, each in zip(build.shape(array), at, strict=False)
        if each == index
    ]


def _is_smooth(node: Node, variable: Node) -> bool:
    if is_symbol(node):
        return variable not in node.symbols[1:]
    is_plain = node.op in _SMOOTH and node.text not in (*WAVES, "sign")
    return is_plain and all(_is_smooth(arg, variable) for arg in node.args)


def _at_infinity(variable: Node, body: Node) -> Node:
    """It starts beyond the sum of the other symbols, since a pole would leave the integral with no value."""
    others = (each for each in dict.fromkeys(body.symbols) if each != variable and each.text != "e")
    reach = Node("bracket", joined("add", [number(1), *(Node("abs", each) for each in others)]))
    start, slope = Node("mul", number(2), reach), Node("derivative", variable, Node("bracket", body))
    rest = Node("integral", variable, start, Node("infinity"), slope)
    return Node("add", Node("at", variable, start, body), rest)


def _jacobian(point: Term, column: Term) -> Term:
    """Its rows are the gradients of the column's entries."""
    return _over_entries(column, lambda unit, entry: unit * Derivative(point, entry).T)


def _over_entries(column: Term, term: Callable[[Term, Term], Term]) -> Term:
    """The sum of a term in each unit vector and the column's entry there."""
    size, index = build.shape(column)[0], Symbol("ι", INTEGER, r"\iota")
    return build.Sum(index, 1, size, term(build.columns(size, index - 1, 1), column[index]))


def letters_of_laws(laws: Iterable[Node]) -> frozenset[str]:
    """Those of the variables that they name. q_j names only a density and an index."""
    letters = frozenset(stem(head_of(each)).lower() for law in laws for each in variables_of_law(law))
    return letters - set("pqij")


def variables_of_law(law: Node) -> list[Node]:
    """Those that a subscript such as x, x ∼ p, p(x | y) or N(x; m, s) says are random."""
    if law.op == "verbatim":
        return list(law.args[:1]) if len(law.args) > 1 and law.args[1].text == r"\sim" else []
    if law.op != "call":
        return list(law.symbols) if is_symbol(law) else []
    inside = law.args[1]
    if inside.op != "list":
        return list(inside.symbols)
    count = inside.text.replace(";", "|").find("|") + 1
    is_density = stem(head_of(law.args[0])) in "pPqQf"
    return [each for part in inside.args[: count or (None if is_density else 0)] for each in part.symbols]


def has_constant_parts(trees: Sequence[Node]) -> bool:
    """Whether a formula is being differentiated in plain sight. In ∂ℓ/∂θ alone, the ℓ is a function of θ."""
    found = [[part for part in tree.parts if part.op == "derivative"] for tree in trees]
    pairs = [each.args for side in found for each in side if each.args[1].op != "derivative"]
    is_in_sight = any(by.letters & body.letters for by, body in pairs)
    return is_in_sight or (not all(found) and all(len(body.symbols) > 1 for _, body in pairs))


def outside_moments(node: Node) -> Iterator[Node]:
    """Its free symbols that stand outside every expectation."""
    if is_symbol(node):
        yield node
    elif not moment_of(node):
        bound = node.args[0] if node.op == "integral" else None
        for arg in node.args[1:] if node.op == "call" else node.args:
            yield from (each for each in outside_moments(arg) if each != bound)
