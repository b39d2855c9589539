"""A NumPy generator as compiled code sees it. Numba's own is slow to compile, and counts references."""

import ctypes
import math
from collections.abc import Callable
from functools import wraps
from types import SimpleNamespace
from typing import Any

import numpy as np
from numba.extending import overload_method

from .structs import HELPER_OPTIONS, Struct, StructType


class Random(Struct):
    """Compiled code may call `random`, `standard_exponential`, `standard_gamma` and `beta` on it."""

    state: int
    next_double: Callable[[int], float]

    def __init__(self, generator: np.random.Generator) -> None:
        interface = generator.bit_generator.ctypes
        super().__init__(state=interface.state_address, next_double=interface.next_double)
        vars(self)["generator"] = generator

    def _compiled(self, name: str, function: Any) -> Any:
        return SimpleNamespace(address=ctypes.cast(function, ctypes.c_void_p).value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Random, (self.generator,)


def _method(function: Callable) -> None:
    typer = wraps(function)(lambda *_: function)  # Numba reads the signature from it.
    overload_method(StructType, function.__name__, jit_options=HELPER_OPTIONS)(typer)  # type: ignore[call-arg]


@_method
def random(rng: Any) -> float:
    return rng.next_double(rng.state)


@_method
def standard_exponential(rng: Any) -> float:
    return -math.log(1.0 - rng.random())


@_method
def standard_gamma(rng: Any, shape: float) -> float:
    """For a shape of at least 1, by Cheng's rejection from a log-logistic distribution."""
    root = math.sqrt(2 * shape - 1)
    while True:
        u = rng.random()
        v = math.log(u / (1 - u)) / root
        bound = (shape + root) * v - shape * math.expm1(v) - math.log(4.0)
        if bound > math.log(u * u * rng.random()):
            return shape * math.exp(v)


@_method
def beta(rng: Any, a: float, b: float) -> float:
    first = rng.standard_gamma(a)
    return first / (first + rng.standard_gamma(b))
