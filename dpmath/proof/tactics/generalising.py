"""Working a sum out for plain symbols, and then putting exponentials in their places.

Algebra merges the exponentials of a product. That hides a rate such as exp(η) among the others in a density.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.inverses import replacing
from dpmath.proof.tactics.proofs import Proof, Step
from dpmath.proof.terms import REAL, Binder, Symbol, Term, TermLike


def between(desk: Desk, left: Term, right: Term) -> list[Step] | None:
    if not any(_constant_exponentials(part) for side in (left, right) for part in side.walk()):
        return None
    return desk.using(partial(_for_plain_symbols, desk)).join(left, right)


def _constant_exponentials(term: Term) -> list[Term]:
    parts = term.body.walk() if isinstance(term, Binder) and term.op in ("sum", "integral") else ()
    return list(dict.fromkeys(each for each in parts if each.op == "exp" and each.free <= term.free))


def _for_plain_symbols(with_every_tactic: Desk, desk: Desk, term: Term) -> list[Step] | None:
    names: dict[Term, Symbol] = {}
    for part in _constant_exponentials(term):
        names[part] = desk.fresh("uvw", REAL, term, *names.values())
    general = replacing(dict(names.items()))(term)
    names = {part: name for part, name in names.items() if name in general.free}
    desk = desk.using(*with_every_tactic.tactics).within(desk.ctx.assume(*(u > 0 for u in names.values())))
    if not names or not (steps := desk.work_out(general)):
        return None
    values: dict[Symbol, TermLike] = {name: part for part, name in names.items()}
    fact = desk.lemma(general, steps[-1].term, _write).at(**{name.name: values[name] for name in values})
    return [
        step(steps[-1].term.subs(values), "This holds for any positive values.", replace(fact, target=term))
    ]


def _write(desk: Desk, proof: Proof) -> None:
    proof.steps = desk.work_out(proof.start)
