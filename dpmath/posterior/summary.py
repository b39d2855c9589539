"""The clusters of the reported partition, described in the user's names and units."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from dpmath.posterior.convergence import Convergence
from dpmath.posterior.density import is_category
from dpmath.posterior.partition import stray_clusters
from dpmath.tables import Schema

if TYPE_CHECKING:
    import pandas as pd

    from dpmath.posterior.posterior import Posterior

SHOWN_CLUSTERS = 20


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
    shares : dict
        For each category column, a dict from each of its values to its share of each cluster.
    schema : Schema
        How each column was treated.
    run : str
        The size of the run, and the range of the cluster count and of the prior's parameters.
    convergence : Convergence
    changes : str
        What the default fit did to the table, and which clusters it fused.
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

    @classmethod
    def of(cls, post: "Posterior") -> "Summary":
        """Describe a posterior."""
        labels, schema = post.partition(), post.schema
        sizes, coded = np.bincount(labels), is_category(post.base)
        # Components stand first, in the place of more measurements.
        coded = np.pad(coded, (len(schema.names) - len(coded), 0))
        measured = np.flatnonzero(~coded)
        rows = schema.decode(post.rows)[:, measured]
        clusters = np.split(rows[np.argsort(labels, kind="stable")], np.cumsum(sizes)[:-1])
        means = np.array([cluster.mean(axis=0) for cluster in clusters])
        centred = (cluster - mean for cluster, mean in zip(clusters, means, strict=True))
        covariances = np.array([cluster.T @ cluster / len(cluster) for cluster in centred])
        shares = {}
        for j in np.flatnonzero(coded):
            column, codes = (schema.measurements + schema.categories)[j], post.rows[:, j].astype(np.intp)
            levels = column.levels or range(codes.max() + 1)
            counts = np.bincount(codes * len(sizes) + labels, minlength=len(levels) * len(sizes))
            shares[column.name] = dict(zip(levels, counts.reshape(len(levels), -1) / sizes, strict=True))
        names = tuple(schema.names[j] for j in measured)
        run, changes = _describe_run(post), _describe_changes(post)
        return cls(names, sizes, means, covariances, shares, schema, run, post.convergence(), changes)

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
        parts = [self._headline(), table, self.schema.describe(), self.changes, self.run]
        return "\n\n".join(filter(None, [*parts, self.convergence.message]))

    def _repr_html_(self) -> str:
        # The classes stop MathJax from reading the dollar signs in a user's names as formulas.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-width:100%;overflow-x:auto">'
            f"<p><strong>{escape(self._headline())}</strong></p>{self._table().to_html(border=0)}"
            "<details><summary>How each column was treated</summary>"
            f"<pre>{escape(self.schema.describe())}</pre></details>"
            f"<p>{escape(self.changes)}</p><p>{escape(self.run)}</p>"
            f"<p>{escape(self.convergence.message)}</p></div>"
        )

    def _headline(self) -> str:
        headline = f"{_counted(len(self.sizes), 'cluster')} in {_counted(self.sizes.sum(), 'row')}"
        if strays := np.count_nonzero(stray_clusters(self.sizes)):
            headline += f": {len(self.sizes) - strays:,} main, and {strays:,} of a few stray rows"
        headline += "."
        if len(self.sizes) > SHOWN_CLUSTERS:
            headline += f" These are the largest {SHOWN_CLUSTERS}; .clusters has them all."
        return headline + (" Measurements are mean ± standard deviation." if self.names else "")

    def _table(self) -> "pd.DataFrame":
        """One line of text for each column of the data, with the clusters side by side."""
        import pandas as pd

        shown = range(min(len(self.sizes), SHOWN_CLUSTERS))
        lines = [[f"{self.sizes[k]:,} ({self.sizes[k] / self.sizes.sum():.0%})" for k in shown]]
        for j in range(len(self.names)):
            means, spreads = self.means[shown, j], np.sqrt(self.covariances[shown, j, j])
            # Two figures of the largest spread, so that a line's entries align.
            unit = spreads.max() or np.abs(means).max() / 100 or 1
            places = 1 - int(np.floor(np.log10(unit)))
            lines.append(
                [f"{_number(a, places)} ± {_number(b, places)}" for a, b in zip(means, spreads, strict=True)]
            )
        for levels in self.shares.values():
            commonest = (max(levels.items(), key=lambda item: item[1][k]) for k in shown)
            lines.append([f"{level} {share[k]:.0%}" for k, (level, share) in enumerate(commonest)])
        return pd.DataFrame(lines, ["rows", *self.names, *self.shares], [f"cluster {k}" for k in shown])


def _number(value: float, places: int) -> str:
    return f"{value:z,.{max(places, 0)}f}" if abs(value) < 1e13 and places < 7 else f"{value:.6g}"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _describe_changes(post: "Posterior") -> str:
    lines = post.schema.changes()
    pieces = np.bincount(post.partition()[np.unique(post.pieces(), return_index=True)[1]])
    if fused := [f"cluster {k} from {count}" for k, count in enumerate(pieces) if count > 1]:
        lines.append(f"Gaussian pieces that make one bump were fused: {', '.join(fused)}. See .pieces().")
    return "\n".join([*lines, "Every figure here is in your own units."]) if lines else ""


def _describe_run(post: "Posterior") -> str:
    chains, draws = post.n_clusters.shape
    low, high = np.quantile(post.n_clusters, [0.025, 0.975], method="inverted_cdf")
    count = _counted(low, "cluster") if low == high else f"{low} to {high} clusters, counting tiny ones"
    parts = [f"At least 95% of the draws have {count}"]
    for name, trace in post.parameters.items():
        low, middle, high = np.quantile(trace, [0.025, 0.5, 0.975])
        about = f"is about {middle:.2g} (95% interval {low:.2g} to {high:.2g})"
        value = about if name in post.prior.sampled else f"was held at {middle:g}"
        parts.append(f"{'α' if name == 'alpha' else f'the {name}'} {value}")
    if "components" in post.prior.parameter_names:
        law = post.components_pmf()
        parts.append(
            f"the likeliest number of components is {law.argmax()}, with probability {law.max():.2f}"
        )
    return f"{_counted(chains, 'chain')} of {_counted(draws, 'draw')}. {'; '.join(parts)}."
