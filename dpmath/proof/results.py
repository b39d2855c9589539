"""Named statements: results with their derivations, axioms, definitions and cited theorems."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, cast

from dpmath.proof.kernel import claims
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.goals import Premise
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.kernel.theorems import Theorem
from dpmath.proof.tactics.citations import ENTRIES, Fact
from dpmath.proof.tactics.proofs import Proof, as_variables
from dpmath.proof.tactics.slips import require_conditions_in_scope
from dpmath.proof.terms import Apply, Symbol, Term, TermLike
from dpmath.proof.terms.definitions import Definition, Recursion
from dpmath.proof.verdict import Status, Verdict
from dpmath.proof.verification import by_evaluation, judge, judge_alone

# By dotted path, how to call each bound function: given the function, and values named as the symbols are.
Code = Mapping[str, Callable[..., Any]]

_DECLARED: ContextVar[list[Result]] = ContextVar("declared")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A statement with a stable id. Its status is computed by `verify`, never declared.

    Attributes
    ----------
    id, title, text
        Its name in ``dp.results``, its heading, and what is said of it.
    kind
        ``"result"``, ``"axiom"``, ``"definition"`` or ``"cited"``.
    required
        The status below which ``dpmath verify`` and the book fail.
    code
        The numerical functions that are tested against it, by dotted path.
    assumes
        The modelling steps between its title and its equation, which no rule checks, as sentences.
    """

    id: str
    title: str
    kind: Literal["result", "axiom", "definition", "cited"]
    required: Status
    equations: tuple[Claim, ...]
    text: str = ""
    source: str = ""
    code: Code = field(default_factory=dict)
    derive: Callable[[Proof], None] | None = None
    defines: Definition | None = None
    module: str = ""
    assumes: tuple[str, ...] = ()
    theorem: Theorem | None = field(default=None, init=False)  # what the kernel knows of it

    def __post_init__(self) -> None:
        if self.kind in ("result", "axiom"):
            argue = None if self.kind == "axiom" else lambda: cast(Proof, self.proof).for_kernel()
            object.__setattr__(self, "theorem", Theorem(self.id, self.equations[0], argue))
        _DECLARED.get([]).append(self)

    @property
    def lhs(self) -> Term | None:
        """The left side; None for a theorem that is cited in words."""
        return self.equations[-1].lhs if self.equations else None

    @property
    def rhs(self) -> Term | None:
        """The right side."""
        return self.equations[-1].rhs if self.equations else None

    @property
    def given(self) -> tuple[Term, ...]:
        """The conditions, with those that the symbols bring."""
        return self.equations[-1].given if self.equations else ()

    @property
    def in_(self) -> tuple[Symbol, ...]:
        """The variables in which the sides are proportional; none if they are equal."""
        return self.equations[-1].in_ if self.equations else ()

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        """The free symbols, in order of appearance."""
        return self.equations[-1].symbols if self.equations else ()

    @cached_property
    def proof(self) -> Proof | None:
        if self.derive is None:
            return None
        proof = Proof(self.equations[0])
        self.derive(proof)
        return proof

    @property
    def chains(self) -> tuple[Proof, ...]:
        """The derivation, case by case."""
        return tuple(self.proof.chains()) if self.proof else ()

    @cached_property
    def uses(self) -> tuple[Result, ...]:
        """The definitions that it mentions and the results that its steps cite."""
        terms = [term for claim in self.equations for term in (claim.lhs, claim.rhs, *claim.given)]
        terms += [line for chain in self.chains for line in chain.lines]
        defined = [ENTRIES.get(p.definition) for term in terms for p in term.walk() if isinstance(p, Apply)]
        found = dict.fromkeys([*defined, *(self.proof.cited if self.proof else ())])
        return tuple(each for each in found if isinstance(each, Result) and each is not self)

    @property
    def depends_on(self) -> tuple[str, ...]:
        """The ids of what it uses directly."""
        return tuple(each.id for each in self.uses)

    def at(self, **values: TermLike) -> Fact:
        """This result as a step's justification, with the symbols of these names set."""
        if self.kind not in ("result", "axiom") or self.in_:
            raise TypeError(
                f"{self.id} is not an equation to rewrite by. To unfold a definition, cite the function"
            )
        return Fact(self.id, Premise(self.equations[0]), self).at(**values)

    def verify(self) -> Verdict:
        """Check it, and all that it uses, by the rules and numerically. The verdict is kept."""
        return self._verdict

    def _verdict_alone(self) -> Verdict:
        """The verdict if all that it uses is proved, for whoever verifies those elsewhere."""
        return judge_alone(self.proof, self.theorem) if self.proof and self.theorem else self.verify()

    @cached_property
    def _verdict(self) -> Verdict:
        if self.kind == "cited":
            return Verdict(Status.CITED)
        if self.kind == "definition":
            return self._judge_definition()
        if self.proof is None:
            verdict = by_evaluation(self.equations[0], "")
            return replace(verdict, status=Status.CITED) if verdict.status == Status.CHECKED else verdict
        assert self.theorem is not None
        _ = self.theorem.gaps  # which refuses a circle of citations before it is followed
        return judge(self.proof, self.theorem, {each.id: each.verify() for each in self.uses})

    def _judge_definition(self) -> Verdict:
        """A definition asserts nothing, provided that a recursion always has a value."""
        try:
            if isinstance(self.defines, Recursion):
                assuming().require_total(self.defines)
        except Unproved as reason:
            return Verdict(Status.UNDECIDED, reason=str(reason))
        return Verdict(Status.PROVED)

    def __repr__(self) -> str:
        from dpmath.proof.display import result_text

        return result_text(self)

    def _repr_markdown_(self) -> str:
        from dpmath.proof.display import result_markdown

        return result_markdown(self)


