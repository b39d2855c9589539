"""The data and the base measure, as the moves read them: a product of factors, each with its two kernels."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ...jit import WIDTH, Lanes
from ...jit.formulas import Compiled, compiled_formula
from ...jit.lanes import floats
from ...jit.structs import Blocks, Ints, Struct
from ...models import BaseMeasure
from ...models.family import provided
from ...models.protocol import Floats

# Squares of larger values, summed over a cluster, could overflow.
LARGEST_VALUE = 1e100


class Factor(Struct):
    """One `dpmath.models.family.Kernels`, and its place among the others."""

    column: int  # the first of its columns in the data
    dim: int
    offset: int  # the first of its entries in a cluster's state
    log_predictive: Callable[[Self, Floats, int, Blocks, int], Lanes]
    update: Callable[[Self, Floats, int, Floats, int], float]
    table: Floats
    formula: Callable[[Floats, float, Floats], float]
    block_formula: Callable[[Floats, float, Floats, Lanes, Blocks], Lanes]

    def _compiled(self, name: str, function: Any) -> Any:
        if name in Compiled._fields:
            return getattr(compiled_formula(*function), name)
        return super()._compiled(name, function)


class Model(Struct):
    """Chains share it. A move that changes the rows must first give its chain a copy."""

    n: int
    dim: int
    rows: Floats  # (item, column)
    blocks: Blocks  # (block, column, lane): the same, with the last block padded
    factors: list[Factor]
    n_factors: int
    empty_state: Floats
    state_length: int
    log_constant: Floats  # by cluster size

    @classmethod
    def of(cls, X: Floats, base: BaseMeasure) -> Self:
        """Prepare validated rows and their base measure for the kernels."""
        parts, factors, column, offset = provided(base, "kernels")(X), [], 0, 0
        for part in parts:
            dim = part.columns.shape[1]
            functions = {
                name: getattr(part, name) for name in part._fields[3:] if getattr(part, name) is not None
            }
            factors.append(Factor(column=column, dim=dim, offset=offset, **functions))
            column, offset = column + dim, offset + len(part.empty_state)
        rows = np.hstack([part.columns for part in parts])
        if not (within := np.abs(rows) < LARGEST_VALUE).all():
            raise ValueError(
                f"Row {within.all(axis=1).argmin()} of X is more than {LARGEST_VALUE:g} times the base "
                "measure's scale from its mean, which is too far to compute with. Check the row, or rescale."
            )
        return cls(
            **_laid_out(rows),
            factors=factors,
            n_factors=len(factors),
            empty_state=np.concatenate([part.empty_state for part in parts]),
            state_length=offset,
            log_constant=sum((part.log_constant for part in parts), np.zeros(len(X) + 1)),
        )

    def of_items(self, items: np.ndarray) -> Self:
        """The same model for some of the items."""
        return type(self)(**self.__getstate__() | _laid_out(self.rows[items]))


def _laid_out(rows: Floats) -> dict[str, Any]:
    n, dim = rows.shape
    blocks = rows.take(np.arange(n + -n % WIDTH), axis=0, mode="clip").reshape(-1, WIDTH, dim)
    return {"n": n, "dim": dim, "rows": rows, "blocks": blocks.transpose(0, 2, 1)}


def lay_out(model: Model, items: Ints, count: int, block: Blocks) -> None:
    """Copy up to `WIDTH` items' rows into a block."""
    dim = model.dim
    for column in range(dim):
        for lane in range(count):
            floats(block)[column * WIDTH + lane] = model.rows[items[lane] * dim + column]
