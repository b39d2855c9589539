"""How often a default fit keeps one population whole, and two close Gaussians apart.

Run ``python -m benchmarks.shapes [samples] [seed]``. Each sample has a size, a width, units and an origin of
its own. The targets are 85% whole, and 90% apart.
"""

import sys
import warnings

import numpy as np

import dpmath as dp


def heaped(rng, shape):
    x, step = rng.normal(75, 10, shape), rng.choice([1, 5, 10], shape, p=rng.dirichlet([6, 4, 2]))
    return step * np.round(x / step)


ONE_POPULATION = {
    "log-normal": lambda rng, shape: rng.lognormal(0, rng.uniform(0.3, 1.3), shape),
    "gamma": lambda rng, shape: rng.gamma(rng.choice([1, 2, 4]), size=shape),
    "flat": lambda rng, shape: rng.random(shape),
    "Poisson": lambda rng, shape: rng.poisson(rng.choice([1, 3, 8, 20]), shape),
    "negative binomial": lambda rng, shape: rng.negative_binomial(2, rng.uniform(0.1, 0.4), shape),
    "heaped": heaped,
}
#: Rows, and standard deviations between the two centres.
TWO_GAUSSIANS = [(100, 4.5), (600, 3.0)]


def fit(X, rng):
    X = (X + rng.normal(0, 100)) * 10 ** rng.uniform(-3, 3)
    return dp.sample_posterior(X, rng=rng, n_jobs=1, progress=False)


def main(samples=40, seed=0):
    rng = np.random.default_rng(seed)
    print("| One population | Whole |\n|---|---|")
    for name, draw in ONE_POPULATION.items():
        shapes = [(rng.choice([150, 500, 1500]), rng.integers(1, 5)) for _ in range(samples)]
        whole = sum(not fit(draw(rng, shape), rng).partition().any() for shape in shapes)
        print(f"| {name} | {whole} of {samples} |", flush=True)
    print("\n| Two Gaussians | Apart as pieces | Apart after fusing |\n|---|---|---|")
    for n, gap in TWO_GAUSSIANS:
        apart = np.zeros(2, dtype=int)
        for _ in range(samples):
            line = rng.normal(size=rng.integers(1, 4))
            X = rng.normal(size=(n, len(line))) + np.outer(
                rng.integers(2, size=n), gap * line / np.linalg.norm(line)
            )
            post = fit(X, rng)
            apart += [
                np.sum(np.bincount(labels) > n / 10) == 2 for labels in (post.pieces(), post.partition())
            ]
        print(
            f"| {gap} sd apart in {n} rows | {apart[0]} of {samples} | {apart[1]} of {samples} |", flush=True
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(*map(int, sys.argv[1:]))