@contextmanager
def declarations() -> Iterator[list[Result]]:
    """The results that are declared inside this block, whether or not a name is kept for each."""
    token = _DECLARED.set([])
    try:
        yield _DECLARED.get()
    finally:
        _DECLARED.reset(token)


def _declaring_module() -> str:
    """The module that is being run, which may have called on a function of another to declare a result."""
    frame = sys._getframe()
    while frame.f_code.co_name != "<module>" and frame.f_back:
        frame = frame.f_back
    return frame.f_globals.get("__name__", "")


def result(
    id: str,
    lhs: TermLike,
    rhs: TermLike,
    *,
    title: str = "",
    given: Iterable[Term] = (),
    in_: Symbol | Iterable[Symbol] | None = None,
    assumes: str | Iterable[str] = (),
    required: str = "proved",
    code: Code | None = None,
) -> Callable[[Callable[[Proof], None]], Result]:
    """Decorate a function that writes the derivation. Its docstring says what the result means.

    `given` holds the conditions, which the rules use. `assumes` says in words what the writer took for
    granted in turning the title into this equation, such as a Jacobian. It is printed beside the status.
    """
    assumed = (assumes,) if isinstance(assumes, str) else tuple(assumes)
    if not all(isinstance(each, str) for each in assumed):
        raise TypeError("`assumes` takes sentences. A condition that the proof may use belongs in `given`")
    claim = Claim.stating(lhs, rhs, given, () if in_ is None else as_variables(in_))
    require_conditions_in_scope([claim.lhs, claim.rhs], claim.given)
    module = _declaring_module()

    def declare(derive: Callable[[Proof], None]) -> Result:
        text = inspect.cleandoc(derive.__doc__ or "")
        return Result(
            id, title or id, "result", Status(required), (claim,), text,
            code=code or {}, derive=derive, module=module, assumes=assumed,
        )  # fmt: skip

    return declare


def axiom(
    id: str, lhs: TermLike, rhs: TermLike, *, title: str, text: str, given: Iterable[Term] = ()
) -> Result:
    """An equation that is taken without proof. It is still evaluated, and can be refuted."""
    claim = Claim.stating(lhs, rhs, given)
    return Result(id, title, "axiom", Status.CITED, (claim,), text, module=_declaring_module())


def cited(id: str, *, title: str, text: str, source: str) -> Result:
    """A theorem from the literature, stated in words. No step can use it."""
    return Result(id, title, "cited", Status.CITED, (), text, source, module=_declaring_module())


def define(id: str, function: Definition, *, title: str, text: str = "", code: Code | None = None) -> Result:
    """Give a defined function its entry among the results."""
    entry = ENTRIES[function] = Result(
        id, title, "definition", Status.PROVED, claims.equations(function), text,
        code=code or {}, defines=function, module=_declaring_module(),
    )  # fmt: skip
    return entry
