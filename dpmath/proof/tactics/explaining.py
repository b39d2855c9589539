"""Rewriting a proof that was found, so that a student can follow it: smaller steps, each with a reason."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace

from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.equality import constant_ratio
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.judgement import with_hints
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.tactics.hints import hints_for
from dpmath.proof.tactics.inverses import by_multiplying
from dpmath.proof.tactics.proofs import Lemma, Proof, Step, backwards
from dpmath.proof.tactics.tidying import tidy
from dpmath.proof.tactics.writing import readable
from dpmath.proof.terms import Apply, Binder, Term
from dpmath.proof.terms.definitions import Abbreviation, Definition, unfolded
from dpmath.proof.terms.expectations import is_labelled
from dpmath.proof.terms.substitution import rebuild

PLAIN_ENOUGH = 24  # parts in both lines of a step that needs no line between them


def explained(proof: Proof) -> Proof:
    """The proof with its long algebra spelt out, if the kernel accepts that too, and else as it is."""
    longer = _rewritten(proof, spell_out=True)
    return longer if longer.theorem().holds else _rewritten(proof, spell_out=False)


def _rewritten(proof: Proof, spell_out: bool) -> Proof:
    new = copy(proof)
    new.parts, new.steps = tuple(_rewritten(part, spell_out) for part in proof.parts), []
    given = assuming(*proof.given).assume(*(note.term for note in proof.notes))
    ctx = with_hints(given, hints_for(proof.lines, lambda: given))
    for step in proof.steps:
        if step.why or not spell_out or any(isinstance(each.cites, Lemma) for each in step.by):
            new.steps.append(replace(step, why=step.why or _reason(step)))
        elif step.by:
            term = step.term if step.term == proof.goal else tidy(ctx, step.term)
            new.steps.append(replace(step, term=term, why=_reason(step)))
        elif (
            new.steps and not step.in_ and str(step.term) == str(new.lines[-1])
        ):  # they differ only in brackets
            new.steps[-1] = replace(new.steps[-1], term=step.term)
        elif step.term != new.lines[-1]:
            new.steps += _algebra(ctx, new.lines[-1], step)
    new.steps = new.steps or proof.steps
    return new


def _reason(step: Step) -> str:
    if step.in_:
        return "Drop the constant factor."
    if any(isinstance(each.cites, Lemma) for each in step.by):
        return "Put in what was found."
    titles = [f"{each.cites.title}." for each in step.by if each.cites]
    return " ".join(titles) if step.by else "By algebra."


def _algebra(ctx: Context, left: Term, step: Step) -> list[Step]:
    right, last = step.term, []
    if step.in_ and (ratio := constant_ratio(ctx, left, right, step.in_)) is not None:
        right, last = tidy(ctx, ratio) * right, [replace(step, why=_reason(step))]
    elif step.in_:
        return [replace(step, why=_reason(step))]
    forth, back = list(_unfoldings(left, right)), list(_unfoldings(right, left))
    first, second = forth[-1].term if forth else left, back[-1].term if back else right
    between = [] if first == second else [Step(second, "By algebra.")]
    with suppress(Unproved, TypeError):
        slopes = any(part.op == "derivative" for part in first.walk())
        size, common = first.weight + second.weight, readable(ctx, first)
        if (
            between
            and size > PLAIN_ENOUGH
            and common.weight <= 2 * size
            and str(common) not in (str(first), str(second))
        ):
            between = [
                Step(common, f"{'Differentiate' if slopes else 'Multiply out'}, and collect like terms."),
                Step(second, "The next line multiplies out to the same."),
            ]
    with suppress(Unproved, TypeError):
        between = between and (by_multiplying(ctx, first, second) or between)
    return [*forth, *between, *backwards(right, back), *last] or [Step(right, "The sides are the same.")]


def _unfoldings(term: Term, other: Term) -> Iterator[Step]:
    """Steps that write out the definitions which the other side does not use in the same way."""
    shared = set(other.walk())
    for _ in range(3):
        names: dict[Definition, None] = {}
        written = _unfolded(term, shared, names)
        if not names:
            return
        term = written
        yield Step(term, "Write out the definition." if len(names) == 1 else "Write out the definitions.")


def _unfolded(term: Term, kept: set[Term], names: dict[Definition, None]) -> Term:
    if term in kept or not term.args:
        return term
    if isinstance(term, Binder):
        return Binder(term.op, term.var, term.domain, _unfolded(term.body, kept, names))
    definition = term.definition if isinstance(term, Apply) and not is_labelled(term) else None
    # One that is printed as its own formula, as a quadratic form is, would give the same line again.
    if isinstance(definition, Abbreviation) and not definition.tex.startswith("#1^"):
        names[definition] = None
        return unfolded(definition, term.args)
    return rebuild(term, tuple(_unfolded(arg, kept, names) for arg in term.args))
