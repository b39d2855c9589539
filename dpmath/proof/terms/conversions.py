"""How terms are shown, and exchanged with SymPy. The package sets these, so the terms need not import it."""

from collections.abc import Callable
from typing import Any

plain: Callable[[Any], str]
latex: Callable[[Any], str]
to_sympy: Callable[[Any], Any]
from_sympy: Callable[[Any], Any]
