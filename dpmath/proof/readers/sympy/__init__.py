"""Converting between terms and SymPy expressions, faithfully or not at all."""

from dpmath.proof.readers.sympy.reading import from_sympy, from_sympy_together
from dpmath.proof.readers.sympy.writing import to_sympy

__all__ = ["from_sympy", "from_sympy_together", "to_sympy"]
