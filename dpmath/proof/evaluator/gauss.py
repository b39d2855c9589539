"""Gauss's rules, for a polynomial times a Gaussian or a Wishart kernel: few nodes, and nearly every digit.

Nothing is assumed of the kernel. Its shape is fitted to its values and tested on others, and rules of
two orders must agree.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from math import lgamma, log, pi
from typing import Any

import numpy as np

from dpmath.proof.evaluator.batches import Batch, grid
from dpmath.proof.evaluator.modes import Mode
from dpmath.proof.evaluator.values import Value

Rule = tuple[Any, Any]  # nodes, and the logarithms of the weights that integrate the whole integrand
MOST_NODES = 20_000
AGREEMENT = 1e-7


def _from_recurrence(diagonal: Any, beside: Any) -> Rule:
    """By Golub and Welsch, for a weight of mass 1."""
    nodes, vectors = np.linalg.eigh(np.diag(diagonal) + np.diag(beside, -1))
    return nodes, np.log(vectors[0] ** 2)


def _hermite(order: int) -> Rule:
    """For a polynomial times exp(−t²/2) on the line."""
    nodes, log_weights = _from_recurrence(np.zeros(order), np.sqrt(np.arange(1, order)))
    return nodes, log_weights + nodes**2 / 2 + log(2 * pi) / 2


def _laguerre(order: int, shape: float) -> Rule:
    """For a polynomial times u^(shape − 1) exp(−u), where u > 0."""
    steps = np.arange(order)
    nodes, log_weights = _from_recurrence(2 * steps + shape, np.sqrt(steps * (steps + shape - 1))[1:])
    return nodes, log_weights + lgamma(shape) + nodes - (shape - 1) * np.log(nodes)


def _logarithmic(order: int, shape: float) -> Rule:
    """The trapezoidal rule in log u, for the same kernel times logarithms and negative powers."""
    width = min(1, shape**-0.5)
    steps, step = np.linspace(-3.0, 2.0 + 5.5 / width**0.5 / (1 + shape**0.5), order, retstep=True)
    logs = log(shape) + width * (1.3 * steps - 1.3 * np.exp(-steps) + 1.3)
    return np.exp(logs), logs + np.log(step * width * 1.3 * (1 + np.exp(-steps)))


def product_rule(rules: Sequence[Rule]) -> Rule:
    nodes = np.stack(np.meshgrid(*(rule[0] for rule in rules), indexing="ij"), -1).reshape(-1, len(rules))
    return nodes, reduce(np.add.outer, (rule[1] for rule in rules)).ravel()


def _weighted(values: Batch, log_weights: Any) -> tuple[Any, Any, Any, Any]:
    """In each lane: a scale and, in its units, the sum, the sum of sizes and the inherited error."""
    logs = values.log_size() + log_weights
    scale = np.maximum(logs.max(axis=0), -1e300)
    sizes = np.exp(logs - scale)
    inherited = 0 if values.error is None else np.where(sizes > 0, sizes * values.error, 0).sum(axis=0)
    return scale, (np.sign(values.mantissa) * sizes).sum(axis=0), sizes.sum(axis=0), inherited


def _agreed(orders: Iterable[tuple[list[Batch], Any]], agreement: float) -> list[Batch] | None:
    """The first estimates that agree with those before, given values and weights for rule after rule."""
    before: list[Any] = []
    for values, log_weights in orders:
        sums, results = [_weighted(value, log_weights) for value in values], []
        for (scale, total, mass, inherited), old in zip(sums, before, strict=False):
            change = abs(total - old[1] * np.exp(old[0] - scale))
            error = 10 * change + inherited + 1e-12 * (np.where(mass > 0, abs(scale), 0) + 10) * mass + 2e-300
            if np.mean(change > agreement * mass + 10 * inherited) < 0.1 and np.isfinite(total).any():
                results.append(
                    Batch(total + 1e-300, np.where(mass > 0, scale, 0), error / abs(total + 1e-300))
                )
        if len(results) == len(sums):
            return results
        before = sums
    return None


def over_space(integrand: Callable[[list[Any]], list[Batch]], gaussian: Mode) -> list[Batch] | None:
    size, lanes = gaussian.centre.shape[-1], gaussian.found.shape
    log_volume = np.linalg.slogdet(gaussian.frame)[1] + np.where(gaussian.found, 0, np.nan)
    orders = [order for order in (2, 3, 4, 5, 7) if order**size * gaussian.found.size <= 16 * MOST_NODES]
    rules = (product_rule([_hermite(order)] * size) for order in orders if order**size <= MOST_NODES)
    return _agreed(
        (
            (integrand(gaussian.points(nodes)), log_weights[..., *[None] * len(lanes)] + log_volume)
            for nodes, log_weights in rules
        ),
        AGREEMENT,
    )


def _as_value(matrices: Any) -> Value:
    size = matrices.shape[-1]
    return grid(size, [Batch(entry) for entry in matrices.reshape(len(matrices), -1).T])


def _fit_wishart(kernel: Callable[[Value], list[Batch]], size: int) -> tuple[float, Any] | None:
    """p and C, if the kernel is a constant times det(Λ)^p exp(−tr((C Cᵀ)⁻¹ Λ)), with an integral."""
    rows, columns = np.tril_indices(size)
    factors = np.random.default_rng(0).normal(size=(len(rows) + 10, size, size + 3))
    frame = np.eye(size)
    for _ in range(2):  # the second time on the kernel's own scale
        roots = frame @ factors
        matrices = roots @ roots.swapaxes(1, 2)
        logs = kernel(_as_value(matrices))[0].log_size()
        if not np.isfinite(logs).all():
            return None
        white = (factors @ factors.swapaxes(1, 2))[:, rows, columns]
        design = np.column_stack([np.ones(len(logs)), np.linalg.slogdet(matrices)[1], white])
        fit = np.linalg.lstsq(design, logs, rcond=None)[0]
        rates = np.zeros((size, size))
        rates[rows, columns] = -fit[2:]
        rates = (rates + rates.T) / 2
        misfit = abs(design @ fit - logs).max()
        if misfit > 1e-9 * (1 + abs(logs).max()) or fit[1] < 1e-6 - 1 or np.linalg.eigvalsh(rates)[0] < 1e-9:
            return None
        frame = frame @ np.linalg.cholesky(np.linalg.inv(rates))
    return fit[1], frame


def over_cone(
    integrand: Callable[[Value], list[Batch]],
    kernel: Callable[[Value], list[Batch]],
    size: int,
    polynomial: bool,
) -> list[Batch] | None:
    """By Bartlett's decomposition Λ = C T Tᵀ Cᵀ, in the squares of T's diagonal and the entries below it."""
    if not (fitted := _fit_wishart(kernel, size)):
        return None
    power, frame = fitted
    shapes, below = [power + (size + 1 - row) / 2 for row in range(size)], np.tril_indices(size, -1)

    def by(diagonal: Callable[[int, float], Rule], order: int, across: int) -> tuple[list[Batch], Any]:
        rules = [diagonal(order, shape) for shape in shapes] + [_hermite(across)] * len(below[0])
        nodes, log_weights = product_rule(rules)
        factors = np.zeros((len(nodes), size, size))
        factors[:, range(size), range(size)] = np.sqrt(nodes[:, :size])
        factors[:, *below] = nodes[:, size:] / 2**0.5
        log_jacobian = np.log(nodes[:, :size]) @ (size - 1 - np.arange(size)) / 2 - len(below[0]) * log(2) / 2
        log_jacobian += (size + 1) * np.linalg.slogdet(frame)[1]
        roots = frame @ factors
        return integrand(_as_value(roots @ roots.swapaxes(1, 2))), log_weights + log_jacobian

    if polynomial:
        orders = (order for order in range(1, 6) if order ** (size * (size + 1) // 2) <= MOST_NODES)
        return _agreed((by(_laguerre, order, order) for order in orders), AGREEMENT)
    return _agreed((by(_logarithmic, *orders) for orders in ((24, 3), (32, 4))), 1e-4) if size == 2 else None
