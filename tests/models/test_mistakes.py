"""Mistakes found in public code, planted in ours. Each must fail a check that ours passes."""

from types import SimpleNamespace

import numpy as np
import pytest

import dpmath as dp
from dpmath.models import triangular
from tests.models import references
from tests.models.planting import planted_in


def test_scatter_added_to_s_instead_of_its_inverse():
    wrong = planted_in(dp.NormalWishart, "posterior", "self.S_inv_root,", "self._S_factor.T,")
    with pytest.raises(AssertionError):
        references.check_three_points(wrong)


def test_one_factor_of_the_multivariate_gamma_function():
    wrong = planted_in(dp.NormalWishart, "_log_normaliser", "range(self.dim)", "range(1)")
    base = wrong(mu0=[0, 0], beta=2, nu=2, S=np.eye(2))
    assert np.exp(base.log_marginal([[0, 0]])) == pytest.approx(0.188063, abs=1e-6)
    with pytest.raises(AssertionError):
        references.check_density_at_the_centre(wrong)


def test_a_constant_lost_from_the_predictive():
    wrong = planted_in(dp.NormalWishart, "_log_constants", " * np.pi", "")
    with pytest.raises(AssertionError):
        references.check_one_point(wrong)


def test_the_inverse_of_a_factor_taken_for_the_factor_of_the_inverse():
    # With S⁻¹ = LLᵀ, S is L⁻ᵀL⁻¹. It is not L⁻¹L⁻ᵀ, though the two agree when S is diagonal.
    wrong = planted_in(
        dp.NormalWishart,
        "sample",
        "self._S_factor.dot(",
        "transposed_factor(self).dot(",
        transposed_factor=lambda base: triangular.invert(triangular.gram_root(base.S_inv_root.T)),
    )
    with pytest.raises(AssertionError, match="do not match"):
        references.check_draws(wrong)


def test_uncentred_sums_of_squares():
    class Uncentred(dp.NormalWishart):
        def posterior(self, X):
            X, right = self.as_rows(X), super().posterior(X)
            squares = X.T @ X + self.beta * np.outer(self.mu0, self.mu0)
            S_inv = self.S_inv + squares - right.beta * np.outer(right.mu0, right.mu0)
            return SimpleNamespace(S_inv=S_inv)

    assert Uncentred(mu0=0, beta=1, nu=1, S=1).posterior([1, 3]).S_inv == pytest.approx(17 / 3)
    with pytest.raises(AssertionError):
        references.check_far_from_the_origin(Uncentred)
