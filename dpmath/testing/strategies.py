"""Hypothesis strategies for the inputs of a Dirichlet-process sampler.

Values are of moderate size and matrices are well conditioned, so that a failing example points to
a wrong formula rather than to rounding.

Examples
--------
>>> from hypothesis import given
>>> @given(problems())
... def test_a_posterior_keeps_its_dimension(problem):
...     X, base, alpha = problem
...     assert base.posterior(X).dim == X.shape[1]
>>> test_a_posterior_keeps_its_dimension()
"""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..models import (
    BaseMeasure,
    BetaBernoulli,
    BetaPrior,
    Categorical,
    ChineseRestaurant,
    FiniteMixture,
    GammaPoisson,
    GammaPrior,
    NormalKnownCovariance,
    NormalWishart,
    PartitionPrior,
    PitmanYor,
    ProductMeasure,
)
from ..models.family import provided
from ..models.protocol import Floats
from ..samplers.state import in_order_of_appearance

MAX_DIM = 4


def seatings(min_size: int = 1, max_size: int = 8) -> st.SearchStrategy[tuple[int, ...]]:
    """Label tuples with the clusters numbered in any way, gaps included."""
    return st.lists(st.integers(0, max_size), min_size=min_size, max_size=max_size).map(tuple)


def partitions(min_size: int = 1, max_size: int = 8) -> st.SearchStrategy[tuple[int, ...]]:
    """Label tuples numbered from 0 in order of first appearance, as `set_partitions` gives them."""
    return seatings(min_size, max_size).map(lambda labels: tuple(in_order_of_appearance(labels).tolist()))


def concentrations(*, exact: bool = False) -> st.SearchStrategy[float | Fraction]:
    """Values of α from 0.01 to 100: floats spread over its logarithm, or fractions if ``exact``."""
    if exact:
        return st.fractions(Fraction(1, 100), 100, max_denominator=100)
    return _scales(decades=2)


def gamma_priors() -> st.SearchStrategy[GammaPrior]:
    """Priors on α, with shape and rate from 0.1 to 10."""
    return st.builds(GammaPrior, shape=_scales(), rate=_scales())


def partition_priors(*, exact: bool = False, sampled: bool = False) -> st.SearchStrategy[PartitionPrior]:
    """Priors of every kind: of fractions if ``exact``, or with priors on parameters if ``sampled``."""
    alphas: Any = concentrations(exact=exact)
    discounts: Any = st.fractions(0, Fraction(19, 20), max_denominator=20) if exact else st.floats(0, 0.95)
    if sampled:
        betas = st.builds(BetaPrior, _scales(), _scales())
        return st.builds(ChineseRestaurant, gamma_priors()) | st.one_of(
            st.builds(PitmanYor, gamma_priors(), discounts | betas), st.builds(PitmanYor, alphas, betas)
        )
    weights = st.dictionaries(st.integers(1, 9), st.integers(1, 5), min_size=1)
    laws = weights.map(lambda table: {K: Fraction(w, sum(table.values())) for K, w in table.items()})
    return st.one_of(
        st.builds(ChineseRestaurant, alphas),
        st.builds(lambda alpha, discount: PitmanYor(alpha - discount, discount), alphas, discounts),
        st.builds(FiniteMixture, laws, alphas),
    )


@st.composite
def positive_definite_matrices(draw: st.DrawFn, dim: int) -> Floats:
    """Full symmetric positive definite matrices."""
    factor = draw(_vectors(dim * dim, bound=2)).reshape(dim, dim)
    return draw(_scales()) * (factor @ factor.T + np.eye(dim))


@st.composite
def normal_wisharts(draw: st.DrawFn, dim: int | None = None) -> NormalWishart:
    """Normal-Wishart base measures, in up to four dimensions unless ``dim`` is given."""
    d = dim or draw(st.integers(1, MAX_DIM))
    return NormalWishart(
        mu0=draw(_vectors(d)),
        beta=draw(_scales()),
        nu=d - 1 + draw(_scales()),
        S=draw(positive_definite_matrices(d)),
    )


@st.composite
def known_covariances(draw: st.DrawFn, dim: int | None = None) -> NormalKnownCovariance:
    """Base measures with a known covariance, in up to four dimensions unless ``dim`` is given."""
    d = dim or draw(st.integers(1, MAX_DIM))
    matrices = positive_definite_matrices(d)
    return NormalKnownCovariance(mu0=draw(_vectors(d)), prior_cov=draw(matrices), cov=draw(matrices))


def categoricals(dim: int | None = None) -> st.SearchStrategy[Categorical]:
    """Dirichlet-categorical base measures, with two to five levels in each column."""
    column = st.lists(_scales(), min_size=2, max_size=5)
    return st.lists(column, min_size=dim or 1, max_size=dim or MAX_DIM).map(Categorical)


def gamma_poissons(dim: int | None = None) -> st.SearchStrategy[GammaPoisson]:
    """Base measures for columns of counts."""
    return _by_column(GammaPoisson, dim)


def beta_bernoullis(dim: int | None = None) -> st.SearchStrategy[BetaBernoulli]:
    """Base measures for columns of 0 and 1."""
    return _by_column(BetaBernoulli, dim)


def _by_column(family: Any, dim: int | None) -> st.SearchStrategy[Any]:
    columns = st.lists(st.tuples(_scales(), _scales()), min_size=dim or 1, max_size=dim or MAX_DIM)
    return columns.map(lambda pairs: family(*np.transpose(pairs)))


def product_measures() -> st.SearchStrategy[ProductMeasure]:
    """A Gaussian base measure times a categorical one."""
    return st.builds(ProductMeasure, normal_wisharts() | known_covariances(), categoricals())


def base_measures() -> st.SearchStrategy[BaseMeasure]:
    """Base measures of every family."""
    return st.one_of(
        normal_wisharts(),
        known_covariances(),
        categoricals(),
        gamma_poissons(),
        beta_bernoullis(),
        product_measures(),
    )


@st.composite
def data(draw: st.DrawFn, base: BaseMeasure, min_size: int = 1, max_size: int = 6) -> Floats:
    """(n, d) arrays that the base measure accepts, with repeated rows now and then."""
    n = draw(st.integers(min_size, max_size))
    columns = []
    for low, high, whole, _ in provided(base, "domains")():
        start = max(low, min(-10, high - 20))
        end = min(high, start + 20)
        values: Any = st.floats(
            start, end, exclude_min=start == low, exclude_max=end == high, allow_subnormal=False
        )
        columns.append(
            draw(st.lists(st.integers(int(start), int(end)) if whole else values, min_size=n, max_size=n))
        )
    return np.array(columns, dtype=np.float64).T


@st.composite
def problems(
    draw: st.DrawFn, bases: st.SearchStrategy[BaseMeasure] | None = None, min_size: int = 1, max_size: int = 6
) -> tuple[Floats, BaseMeasure, float | GammaPrior]:
    """Triples ``(X, base, alpha)``, with α fixed or given a prior."""
    base = draw(base_measures() if bases is None else bases)
    return draw(data(base, min_size, max_size)), base, draw(_scales(decades=2) | gamma_priors())


def _scales(decades: float = 1) -> st.SearchStrategy[float]:
    return st.floats(-decades, decades).map(lambda exponent: 10**exponent)


def _vectors(length: int, bound: float = 10) -> st.SearchStrategy[Floats]:
    entries = st.floats(-bound, bound, allow_subnormal=False)
    return st.lists(entries, min_size=length, max_size=length).map(np.array)
