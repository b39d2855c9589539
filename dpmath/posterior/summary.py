"""The clusters of the reported partition, described in the user's names and units."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from dpmath.language import joined, listed, sentences, tr, trn
from dpmath.posterior.convergence import Convergence
from dpmath.posterior.labels import some_rows
from dpmath.posterior.partition import stray_clusters
from dpmath.posterior.relevance import Trait, find_traits, unlike_each_other
from dpmath.tables import Column, Schema

if TYPE_CHECKING:
    import pandas as pd

    from dpmath.posterior.posterior import Posterior

SHOWN_CLUSTERS, SHOWN_COLUMNS, SHOWN_TRAITS, LISTED_COLUMNS = 20, 8, 3, 15
TRAIT_ROWS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """A description of ``post.partition()``, which prints as a table in a terminal and in Jupyter.

    Attributes
    ----------
    names : tuple of str
        The measured columns, in the order of ``means`` and ``covariances``.
    sizes : ndarray, shape (cluster,)
    means : ndarray, shape (cluster, column)
    covariances : ndarray, shape (cluster, column, column)
        Of each cluster's own rows, with no prior mixed in. Covariances divide by the cluster's size.
        Gaps are skipped, and what a cluster never saw is NaN.
    shares : dict
        For each category column, a dict from each of its values to its share of each cluster.
    schema : Schema
        How each column was treated.
    run : str
        The size of the run, and the range of the cluster count and of the prior's parameters.
    convergence : Convergence
    changes : str
        What the default fit did to the table, and which clusters it fused.
    traits : tuple
        For each of the 20 largest clusters, up to three phrases that say what sets it apart.
    relevance : dict
        From each column's name to its ``column_relevance()``.
    """

    names: tuple[str, ...]
    sizes: np.ndarray
    means: np.ndarray
    covariances: np.ndarray
    shares: dict[str, dict[object, np.ndarray]]
    schema: Schema
    run: str
    convergence: Convergence
    changes: str = ""
    traits: tuple[tuple[str, ...], ...] = ()
    relevance: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, post: "Posterior") -> "Summary":
        """Describe a posterior."""
        labels, schema = post.partition(), post.schema
        sizes, coded = np.bincount(labels), np.array([domain.codes for domain in post.domains()])
        measured = np.flatnonzero(~coded)
        rows = schema.decode(post.rows)[:, measured]
        clusters = np.split(rows[np.argsort(labels, kind="stable")], np.cumsum(sizes)[:-1])
        means, covariances = map(np.array, zip(*map(_moments, clusters), strict=True))
        shares = {}
        for j in np.flatnonzero(coded):
            column, seen = (schema.measurements + schema.categories)[j], ~np.isnan(post.rows[:, j])
            codes = post.rows[seen, j].astype(np.intp)
            levels = column.levels or range(codes.max(initial=0) + 1)
            counts = np.bincount(codes * len(sizes) + labels[seen], minlength=len(levels) * len(sizes))
            counts = counts.reshape(len(levels), -1)
            shares[column.name] = dict(zip(levels, counts / counts.sum(axis=0).clip(1), strict=True))
        names = tuple(schema.names[j] for j in measured)
        run, changes = _describe_run(post), _describe_changes(post)
        relevance = dict(zip(schema.names, post._relevance.tolist(), strict=True))
        verdict, traits = post.convergence(), _describe_traits(post, coded)
        return cls(names, sizes, means, covariances, shares, schema, run, verdict, changes, traits, relevance)

    @property
    def clusters(self) -> "pd.DataFrame":
        """A line for each cluster: its size, each measurement's mean and sd, and each category's shares."""
        import pandas as pd

        columns: dict[tuple[str, object], np.ndarray] = {("size", ""): self.sizes}
        for j, name in enumerate(self.names):
            columns[name, "mean"] = self.means[:, j]
            columns[name, "sd"] = np.sqrt(self.covariances[:, j, j])
        for name, levels in self.shares.items():
            columns.update({(name, level): share for level, share in levels.items()})
        return pd.DataFrame(columns).rename_axis("cluster")

    def __repr__(self) -> str:
        import pandas as pd

        with pd.option_context("display.max_colwidth", None, "display.unicode.east_asian_width", True):
            table = self._table().to_string(line_width=100)
        treatment = self.schema.describe()
        if len(self.schema.columns) > LISTED_COLUMNS:
            treatment = tr("print(post.schema.describe()) says how each column was treated.")
        portraits = "\n".join(f"{name}: {words}" for name, words in self._portraits())
        parts = [
            self._headline(),
            portraits,
            f"{self._caption()}\n{table}",
            treatment,
            self.changes,
            self.run,
        ]
        return "\n\n".join(filter(None, [*parts, self.convergence.message]))

    def _repr_html_(self) -> str:
        portraits = "".join(
            f"<li><b>{escape(name)}</b>: {escape(words)}</li>" for name, words in self._portraits()
        )
        heading = tr("How each column was treated")
        # The classes stop MathJax from reading the dollar signs in a user's names as formulas.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-width:100%;overflow-x:auto">'
            f"<p><strong>{escape(self._headline())}</strong></p><ul>{portraits}</ul>"
            f"<p>{escape(self._caption())}</p>{self._table().to_html(border=0)}"
            f"<details><summary>{escape(heading)}</summary>"
            f"<pre>{escape(self.schema.describe())}</pre></details>"
            f"<p>{escape(self.changes)}</p><p>{escape(self.run)}</p>"
            f"<p>{escape(self.convergence.message)}</p></div>"
        )

    def _portraits(self) -> list[tuple[str, str]]:
        """Each cluster's name and size, and what sets it apart."""
        unsettled, found = self.convergence.unsettled, []
        for k, traits in enumerate(self.traits if len(self.sizes) > 1 else []):
            rows = _rows(self.sizes[k])
            name = tr("cluster {number} ({rows})", number=k, rows=rows)
            if k in unsettled:
                name = tr("cluster {number} ({rows}, unsettled)", number=k, rows=rows)
            found.append((name, "; ".join(traits) or tr("no one column sets it apart")))
        return found

    def _shown_columns(self) -> list[str]:
        telling = sorted(self.relevance, key=lambda name: -self.relevance[name])[:SHOWN_COLUMNS]
        return telling or [*self.names, *self.shares]

    def _caption(self) -> str:
        which = how = ""
        if (count := len(self.relevance)) > SHOWN_COLUMNS:
            which = tr(
                "The {shown} most relevant of {count} columns; .clusters has them all.",
                shown=SHOWN_COLUMNS,
                count=f"{count:,}",
            )
        if set(self.names) & set(self._shown_columns()):
            how = tr("Measurements are mean ± standard deviation.")
        return sentences(which, how) or tr("The commonest value in each cluster.")

    def _headline(self) -> str:
        count, rows = len(self.sizes), _rows(self.sizes.sum())
        parts = [tr("{clusters} in {rows}.", clusters=_clusters(count), rows=rows)]
        if strays := np.count_nonzero(stray_clusters(self.sizes)):
            parts[0] = tr(
                "{clusters} in {rows}: {main} main, and {strays} of a few stray rows.",
                clusters=_clusters(count),
                rows=rows,
                main=f"{count - strays:,}",
                strays=f"{strays:,}",
            )
        if count > SHOWN_CLUSTERS:
            parts.append(tr("These are the largest {count}; .clusters has them all.", count=SHOWN_CLUSTERS))
        if count > 1:
            parts.append(tr("What sets each apart, with its median or share against that of the rest:"))
        return sentences(*parts)

    def _table(self) -> "pd.DataFrame":
        """One line of text for each of the most relevant columns, with the clusters side by side."""
        import pandas as pd

        shown = range(min(len(self.sizes), SHOWN_CLUSTERS))
        lines = [[f"{self.sizes[k]:,} ({self.sizes[k] / self.sizes.sum():.0%})" for k in shown]]
        for name in self._shown_columns():
            if name in self.shares:
                commonest = [max(self.shares[name].items(), key=lambda item: item[1][k]) for k in shown]
                pairs = ((level, share[k]) for k, (level, share) in enumerate(commonest))
                lines.append([_commonest(level, share) for level, share in pairs])
                continue
            j = self.names.index(name)
            means, spreads = self.means[shown, j], np.sqrt(self.covariances[shown, j, j])
            places = _places(np.nan_to_num(spreads).max() or np.abs(np.nan_to_num(means)).max() / 100)
            cells = zip(means, spreads, strict=True)
            lines.append(
                [
                    tr("not seen") if np.isnan(a) else f"{_number(a, places)} ± {_number(b, places)}"
                    for a, b in cells
                ]
            )
        headings = [tr("cluster {number}", number=k) for k in shown]
        return pd.DataFrame(lines, [tr("rows"), *self._shown_columns()], headings)


