"""The model of rows with missing values, in which a row is left out of each part that it lacks."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ...jit import Lanes, where
from ...jit.structs import Blocks, Ints
from ...models import BaseMeasure
from ...models.gaps import parts, to_impute, with_stand_ins
from ...models.protocol import Floats
from .model import Factor, Model


class Skippable(Factor):
    """Another factor, behind a column that says who is present, and a count of those in each cluster."""

    inner: Factor
    log_constant: Floats  # by that count
    cells: Ints  # its columns in `Gapped.cells`
    # Its `Ellipsoid`, if it has gaps to impute:
    origin: Floats
    axes: Floats
    standardise: Callable[[Factor, Floats, int, Blocks, int, Blocks], float]


def _log_predictive(factor: Skippable, state: Floats, size: int, block: Blocks, members: int) -> Lanes:
    inner, present, size = factor.inner, block[0] > 0.5, int(state[0])
    found = inner.log_predictive(inner, state[1:], size, block[1:], members & present)
    found += where(members, factor.log_constant[size - (size > 0)], factor.log_constant[size])
    return where(present, found, 0.0)


def _update(factor: Skippable, state: Floats, size: int, x: Floats, sign: int) -> float:
    if not x[0]:
        return 0.0
    inner, size = factor.inner, int(state[0])
    state[0] += sign
    return factor.log_constant[size - (sign < 0)] + inner.update(inner, state[1:], size, x[1:], sign)


class Gapped(Model):
    """A model whose rows change, so that each chain needs its own."""

    cells: Floats  # (item, column): the data in their own units, with the gaps filled
    imputed: Ints  # which of those the chain redraws

    @classmethod
    def of(cls, X: Floats, base: BaseMeasure) -> Self:
        gaps, imputed, cells, n = np.isnan(X), to_impute(X, base), with_stand_ins(X, base), len(X)
        factors, columns, states, log_constant = [], [], [], np.zeros(n + 1)
        column = offset = 0
        for part in parts(base, gaps.any(axis=0)):
            own, absent = Model.of(cells[:, part.columns], part.base), gaps[:, part.columns]
            if not absent.any():
                log_constant += own.log_constant
            ends = [*(factor.offset for factor in own.factors[1:]), own.state_length]
            for factor, end in zip(own.factors, ends, strict=True):
                values = own.rows[:, factor.column : factor.column + factor.dim]
                state = own.empty_state[factor.offset : end]
                if absent.any():
                    values, state = np.column_stack([~absent.all(axis=1), values]), np.append(0, state)
                    factor = Skippable(
                        log_predictive=_log_predictive,
                        update=_update,
                        inner=factor,
                        log_constant=own.log_constant * (factor is own.factors[0]),
                        cells=part.columns,
                        **part.base.ellipsoid()._asdict() if imputed[:, part.columns].any() else {},
                    )
                factor.column, factor.dim, factor.offset = column, values.shape[1], offset
                column, offset = column + values.shape[1], offset + len(state)
                factors.append(factor)
                columns.append(values)
                states.append(state)
        whole = cls(
            rows=np.hstack(columns),
            cells=cells,
            imputed=imputed,
            factors=factors,
            n_factors=len(factors),
            empty_state=np.concatenate(states),
            state_length=offset,
            log_constant=log_constant,
        )
        return whole.of_items(np.arange(n))

    def of_items(self, items: np.ndarray) -> Self:
        some = super().of_items(items)
        some.cells, some.imputed = self.cells[items], self.imputed[items]
        return some


def model_of(X: Floats, base: Any) -> Model:
    """Prepare validated rows, with or without gaps."""
    return (Gapped if np.isnan(X).any() else Model).of(X, base)
