"""Time each summary of a posterior beside the default sampling that made it.

Run as ``python -m benchmarks.summaries``, with ``--million`` to add 1,000,000 rows and their peak memory.
"""

import argparse
import resource
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

import dpmath as dp
from benchmarks.timing import Row, best_of, report
from dpmath.posterior import ConvergenceWarning, Posterior


def overlapping(n: int, d: int, clusters: int) -> np.ndarray:
    """Clusters that touch, so that few rows stay together in every draw: the hard case for a summary."""
    rng = np.random.default_rng(0)
    centres = rng.standard_normal((clusters, d)) * 2.5 * clusters ** (1 / d) / np.sqrt(d)
    return centres[rng.integers(clusters, size=n)] + rng.standard_normal((n, d))


TABLES: dict[str, Callable[[], Any]] = {
    "galaxies, 82 × 1": dp.datasets.galaxies,
    "Old Faithful, 272 × 2": dp.datasets.old_faithful,
    "penguins, 333 × 8": dp.datasets.penguins,
    "five Gaussians, 10,000 × 2": lambda: dp.datasets.five_gaussians(10_000)[0],
    "five Gaussians, 10,000 × 10": lambda: dp.datasets.five_gaussians(10_000, 10)[0],
    "twenty overlapping, 10,000 × 3": lambda: overlapping(10_000, 3, 20),
    "five Gaussians, 100,000 × 2": lambda: dp.datasets.five_gaussians(100_000)[0],
}


def summaries(post: Posterior) -> dict[str, Callable[[Posterior], object]]:
    values, names = post.schema.decode(post.rows), post.schema.names
    grid, name = np.linspace(values[:, 0].min(), values[:, 0].max(), 200), names[0]
    calls: dict[str, Callable[[Posterior], object]] = {
        "partition()": Posterior.partition,
        "density(), 200 points with a band": lambda fresh: fresh.density(grid, name),
        "summary(), with the partition and the convergence check": Posterior.summary,
    }
    if values.shape[1] > 1:
        axes = (np.linspace(column.min(), column.max(), 50) for column in values.T[:2])
        plane = np.column_stack([axis.ravel() for axis in np.meshgrid(*axes)])
        calls["density(), 50 × 50 points with a band"] = lambda fresh: fresh.density(plane, names[:2])
    return calls


def measure(name: str, table: Any) -> Iterator[Row]:
    start = time.process_time()
    post = dp.sample_posterior(table, n_jobs=1, rng=0, progress=False)
    whole = time.process_time() - start
    # `replace` makes a copy with nothing cached. The convergence check is ours, so it is no part of sampling.
    repeats = 3 if whole < 5 else 1
    sampling = whole - best_of(lambda: replace(post).convergence(), repeats)
    for label, call in summaries(post).items():
        seconds = best_of(lambda call=call: call(replace(post)), repeats)
        yield Row(f"{name}: {label}", 1000 * seconds, "ms", at_most=1000 * sampling)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--million", action="store_true")
    million = parser.parse_args().million
    warnings.simplefilter("ignore", ConvergenceWarning)
    for warm_up in (dp.datasets.galaxies(), dp.datasets.old_faithful(), dp.datasets.penguins()):
        dp.sample_posterior(warm_up, draws=5, rng=0, progress=False)
    rows = [row for name, table in TABLES.items() for row in measure(name, table())]
    if million:
        rows += measure("five Gaussians, 1,000,000 × 2", dp.datasets.five_gaussians(1_000_000)[0])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        rows.append(Row("peak memory of this process", peak, "MB", at_most=1000))
    raise SystemExit(not report("Summaries. Each target is the CPU time of the sampling before it.", rows))


if __name__ == "__main__":
    main()
