"""The checker. It knows numbers, matrices, sums, integrals and partitions, but no Dirichlet process."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import lazy_loader

from dpmath.proof.terms import conversions

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _on_first_use(module: str, name: str) -> Callable[[Any], Any]:
    return lambda value: getattr(import_module(module, __name__), name)(value)


conversions.plain = _on_first_use(".typeset", "plain")
conversions.latex = _on_first_use(".typeset", "latex")
conversions.to_sympy = _on_first_use(".readers.sympy", "to_sympy")
conversions.from_sympy = _on_first_use(".readers.sympy", "from_sympy")
