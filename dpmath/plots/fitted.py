"""Figures of a fitted posterior's clusters and density, in the user's names and units."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dpmath.models.family import Domain, provided
from dpmath.plots import marks
from dpmath.plots.style import MUTED, canvas, colour, panels, plain, row_of_panels, styled
from dpmath.posterior import Posterior, Summary
from dpmath.posterior.labels import by_size, some_rows

MOST_COLUMNS = 4  # in a grid of scatter plots, unless the user names more
MOST_MARGINALS = 9
MOST_LEVELS = 12


@styled
def points(X: Any, labels: Any = None, *, ax: Axes | None = None) -> Figure:
    """Draw points in the plane, grey or coloured by any labels, with the largest group in the first colour.

    Of more than two columns the first two are drawn; one column is drawn along a line.
    """
    xy = np.asarray(X, dtype=float).reshape(len(X), -1)[:, :2]
    if labels is not None and np.shape(labels) != (len(xy),):
        raise ValueError(f"There are {len(xy)} points, but labels has shape {np.shape(labels)}.")
    figure, ax = canvas(ax, (4.8, 4.0) if xy.shape[1] == 2 else (6.4, 1.1))
    if xy.shape[1] == 1:
        xy = np.column_stack([xy, np.zeros(len(xy))])
        ax.set_yticks([])
        ax.spines["left"].set_visible(False)
    groups = np.full(len(xy), marks.DISTINCT)
    marks.scatter(ax, xy, groups if labels is None else by_size(np.unique(labels, return_inverse=True)[1]))
    ax.set(**dict(zip(("xlabel", "ylabel"), map(plain, getattr(X, "columns", ())), strict=False)))
    return figure


@styled
def clusters(post: Posterior, columns: Any = None, *, ax: Axes | None = None) -> Figure:
    """Draw the rows in the colours of ``post.partition()``.

    One measurement gives a histogram, two a scatter plot, and more a grid of scatter plots. Rows whose
    cluster is in doubt are fainter, and ellipses lie at two standard deviations. With no measurements, it
    shows the share of each category in each cluster.

    Parameters
    ----------
    post : Posterior
    columns : name, position or list of them, optional
        By default, the four measurements on which the clusters differ most, or two if ``ax`` is given.
    ax : matplotlib.axes.Axes, optional
    """
    summary, labels = post.summary(), post.partition()
    if columns is None:
        names = _most_telling(summary, MOST_COLUMNS if ax is None else 2) or list(summary.shares)
    else:
        names = post.locate(columns)[0]
    if all(name in summary.shares for name in names):
        return _category_shares(summary, names, ax)
    values = _measurements(post, summary, names)
    if len(names) > 2 and ax is not None:
        raise ValueError(f"One panel shows at most two columns, not {len(names)}. Leave out ax for a grid.")

    def pair(ax: Axes, i: int, j: int) -> None:
        marks.scatter(ax, values[:, [i, j]], labels, opacity, small=len(names) > 2)
        both = [summary.names.index(names[i]), summary.names.index(names[j])]
        for k in np.flatnonzero(summary.sizes[: marks.DISTINCT] >= 5).tolist():
            marks.ellipse(
                ax, summary.means[k, both], summary.covariances[k][np.ix_(both, both)], color=colour(k)
            )
        marks.frame(ax, values[:, [i, j]])

    opacity = 0.2 + 0.65 * post.to_frame()["probability"].to_numpy() ** 2
    if len(names) > 2:
        side = len(names) - 1
        figure, axes = panels(side, side, (7.2, 6.4), sharex="col", sharey="row")
        for row, column in product(range(side), repeat=2):
            if column > row:
                axes[row, column].set_axis_off()
            else:
                pair(axes[row, column], column, row + 1)
        for i in range(side):
            axes[-1, i].set_xlabel(plain(names[i]))
            axes[i, 0].set_ylabel(plain(names[i + 1]))
        figure.align_labels()
        marks.cluster_legend(figure, summary.sizes, loc="upper right", ncols=1 + (len(summary.sizes) > 8))
        return figure
    figure, ax = canvas(ax, (6.4, 4.4 if len(names) == 2 else 3.2))
    if len(names) == 2:
        pair(ax, 0, 1)
    else:
        shown = np.minimum(labels, marks.LEGEND_ENTRIES)
        groups = [values[shown == k, 0] for k in range(shown.max() + 1)]
        colours = [MUTED if k == marks.LEGEND_ENTRIES else colour(k) for k in range(len(groups))]
        ax.hist(
            groups,
            _bins(values[:, 0], _domain(post, names[0])).tolist(),
            stacked=True,
            color=colours,
            rwidth=0.9,
        )
        marks.frame(ax, values)
    ax.set(xlabel=plain(names[0]), ylabel=plain(names[1]) if len(names) == 2 else "rows")
    marks.cluster_legend(ax, summary.sizes, loc="upper left", bbox_to_anchor=(1, 1))
    return figure


@styled
def density(post: Posterior, columns: Any = None, *, level: float = 0.95, ax: Axes | None = None) -> Figure:
    """Draw the posterior predictive density over the data.

    Two measurements give contours that hold 25, 50, 75, 90 and 99% of it. Otherwise each column has a panel
    of its own, with the credible band of ``post.density``.

    Parameters
    ----------
    post : Posterior
    columns : name, position or list of them, optional
        By default, up to nine measurements on which the clusters differ most, or two if ``ax`` is given.
    level : float
        The band's probability.
    ax : matplotlib.axes.Axes, optional
    """
    summary = post.summary()
    if columns is None:
        most = MOST_MARGINALS if ax is None else 2
        names = _most_telling(summary, most) or list(summary.shares)[: most if ax is None else 1]
    else:
        names = post.locate(columns)[0]
    if len(names) == 2 and not summary.shares.keys() & names:
        values = _measurements(post, summary, names)
        figure, ax = canvas(ax, (5.6, 4.4))
        x, y = (_grid(column, _domain(post, name), 80) for column, name in zip(values.T, names, strict=True))
        grid = np.column_stack([axis.ravel() for axis in np.meshgrid(x, y)])
        marks.contours(ax, x, y, post.density(grid, names, level=None).mean.reshape(len(y), len(x)))
        shown = values[some_rows(len(values), 500)]
        ax.scatter(shown[:, 0], shown[:, 1], s=6, color=colour(1), linewidths=0)
        marks.frame(ax, values, 0.15)
        ax.set(xlabel=plain(names[0]), ylabel=plain(names[1]))
        return figure
    if len(names) == 1:
        figure, ax = canvas(ax)
        axes = [ax]
    elif ax is None:
        figure, axes = row_of_panels(len(names), height=2.4)
    else:
        raise ValueError(f"The columns {names} need a panel each. Leave out ax, or name one column.")
    for panel, name in zip(axes, names, strict=True):
        (_category_density if name in summary.shares else _line_density)(panel, post, summary, name, level)
        panel.set_xlabel(plain(name))
    if len(axes) == 1:
        axes[0].legend()
    else:
        figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


def _line_density(ax: Axes, post: Posterior, summary: Summary, name: str, level: float) -> None:
    values = _measurements(post, summary, [name])
    grid = _grid(values[:, 0], domain := _domain(post, name), 300)
    found = post.density(grid, name, level=level)
    counts, edges = np.histogram(values, _bins(values[:, 0], domain))
    ax.stairs(counts / len(values) / np.diff(edges), edges, fill=True, color=MUTED, alpha=0.35, label="data")
    band = f"{100 * level:g}% band"
    ax.fill_between(grid, found.lower, found.upper, color=colour(4), alpha=0.4, linewidth=0, label=band)
    kind, marker = ("probability", "." if len(grid) < 80 else "") if domain.whole else ("density", "")
    ax.plot(grid, found.mean, color=colour(0), marker=marker, label=f"predictive {kind}")
    marks.frame(ax, values, 0.15)
    ax.set(ylim=(0, None), ylabel=kind)


def _category_density(ax: Axes, post: Posterior, summary: Summary, name: str, level: float) -> None:
    seen = {value: shares @ summary.sizes / len(post.data) for value, shares in summary.shares[name].items()}
    values = sorted(seen, key=lambda value: -seen[value])[:MOST_LEVELS]
    found, places = post.density(values, name, level=level), np.arange(len(values))
    ax.bar(places, [seen[value] for value in values], color=MUTED, alpha=0.35, label="data")
    ax.vlines(places, found.lower, found.upper, color=colour(4), linewidth=4, label=f"{100 * level:g}% band")
    ax.plot(places, found.mean, "o", color=colour(0), label="predictive probability")
    ax.set_xticks(places, [plain(value) for value in values], rotation=45 * (len(values) > 3))
    ax.set_ylabel("probability")


def _category_shares(summary: Summary, names: list[str], ax: Axes | None) -> Figure:
    lines = [(f"{name}: {value}", row) for name in names for value, row in summary.shares[name].items()]
    table = np.array([row[: marks.LEGEND_ENTRIES] for _, row in lines])
    telling = np.sort(np.argsort(-np.ptp(table, axis=1), kind="stable")[:30])
    table = table[telling]
    figure, ax = canvas(ax, (min(2.0 + table.shape[1], 7.2), 1.2 + 0.26 * len(table)))
    for k, shares in enumerate(table.T):
        ax.barh(range(len(table)), 0.88, 0.7, left=k - 0.44, color=MUTED, alpha=0.2)
        ax.barh(range(len(table)), 0.88 * shares, 0.7, left=k - 0.44, color=colour(k))
    ax.set(xlim=(-0.5, table.shape[1] - 0.5), ylim=(len(table) - 0.5, -0.5), title="share of each cluster")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    ax.set_yticks(range(len(table)), [plain(lines[i][0]) for i in telling])
    ax.set_xticks(range(table.shape[1]), [f"{k}\n({summary.sizes[k]:,})" for k in range(table.shape[1])])
    ax.set_xlabel("cluster (rows)")
    return figure


def _most_telling(summary: Summary, most: int) -> list[str]:
    """The measurements with the most variance between clusters for that within, in their own order."""
    within = summary.sizes @ summary.covariances.diagonal(axis1=1, axis2=2)
    between = summary.sizes @ (summary.means - summary.sizes @ summary.means / summary.sizes.sum()) ** 2
    explained = between / np.maximum(between + within, np.finfo(float).tiny)
    return [summary.names[j] for j in np.sort(np.argsort(-explained, kind="stable")[:most])]


def _measurements(post: Posterior, summary: Summary, names: list[str]) -> np.ndarray:
    if coded := [name for name in names if name in summary.shares]:
        raise ValueError(f"{coded} hold categories, which cannot share a plot with measurements.")
    return post.schema.decode(post.rows)[:, post.locate(names)[1]]


def _domain(post: Posterior, name: str) -> Domain:
    domains = provided(post.base, "domains")()
    # Components stand first, in the place of more measurements.
    return domains[max(post.locate(name)[1][0] - (len(post.schema.names) - len(domains)), 0)]


def _grid(values: np.ndarray, domain: Domain, most: int) -> np.ndarray:
    """Points that span the values, and that the family allows."""
    low, high = np.clip(marks.span(values, 0.15), domain.low, domain.high)
    if domain.whole:
        return np.unique(np.linspace(np.floor(low), np.ceil(high), most).round())
    # At the very edge of its support a density may be infinite.
    inset = (high - low) / most / 2
    return np.linspace(low + inset * (low == domain.low), high - inset * (high == domain.high), most)


def _bins(values: np.ndarray, domain: Domain) -> np.ndarray:
    low, high = np.clip(marks.span(values, 0.01), domain.low, domain.high)
    edges = int(np.clip(16 * len(values) ** (1 / 7), 10, 90))
    if domain.whole:
        step = max(round((high - low) / edges), 1)
        return np.arange(np.floor(low), high + step + 1, step) - 0.5
    return np.linspace(low, high, edges)
