"""What has been assumed, kept in the forms in which the rules look it up."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from dpmath.proof.kernel.algebra.atoms import Atom
from dpmath.proof.kernel.algebra.inequalities import Bound
from dpmath.proof.kernel.algebra.matrices import Matrix
from dpmath.proof.kernel.algebra.polynomials import Poly
from dpmath.proof.terms import Binder, Term
from dpmath.proof.terms.definitions import Recursion


@dataclass(frozen=True)
class Facts:
    stated: frozenset[Term] = frozenset()  # each condition as it was given
    bounds: tuple[Bound, ...] = ()
    nonzero: frozenset[Poly] = frozenset()
    solved: Mapping[Atom, Term] = field(default_factory=dict)  # atoms that an equation replaces
    definite: frozenset[Matrix] = frozenset()
    universals: tuple[Binder, ...] = ()
    convergent: frozenset[Term] = frozenset()
    total: Recursion | None = None  # a recursion whose own calls have values, by induction
