"""Joining two formulas by writing their inverses and determinants with as few matrices as will do."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from dpmath.proof.kernel.algebra.atoms import term_key
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.equality import equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.normal.blocks import LARGEST_WRITTEN_OUT, corners_and_complements
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.tactics.citations import Fact
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Proof, Step, backwards
from dpmath.proof.tactics.updates import is_invertible, updates
from dpmath.proof.tactics.writing import product, readable
from dpmath.proof.terms import Apply, Binder, Number, Term, shape
from dpmath.proof.terms.constructors import Ne, block, block_rows, converges, det, entry, identity
from dpmath.proof.terms.definitions import Abbreviation, unfolded
from dpmath.proof.terms.substitution import rebuild

MOST_REWRITES = 12


def between(
    desk: Desk, left: Term, right: Term, meet: Callable[[Desk, Term, Term], list[Step] | None]
) -> list[Step] | None:
    """Rewrite both sides, one inverse or determinant at a time, until they `meet`."""
    lines, paths = [left, right], (list[Step](), list[Step]())
    spent: set[object] = set()  # the matrices that have been written in terms of others

    def rewrite(change: Callable[[Term], Term], like: Step) -> list[Step] | None:
        before = list(lines)
        for side, path in enumerate(paths):
            if (line := change(lines[side])) != lines[side]:
                lines[side] = line
                path.append(replace(like, term=line))
        return meet(desk, lines[0], lines[1]) if lines != before else None

    met = rewrite(_opened, step(left, "Unfold each density, and undo each double inverse."))
    for _ in range(MOST_REWRITES):
        if met or not (found := _next_rewriting(desk, lines, spent)):
            break
        met = rewrite(replacing({found[0]: found[1].term}), found[1])
    if not met and any(part.op in ("entry", "explicit") for line in lines for part in line.walk()):
        entrywise = {part: _written_out(part) for line in lines for part in line.free if _is_small(part)}
        met = rewrite(replacing(dict(entrywise.items())), step(left, "Write each matrix by its entries."))
    return [*paths[0], *met, *backwards(right, paths[1])] if met else None


def notes(desk: Desk, lines: Sequence[Term]) -> list[Step]:
    """That the matrices which these lines invert have inverses, where a determinant's formula shows it."""
    found: list[Step] = []
    targets = _targets([_opened(line) for line in lines])
    wanted = [each.args[0] for each in reversed(targets) if each.op == "inverse"]
    stated = _targets(sorted(desk.ctx.facts.stated, key=term_key)) if wanted else []
    known = [each.args[0] for each in (*stated, *targets)]
    wanted += [part for matrix in wanted for part in corners_and_complements(matrix)[1:2] if part.sort.shape]
    for matrix in wanted * 2:  # one may follow from a later one
        with suppress(Unproved):
            if not is_invertible(desk.ctx, matrix):
                others = [each for each in known if each != matrix and is_invertible(desk.ctx, each)]
                ways = (*_as_complement(desk, matrix, others), *_rewritings(desk, det(matrix), others))
                if way := next((each for each in ways if desk.ctx.holds(Ne(each.term, 0))), None):
                    found.append(replace(way, term=Ne(det(matrix), 0)))
                    desk = desk.within(desk.ctx.assume(found[-1].term))
    for whole in dict.fromkeys(each.args[0] for each in stated):
        with suppress(Unproved):
            found += _denominators(desk, whole)
    return found


def _denominators(desk: Desk, whole: Term) -> list[Step]:
    """That Sherman and Morrison's denominator is not 0, if the changed matrix has an inverse."""
    for update in updates(desk.ctx, whole, []) if is_invertible(desk.ctx, whole) else ():
        if update.core.sort.is_scalar and not is_invertible(desk.ctx, update.core):
            fact = _at(desk, "determinant.update", det(whole), update.values)
            quotient = det(whole) / product(det(each) for each in (update.A, update.D))
            write = partial(_divide_out, fact)
            cited = replace(desk.lemma(update.core, quotient, write), target=update.core)
            return [step(Ne(update.core, 0), "It is a quotient of determinants that are not 0.", cited)]
    return []