def _moments(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and covariance of a cluster, from the values and the pairs of values that were seen."""
    if not (missing := np.isnan(rows)).any():
        centred = rows - (mean := rows.mean(axis=0))
        return mean, centred.T @ centred / len(rows)
    seen = 1.0 - missing
    with np.errstate(invalid="ignore"):
        mean = np.nansum(rows, axis=0) / seen.sum(axis=0)
        centred = np.where(missing, 0, rows - mean)
        return mean, centred.T @ centred / (seen.T @ seen)


def _describe_traits(post: "Posterior", coded: np.ndarray) -> tuple[tuple[str, ...], ...]:
    labels, columns = post.partition(), post.schema.measurements + post.schema.categories
    count = min(labels.max() + 1, SHOWN_CLUSTERS)
    # A sample of a long table, and a few rows of every cluster that it might miss.
    few = np.flatnonzero(np.bincount(labels)[labels] < len(labels) / TRAIT_ROWS * 20)[:TRAIT_ROWS]
    some = np.union1d(some_rows(len(labels), TRAIT_ROWS), few)
    rows, scores = post.rows[some], np.array([is_score(column.levels) for column in columns])

    def phrase(k: int, trait: Trait) -> str:
        column, values = columns[trait.column], post.rows[:, trait.column]
        own, rest = (values[~np.isnan(values) & side] for side in (labels == k, labels != k))
        if not isinstance(trait.kind, str):
            level = _level(column.levels[trait.kind]) if column.levels else trait.kind
            ours, theirs = (f"{np.mean(side == trait.kind):.0%}" for side in (own, rest))
            return tr(
                "{column} is {level} ({own} against {rest})",
                column=column.name,
                level=level,
                own=ours,
                rest=theirs,
            )
        middles = np.array([np.quantile(side, [0.25, 0.5, 0.75], method="nearest") for side in (own, rest)])
        shown = np.take(column.levels, middles.astype(int)) if column.levels else column.decode(middles)
        places = _places(np.ptp(shown))
        (low, middle, high), (_, usual, _) = (
            [_level(v) if column.levels else _number(v, places) for v in side] for side in shown
        )
        fields = {"column": column.name, "own": middle, "rest": usual, "low": low, "high": high}
        return {
            "high": tr("high {column} ({own} against {rest})", **fields),
            "low": tr("low {column} ({own} against {rest})", **fields),
            "middling": tr("middling {column} (quartiles {low} and {high})", **fields),
            "extreme": tr("extreme {column} (quartiles {low} and {high})", **fields),
        }[trait.kind]

    found = find_traits(rows, coded & ~scores, labels[some], count)
    phrases = []
    for k, own in enumerate(found):
        ordered = [trait.column for trait in own if isinstance(trait.kind, str)]
        repeats = set(ordered) - set(unlike_each_other(rows, ordered, SHOWN_TRAITS))
        kept = [trait for trait in own if trait.column not in repeats][:SHOWN_TRAITS]
        phrases.append(tuple(phrase(k, trait) for trait in kept))
    return tuple(phrases)


def is_score(levels: tuple[object, ...]) -> bool:
    """Whether a category's levels are three or more numbers, which have an order."""
    return len(levels) > 2 and not any(isinstance(level, str) for level in levels)


def _commonest(level: object, share: float) -> str:
    if not share:
        return tr("not seen")
    return f"{level} {share:.0%}" if isinstance(level, str) else f"{_level(level)} ({share:.0%})"


def _level(level: object) -> str:
    return f"{level:.12g}" if isinstance(level, float) else str(level)


def _places(unit: float) -> int:
    """The decimal places that show two figures of a spread."""
    return 1 - int(np.floor(np.log10(unit))) if 0 < unit < np.inf else 1


def _number(value: float, places: int) -> str:
    return f"{value:z,.{max(places, 0)}f}" if abs(value) < 1e13 and places < 7 else f"{value:.6g}"


def _rows(number: int) -> str:
    return trn("{number} row", "{number} rows", number, number=f"{number:,}")


def _clusters(number: int) -> str:
    return trn("{number} cluster", "{number} clusters", number, number=f"{number:,}")


def _named(columns: Sequence[Column]) -> str:
    names = joined(repr(column.name) for column in columns[:6])
    return tr("{names} and {count} more", names=names, count=len(columns) - 6) if len(columns) > 6 else names


def _changes_to(schema: Schema) -> list[str]:
    """A sentence on each thing that was done to the table, beyond standardising its columns."""
    lines = []
    if ignored := [column for column in schema.columns if column.kind == "ignored"]:
        lines.append(tr("Left out: {names}.", names=_named(ignored)))
    if schema.merged:
        lines.append(tr("Joined from one-hot columns: {names}.", names=_named(schema.merged)))
    if rounded := _named([column for column in schema.columns if column.step]):
        lines.append(tr("Rounded, so ties were spread out for the fit: {names}.", names=rounded))
    if shared := _named([column for column in schema.columns if column.n_groups]):
        lines.append(
            tr(
                "Repeated within groups of rows, so blurred until each group counts once: {names}.",
                names=shared,
            )
        )
    if warped := _named([column for column in schema.columns if column.warp]):
        lines.append(tr("Skewed, heavy-tailed or flat, so fitted on another scale: {names}.", names=warped))
    if copies := schema.n_copies:
        lines.append(
            tr("{count} rows are copies of others, and take their originals' clusters.", count=copies)
        )
    if schema.components is not None:
        used = schema.components.directions != 0
        alone = [schema.measurements[j] for j in used[:, used.sum(axis=0) == 1].argmax(axis=0)]
        others = used.shape[1] - len(alone)
        mixed = trn("{count} combination of columns", "{count} combinations of columns", others)
        parts = [_named(alone), mixed if others else ""]
        lines.append(
            tr(
                "Clusters were sought in {directions}; they share the rest of the {count} measurements.",
                directions=listed(filter(None, parts)),
                count=len(used),
            )
        )
    return lines


def _describe_changes(post: "Posterior") -> str:
    lines, missing = _changes_to(post.schema), np.isnan(post.rows)
    if count := int(missing.sum()):
        lines.append(
            trn(
                "{number} value missing, in {rows}: every row was fitted, and .impute() estimates the gaps.",
                "{number} values missing, in {rows}: every row was fitted, and .impute() estimates the gaps.",
                count,
                number=f"{count:,}",
                rows=_rows(missing.any(axis=1).sum()),
            )
        )
    pieces = enumerate(np.bincount(post.partition()[np.unique(post.pieces(), return_index=True)[1]]))
    if fused := joined(tr("cluster {number} from {count}", number=k, count=n) for k, n in pieces if n > 1):
        lines.append(
            tr("Gaussian pieces that make one peak were fused: {clusters}. See .pieces().", clusters=fused)
        )
    return "\n".join([*lines, tr("Every figure here is in your own units.")]) if lines else ""


def _describe_run(post: "Posterior") -> str:
    chains, draws = post.n_clusters.shape
    low, high = np.quantile(post.n_clusters, [0.025, 0.975], method="inverted_cdf")
    length = trn("{number} draw", "{number} draws", draws, number=f"{draws:,}")
    parts = [
        trn("{count} chain of {draws}.", "{count} chains of {draws}.", chains, draws=length),
        tr("At least 95% of the draws have {clusters}.", clusters=_clusters(low))
        if low == high
        else tr(
            "At least 95% of the draws have {low} to {high} clusters, counting tiny ones.", low=low, high=high
        ),
    ]
    for name, trace in post.parameters.items():
        low, middle, high = (f"{each:.2g}" for each in np.quantile(trace, [0.025, 0.5, 0.975]))
        name, sampled = "α" if name == "alpha" else tr("The discount"), name in post.prior.sampled
        parts.append(
            tr(
                "{name} is about {value} (95% interval {low} to {high}).",
                name=name,
                value=middle,
                low=low,
                high=high,
            )
            if sampled
            else tr("{name} was held at {value}.", name=name, value=f"{trace.flat[0]:g}")
        )
    if "components" in post.prior.parameter_names:
        law = post.components_pmf()
        count, share = law.argmax(), f"{law.max():.2f}"
        parts.append(
            tr(
                "The likeliest number of components is {count}, with probability {share}.",
                count=count,
                share=share,
            )
        )
    return sentences(*parts)
