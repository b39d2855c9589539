"""A conjugate family whose sufficient statistics are sums, from six short formulas."""

import math
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import random_generator
from ..jit import WIDTH, Lanes, where
from .family import LEAST_SHRINKAGE, Batch, Domain, Family, Kernels, cluster_sums
from .protocol import Floats, Seed
from .validation import as_parameters, as_rows, rows_to_draw, within_domains


class AdditiveFamily(Family, ABC):
    """Subclass this to use a conjugate family of your own in every sampler, summary and plot.

    Annotate the parameters, as in a dataclass, and write the six abstract methods for one variable. Use
    NumPy's and ``scipy.special``'s functions, since arguments and parameters may be arrays.
    Several columns are independent copies, and each parameter is then one number or one for each column.

    Attributes
    ----------
    support : (low, high)
        The least and greatest value of x.
    discrete : bool
        Whether x is a whole number.
    positive : tuple of str
        The parameters that must be above 0.
    width : int
        The columns that one variable takes. Above 1, they are ``x[0]``, ``x[1]``, and so on.
    """

    support: ClassVar[tuple[float, float]] = (-math.inf, math.inf)
    discrete: ClassVar[bool] = False
    positive: ClassVar[tuple[str, ...]] = ()
    width: ClassVar[int] = 1
    parameter_names: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def statistics(self, x: Any) -> tuple[Any, ...]:
        """Return the functions of x whose sums over a cluster are all that its marginal needs."""

    @abstractmethod
    def log_marginal_from(self, n: Any, *sums: Any) -> Any:
        """Return log p(X) for n values whose statistics have these sums. The compiled sampler compiles it."""

    @abstractmethod
    def updated(self, n: Any, *sums: Any) -> dict[str, Any]:
        """Return the parameters that n such values change, by name."""

    @abstractmethod
    def draw_theta(self, rng: np.random.Generator) -> Any:
        """Draw θ, which is a number or a tuple of them."""

    @abstractmethod
    def draw_x(self, theta: Any, rng: np.random.Generator) -> Any:
        """Draw one x given θ."""

    @abstractmethod
    def log_density(self, x: Any, theta: Any) -> Any:
        """Return log p(x | θ)."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        own = [name for name in cls.__annotations__ if not hasattr(AdditiveFamily, name)]
        cls.parameter_names = tuple(dict.fromkeys([*cls.parameter_names, *own]))
        if "log_marginal_from" in vars(cls):  # Its parent's quick forms are those of another formula.
            for name in sorted({"kernels", "posteriors"} - vars(cls).keys()):
                setattr(cls, name, getattr(AdditiveFamily, name))

    def __init__(self, *values: ArrayLike, **named: ArrayLike) -> None:
        given = dict(**dict(zip((*self.parameter_names, "more"), values, strict=False)), **named)
        self.__setstate__(as_parameters(type(self), given, self.positive))

    @property
    def _copies(self) -> tuple[int, ...]:
        return np.shape(getattr(self, self.parameter_names[0]))

    @property
    def dim(self) -> int:
        return self.width * math.prod(self._copies)

    def _with(self, change: Any, **others: Any) -> Self:
        return self._trusted(**{name: change(value) for name, value in (vars(self) | others).items()})

    def as_rows(self, X: ArrayLike) -> Floats:
        """Return ``X`` as rows of floats, or say what is wrong. Single parameters suit any columns."""
        any_number = not self._copies and self.width == 1
        return within_domains(as_rows(X, None if any_number else self.dim), self.domains()[0])

    def widened(self, dim: int) -> Self:
        return self if dim == self.dim else self._with(lambda value: np.full(dim, value))

    def domains(self) -> list[Domain]:
        return [Domain(*self.support, self.discrete, self.discrete and self.support == (0, 1))] * self.dim

    def marginal(self, columns: np.ndarray) -> Any:
        return self._with(lambda value: value[columns]) if self.width == 1 else super().marginal(columns)

    def has_independent_columns(self) -> bool:
        return self.width == 1

    def _variables(self, X: ArrayLike) -> Floats:
        """The data as (row, copy), behind an axis of the variable's own columns if it has several."""
        rows = self.as_rows(X)
        return rows if self.width == 1 else np.moveaxis(rows.reshape(len(rows), -1, self.width), 2, 0)

    def _statistics(self, X: ArrayLike) -> Floats:
        """As (statistic, row, copy)."""
        found = self.statistics(self._variables(X))
        return np.array(found if isinstance(found, tuple | list) else [found], dtype=float)

    def _log_marginals(self, n: int, *sums: Floats) -> Floats:
        try:
            return self.log_marginal_from(n, *sums)
        except (TypeError, ValueError):  # It uses `math` or `if`, and so takes one number at a time.
            k, names = len(sums), list(vars(self))

            def one(*v: float) -> float:
                return self._trusted(**dict(zip(names, v[k:], strict=True))).log_marginal_from(n, *v[:k])

            return np.vectorize(one, otypes=[float])(*sums, *vars(self).values())

    def _check_normalised(self, n_sums: int) -> None:
        """A formula without the prior's constant acts as another α, and enumeration would agree with it."""
        with np.errstate(all="ignore"), suppress(ArithmeticError, ValueError):  # It need not allow n = 0.
            empty = np.ravel(self._log_marginals(0, *np.zeros((n_sums, 1))))
            rounding = 1e-6 + 1e-12 * np.abs([getattr(self, name) for name in self.parameter_names]).max()
            if len(wrong := empty[np.isfinite(empty) & (np.abs(empty) > rounding)]):
                raise TypeError(
                    f"{type(self).__name__}.log_marginal_from gives {wrong[0]:.4g} for no data, "
                    "where it must give log 1 = 0. Does it lack the prior's normalising constant?"
                )

    def posterior(self, X: ArrayLike) -> Self:
        """Return p(θ | X), which is of the same family."""
        _, n, copies = (statistics := self._statistics(X)).shape
        changed = self.updated(n, *statistics.sum(axis=1))
        return self._with(
            lambda v: (v + np.zeros(copies)) if copies > 1 or self._copies else np.asarray(v).item(),
            **changed,
        )

    def log_predictive(self, X: ArrayLike) -> Floats:
        """Return log p(x) for each row x on its own."""
        return self._log_marginals(1, *self._statistics(X)).sum(axis=-1)

    def log_marginal(self, X: ArrayLike) -> float:
        """Return log p(X) for one cluster that holds every row."""
        n = (statistics := self._statistics(X)).shape[1]
        return float(np.sum(self._log_marginals(n, *statistics.sum(axis=1)))) if n else 0.0

    def sample(self, rng: Seed = None) -> Any:
        """Draw θ."""
        return self.draw_theta(random_generator(rng))

    def log_likelihood(self, X: ArrayLike, theta: Any) -> Floats:
        """Return log p(x | θ) for each row."""
        return self.log_density(self._variables(X), theta).sum(axis=-1)

    def simulate(self, theta: Any, n: int, rng: Seed = None) -> Floats:
        """Draw n rows from p(x | θ)."""
        zeros = np.zeros((rows_to_draw(n, self.dim), 1))
        repeated = tuple(part + zeros for part in theta) if isinstance(theta, tuple) else theta + zeros
        x = np.array(self.draw_x(repeated, random_generator(rng)), dtype=float, ndmin=3)
        return np.moveaxis(x, 0, 2).reshape(len(zeros), len(x) * x.shape[2])

    def posteriors(self, rows: Floats, sizes: np.ndarray) -> Batch:
        sums = cluster_sums(self._statistics(rows).swapaxes(1, 2), sizes).swapaxes(1, 2)[:, :, None]
        zeros = np.zeros(sums.shape[1:])
        each = self._with(lambda value: value + zeros, **self.updated(sizes[:, None, None], *sums))

        def sample(which: np.ndarray, rng: np.random.Generator) -> Any:
            chosen = each._with(lambda value: value[which])
            theta = chosen.draw_theta(rng)
            return lambda points: chosen.log_density(self._variables(points), theta).sum(axis=-1)

        def simulate(which: np.ndarray, rng: np.random.Generator) -> Floats:
            chosen = each._with(lambda value: value[which, 0])
            x = np.array(chosen.draw_x(chosen.draw_theta(rng), rng), dtype=float, ndmin=3)
            return np.moveaxis(x, 0, 2).reshape(len(which), -1)

        def left_out(which: np.ndarray, rows: Floats, seen: np.ndarray) -> Floats:
            own = self._statistics(rows)
            others = self.updated(sizes[which, None] - 1, *(sums[:, which, 0] - own))
            return self._with(lambda v: v + zeros[which, 0], **others)._log_marginals(1, *own).sum(axis=-1)

        return Batch(
            lambda points: each._log_marginals(1, *self._statistics(points)).sum(axis=-1),
            sample,
            simulate,
            left_out,
        )

    def kernels(self, X: Floats) -> list[Kernels]:
        # A state is the log marginal, the sums, room for the sums as they would be, and the parameters.
        statistics, names = self._statistics(X), self.parameter_names
        self._check_normalised(len(statistics))
        formula = (type(self).log_marginal_from, names, len(statistics))
        parameters = np.column_stack([getattr(self, name) for name in names])
        states = np.pad(parameters, [(0, 0), (1 + 2 * len(statistics), 0)])
        pairs = zip(statistics.T, states, strict=True)
        return [Kernels(*pair, 0, _log_predictive, _update, None, formula, formula) for pair in pairs]


def _log_predictive(factor: Any, state: Floats, size: int, block: Lanes, members: int) -> Lanes:
    sums, changed, parameters = state[1:], state[1 + factor.dim :], state[1 + 2 * factor.dim :]
    signs = where(members, -1.0, 1.0)
    found = factor.block_formula(parameters, size, sums, signs, block)
    found = where(members if size == 1 else 0, 0.0, found)
    unknown = ~(found > -math.inf) & (1 << WIDTH) - 1
    for lane in range(WIDTH if unknown else 0):
        if unknown >> lane & 1:
            for j in range(factor.dim):
                changed[j] = sums[j] + signs[lane] * block[j][lane]
            found = where(1 << lane, factor.formula(parameters, size + signs[lane], changed), found)
    return signs * (found - state[0])


def _update(factor: Any, state: Floats, size: int, x: Floats, sign: int) -> float:
    sums, before = state[1:], state[0]
    for j in range(factor.dim):
        sums[j] += sign * x[j]
        if sign < 0 and abs(sums[j]) + 1 < LEAST_SHRINKAGE * abs(x[j]):
            return math.nan
    state[0] = factor.formula(sums[2 * factor.dim :], size + sign, sums)
    return sign * (state[0] - before)