def _divide_out(lemma: Fact, desk: Desk, proof: Proof) -> None:
    proof.qed(by=lemma, why="Apply the determinant lemma to the next line.")


def by_multiplying(ctx: Context, left: Term, right: Term) -> list[Step] | None:
    """The steps between two matrices that look alike only once an inverse has been multiplied away."""
    if not left.sort.shape or ctx.matrix(left) == ctx.matrix(right):
        return None
    for inverse, other in ((left, right), (right, left)):
        if inverse.op == "inverse" and equal(ctx, inverse.args[0] * other, identity(shape(left)[0])):
            return [step(right, "Multiply the matrix by its supposed inverse: only the identity is left.")]
    for inverse in (each for each in _targets([left, right]) if each.op == "inverse"):
        (matrix,) = inverse.args
        if shape(matrix)[1] == shape(left)[0] and ctx.matrix(matrix * left) == ctx.matrix(matrix * right):
            common = inverse * readable(ctx, matrix * left)
            common = next((side for side in (left, right) if str(side) == str(common)), common)
            forth, back = (_cleared(side, inverse, common) for side in (left, right))
            return [*forth, *backwards(right, back)]
    return None


def _cleared(side: Term, inverse: Term, common: Term) -> list[Step]:
    if side == common:
        return []
    return [
        step(inverse * (inverse.args[0] * side), "Multiply by a matrix and by its inverse."),
        step(common, "Multiply out the bracket. Each inverse in it cancels against its own matrix."),
    ]


def _next_rewriting(desk: Desk, lines: Sequence[Term], spent: set[object]) -> tuple[Term, Step] | None:
    targets = [each for each in _targets(lines) if _is_compound(desk.ctx, each.args[0])]
    forms = {each: desk.ctx.matrix(each.args[0]) for each in targets}
    for target in sorted(targets, key=lambda each: each.args[0].op != "explicit"):
        itself = {forms[target], forms[target].T}
        kept = {forms[each]: each.args[0] for each in targets if forms[each] not in itself | spent}
        with suppress(Unproved, TypeError):
            for found in _rewritings(desk, target, list(kept.values())):
                if desk.ctx.holds(converges(found.term)):
                    spent |= itself
                    return target, found
    return None


def _rewritings(desk: Desk, target: Term, others: Sequence[Term]) -> Iterator[Step]:
    """Other ways to write an inverse or a determinant, by its blocks or in terms of the other matrices."""
    ctx, (matrix,) = desk.ctx, target.args
    if matrix.op == "explicit":
        yield from _by_blocks(desk, target, others)
        return
    for update in updates(ctx, matrix, others):
        A, U, D, V, core = update.A, update.U, update.D, update.V, update.core
        if target.op == "det":
            line = product([*(det(each) for each in (A, D) if each.op != "identity"), det(core)])
            yield step(
                line, "Apply the determinant lemma.", _at(desk, "determinant.update", target, update.values)
            )
        else:
            inverse = A.inv if _is_compound(ctx, A) else readable(ctx, A.inv)
            before, after = (_short(ctx, each) for each in (inverse * U, V * inverse))
            taken = before * after / core if core.sort.is_scalar else product([before, core.inv, after])
            yield step(
                inverse - taken,
                "Apply Woodbury's identity.",
                _at(desk, "inverse.woodbury", target, update.values),
            )


