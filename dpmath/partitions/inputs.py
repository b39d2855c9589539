"""Read the arguments that the functions of this package share."""

from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal
from functools import cache, partial
from typing import Any

import numpy as np

from dpmath import arguments

from . import limits

FEW = 32  # up to this many entries are quicker one by one
_BATCH = 2**13  # entries computed at once: few enough to stay in the cache


def is_symbolic(value: Any) -> bool:
    return arguments.is_sympy(value) and bool(value.free_symbols)


def is_array(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def count_or_symbol(name: str, value: Any, minimum: int = 0) -> Any:
    """Return a Python int, or a SymPy expression that could stand for one."""
    if not is_symbolic(value):
        return arguments.count(name, value, minimum=minimum)
    if value.is_integer is False or (value - minimum).is_negative:
        raise ValueError(f"{name} must be a whole number >= {minimum}, which {value} cannot be")
    return value


def concentration(alpha: Any) -> Any:
    """Return a positive number, unrounded, or a SymPy expression that could stand for one."""
    if not is_symbolic(alpha):
        alpha = arguments.exact_number("alpha", alpha, above=0)
        if isinstance(alpha, Decimal):
            # A few characters can stand for a fraction that takes minutes to write out.
            _, digits, exponent = alpha.as_tuple()
            size = max(len(digits) + max(int(exponent), 0), -int(exponent))
            arguments.within_limit("the number of digits in alpha, written out,", size, limits.DECIMAL_DIGITS)
        return alpha
    if alpha.is_positive is False:
        raise ValueError(f"alpha must be a finite number > 0, which {alpha} cannot be")
    return alpha


def sequence(name: str, values: Any, example: str) -> list[Any]:
    """List `values`. Sets, dicts and tables can be iterated too, but would give a wrong answer silently."""
    dimensions = getattr(values, "ndim", 1)
    if isinstance(values, Mapping | Set) or not isinstance(values, Iterable) or dimensions != 1:
        found = type(values).__name__ + (f" with {dimensions} dimensions" if dimensions != 1 else "")
        raise TypeError(f"{name} must be a flat sequence such as {example}, got {found}")
    return values.tolist() if isinstance(values, np.ndarray) else list(values)


def elementwise(function: Callable[..., Any], *values: Any, dtype: type = float) -> np.ndarray:
    """Broadcast `values` and apply `function` to each tuple of entries."""
    entries = (np.asarray(value, dtype=object) for value in values)
    return np.asarray(np.frompyfunc(function, len(values), 1)(*entries), dtype=dtype)


def _plain_numbers(values: Any) -> np.ndarray | None:
    """`values` if it is an array of machine numbers. A list is not, as NumPy would read its True as 1."""
    plain = getattr(getattr(values, "dtype", None), "kind", "O") in "iuf"
    return np.asarray(values) if plain else None


def has_symbols(values: Any) -> bool:
    return _plain_numbers(values) is None and any(map(is_symbolic, np.asarray(values, dtype=object).flat))


def concentrations(alpha: Any) -> np.ndarray:
    """Return an array of positive floats."""
    plain = _plain_numbers(alpha)
    if plain is not None and ((floats := plain.astype(float)) > 0).all() and np.isfinite(floats).all():
        return floats
    return elementwise(partial(arguments.positive, "alpha"), alpha)


def counts(name: str, values: Any, *, minimum: int = 0, limit: int = limits.CLOSED_FORM) -> np.ndarray:
    """Return an array of whole numbers."""
    plain = _plain_numbers(values)
    if (
        plain is not None
        and ((plain >= minimum) & (plain <= np.int64(limit)) & (plain == plain.round())).all()
    ):
        return plain.astype(np.int64)
    return elementwise(partial(arguments.count, name, minimum=minimum, limit=limit), values, dtype=np.int64)


def at_once(quick: Callable[..., np.ndarray], sure: Callable[..., float], *arrays: np.ndarray) -> np.ndarray:
    """Broadcast `arrays` and apply `quick` to them, then `sure` to each entry that it left as NaN."""
    together = np.broadcast_arrays(*arrays)
    flat = [array.ravel() for array in together]
    found = np.full(flat[0].size, np.nan)
    if found.size > FEW:
        with np.errstate(all="ignore"):
            for start in range(0, found.size, _BATCH):
                found[start : start + _BATCH] = quick(*(array[start : start + _BATCH] for array in flat))
    left = np.isnan(found)
    found[left] = list(map(cache(sure), *(array[left].tolist() for array in flat)))
    return found.reshape(together[0].shape)
