"""Checks on array arguments. Every error names the argument."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import count, positive, within_limit
from .protocol import Floats

# Relative to the diagonal. Far above the asymmetry that inverting a matrix leaves, far below a typo.
SYMMETRY_TOLERANCE = 1e-7

MAX_VALUES_DRAWN = 500_000_000


def as_floats(name: str, value: ArrayLike) -> Floats:
    """Return an array of finite floats, without copying one that already is."""
    array = as_floats_with_gaps(name, value)
    if np.count_nonzero(np.isfinite(array)) < array.size:
        index = np.argwhere(~np.isfinite(array))[0].tolist()
        place = f"{name}{index}" if index else name
        raise ValueError(f"{name} must be finite, but {place} is {array[tuple(index)]}.")
    return array


def as_floats_with_gaps(name: str, value: ArrayLike) -> Floats:
    """Return an array of floats, with NaN for what is missing or masked."""
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its entries are of type {array.dtype}")
        floats = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    if np.ma.isMaskedArray(value):
        floats[np.ma.getmaskarray(value)] = np.nan
    return floats


def as_rows(X: ArrayLike, dim: int | None) -> Floats:
    """Return data as (n, dim). A flat array is one variable if dim is 1, and one point otherwise."""
    rows = as_floats("X", X)
    dim = dim or (max(rows.shape[1], 1) if rows.ndim == 2 else 1)
    if rows.ndim == 2 and rows.shape[1] == dim:
        return rows
    if rows.ndim < 2 and (dim == 1 or rows.size in (0, dim)):
        return rows.reshape(-1, dim)
    raise ValueError(
        f"X must have shape (n, {dim}) to match the base measure, but its shape is {rows.shape}."
    )


def within_domains(rows: Floats, domain: Any) -> Floats:
    """Return rows whose values all lie in a `Domain`."""
    invalid = (rows < domain.low) | (rows > domain.high) | (domain.whole and rows % 1 != 0)
    if np.count_nonzero(invalid):
        (i, j), kind = np.argwhere(invalid)[0], "whole numbers" if domain.whole else "numbers"
        raise ValueError(
            f"X must hold {kind} from {domain.low:g} to {domain.high:g}, but X[{i}, {j}] is {rows[i, j]:g}."
        )
    return rows


def as_parameters(family: Any, given: dict[str, Any], above_zero: tuple[str, ...]) -> dict[str, Any]:
    """Return a class's parameters, with its defaults: all as floats, or all as vectors of one length."""
    given = {name: getattr(family, name) for name in family.parameter_names if hasattr(family, name)} | given
    if not given or given.keys() != set(family.parameter_names):
        raise TypeError(
            f"{family.__name__} takes its annotated parameters, {family.parameter_names}, not {tuple(given)}."
        )
    length = max(len(as_vector(name, value)) for name, value in given.items())
    for name in above_zero:
        positive(name, np.min(given[name]))
    if not any(map(np.ndim, given.values())):
        return {name: float(value) for name, value in given.items()}
    return {name: as_vector(name, v if np.ndim(v) else [v] * length, length) for name, v in given.items()}


def as_vector(name: str, value: ArrayLike, dim: int | None = None) -> Floats:
    """Return a private copy of a non-empty vector. A number is a vector of length 1."""
    vector = np.array(as_floats(name, value), ndmin=1)
    if vector.ndim != 1 or vector.size == 0 or dim not in (None, vector.size):
        length = "at least 1" if dim is None else dim
        raise ValueError(f"{name} must be a vector of length {length}, but its shape is {vector.shape}.")
    return vector


def as_positive_definite(name: str, value: ArrayLike, dim: int) -> Floats:
    """Return a private copy of a symmetric positive definite (dim, dim) matrix."""
    matrix = as_floats(name, value)
    if dim == 1 and matrix.size == 1:
        matrix = matrix.reshape(1, 1)
    if matrix.shape != (dim, dim):
        raise ValueError(
            f"{name} must have shape ({dim}, {dim}) to match a mean of length {dim}, "
            f"but its shape is {matrix.shape}."
        )
    scale = np.sqrt(np.abs(matrix.diagonal()))
    unequal = np.argwhere(np.abs(matrix - matrix.T) > SYMMETRY_TOLERANCE * np.outer(scale, scale))
    if len(unequal):
        i, j = unequal[0]
        raise ValueError(
            f"{name} must be symmetric, but {name}[{i}, {j}] is {matrix[i, j]} "
            f"and {name}[{j}, {i}] is {matrix[j, i]}."
        )
    matrix = (matrix + matrix.T) / 2
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        smallest = np.linalg.eigvalsh(matrix)[0]
        raise ValueError(
            f"{name} must be positive definite, but its smallest eigenvalue is {smallest:.3g}."
        ) from None
    return matrix


def rows_to_draw(n: int, dim: int = 1) -> int:
    """Return the number of rows to simulate, unless they could not fit in memory."""
    n = count("n", n)
    within_limit("the number of values to draw", n * dim, MAX_VALUES_DRAWN)
    return n
