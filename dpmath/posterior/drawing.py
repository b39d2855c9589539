"""Values drawn from the posterior and put in the user's units: new rows, and the fitted table's gaps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from dpmath.models import Categorical, ProductMeasure, factors_of
from dpmath.posterior.density import Mixtures
from dpmath.posterior.labels import blocks
from dpmath.tables import Column, Schema

if TYPE_CHECKING:
    import pandas as pd

# Each gap is drawn as often as fits a budget of values, within these bounds.
FEWEST_VALUES, MOST_VALUES, VALUE_BUDGET = 100, 4000, 10_000_000


def of_known_levels(base: Any, schema: Schema) -> Any:
    """The base measure without the code that each category keeps for values not yet seen."""
    if not schema.categories:
        return base
    *others, (categorical, _) = factors_of(base)
    pairs = zip(categorical.concentrations, schema.categories, strict=True)  # type: ignore[attr-defined]
    known = Categorical([weights[: len(column.levels)] for weights, column in pairs])
    return ProductMeasure(*(factor for factor, _ in others), known)


def from_components(mixtures: Mixtures, components: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw one row from the predictive of each of these components."""
    clusters, d = mixtures.distinct[components], mixtures.rows.data.shape[1]
    rows = np.empty((len(clusters), d))
    for span, batch in mixtures.batches():
        inside = np.flatnonzero((span.start <= clusters) & (clusters < span.stop))
        for some in blocks(len(inside), d):
            rows[inside[some]] = batch.simulate(clusters[inside[some]] - span.start, rng)
    return rows


def new_rows(mixtures: Mixtures, schema: Schema, fitted: np.ndarray, n: int, rng: np.random.Generator) -> Any:
    """Independent rows from the posterior predictive, laid out like the fitted table."""
    weights = mixtures.weights / mixtures.weights.sum()
    rows = from_components(mixtures, rng.choice(len(weights), n, p=weights), rng)
    if (wide := schema.components) is not None:
        d, q = wide.directions.shape
        free = rng.standard_normal((n, d)) @ np.linalg.cholesky(wide.covariance).T
        rows = np.hstack([_pinned(free, wide.covariance, wide.directions, rows[:, :q]), rows[:, q:]])
    by_name, found = {column.name: column for column in schema.columns}, {}
    for column, values, seen in zip(schema.measurements + schema.categories, rows.T, fitted.T, strict=True):
        found[column.name] = _decoded(column, values) if column.levels else _as_recorded(column, values, seen)
        found |= {name: _decoded(by_name[name], values == k) for k, name in enumerate(column.indicators)}
    if not schema.named:
        columns = [found.get(name, np.full(n, np.nan)) for name in by_name]
        return np.column_stack(columns)
    import pandas as pd

    names = [name for name in by_name if name in found]
    return pd.DataFrame(dict(zip(labelled(schema, names), map(found.get, names), strict=True)))


