"""Hide cells of labelled tables at random, and compare imputing in the chain with filling in means.

Run as ``python -m benchmarks.gaps``.
"""

import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score

import dpmath as dp
from benchmarks.timing import Row, report
from dpmath.posterior import ConvergenceWarning

HIDDEN, SEEDS = 0.3, (11, 12, 13)


def tables() -> Iterator[tuple[str, pd.DataFrame, Any]]:
    yield "iris", *load_iris(as_frame=True, return_X_y=True)
    birds = dp.datasets.penguins()
    yield "penguins' measurements", birds.iloc[:, 2:6], birds["species"]
    yield "wine", *load_wine(as_frame=True, return_X_y=True)
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=500)
    yield "three groups, 500 × 100", pd.DataFrame(rng.normal(size=(500, 100)) + groups[:, None]), groups


def fit(table: pd.DataFrame, truth: Any) -> tuple[Any, float, float]:
    start = time.process_time()
    post = dp.sample_posterior(table, rng=0, n_jobs=1, progress=False)
    return post, time.process_time() - start, adjusted_rand_score(truth, post.partition())


def measure(name: str, table: pd.DataFrame, truth: Any) -> Iterator[Row]:
    found, (_, whole_seconds, whole) = [], fit(table, truth)
    for seed in SEEDS:
        holed = table.mask(np.random.default_rng(seed).random(table.shape) < HIDDEN)
        post, seconds, index = fit(holed, truth)
        gaps = post.impute().dropna(subset="lower")
        caught = table.stack()[gaps.index].between(gaps["lower"], gaps["upper"]).mean()
        found.append([index, fit(holed.fillna(holed.mean()), truth)[2], caught, seconds])
    index, with_means, caught, seconds = np.mean(found, axis=0)
    yield Row(f"{name}: ARI", index, "", peer=f"with means {with_means:.2f}; whole {whole:.2f}")
    yield Row(f"{name}: caught by 95% intervals", caught, "", at_least=0.9)
    yield Row(f"{name}: fit", seconds, peer=f"whole {whole_seconds:.2f} s")


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    dp.sample_posterior([[0, 1], [np.nan, 2], [3, 5], [4, 4.5]], draws=5, rng=0, progress=False)
    rows = [row for table in tables() for row in measure(*table)]
    raise SystemExit(not report(f"Tables with {HIDDEN:.0%} of their cells hidden.", rows))


if __name__ == "__main__":
    main()
