"""A default DPMixture.fit against BayesianGaussianMixture(n_components=20) run to convergence.

Run ``python -m benchmarks.fit``; the peer takes a few minutes. Both get one thread, and are timed in CPU
seconds, so running chains in parallel earns nothing here. Neither time includes imports or compilation.
"""

import time
import warnings

import numpy as np
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import BayesianGaussianMixture
from threadpoolctl import threadpool_limits

import dpmath as dp

from .clustering_sets import mixture


def wide(n, d):
    """Four round groups, whose centres differ by about one standard deviation in every column."""
    rng = np.random.default_rng(22)
    truth = rng.integers(4, size=n)
    return 0.7 * rng.normal(size=(4, d))[truth] + rng.normal(size=(n, d)), truth


FAMILIES = {
    "five Gaussians": lambda n, d: dp.datasets.five_gaussians(n, d, rng=1),
    "seven unequal": lambda n, d: mixture(
        [n * share // 100 for share in (35, 25, 15, 10, 7, 5, 3)], d, 5, 21
    ),
}

# The peer takes minutes on 100,000 rows, so it meets them once.
CASES = [(name, 10_000, d) for name in FAMILIES for d in (2, 10)] + [("five Gaussians", 100_000, 2)]
FAMILIES |= {"four round": wide, "three oblong": lambda n, d: mixture([n // 3] * 3, d, 10, 23)}
CASES += [(name, *size) for name in list(FAMILIES)[2:] for size in [(60, 400), (700, 160), (9000, 40)]]


def timed_fit(model, X, truth):
    """CPU seconds, the adjusted Rand index, and how many warnings were given."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        start = time.process_time()
        labels = model.fit_predict(X)
        seconds = time.process_time() - start
    return seconds, adjusted_rand_score(truth, labels), len(caught)


def main():
    dp.DPMixture(random_state=0).fit(dp.datasets.old_faithful())
    print("Target: at most 0.5 of the peer's time (or 2 s, if wide), a Rand index as high, and no warning.\n")
    print("| Data | Size | Seconds | Peer's | Ratio | Rand index | Peer's | Warnings | Peer's |")
    print("|---" * 9 + "|")
    for name, n, d in CASES:
        X, truth = FAMILIES[name](n, d)
        ours = timed_fit(dp.DPMixture(n_jobs=1, random_state=0), X, truth)
        peer = timed_fit(BayesianGaussianMixture(n_components=20, max_iter=10**5, random_state=0), X, truth)
        print(
            f"| {name} | {n:,} × {d} | {ours[0]:.2f} | {peer[0]:.2f} | {ours[0] / peer[0]:.3f} "
            f"| {ours[1]:.4f} | {peer[1]:.4f} | {ours[2]} | {peer[2]} |",
            flush=True,
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
