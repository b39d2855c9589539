"""The book's symbols. Each brings its conditions wherever it is free."""

from dpmath.proof.terms import INTEGER, ONE, PARTITION, REAL, Sort, Symbol, TermLike, as_term, matrix_sort
from dpmath.proof.terms.constructors import (
    function_sort,
    integer,
    is_positive_definite,
    positive,
    real,
    symbol,
)

i, j, k = integer("i"), integer("j"), integer("k")
n, m = integer("n", at_least=0), integer("m", at_least=0)
c, r, d = integer("c", at_least=1), integer("r", at_least=1), integer("d", at_least=1)


def vector(name: str, tex: str | None = None, size: TermLike = d) -> Symbol:
    """A column vector, with d entries unless `size` says otherwise."""
    return symbol(name, matrix_sort(as_term(size), ONE), tex)


def matrix(name: str, tex: str | None = None, rows: TermLike = d, columns: TermLike | None = None) -> Symbol:
    """Any matrix, d × d unless said otherwise."""
    return symbol(name, matrix_sort(as_term(rows), as_term(rows if columns is None else columns)), tex)


def positive_definite(name: str, tex: str | None = None, size: TermLike = d) -> Symbol:
    """A symmetric positive definite matrix, d × d unless said otherwise."""
    return symbol(name, matrix_sort(as_term(size), as_term(size)), tex, is_positive_definite)


def family(name: str, tex: str | None = None, of: Sort = REAL, indices: int = 1) -> Symbol:
    """Real numbers, or things of another sort, with an index or several: ``w[k]``, ``r[n, k]``."""
    return symbol(name, function_sort([INTEGER] * indices, of), tex)


def vectors(name: str, tex: str | None = None, size: TermLike = d) -> Symbol:
    """Vectors with an index: ``x[k]``."""
    return family(name, tex, matrix_sort(as_term(size), ONE))


def partition(name: str, tex: str | None = None) -> Symbol:
    """A partition of some number of items."""
    return symbol(name, PARTITION, tex)


s = partition("s")
t = real("t")
alpha, a, b = positive("alpha"), positive("a"), positive("b")
eta = real("eta", where=lambda eta: [eta > 0, eta < 1])

x = vectors("x")
x_new = vector("x")  # one observation, with no index
mu, mu0 = vector("mu"), vector("mu0", r"\mu_0")
Lam, S = positive_definite("Lam", r"\Lambda"), positive_definite("S")
Sigma = positive_definite("Sigma")
beta = positive("beta")
nu = real("nu", where=lambda nu: nu > d - 1)
