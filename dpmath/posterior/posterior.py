"""What a sampler returns."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from dpmath import arguments
from dpmath.models import PartitionPrior, gaps
from dpmath.models.family import Domain, marginal, provided
from dpmath.models.gaps import as_rows_with_gaps, to_impute
from dpmath.models.protocol import Seed
from dpmath.models.restaurant import chosen_prior
from dpmath.models.validation import as_floats, rows_to_draw
from dpmath.posterior import archive, drawing, left_out, partition, traces
from dpmath.posterior.convergence import Convergence, ConvergenceWarning, components_error, judge
from dpmath.posterior.density import Density, Mixtures, Seatings, joining
from dpmath.posterior.fusing import fused
from dpmath.posterior.labels import by_size, evenly, narrow, some_rows
from dpmath.posterior.marginals import seen_through
from dpmath.posterior.relevance import relevance
from dpmath.posterior.rows import Rows
from dpmath.posterior.summary import Summary
from dpmath.tables import Column, Schema

if TYPE_CHECKING:
    import pandas as pd

# A summary reads evenly spaced draws: as many as fit a budget of labels, within these bounds.
FEWEST_DRAWS, MOST_DRAWS = 16, 400
LABEL_BUDGET = 500_000
# So many parts of the draws show how far another seed's partition would differ, unless the draws keep so
# much of its pieces and there were fewer fusions, each of which a row or two can tip.
REPEATS, FIRM, MANY_FUSED = 4, 0.85, 3
REPEATED_ROWS = 20_000  # Past this, the searches cost as much as the run.
COMPLETIONS = 8  # of the gaps, behind the probabilities of a new row's cluster
SIMILARITY_ROWS = RELEVANCE_ROWS = 10_000


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Posterior:
    """Draws from the posterior of a mixture, and what can be computed from them.

    `sample_posterior` and `reference_gibbs` return one. To summarise draws of your own, build it directly.
    For a Dirichlet process, ``alpha_prior`` and ``alpha`` may then stand in for ``prior`` and ``parameters``.

    Attributes
    ----------
    data : ndarray, shape (n, d)
        The rows as the sampler saw them. ``schema`` leads back to the user's units.
    observed : ndarray, shape (n, columns), or None
        If ``data`` was spread out or reduced to components, the rows as ``schema.encode`` gives them.
    fills : ndarray, shape (chain, kept draw, imputed cell), or None
        The values that each draw imputed for the NaN in ``data``, row after row. A missing category or count
        has none, nor has a row that lacks all its measurements: those are left out.
    base : base measure
        The prior of one cluster's parameters, in the units of ``data``.
    prior : PartitionPrior
    parameters : dict of ndarray, shape (chain, draw)
        The prior's ``alpha`` and ``discount`` in every draw, if it has them.
    n_clusters, log_score : ndarray, shape (chain, draw)
        The number of clusters and the collapsed log score of every draw.
    acceptance : dict
        For each of the compiled sampler's moves, the share of its proposals after the warm-up that were
        accepted. For ``"gibbs"``, it is the share of visits at which an item changed its cluster.
    labels : ndarray, shape (chain, kept draw, n)
        Each row's cluster. A cluster's number means nothing outside its own draw.
    kept : ndarray, shape (kept draw,)
        The draws whose labels were kept. By default, all.
    best_labels : ndarray, shape (n,)
        The partition with the highest score. By default, the best of those kept.
    best_log_score : float
        Its score.
    schema : Schema
        The columns' names and treatment, and the table's index. By default, unnamed and untouched.

    Examples
    --------
    >>> import dpmath as dp
    >>> base = dp.NormalKnownCovariance(mu0=0, prior_cov=1, cov=0.01)
    >>> post = dp.reference_gibbs([-1.1, -1.0, -0.9, 0.95, 1.0], base, alpha=1, draws=50, warmup=10, rng=0)
    >>> post.partition()
    array([0, 0, 0, 1, 1])
    >>> post.summary().sizes
    array([3, 2])
    """

    data: np.ndarray
    base: Any
    prior: PartitionPrior
    parameters: dict[str, np.ndarray]
    n_clusters: np.ndarray
    log_score: np.ndarray
    labels: np.ndarray
    acceptance: dict[str, float]
    kept: Any
    best_labels: Any
    best_log_score: Any
    schema: Any
    observed: Any
    fills: Any

    def __init__(
        self,
        *,
        data: Any,
        base: Any,
        n_clusters: Any,
        log_score: Any,
        labels: Any,
        prior: PartitionPrior | None = None,
        parameters: dict[str, Any] | None = None,
        alpha_prior: Any = None,
        alpha: Any = None,
        acceptance: dict[str, float] | None = None,
        kept: Any = None,
        best_labels: Any = None,
        best_log_score: Any = None,
        schema: Any = None,
        observed: Any = None,
        fills: Any = None,
    ) -> None:
        put = vars(self).update
        put(best_labels=best_labels, best_log_score=best_log_score, schema=schema, observed=observed)
        # A copy, so that later changes to the caller's array cannot change the results.
        put(
            data=np.array(as_rows_with_gaps(data, base)),
            fills=None if fills is None else as_floats("fills", fills),
        )
        put(n_clusters=np.asarray(n_clusters), acceptance=acceptance or {})
        put(base=provided(base, "widened")(self.data.shape[1]), log_score=np.asarray(log_score, dtype=float))
        put(prior=chosen_prior(alpha_prior, prior if alpha_prior is None else None))
        shape, given = self.n_clusters.shape, (parameters or {}) | ({} if alpha is None else {"alpha": alpha})
        if missing := set(self.prior.sampled) - given.keys():
            raise ValueError(f"parameters needs the draws of {missing.pop()}, which the prior samples.")
        fixed = self.prior.named(*(np.full(shape, value) for value in self.prior.start()))
        put(parameters={name: np.asarray(trace, dtype=float) for name, trace in (fixed | given).items()})
        shapes = {
            name: trace.shape for name, trace in (self.parameters | {"log_score": self.log_score}).items()
        }
        if len(shape) != 2 or 0 in shape or set(shapes.values()) != {shape}:
            raise ValueError(
                f"n_clusters, {' and '.join(shapes)} need one shape (chain, draw), with at least one draw. "
                f"They have {shape}, {' and '.join(map(str, shapes.values()))}."
            )
        kept = np.arange(shape[1]) if kept is None else np.asarray(kept)
        if kept.ndim != 1 or not len(kept) or kept[0] < 0 or kept[-1] >= shape[1] or any(np.diff(kept) <= 0):
            raise ValueError(f"kept must list one or more of the draws 0 to {shape[1] - 1}, in order.")
        put(kept=kept, labels=narrow("labels", labels, (shape[0], len(kept), len(self.data))))
        wanted = (shape[0], len(kept), int(to_impute(self.data, self.base).sum()))
        if np.shape(fills) != (wanted if wanted[2] else ()):
            shape_wanted = f"of shape {wanted}" if wanted[2] else "None"
            raise ValueError(f"data has {wanted[2]} gaps to impute, so fills must be {shape_wanted}.")
        if self.best_labels is None:
            scores = self.log_score[:, kept]
            best = np.unravel_index(scores.argmax(), scores.shape)
            put(best_labels=self.labels[best], best_log_score=scores[best])
        if self.best_log_score is None:
            raise ValueError("best_labels needs its best_log_score.")
        put(best_labels=narrow("best_labels", self.best_labels, (len(self.data),)))
        put(best_log_score=float(self.best_log_score))
        if self.schema is None:
            put(schema=Schema(tuple(Column(f"x{j}") for j in range(self.data.shape[1]))))
        n, d = self.data.shape
        width, wide = len(self.schema.names), self.schema.components
        shared = 0 if wide is None else np.subtract(*wide.directions.shape)
        if width - shared != d or (self.schema.index is not None and len(self.schema.index) != n):
            raise ValueError(f"The schema is of another table than this one, of {n} rows and {d} columns.")
        if np.shape(self.rows) != (n, width):
            raise ValueError(
                f"observed must have the shape of the table, {(n, width)}, not {np.shape(self.rows)}."
            )

    def __repr__(self) -> str:
        chains, draws = self.n_clusters.shape
        return (
            f"<Posterior of {len(self.data):,} × {self.rows.shape[1]} data: {chains} × {draws:,} draws, "
            f"with {self.n_clusters.min()} to {self.n_clusters.max()} clusters. See .summary()>"
        )

    @property
    def rows(self) -> np.ndarray:
        """The fitted rows with a column for each of ``schema.names``, which ``schema.decode`` leads back."""
        return self.data if self.observed is None else self.observed

    @property
    def alpha(self) -> np.ndarray:
        """α in every draw, as (chain, draw). Under a prior that has no α, it raises AttributeError."""
        self.prior.parameter("alpha")
        return self.parameters["alpha"]

    @property
    def alpha_prior(self) -> Any:
        """The value at which α was held, or its prior."""
        return self.prior.parameter("alpha")

    @property
    def alpha_is_sampled(self) -> bool:
        """Whether α had a prior, rather than a fixed value."""
        return "alpha" in self.prior.sampled

    def best_partition(self) -> np.ndarray:
        """The partition with the highest score that the sampler saw, numbered by size.

        This is one draw, with all its accidents. To report a clustering, prefer `partition`.
        """
        return by_size(self.best_labels)

    def partition(self) -> np.ndarray:
        """The clustering to report: a label for each row, with 0 for the largest cluster.

        It is found by a local search for the least mean variation of information to the draws. That loss
        does not reward the tiny clusters that come and go in the draws, so there are usually fewer clusters
        here than ``n_clusters`` suggests. A stray row stands alone only if most draws set it apart.

        Under the default base measure, `pieces` that make one skewed or flat peak are then fused.
        """
        return self._partition.copy()

    def pieces(self) -> np.ndarray:
        """The partition before any clusters were fused: each label is one component of the mixture."""
        return self._pieces.copy()

    def similarity(self, rows: Any = None) -> np.ndarray:
        """For each pair of rows, the share of the kept draws in which they are in the same cluster.

        Parameters
        ----------
        rows : array of positions, slice or mask, optional
            The rows to compare; by default all. More than 10,000 are refused.
        """
        chosen = np.arange(len(self.data))[slice(None) if rows is None else rows].ravel()
        advice = (
            f"The similarity matrix would take {8e-9 * len(chosen) ** 2:,.1f} GB. "
            "Pass rows= to compare some of them, or use partition() and to_frame()."
        )
        arguments.count("the number of rows", len(chosen), minimum=1, limit=SIMILARITY_ROWS, advice=advice)
        return partition.together(self.labels[:, :, chosen].reshape(-1, len(chosen)))

    def cluster_count_pmf(self) -> np.ndarray:
        """The share of draws with 0, 1, 2, ... clusters. It does not estimate the number of populations."""
        return np.bincount(self.n_clusters.ravel()) / self.n_clusters.size

    def components_pmf(self) -> np.ndarray:
        """The posterior probabilities of 0, 1, 2, ... components of a `FiniteMixture`, empty ones included.

        Given the number of clusters, the number of components has a known law. It is averaged over the draws.
        """
        return self.prior.components_given(self.cluster_count_pmf(), len(self.data) - self.schema.n_copies)

    def density(self, grid: Any, columns: Any = None, *, level: float | None = 0.95) -> Density:
        """The density of a new row, with a credible band, in the user's units.

        Parameters
        ----------
        grid : array or table, shape (m,) or (m, columns)
            Where to evaluate it.
        columns : name, position or list of them, optional
            The columns that ``grid`` holds. The others are integrated out. By default it holds whole rows.
        level : float or None
            The band's probability. None saves the time of making one, and leaves its edges NaN.

        Returns
        -------
        Density
            ``mean`` is the posterior predictive density. At each point, ``lower`` and ``upper`` are quantiles
            of the unknown density that the data came from.
        """
        if columns is None:
            points, log_factor = self._encode(grid)
            return self._mixtures().density(grid, points, log_factor, level)
        names, positions = self.locate(columns)
        points = self.schema.encode(grid, names)
        log_factor, order = self.schema.log_jacobian(points, names), np.argsort(positions)
        points, positions = points[:, order], np.sort(positions)
        if np.isnan(points).any():
            raise ValueError(f"The grid has gaps. Name only the columns that it holds, of {names}.")
        if self.schema.components is None:
            base = marginal(self.base, positions)
            points = base.as_rows(points)
        else:
            positions, base, points, log_rest = seen_through(
                self.schema.components, self.base, positions, points
            )
            log_factor += log_rest
        return self._mixtures(base, np.s_[:, positions]).density(grid, points, log_factor, level)

    def log_predictive(self, new: Any) -> np.ndarray:
        """The log of the posterior predictive density of each new row, in the user's units.

        Gaps are integrated out. A fitted row helps to predict itself: for those, see
        `log_predictive_left_out`.
        """
        points, log_factor = self._encode(new)
        return self._mixtures().mean_log_predictive(points) + log_factor

    def log_predictive_left_out(self) -> np.ndarray:
        """The log density of each fitted row given all the others, in the user's units: an anomaly score.

        A row with gaps gets the density of what was seen, so compare rows that have the same columns. The
        prior and the columns' treatment are those of the whole table. A row's copies leave with it.
        """
        first = which = np.arange(len(self.data))
        if self.schema.n_copies:
            keys = np.nan_to_num(np.hstack([self.data, self.rows]), nan=np.inf)
            _, first, which = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        draws, seatings = self._draws()
        mixtures = Mixtures(self._rows.at(self._chosen()).only(first), self.base, draws[:, first], seatings)
        return left_out.log_predictive_left_out(mixtures)[which] + self._log_factor(self.rows)

    def simulate(self, n: int, rng: Seed = None) -> Any:
        """Draw n independent rows from the posterior predictive distribution, in the user's units.

        They come as a data frame if the fitted columns had names, without those that were ignored. Otherwise
        they come as an array, with NaN for those. Categories take only values that were seen, and
        a measurement of whole numbers gets whole numbers.
        """
        n = rows_to_draw(n, len(self.schema.columns))
        mixtures = self._mixtures(drawing.of_known_levels(self.base, self.schema))
        return drawing.new_rows(mixtures, self.schema, self.rows, n, arguments.random_generator(rng))

    def impute(self, level: float = 0.95) -> "pd.DataFrame":
        """A line for each gap of the fitted table, indexed by row and column, in the user's units.

        A number gets its posterior median as ``value``, and an interval from ``lower`` to ``upper`` that
        holds it with probability ``level``. A category gets its likeliest ``value`` and its ``probability``.
        ``table.fillna(post.impute()["value"].unstack())`` fills a data frame.

        Examples
        --------
        >>> import dpmath as dp
        >>> X = dp.datasets.old_faithful().astype(float)
        >>> X.iloc[0, 1] = None  # The wait was 79 minutes.
        >>> gap = dp.sample_posterior(X, rng=0).impute().iloc[0]
        >>> bool(60 < gap["lower"] < 79 < gap["upper"] < 95)
        True
        """
        level, drawn = arguments.probability("level", level), np.empty((0, 0))
        if np.isnan(self.rows).any():
            mixtures = self._mixtures(drawing.of_known_levels(self.base, self.schema))
            fills = None if self.fills is None else np.vstack(self.fills)
            drawn = drawing.gaps_drawn(mixtures, fills, self.rows, self.schema)
        coded, whole = np.transpose([(domain.codes, domain.whole) for domain in self.domains()])
        return drawing.describe_gaps(drawn, self.rows, self.schema, coded, whole, level)

    def column_relevance(self) -> "pd.Series":
        """How well each column alone tells the clusters of `partition` apart, from the best down.

        It is the share of the doubt about a row's cluster that the column removes, beyond chance: 0 for
        noise, and near 1 for a column that decides the cluster. Two copies of a column score the same.
        """
        import pandas as pd

        labels = pd.Index(drawing.labelled(self.schema, self.schema.names), tupleize_cols=False)
        scores = pd.Series(self._relevance, labels, name="relevance")
        return scores.sort_values(ascending=False, kind="stable")

    def cluster_probabilities(self, new: Any) -> np.ndarray:
        """For each new row, the probability of each cluster of `partition`, given that it joins one."""
        discount = float(np.mean(self.parameters.get("discount", self.prior.start()[1])))
        of_pieces = joining(
            self._rows_under(self._pieces), self.base, self._pieces, discount, self._encode(new)[0]
        )
        owners = self._partition[np.unique(self._pieces, return_index=True)[1]]
        order = np.argsort(owners, kind="stable")
        return np.add.reduceat(of_pieces[:, order], np.unique(owners[order], return_index=True)[1], axis=1)

    def summary(self) -> Summary:
        """What sets each cluster apart, its mean and covariance, the columns' treatment, and the run."""
        return Summary.of(self)

    def to_frame(self) -> "pd.DataFrame":
        """Each row's ``cluster`` in `partition` and its ``probability``, under the input's index.

        The probability is the share of draws in which most of the rows that it sits with belong to that
        cluster. So it is low for a row between two clusters, and for an outlier that often sits alone.
        """
        import pandas as pd

        sure = partition.certainty(self._draws(effort=3)[0], self._partition)
        return pd.DataFrame({"cluster": self.partition(), "probability": sure}, index=self.schema.index)

    def convergence(self) -> Convergence:
        """Whether the chains agree on the partition and the density, and which clusters are unsettled."""
        return self._convergence

    def complaint(self) -> ConvergenceWarning | None:
        """The warning that says what to do, if another seed may give another result.

        That is so if the chains disagree, unless there are so many that pools of them agree and repeat the
        partition. Under the default base measure, whose purpose is a clustering to report, it is also so if
        they agree on draws that are too varied to settle one.
        """
        verdict = self._chains_compared
        in_doubt = self.schema.fuses and verdict.varied and len(self.data) <= REPEATED_ROWS
        return self._convergence.warning if in_doubt or not verdict else None

    def warn_unless_converged(self) -> None:
        """Issue the `complaint`, if there is one."""
        if complaint := self.complaint():
            warnings.warn(complaint, stacklevel=2)

    def traces(self) -> dict[str, np.ndarray]:
        """``n_clusters``, the prior's sampled parameters, and ``log_score``, each as (chain, draw)."""
        return {
            "n_clusters": self.n_clusters,
            **{name: self.parameters[name] for name in self.prior.sampled},
            "log_score": traces.with_ties_restored(self.log_score),
        }

    def rhat(self) -> dict[str, float]:
        """The rank-normalised split R-hat of each of `traces`, from ArviZ. It should be near 1."""
        return {name: traces.rhat(trace) for name, trace in self.traces().items()}

    def ess(self) -> dict[str, float]:
        """The bulk effective sample size of each of `traces`, from ArviZ."""
        return {name: traces.ess(trace) for name, trace in self.traces().items()}

    def to_arviz(self) -> Any:
        """The `traces` and `rows` in the container that ArviZ uses, with the log score as ``lp``."""
        return traces.inference_data(self.traces(), self.rows, list(self.schema.names))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write everything, the data included, to one file for `load`. A failure spares an old file."""
        archive.write(path, {field.name: getattr(self, field.name) for field in fields(self)})

    def locate(self, columns: Any) -> tuple[list[str], np.ndarray]:
        """The names, and the places in `rows`, of columns given by name or by position in the input."""
        known = {column.name: column for column in self.schema.columns + self.schema.merged}
        names = []
        for column in columns if np.ndim(columns) else [columns]:
            name = str(column)
            if (
                name not in known
                and isinstance(column, int | np.integer)
                and 0 <= column < len(self.schema.columns)
            ):
                name = list(known)[column]
            if name not in known:
                raise ValueError(f"There is no column {column!r}. The columns are {list(known)}.")
            if name not in self.schema.names:
                raise ValueError(f"Column {name!r} was left out of the model: {known[name].reason}.")
            names.append(name)
        if not names or len(set(names)) < len(names):
            raise ValueError(f"Name one or more columns, each once, not {names}.")
        return names, np.array([self.schema.names.index(name) for name in names])

    def domains(self) -> list[Domain]:
        """The values that each column of `rows` may take."""
        own = provided(self.base, "domains")()
        # Components stand first, in the place of more measurements.
        return [Domain()] * (len(self.schema.names) - len(own)) + own

    def _mixtures(self, base: Any = None, cells: Any = slice(None)) -> Mixtures:
        """The draws' predictions, or those that another base measure makes from some columns of ``data``."""
        return Mixtures(self._rows.at(self._chosen()).only(cells), base or self.base, *self._draws())

    @cached_property
    def _relevance(self) -> np.ndarray:
        some = some_rows(len(self.data), RELEVANCE_ROWS)
        pairs = zip(self.rows[some].T, self.domains(), strict=True)
        return np.array([relevance(values, domain.codes, self._partition[some]) for values, domain in pairs])

    @cached_property
    def _rows(self) -> Rows:
        if self.fills is None:
            return Rows(self.data)
        return Rows.of(self.data, to_impute(self.data, self.base), self.fills)

    def _rows_under(self, labels: np.ndarray) -> Rows:
        """A few completions of the rows, each row's from draws that seat it as ``labels`` does."""
        rows = self._rows.at(self._chosen())
        if rows.places is None:
            return rows
        agreeing = np.array(list(partition.agreement(self._draws()[0], labels)))
        luck = np.random.default_rng(0).random(len(agreeing))[:, None]
        best = np.argsort(luck - agreeing, axis=0)[:COMPLETIONS]
        best = np.where(np.take_along_axis(agreeing, best, axis=0), best, best[0])
        return rows._replace(
            fills=np.take_along_axis(rows.fills, best[:, np.nonzero(rows.places >= 0)[0]], axis=0)
        )

    def _encode(self, new: Any) -> tuple[np.ndarray, np.ndarray]:
        """New rows as the sampler would see them, and what to add to their log densities there."""
        rows = self.schema.encode(new)
        return as_rows_with_gaps(self.schema.project(rows), self.base), self._log_factor(rows)

    def _log_factor(self, rows: np.ndarray) -> np.ndarray:
        wide = self.schema.components
        shared = 0 if wide is None else wide.log_shared(rows[:, : len(wide.directions)])
        return self.schema.log_jacobian(rows) + shared

    def _chosen(self, effort: int = 1) -> np.ndarray:
        """The evenly spaced kept draws of each chain that summaries read."""
        chains, kept, n = self.labels.shape
        wanted = min(max(effort * LABEL_BUDGET // n, FEWEST_DRAWS * effort), MOST_DRAWS * effort)
        return evenly(kept, -(-wanted // chains))

    def _draws(self, effort: int = 1) -> tuple[np.ndarray, Seatings]:
        """Their labels (draw, n), chain after chain, and their seating rules."""
        chosen = self._chosen(effort)
        return self.labels[:, chosen].reshape(-1, len(self.data)), self._seatings.at(chosen)

    @property
    def _seatings(self) -> Seatings:
        return Seatings(self.prior, {name: trace[:, self.kept] for name, trace in self.parameters.items()})

    @cached_property
    def _partition(self) -> np.ndarray:
        return self._fused(self._pieces)

    def _fused(self, pieces: np.ndarray) -> np.ndarray:
        if not self.schema.fuses:
            return pieces
        if not np.isnan(self.data).any():
            return fused(self.data, self.base, pieces)
        # Fusing reads whole rows, so draw each gap as the row's own piece would.
        rows = self._rows_under(pieces).take(0, np.arange(len(pieces)))
        has_gaps, order = np.isnan(rows).any(axis=0), np.argsort(pieces, kind="stable")
        batch = gaps.posteriors(self.base, rows[order], np.bincount(pieces), has_gaps)
        fresh = batch.simulate(pieces, np.random.default_rng(0))
        return fused(np.where(np.isnan(rows), fresh, rows), self.base, pieces)

    @cached_property
    def _pieces(self) -> np.ndarray:
        return self._reported(self._draws()[0], self.best_labels)

    def _reported(self, draws: np.ndarray, best: np.ndarray) -> np.ndarray:
        """Blank rows change cluster at random, so they have no say, and join the largest cluster."""
        if (seen := ~np.isnan(self.data).all(axis=1)).all() or not seen.any():
            return partition.reported(draws, best)
        labels = np.zeros(len(seen), dtype=np.intp)
        kept = (np.unique(each[seen], return_inverse=True)[1] for each in (best, *draws))
        start, *others = (each.astype(draws.dtype) for each in kept)
        labels[seen] = partition.reported(np.array(others), start)
        labels[~seen] = np.bincount(labels[seen]).argmax()
        return labels

    @cached_property
    def _chains_compared(self) -> Convergence:
        verdict = judge(self._rows, self.base, self.labels, self._seatings, self.n_clusters.shape[1])
        error = components_error(self.n_clusters, self.prior, len(self.data) - self.schema.n_copies)
        return replace(verdict, components_error=error)

    @cached_property
    def _convergence(self) -> Convergence:
        draws, labels = self._draws()[0], self._partition
        stability = partition.stability(draws, labels)
        verdict = replace(self._chains_compared, stability=stability, sizes=np.bincount(labels))
        # Only this can show that pooling has overcome the differences between stuck chains.
        if verdict or not verdict.pooled:
            if len(labels) > REPEATED_ROWS or len(draws) < REPEATS:
                return verdict
            kept = partition.stability(draws, self._pieces, rejoined=False)[self._pieces].mean()
            if kept > FIRM and self._pieces.max() - labels.max() < MANY_FUSED:
                return verdict
        # The draws are in the order of their chains, so these parts are as good as runs with other seeds.
        parts = np.array_split(self._draws(effort=1 + (len(labels) > 5000))[0], REPEATS)
        repeats = np.array([self._fused(self._reported(part, part[-1])) for part in parts])
        return replace(
            verdict,
            stability=np.minimum(stability, partition.stability(repeats, labels, rejoined=False)),
            repeatability=float(np.mean([partition.adjusted_rand_index(labels, each) for each in repeats])),
        )


def load(path: str | os.PathLike[str], families: Sequence[type] = ()) -> Posterior:
    """Read a posterior that `Posterior.save` wrote. The file holds no pickle, so this runs no code from it.

    Parameters
    ----------
    path : str or path
    families : list of classes
        The families of your own that the fit used. A file names them, but never says what to import.

    Raises
    ------
    ValueError
        If the file is damaged, is something else, needs a family not given, or comes from a newer dpmath.
    """
    if not isinstance(families, list | tuple) or not all(isinstance(own, type) for own in families):
        raise TypeError(f"families must be a list of classes, as in families=[Mine], not {families!r}.")
    return archive.read(path, Posterior, families)
