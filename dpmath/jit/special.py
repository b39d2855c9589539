"""The functions that a family's formula may use, for one number and for lanes.

For lanes each gives NaN wherever its quick form does not hold, and the caller then takes that item by itself.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload
from scipy.special import betaln, gammaln, xlog1py, xlogy

from . import Lanes, where
from .lanes import OPAQUE, opaque, repeat
from .pipeline import OPTIONS, register_inlined

# From here on, these terms of Stirling's series leave an error below 1e-15.
_LARGE = 8.0
_STIRLING = (1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)
_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


def _log(x: Lanes) -> Lanes:
    return where((x > 1e-300) & (repeat(1e300) > x), math.log(x), math.nan)


def _log1p(x: Lanes) -> Lanes:
    rounded = 1.0 + x
    return _log(rounded) + (x - (rounded - 1.0)) / rounded


def _log_gamma(x: Lanes) -> Lanes:
    """A small x is first raised by 8, with Γ(x + 8) = x (x + 1) … (x + 7) Γ(x)."""
    small, pair = repeat(_LARGE) > x, x * (x + 7.0)
    y = where(small, x + _LARGE, x)
    inverse, series = 1.0 / y, repeat(0.0)
    for coefficient in _STIRLING:
        series = series * (inverse * inverse) + coefficient
    found = (y - 0.5) * _log(y) - y + _LOG_ROOT_TWO_PI + series * inverse
    if small:
        found = found - _log(where(small, pair * (pair + 6.0) * (pair + 10.0) * (pair + 12.0), 1.0))
    return where(x > 0.0, found, math.nan)


for _helper in (_log, _log1p, _log_gamma):
    register_inlined(_helper)


def _define(function: Callable, of_lanes: Callable, of_numbers: Callable | None = None) -> None:
    def choose(*kinds: Any) -> Callable | None:
        return of_lanes if OPAQUE in kinds else of_numbers

    choose.__wrapped__ = of_lanes  # type: ignore[attr-defined]  # Numba compares the two signatures.
    overload(function, jit_options=OPTIONS)(choose)


_define(np.log, lambda x: opaque(_log(repeat(x))))
_define(np.log1p, lambda x: opaque(_log1p(repeat(x))))
_define(operator.neg, lambda x: 0.0 - x)
_define(operator.pow, lambda x, y: x * x * (1.0 if y == 2 else math.nan))
_define(gammaln, lambda x: opaque(_log_gamma(repeat(x))), lambda x: math.lgamma(x))
_define(xlogy, lambda x, y: x * np.log(y), lambda x, y: x * math.log(y) if x else 0.0)
_define(xlog1py, lambda x, y: x * np.log1p(y), lambda x, y: x * math.log1p(y) if x else 0.0)
overload(betaln, jit_options=OPTIONS)(lambda a, b: lambda a, b: gammaln(a) + gammaln(b) - gammaln(a + b))
