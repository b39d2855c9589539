"""One step in LaTeX as a claim, under one reading of what it leaves open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice

from dpmath.proof.evaluator.screening import agree_at_a_glance
from dpmath.proof.kernel.budget import OutOfWork, budget
from dpmath.proof.kernel.claims import Claim, free_symbols
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.readers.tex.domains import among_the_members, positivity, to_have_a_value
from dpmath.proof.readers.tex.kinds import Kinds
from dpmath.proof.readers.tex.meaning import Meaning
from dpmath.proof.readers.tex.nodes import Node, head_of, is_symbol
from dpmath.proof.readers.tex.printed import Printed
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.sizes import Misfit
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.readers.tex.usage import stem
from dpmath.proof.terms import INFINITY, INTEGER, REAL, Apply, Binder, Symbol, Term, TermLike
from dpmath.proof.terms.constructors import Always, Eq
from dpmath.proof.terms.functions import binomial
from dpmath.reader.claims import claim_of
from dpmath.reader.premises.laws import twin
from dpmath.reader.premises.pieces import outline
from dpmath.reader.premises.search import Rewriting
from dpmath.reader.questions import Question, Setting
from dpmath.reader.refitting import Exceptions, refitted
from dpmath.reader.senses import Sense, as_meant
from dpmath.reader.vocabulary import VOCABULARY
from dpmath.theory.laws import binomial_pmf

WORK_FOR_CONDITIONS, WORK_FOR_A_READING, MOST_REFITS = 3_000, 20_000, 2
DEFINITE = "its square matrices are taken to be symmetric and positive definite"
_COVARIANCES = {r"\Sigma", r"\Lambda", r"\Omega", r"\Psi", "S", "V"}
_LIKELY_ENOUGH = ("premises", "integrals", "absent", "definite")
Refits = dict[Sense, list[Exceptions]]


class Interpretation:
    """Raises `Unreadable` if the question makes no sense under the reading.

    `sides` are the scoped trees as written. `refits` remembers a costly search between readings.
    """

    def __init__(self, question: Question, reading: Reading, refits: Refits | None = None) -> None:
        self.question, self.reading, setting = question, reading, question.setting
        self.sides = question.sides(reading)
        options = question.premises.rewritings(*self.sides) if question.premises else [Rewriting(self.sides)]
        self.rewriting = options[reading.choose("premises", *[""] * len(options))]
        for remark in self.rewriting.remarks():
            reading.remark(remark)
        self.sense = self._sense(*self.rewriting.sides, reading)
        self.exceptions: Exceptions = {}
        self.work = 0
        self.meaning, (self.lhs, self.rhs, *stated) = self._fitted({} if refits is None else refits)
        numbers = (
            node for each, node in self.meaning.made.items() if not (each.sort.gives or each.sort).shape
        )
        if any(setting.kinds.family(each) in setting.surely_arrays for each in numbers):
            raise Unreadable("its shapes do not fit what is given")
        if self.is_flattened:
            reading.remark("its vectors and matrices are read as numbers")
        self.stated = [*map(self._for_every_member, stated), *setting.given]
        self.in_ = self._variables() if self.sense.proportional else ()
        self.positive = self._positive()

    def _for_every_member(self, condition: Term) -> Term:
        """x_i > 0 is about every i, if the step has no i of its own."""
        parts, own = list(condition.walk()), self.lhs.free | self.rhs.free
        uses = Counter(each for part in parts if part.op == "call" for each in part.args[1:])
        indices = [each for each in condition.free - own if each.sort == INTEGER and uses[each]]
        is_about_members = len(indices) == 1 and parts.count(indices[0]) == uses[indices[0]]
        is_about_members &= all(part.sort.free.isdisjoint(indices) for part in parts)
        return Always(indices[0], condition) if is_about_members else condition

    def _sense(self, left: Node, right: Node, reading: Reading) -> Sense:
        asked = Sense(left, right, self.question.proportional, self.question.variables)
        return as_meant(asked, reading, self.question.is_a_logarithm)

    def _fitted(self, refits: Refits) -> tuple[Meaning, list[Term]]:
        kinds, trees = self.question.setting.kinds, self.sense[:2]
        has_arrays = any(kinds.of(each) != "scalar" for tree in trees for each in tree.symbols)
        may_be_retold = has_arrays and not self.question.setting.multiplies_declared_matrices(trees)
        if may_be_retold and self.reading.choose(
            "shapes", "", "vectors and matrices are told from this step alone"
        ):
            kinds = Kinds(kinds.usage)
            kinds.learn([trees])
            return self._read(kinds, self.reading)
        if self.sense not in refits:
            try:
                return self._read(kinds, self.reading)
            except Misfit as misfit:
                fits = refitted(kinds, trees, misfit, lambda other: self._read(other, self.reading.again()))
                refits[self.sense] = list(islice(fits, MOST_REFITS))
        if options := refits[self.sense]:
            self.exceptions = options[self.reading.choose("refit", *[""] * len(options))]
        return self._read(kinds.but(self.exceptions), self.reading)

    def _read(self, kinds: Kinds, reading: Reading) -> tuple[Meaning, list[Term]]:
        setting, trees = self.question.setting, self.sense[:2]
        meaning = Printed(kinds, VOCABULARY, reading, setting.fixed, setting.notation)
        heads = {head_of(each) for tree in trees for each in tree.symbols}
        conditions = [each for each in setting.conditions if any(side.letters & heads for side in each.sides)]

        def read() -> list[Term]:
            stated = (meaning.conditions(*each) for each in (*conditions, *self.rewriting.conditions))
            return [*_terms(meaning, trees), *(term for terms in stated for term in terms)]

        return meaning, meaning.settled(trees, read)

    def variant(self, left: Node, right: Node, rewriting: Rewriting | None = None) -> Sequence[Term] | None:
        """The terms for other sides, read just as these were, if they need no other symbols or sizes."""
        meaning = self._meaning_for_variants
        trees = self._sense(*(rewriting or self.rewriting).replayed(left, right), meaning.reading)[:2]
        terms = meaning.as_settled(lambda: _terms(meaning, trees))
        return terms if terms and terms[0].free | terms[1].free <= self.lhs.free | self.rhs.free else None

    @cached_property
    def _meaning_for_variants(self) -> Meaning:
        return self.meaning.for_variants()

    def teach(self) -> None:
        """The step held, so the rest of the page is likely to be written in the same way."""
        setting = self.question.setting
        setting.habits.update(self.reading.shown)
        setting.kinds.exceptions.update(self.exceptions)
        setting.kinds.sizes.update(self.meaning.sizes_found())

    def _variables(self) -> tuple[Symbol, ...]:
        free = self.lhs.free | self.rhs.free
        made = {symbol: node for symbol, node in self.meaning.made.items() if symbol in free}
        made |= {
            each: node
            for node, named in self.question.setting.notation.symbols.items()
            for each in named
            if each in free
        }
        named = self.sense.variables
        if not named:
            shared = [n for s, n in made.items() if s in self.lhs.free & self.rhs.free and is_symbol(n)]
            if not shared:
                raise Unreadable("it is not said in what it is proportional")
            options = {
                each: f"the variable is {each}" for each in sorted(shared, key=lambda each: len(each.args))
            }
            named = (self.reading.pick("variable", options, is_habit=True),)

        def moving(letter: Callable[[Node], object]) -> Iterator[Symbol]:
            for symbol, node in made.items():
                members = (each for each in node.symbols if self.meaning.usage.is_member(each))
                # Beside μ itself, μ_0 is a parameter of its prior.
                members = (
                    each.args[0]
                    for each in members
                    if each.args[0] not in made.values() or each.args[1].letters
                )
                if not set(map(letter, named)).isdisjoint(map(letter, (*node.symbols, *members))):
                    yield symbol

        if not (found := tuple(moving(_light)) or tuple(moving(twin))):  # p(N | x) may be written in n
            raise Unreadable(f"neither side holds {', '.join(map(str, named))}, in which it is proportional")
        return found

    def _positive(self) -> list[Term]:
        """Where nothing says otherwise, a number may be taken for positive, and Σ for a covariance."""
        parts = [part for side in (self.lhs, self.rhs) for part in side.walk()]
        signed = {each for part in parts if part.op == "abs" for each in part.free}
        tests = (part.args[0] for part in parts if part.op == "cases" and self.meaning.finite)
        signed |= {each for test in tests for each in test.free if each.sort.takes}  # the X of P(X < c)
        signed |= {each for term in self.stated if term.op != "==" for each in term.free}
        symbols = [each for each in free_symbols([self.lhs, self.rhs]) if each not in signed]
        symbols = [each for each in symbols if each in self.meaning.made or not self.meaning.fixed]
        squares = [
            each for each in symbols if (each.sort.gives or each.sort).shape and list(positivity(each))
        ]
        others = [each for each in squares if not _is_a_covariance(self.meaning.made.get(each, Node("")))]
        # Nobody transposes a matrix that goes without saying to be symmetric, or picks its entries.
        turned = (part.args[0] for part in parts if part.op in ("transpose", "entry"))
        transposed = {each for part in turned for each in _factors(part)}
        kinds = self.question.setting.kinds
        transposed |= {each for each, node in self.meaning.made.items() if node in kinds.transposed}
        stated = kinds.symmetric
        doubtful = [
            each for each in others if each in transposed and self.meaning.made.get(each) not in stated
        ]
        is_definite = len(others) > len(doubtful) and self.reading.choose("definite", "", DEFINITE)
        symbols = [each for each in symbols if each not in (doubtful if is_definite else others)]
        # A binomial coefficient is not 0 if it is dropped as a constant, nor so that an integral converges.
        may_hide = bool(self.in_) or self.has_limits
        possible = [each for each in map(_is_possible, parts) if each is not None and may_hide]
        conditions = [condition for symbol in symbols for condition in positivity(symbol)]
        possible += among_the_members(self.lhs, self.rhs)
        return [*conditions, *(each for each in possible if each.free <= self.lhs.free | self.rhs.free)]

    @cached_property
    def lonely(self) -> frozenset[Node]:
        """The pieces that stand on one side only, and are not the size of a vector or matrix."""
        left, right = map(outline, self.sense[:2])
        sizes = {str(size) for symbol in self.meaning.made for size in symbol.sort.sizes}
        return frozenset(each for each in left ^ right if str(each) not in sizes)

    @cached_property
    def cancels(self) -> bool:
        """Whether the left side does not depend on what it alone has, and the right has nothing new."""
        if self.rhs.free - self.lhs.free or self.in_ or not self.is_transparent or self.stated:
            return False
        own = self.lhs.free - self.rhs.free
        others: dict[Symbol, TermLike] = {each: Symbol(f"other({each.name})", each.sort) for each in own}
        if not others or any(each.sort.free for each in self.lhs.free):
            return False
        given = [*self.positive, *self._needed]
        given += [each.subs(others) for each in given if not each.free.isdisjoint(others)]
        return bool(agree_at_a_glance(self.lhs, self.lhs.subs(others), given)[0])

    @property
    def holds_a_function_constant(self) -> bool:
        """As with the y of y = x², under a derivative by x or in a factor that a ∝ in x drops."""
        parts = Node("", *self.rewriting.sides).parts
        places = [part.args for part in parts if part.op == "derivative"]
        places += [(each, Node("", *self.lonely)) for each in self.sense.variables if self.sense.proportional]
        premises = self.question.premises
        return bool(premises and any(any(premises.functions_of(*each)) for each in places))

    @property
    def liberties(self) -> int:
        """How many unlikely options it takes in reading the formulas themselves."""
        return sum(question not in _LIKELY_ENOUGH for question in self.reading.taken)

    @property
    def is_flattened(self) -> bool:
        """Whether the shapes fit only with what is plainly a vector read as a number."""
        parts = (part for side in (self.lhs, self.rhs) for part in side.walk())
        written = Node("", *self.rewriting.sides).parts
        is_plain = any(each.op == "transpose" and each.span for each in written) and not self.meaning.fixed
        is_plain |= bool(self.exceptions) and any(
            each.op in ("transpose", "norm") or r"\bm" in each.text for each in written
        )
        return is_plain and not any(part.sort.shape for part in parts)

    @property
    def is_transparent(self) -> bool:
        """Whether the terms say all that the sides do, so that a difference between them is one in fact."""
        return not (self.meaning.opaque or self.meaning.finite or self.may_be_complex)

    @property
    def may_be_complex(self) -> bool:
        """Whether it has an i that numbers nothing, and so may be the imaginary unit."""
        return any(each.name == "i" and each.sort == REAL for each in self.lhs.free | self.rhs.free)

    @cached_property
    def agrees(self) -> bool | None:
        """At a glance. None if no point was found at which both sides have values."""
        found = self._glance(*self.positive)
        if found is None and self._needed:
            found = self._glance(*self.positive, *self._needed)
        if found is None and self._needed and self.positive:
            found = self._glance(*self._needed)
            self.positive = self.positive if found is None else []
        return found

    def agrees_if_normalised(self) -> bool:
        """Whether it would if a family added up to 1, as weights do, or to 0, as residuals do."""
        sums = (part for part in self.lhs.walk() if isinstance(part, Binder) and part.op == "sum")
        members = ((total, each) for total in sums for each in total.body.walk() if each.op == "call")
        totals = {
            Binder("sum", total.var, total.domain, each)
            for total, each in members
            if each.args[1:] == (total.var,) and each.sort.is_scalar and total.domain.free <= self.lhs.free
        }
        conditions = (Eq(total, value) for total in sorted(totals, key=str) for value in (1, 0))
        return any(
            agree_at_a_glance(self.lhs, self.rhs, [*self.stated, each], self.in_)[0] for each in conditions
        )

    def agrees_with(self, left: Node, right: Node) -> bool:
        """Whether other sides, in no other symbols than these, may agree."""
        terms = self.variant(left, right, Rewriting((left, right)))
        given = [*self.stated, *self.positive]
        return bool(terms and agree_at_a_glance(terms[0], terms[1], given, self.in_)[0] is not False)

    def _glance(self, *given: Term) -> bool | None:
        if self.work > WORK_FOR_A_READING:
            return None
        found, work = agree_at_a_glance(self.lhs, self.rhs, [*self.stated, *given], self.in_)
        self.work += work
        return found

    @cached_property
    def has_limits(self) -> bool:
        """Integrals and series, which are dear to evaluate."""
        return any(map(is_a_limit, (*self.lhs.walk(), *self.rhs.walk())))

    @property
    def has_cases(self) -> bool:
        """Then a few points may all fall in one of them."""
        return any(part.op == "cases" for side in (self.lhs, self.rhs) for part in side.walk())

    @cached_property
    def _needed(self) -> list[Term]:
        return list(dict.fromkeys(each for side in (self.lhs, self.rhs) for each in to_have_a_value(side)))

    def claim(self, narrow: bool = True) -> Claim:
        """That the sides agree wherever both have values and, if `narrow`, the symbols are positive."""
        given = [*self.stated, *(self.positive if narrow else ())]
        known = assuming(*claim_of(self.lhs, self.rhs, given).given)
        for condition in self._needed:
            with suppress(OutOfWork, Unproved), budget(WORK_FOR_CONDITIONS):
                if known.holds(condition):
                    continue
            given.append(condition)
        return claim_of(self.lhs, self.rhs, given, self.in_)


def is_a_limit(term: Term) -> bool:
    return isinstance(term, Binder) and (term.op == "integral" or INFINITY in term.domain.args)


def fit_as_they_stand(setting: Setting, trees: Sequence[Node]) -> bool:
    """Whether the shapes fit, with every symbol of the kind that the page suggests."""
    meaning = Meaning(setting.kinds, VOCABULARY, Reading(habits=setting.habits), setting.fixed)
    with suppress(Unreadable):
        return bool(meaning.settled(trees, lambda: _terms(meaning, trees)))
    return False


def _terms(meaning: Meaning, trees: Sequence[Node]) -> list[Term]:
    return meaning.sizes.alike([meaning.term(tree) for tree in trees])


def _is_possible(part: Term) -> Term | None:
    """That the k of a binomial coefficient is at most its n."""
    if isinstance(part, Apply) and part.definition in (binomial, binomial_pmf):
        n, k = part.args[:2][:: 1 if part.definition is binomial else -1]
        return k <= n if k.free | n.free else None
    return None


def _light(symbol: Node) -> str:
    return symbol.tex.replace(r"\boldsymbol ", "")


def _is_a_covariance(symbol: Node) -> bool:
    """Σ_12 is none, but a block of one."""
    return stem(head_of(symbol)) in _COVARIANCES and len(set(symbol.args[1:])) < 2


def _factors(term: Term) -> list[Term]:
    inner = term.args[:1] if term.op == "call" else term.args if term.op in ("mul", "add", "neg") else ()
    return [each for arg in inner for each in _factors(arg)] or [term]