def gaps_drawn(mixtures: Mixtures, fills: np.ndarray | None, rows: np.ndarray, schema: Schema) -> np.ndarray:
    """Draws of each NaN of the encoded ``rows``, as (draw, gap), from the chain's ``fills`` (draw, cell)."""
    rng, data, places = np.random.default_rng(0), mixtures.rows.data, mixtures.rows.places
    gappy = np.flatnonzero(np.isnan(rows).any(axis=1))
    count = int(np.clip(VALUE_BUDGET // (len(gappy) * rows.shape[1]), FEWEST_VALUES, MOST_VALUES))
    own, found = mixtures.components()[:, gappy], []
    for some in blocks(len(gappy), count * rows.shape[1], VALUE_BUDGET):
        chosen = gappy[some]
        drawn = np.tile(data[chosen], (count, 1, 1))
        if places is not None and fills is not None:
            imputed = places[chosen] >= 0
            drawn[:, imputed] = fills[np.ix_(np.arange(count) * len(fills) // count, places[chosen][imputed])]
        # What a row was left out of follows its cluster's predictive.
        if (absent := np.isnan(drawn[0]).any(axis=1)).any():
            components = own[:, some][np.arange(count) * len(own) // count][:, absent]
            fresh = from_components(mixtures, components.ravel(), rng).reshape(count, absent.sum(), -1)
            drawn[:, absent] = np.where(np.isnan(drawn[:, absent]), fresh, drawn[:, absent])
        if schema.components is not None:
            drawn = _unprojected(schema.components, drawn, data[chosen], rows[chosen], rng)
        found.append(drawn[:, np.isnan(rows[chosen])])
    return np.hstack(found)


def _unprojected(
    wide: Any, drawn: np.ndarray, data: np.ndarray, rows: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """From draws of the components to draws of the columns, given the cells that were seen."""
    (d, q), count = wide.directions.shape, len(drawn)
    found = np.concatenate([np.tile(rows[:, :d], (count, 1, 1)), drawn[:, :, q:]], axis=2)
    for i, gaps, mean, root in wide.given_the_seen(rows[:, :d]):
        free, unknown = rng.standard_normal((count, len(gaps))) @ root.T, np.isnan(data[i, :q])
        targets = (drawn[:, i, :q] - mean @ wide.directions)[:, unknown]
        found[:, i, gaps] = mean[gaps] + _pinned(
            free, root @ root.T, wide.directions[gaps][:, unknown], targets
        )
    return found


def _pinned(x: np.ndarray, covariance: np.ndarray, directions: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Turn draws from a Gaussian into draws from it given that x @ directions = z."""
    slopes = covariance @ directions
    return np.asarray(x + (z - x @ directions) @ np.linalg.pinv(directions.T @ slopes) @ slopes.T)


def describe_gaps(
    drawn: np.ndarray, rows: np.ndarray, schema: Schema, coded: np.ndarray, whole: np.ndarray, level: float
) -> "pd.DataFrame":
    """A line for each gap, from what `gaps_drawn` gave."""
    import pandas as pd

    row, place = np.nonzero(np.isnan(rows))
    value = np.full(len(row), np.nan, object if schema.categories else float)
    lower, upper, probability = np.full((3, len(row)), np.nan)
    for j in np.unique(place):
        column, own = (schema.measurements + schema.categories)[j], place == j
        if coded[j]:
            codes = drawn[:, own].astype(np.intp)
            shares = np.array([(codes == code).mean(axis=0) for code in range(codes.max() + 1)])
            value[own], probability[own] = _decoded(column, shares.argmax(axis=0)), shares.max(axis=0)
        else:
            # Weibull's rule has the stated tail probabilities on average, however few the draws.
            tails, rule = [0.5 - level / 2, 0.5, 0.5 + level / 2], "inverted_cdf" if whole[j] else "weibull"
            found = np.quantile(drawn[:, own], tails, axis=0, method=rule)  # type: ignore[call-overload]
            lower[own], value[own], upper[own] = _as_recorded(column, found, rows[:, j])
    labels = row if schema.index is None else schema.index.to_flat_index()[row]
    known = labelled(schema, schema.names)
    if not schema.named:
        known = [int(name[1:].partition(" ")[0]) for name in schema.names]
    names = pd.Index([known[j] for j in place], tupleize_cols=False)
    index = pd.MultiIndex.from_arrays([labels, names], names=["row", "column"])
    return pd.DataFrame({"value": value, "lower": lower, "upper": upper, "probability": probability}, index)


def labelled(schema: Schema, names: Sequence[str]) -> list[Any]:
    """The labels that the named columns had in the input, which need not be text."""
    labels = {} if schema.header is None else {str(label): label for label in schema.header}
    return [labels.get(name, name) for name in names]


def _as_recorded(column: Column, values: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """In the user's units. A measurement of whole numbers stays whole, and a count is never negative."""
    values, seen = column.decode(values), column.decode(seen[~np.isnan(seen)])
    whole = np.allclose(seen, seen.round(), rtol=1e-12, atol=1e-4)
    if column.kind != "measurement" or not whole or not np.ptp(seen.round()):
        return values
    return np.maximum(values.round(), 0 if seen.min() > -0.5 else -np.inf) + 0.0


def _decoded(column: Column, values: np.ndarray) -> np.ndarray:
    if not column.levels:
        return column.decode(values)
    levels = np.array(column.levels, object if isinstance(column.levels[0], str) else None)
    return levels[values.astype(np.intp)]