def _by_blocks(desk: Desk, target: Term, others: Sequence[Term]) -> Iterator[Step]:
    (matrix,), rows = target.args, block_rows(target.args[0])
    if all(part.sort.is_scalar for part in matrix.args):
        if target.op == "inverse" and len(rows) <= LARGEST_WRITTEN_OUT:
            places = range(len(rows))
            adjugate = block([[readable(desk.ctx, _cofactor(rows, j, i)) for j in places] for i in places])
            line = adjugate / readable(desk.ctx, det(matrix))
            yield step(line, "Divide the cofactors by the determinant. Multiply out to check.")
    elif parts := corners_and_complements(matrix):
        name = "block.inverse" if target.op == "inverse" else "block.determinant"
        ways = [(name, parts[0], parts[1]), (f"{name}_from_below", parts[2], parts[3])]
        ways = [way for way in ways if is_invertible(desk.ctx, way[1])]
        present = {desk.ctx.normal(each) for each in others}
        for id, _, _ in sorted(ways, key=lambda way: desk.ctx.normal(way[2]) not in present):
            fact = _at(desk, id, target, _blocks_of(matrix))
            line = fact.premise.claim.where(fact.values).rhs
            yield step(
                line, f"Use the Schur complement of the {'first' if id == name else 'last'} block.", fact
            )


def _as_complement(desk: Desk, matrix: Term, others: Sequence[Term]) -> Iterator[Step]:
    for whole in others:
        parts = corners_and_complements(whole)
        fits = parts and parts[1].sort == matrix.sort and is_invertible(desk.ctx, parts[0])
        if fits and equal(desk.ctx, parts[1], matrix):
            fact = _at(desk, "block.complement", det(matrix), _blocks_of(whole))
            yield step(det(whole) / det(parts[0]), "It is a Schur complement.", fact)


def _blocks_of(matrix: Term) -> dict[str, Term]:
    return dict(zip("ABCDpq", (*matrix.args, *shape(matrix.args[1])), strict=True))


def _at(desk: Desk, id: str, target: Term, values: dict[str, Term]) -> Fact:
    return replace(desk.fact(id, **values), target=target)


def _cofactor(rows: Sequence[tuple[Term, ...]], i: int, j: int) -> Term:
    return (-1) ** (i + j) * det(block(row[:j] + row[j + 1 :] for row in (*rows[:i], *rows[i + 1 :])))


def _short(ctx: Context, term: Term) -> Term:
    return min(readable(ctx, term), term, key=lambda each: each.weight)


def _is_compound(ctx: Context, matrix: Term) -> bool:
    with suppress(Unproved):
        return matrix.op == "explicit" or len(ctx.matrix(matrix).terms) > 1
    return False


def _targets(lines: Sequence[Term]) -> list[Term]:
    """The inverses and determinants with no bound variable in them. Those within others come last."""
    parts = (part for line in lines for part in line.walk() if part.free <= line.free)
    found = [part for part in dict.fromkeys(parts) if part.op in ("inverse", "det") and part.args[0].args]
    within = {part.args[0] for each in found for part in each.args[0].walk() if part in found}
    return sorted(found, key=lambda each: (each.args[0] in within, -each.weight))


def _opened(term: Term) -> Term:
    """With densities and the like unfolded, and with no inverse directly under another or a determinant."""
    if isinstance(term, Apply) and isinstance(term.definition, Abbreviation) and not has_integrals(term):
        inside = _opened(unfolded(term.definition, term.args))
        return inside if _targets([inside]) else term
    term = _with_parts(term, _opened)
    if term.op in ("inverse", "det") and term.args[0].op == "inverse":
        return term.args[0].args[0] if term.op == "inverse" else 1 / det(term.args[0].args[0])
    return term


def replacing(values: dict[Term, Term]) -> Callable[[Term], Term]:
    """The change that puts these values for these parts, except under a derivative."""

    def replaced(term: Term) -> Term:
        return values[term] if term in values else _with_parts(term, replaced)

    return replaced


def _with_parts(term: Term, change: Callable[[Term], Term]) -> Term:
    if isinstance(term, Binder):
        return term if term.op == "derivative" else Binder(term.op, term.var, term.domain, change(term.body))
    return rebuild(term, tuple(map(change, term.args)))


def _is_small(term: Term) -> bool:
    sizes = term.sort.shape
    return bool(sizes) and all(
        isinstance(size, Number) and size.value <= LARGEST_WRITTEN_OUT for size in sizes
    )


def _written_out(matrix: Term) -> Term:
    rows, columns = (range(1, int(size.label) + 1) for size in matrix.sort.shape)
    return block([[entry(matrix, i, j) for j in columns] for i in rows])
