"""The speed of the counting functions, beside SymPy's.

SymPy needs a few minutes for its share; ``--no-peer`` leaves it out. ``--limits`` times the largest
requests that are served instead.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np
import sympy
from sympy.functions.combinatorial.numbers import stirling

import dpmath as dp
from dpmath.partitions import cluster_count_variance, limits, log_crp_probability

from .timing import Row, best_of, report


def against_sympy(with_peer: bool) -> Iterator[Row]:
    races = {
        "bell(2000)": (partial(dp.bell, 2000), partial(sympy.bell, 2000)),
        "stirling1_row(1000)": (partial(dp.stirling1_row, 1000), partial(_sympy_row, 1000, kind=1)),
        "stirling2_row(1000)": (partial(dp.stirling2_row, 1000), partial(_sympy_row, 1000, kind=2)),
    }
    for name, (ours, theirs) in races.items():
        seconds = best_of(ours)
        yield Row(name, 1e3 * seconds, "ms")
        if with_peer:
            # Once only, since SymPy remembers its answers.
            answers = []
            peer = best_of(lambda: answers.append(theirs()), repeats=1)  # noqa: B023
            if answers != [ours()]:
                sys.exit(f"{name} differs from SymPy's answer")
            yield Row(f"{name}, speed-up", peer / seconds, "×", at_least=100, peer=f"SymPy {peer:.3g} s")


def _sympy_row(n: int, kind: int) -> list[int]:
    return [stirling(n, k, kind=kind) for k in range(n + 1)]


def large_restaurants() -> Iterator[Row]:
    # The law is widest, and so slowest, with alpha near n / 2.
    alphas = [1e-300, 1e-3, 1.0, 1e2, 1e4, 5e4, 1e6, 1e9, 1e300]
    slowest = max(best_of(partial(dp.cluster_count_pmf, 100_000, alpha), repeats=1) for alpha in alphas)
    yield Row("cluster_count_pmf(100_000, α), first call, worst α", slowest, at_most=1)
    seconds = {
        n: max(best_of(partial(dp.sample_crp, n, alpha, 0)) for alpha in (1, n)) for n in (10**6, 10**7)
    }
    yield Row("sample_crp(10**6, α), worse of α = 1 and α = n", seconds[10**6], at_most=1)
    yield Row("sample_crp, time at 10**7 over time at 10**6", seconds[10**7] / seconds[10**6], "×")
    yield Row("set_partitions(11), all 678,570", best_of(lambda: sum(1 for _ in dp.set_partitions(11))))


def arrays() -> Iterator[Row]:
    alphas, upto = np.geomspace(0.01, 100, 10_000), np.arange
    labels = dp.sample_crp(1000, 3.0, rng=0)
    for name, call, target in [
        ("bell, every n below 2000", partial(dp.bell, upto(2000)), 700),
        ("stirling1, every n and k below 1000", partial(dp.stirling1, upto(1000)[:, None], upto(1000)), 1000),
        ("stirling2, every n and k below 1000", partial(dp.stirling2, upto(1000)[:, None], upto(1000)), 1000),
        ("cluster_count_pmf(10, 10,000 αs)", partial(dp.cluster_count_pmf, 10, alphas), 10),
        ("cluster_count_pmf(1000, 10,000 αs)", partial(dp.cluster_count_pmf, 1000, alphas), 1000),
        ("log_rising_factorial(10,000 αs, 100)", partial(dp.log_rising_factorial, alphas, 100), 10),
        ("log_crp_probability(1000 labels, 10,000 αs)", partial(log_crp_probability, labels, alphas), 10),
        ("expected_clusters, every n below 10**6", partial(dp.expected_clusters, upto(10**6), 1.5), 1000),
        ("alpha_mle(10_000, every c)", partial(dp.alpha_mle, 10_000, upto(1, 10_001)), 100),
    ]:
        yield Row(name, 1e3 * best_of(call), "ms", at_most=target)


def single_calls() -> Iterator[Row]:
    for function, arguments in [
        (dp.log_rising_factorial, (1.5, 100)),
        (dp.log_rising_factorial, (1e300, 10**9)),
        (dp.log_ewens_probability, ([3, 2, 1], 1.5)),
        (dp.crp_probability, ("abbaac", 1)),
        (dp.expected_clusters, (10**9, 1.5)),
        (dp.alpha_mle, (10**9, 1000)),
    ]:
        call = partial(function, *arguments)
        yield Row(_name(function, arguments), 1e4 * best_of(lambda: [call() for _ in range(100)]), "µs")  # noqa: B023


def at_the_limits() -> Iterator[Row]:
    (first_items, first_work), (second_items, second_work) = limits.STIRLING.values()
    for function, arguments in [
        (dp.bell, (limits.BELL,)),
        (dp.stirling1, (first_items, first_work // first_items)),
        (dp.stirling2, (second_items, second_work // second_items)),
        (dp.stirling1_row, (limits.STIRLING_ROW,)),
        (dp.stirling2_row, (limits.STIRLING_ROW,)),
        (dp.cluster_count_pmf, (limits.FLOAT_PMF, limits.FLOAT_PMF / 2)),
        (dp.cluster_count_pmf, (limits.STIRLING_ROW, 1)),
        (dp.cluster_count_pmf, (limits.SYMBOLIC_TERMS, sympy.Symbol("alpha"))),
        (cluster_count_variance, (1_500_000, 1)),
        (dp.ewens_probability, ([500_000] * 3, Fraction(1, 2))),
        (dp.sample_crp, (limits.SAMPLED_CUSTOMERS, 1.0)),
    ]:
        yield Row(_name(function, arguments), best_of(partial(function, *arguments), repeats=1))


def _name(function: Callable[..., object], arguments: tuple[object, ...]) -> str:
    return f"{function.__name__}({', '.join(map(repr, arguments))})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--limits", action="store_true")
    options = parser.parse_args()
    if options.limits:
        rows = list(at_the_limits())
    else:
        rows = [*large_restaurants(), *arrays(), *single_calls(), *against_sympy(not options.no_peer)]
    sys.exit(not report("Exact numbers, in CPU time", rows))


if __name__ == "__main__":
    main()
