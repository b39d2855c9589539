"""Every operator that a term can have. The type is closed, so mypy finds a case that is left out."""

from typing import Literal, TypeAlias

Relation: TypeAlias = Literal["<", "<=", "==", "!=", ">=", ">"]
BinderOp: TypeAlias = Literal["sum", "product", "integral", "derivative", "lambda", "forall"]
DomainOp: TypeAlias = Literal[
    "range", "interval", "partitions", "counts", "simplex", "cone", "everywhere", "at"
]

Op: TypeAlias = Literal[
    "number", "symbol", "pi", "infinity", "call", "apply", "cases",
    "add", "neg", "mul", "div", "pow", "abs", "exp", "log", "gamma", "digamma", "factorial", "special",
    "transpose", "inverse", "det", "trace", "identity", "zeros", "entry", "explicit", "columns",
    "empty", "join", "open", "items", "blocks", "size", "label",
    "and", "or", "positive_definite", "converges",
    Relation, BinderOp, DomainOp,
]  # fmt: skip

Kind: TypeAlias = Literal[
    "integer", "real", "matrix", "function", "condition", "partition", "point", "domain"
]
