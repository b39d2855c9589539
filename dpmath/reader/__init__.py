"""The checker for readers' own formulas, in which no rule is named."""

from dpmath.reader.checking import check
from dpmath.reader.derivation import Derivation
from dpmath.reader.deriving import derive

__all__ = ["Derivation", "check", "derive"]
