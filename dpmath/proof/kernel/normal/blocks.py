"""Entries and blocks, as products with columns of the identity: A[i, j] is eᵢᵀAeⱼ."""

from itertools import accumulate

from dpmath.proof.kernel.algebra.atoms import Atom, term_key
from dpmath.proof.kernel.algebra.matrices import Letter, Matrix
from dpmath.proof.kernel.algebra.polynomials import Poly
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms import ONE, ZERO, Number, Term, add, shape
from dpmath.proof.terms.constructors import Ne, block, block_rows, columns, det

LARGEST_WRITTEN_OUT = 5


def columns_form(ctx: Context, term: Term) -> Scalar | Matrix:
    size, skipped, count = term.args
    ctx.require((skipped >= 0) & (count >= 1) & (skipped + count <= size))
    if size == count:
        return ctx.scalar(ONE) if size == ONE else Matrix.identity(term.sort.shape[0])
    start, stop = ctx.scalar(skipped).ratio, ctx.scalar(skipped + count).ratio
    if not (start.is_whole and stop.is_whole):
        raise Unproved("no rule knows", term)
    for atom in sorted(start.atoms | stop.atoms):  # so that coefficients alone show which columns come first
        ctx.require(atom.term >= 0)
    written, key = (
        columns(size, start.term, count),
        f"{term_key(size)};{term_key(count)};{start.key}{stop.key}",
    )
    return Matrix.of(Letter(Atom(written, "columns", (start.top, stop.top), key), symmetric=False))


def placements(term: Term) -> list[tuple[Term, Term, Term]]:
    """Each block, between the two factors that put it in its place."""
    rows = block_rows(term)
    heights, widths = [shape(row[0])[0] for row in rows], [shape(part)[1] for part in rows[0]]
    down, across = (
        [columns(size, *place) for place in zip(accumulate([ZERO, *sizes], add), sizes, strict=False)]
        for size, sizes in zip(term.sort.shape, (heights, widths), strict=True)
    )
    return [(down[i], part, across[j].T) for i, row in enumerate(rows) for j, part in enumerate(row)]


def pickers(entry: Term) -> tuple[Term, Term]:
    """The row eᵢᵀ and the column eⱼ that pick this entry."""
    (_, row, column), (height, width) = entry.args, shape(entry.args[0])
    return columns(height, row - 1, ONE).T, columns(width, column - 1, ONE)


def entry_form(ctx: Context, entry: Term) -> Scalar:
    (matrix, row, column), (left, right) = entry.args, pickers(entry)
    form = ctx.number_or_matrix(matrix)
    if isinstance(form, Matrix) and () in form.terms and ctx.holds(Ne(row, column)):
        matrix = Matrix(form.shape, (pair for pair in form.terms.items() if pair[0])).term
    return ctx.scalar(left * matrix * right)


def tiles(ctx: Context, matrix: Matrix) -> list[Term]:
    """Runs of columns that make up the identity, and cut this matrix's rows into blocks, if any do."""
    size, firsts = matrix.shape[0], [word[0] for word in matrix.words if word]
    runs = [letter.atom for letter in firsts if letter.atom.kind == "columns" and not letter.flipped]
    is_small = isinstance(size, Number) and size.value <= LARGEST_WRITTEN_OUT
    if is_small and all(run.term.args[2] == ONE for run in runs):
        return [columns(size, skipped, ONE) for skipped in range(int(size.label))]
    starting, reached, found = {run.inner[0]: run for run in runs}, Poly(), list[Term]()
    while run := starting.pop(reached, None):
        found, reached = [*found, run.term], run.inner[1]
    return found if Ratio(reached) == ctx.scalar(size).ratio else []


def determinant(ctx: Context, matrix: Matrix) -> Scalar | None:
    """By cofactors if the blocks are numbers, and by the diagonal blocks if they form a triangle."""
    cuts = tiles(ctx, matrix) if any(word and word[0].atom.kind == "columns" for word in matrix.terms) else []
    if len(cuts) < 2:
        return None
    forms = [[ctx.number_or_matrix(row.T * matrix.term * column) for column in cuts] for row in cuts]
    first, *rest = [[form.term for form in row] for row in forms]
    minors = [[row[:place] + row[place + 1 :] for row in rest] for place in range(len(cuts))]
    if all(part.sort.is_scalar for part in first) and len(cuts) <= LARGEST_WRITTEN_OUT:
        return ctx.scalar(add(*((-1) ** k * part * det(block(minors[k])) for k, part in enumerate(first))))
    if not any(form.terms for form in forms[0][1:]) or not any(row[0].terms for row in forms[1:]):
        return ctx.scalar(det(first[0]) * det(block(minors[0])))
    return None


def corners_and_complements(term: Term) -> list[Term]:
    """A, its Schur complement, D and its own, if the term is [[A, B], [C, D]] with A and D square."""
    if term.op != "explicit" or (term.label, len(term.args)) != (2, 4):
        return []
    A, B, C, D = term.args
    return [A, D - C * A.inv * B, D, A - B * D.inv * C] if shape(B) == shape(C)[::-1] else []
