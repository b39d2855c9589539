import matplotlib.pyplot as plt
import numpy as np
import pytest

import dpmath as dp
from dpmath.plots import counting
from tests.posterior.examples import PLANE

TOO_MUCH = {
    "atoms": lambda: dp.plots.atoms((1e4,)),
    "atoms past floats": lambda: dp.plots.atoms((1e308,)),
    "sticks": lambda: dp.plots.sticks((1e4,)),
    "staircases": lambda: dp.plots.distribution_functions((1e5,), draws=500),
    "updating": lambda: dp.plots.updating(np.zeros(10**5), draws=500),
    "panels": lambda: dp.plots.mixture_data(np.ones(1000)),
    "points": lambda: dp.plots.simplex((1, 1, 1), draws=10**8),
    "rows": lambda: dp.plots.mixture_data(n=10**8),
    "clusters": lambda: dp.plots.mixture_data(1e9, n=10**6),
    "ellipses": lambda: dp.plots.ellipses({str(i): PLANE for i in range(30)}, draws=1000),
    "alphas": lambda: counting.rising_and_gamma(np.ones(1000)),
    "shapes": lambda: counting.beta_densities([(1, 1)] * 1000),
    "likelihoods": lambda: counting.alpha_likelihood(2000, range(1, 1000)),
    "customers": lambda: counting.cluster_growth(n=10**7, paths=100),
    "bars": lambda: counting.cluster_count_law(10**5, [5e4] * 50),
}


@pytest.mark.parametrize("draw", TOO_MUCH.values(), ids=TOO_MUCH)
def test_too_much_is_refused_before_a_figure_is_made(draw):
    before = plt.get_fignums()
    with pytest.raises(ValueError, match=r"above the limit of \d"):
        draw()
    assert plt.get_fignums() == before
