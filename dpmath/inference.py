"""From a table to a posterior: read it, choose what was left unsaid, sample, and check the chains."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from . import arguments
from .models import BaseMeasure, GammaPrior, PartitionPrior
from .models.protocol import Seed
from .posterior import Posterior
from .posterior.convergence import COMPONENTS_ERROR, components_error, draws_for_components
from .samplers.compiled import sample_chains
from .samplers.compiled.progress import Progress
from .tables import read_as_given, read_table
from .tables.prior import default_base

#: The default prior on α.
ALPHA_PRIOR = GammaPrior(shape=2, rate=4)


def sample_posterior(
    X: Any,
    base: BaseMeasure | None = None,
    alpha: float | GammaPrior | None = None,
    *,
    prior: PartitionPrior | None = None,
    draws: int | None = None,
    warmup: int | None = None,
    chains: int = 4,
    n_jobs: int | None = None,
    rng: Seed = None,
    columns: Mapping[Any, str] | None = None,
    cluster_width: float = 1.0,
    init: Any = None,
    moves: str = "both",
    progress: bool = True,
) -> Posterior:
    """Sample the posterior of a Dirichlet-process mixture, by collapsed Gibbs sweeps and split-merge moves.

    Parameters
    ----------
    X : list, array or data frame
        One row for each item, or a flat sequence for one variable. Gaps (NaN, None or blanks) are fitted.
    base : base measure, optional
        The prior of one cluster's parameters. If it is given, ``X`` must be numbers and is modelled exactly
        as it stands. By default it is chosen from the table: measurements get a Normal-Wishart factor, and
        boolean, text and few-valued columns a Dirichlet-categorical one. Where the evidence is for it,
        skewed columns are warped, a wide table is reduced to a few directions, and pieces of one peak are
        reported as one cluster. ``summary()`` says what was done.
    alpha : float or GammaPrior, optional
        A value to hold fixed, or a prior. By default, ``GammaPrior(shape=2, rate=4)``.
    prior : PartitionPrior, optional
        Another prior on partitions in the place of ``alpha``, which stands for the Dirichlet process's.
    draws, warmup : int, optional
        How many draws each chain returns, and how many it first throws away. By default, 1,000 and 200
        for a small table, and fewer for a large one, of which each draw says more. A finite mixture gets
        as many draws as the law of its number of components needs.
    chains : int
        Each starts from a different partition.
    n_jobs : int, optional
        How many chains run at once, as in joblib: by default what `joblib.parallel_config` says, or one on
        each core. They run in threads unless it names another backend. The draws depend on neither.
    rng : int or numpy.random.Generator, optional
        The seed.
    columns : mapping, optional
        Overrides the treatment of columns: from a name or position to ``"measurement"``, ``"category"`` or
        ``"ignore"``. Only without ``base``.
    cluster_width : float
        Multiplies the standard deviations that the default prior expects of a cluster. Only without ``base``.
    init : int or array of labels, optional
        A number of clusters to start from, or labels of shape (n,) or (chains, n). By default each chain
        makes short searches, from one cluster and from 20 to 40, and starts from the better result.
    moves : {"both", "gibbs", "split-merge"}
        Either move alone has the same posterior, but explores it more slowly.
    progress : bool
        Whether a fit that lasts a second or more shows how far it has come.

    Returns
    -------
    Posterior
        After Ctrl-C, it holds the draws so far.

    Raises
    ------
    ValueError
        For an infinite value, a date, an identifier, a row of totals, or numbers that were read as text.
        The message names the column, the row and the remedy.

    Warns
    -----
    ConvergenceWarning
        If the chains disagree on the partition or the density, or another seed would give other clusters.

    Examples
    --------
    >>> import dpmath as dp
    >>> post = dp.sample_posterior(dp.datasets.old_faithful(), rng=0)
    >>> post.summary().means[:2, 0].round(1)  # minutes that long and short eruptions last
    array([4.3, 2. ])
    """
    cluster_width = arguments.positive("cluster_width", cluster_width)
    with Progress(progress) as shown:
        shown.stage("Reading the table")
        if base is None:
            table = read_table(X, columns)
            base = default_base(table, cluster_width)
        elif columns or cluster_width != 1:
            raise ValueError(
                "columns and cluster_width adjust the default prior. With a base of your own, X is modelled "
                "exactly as given: leave out either base or those arguments."
            )
        else:
            table = read_as_given(X)

        if table.rows is not None and np.shape(init)[-1:] == table.rows.shape:
            init = np.asarray(init)[..., np.unique(table.rows, return_index=True)[1]]
        n, d = table.data.shape
        usual_draws, usual_warmup = default_lengths(n, d, int(np.isnan(table.data).sum()))
        run = partial(
            sample_chains,
            table.data,
            base,
            ALPHA_PRIOR if alpha is None and prior is None else alpha,
            prior=prior,
            warmup=usual_warmup if warmup is None else warmup,
            chains=chains,
            n_jobs=n_jobs,
            rng=rng,
            init=init,
            moves=moves,
            progress=shown,
        )
        post = _long_enough(run, usual_draws, prior or alpha) if draws is None else run(draws=draws)
        copies = {} if table.rows is None else _with_copies(post, table.rows)
        schema = replace(table.schema, header=_unusual_labels(X))
        post = replace(post, schema=schema, observed=table.observed, **copies)
        shown.stage("Comparing the chains")
        complaint = post.complaint()
    if complaint:
        warnings.warn(complaint, stacklevel=2)
    return post


def default_lengths(n: int, d: int, gaps: int = 0) -> tuple[int, int]:
    """The draws and the warm-up of each chain, for n rows and d columns with so many gaps.

    >>> default_lengths(300, 2), default_lengths(10_000, 10), default_lengths(10**6, 2)
    ((1000, 200), (50, 40), (25, 40))
    """
    cost_of_a_sweep = n * max(1, d / 30) ** 3 + gaps * max(1, d / 15)
    draws = min(max(int(500_000 / cost_of_a_sweep), 25), 1000)
    return draws, max(draws // 5, 60 if draws > 100 else 40)


def _long_enough(run: Callable[..., Posterior], usual: int, prior: Any) -> Posterior:
    """Run for the usual draws, or for as many as a finite mixture's number of components needs."""
    if not getattr(prior, "counts_components", False):
        return run(draws=usual)
    post = run(draws=(draws := min(max(5 * usual, 200), 2000)))
    error = components_error(post.n_clusters, prior, len(post.data)) or 0
    if post.n_clusters.shape[1] < draws or error < COMPONENTS_ERROR / 2:  # The first is an interrupt.
        return post
    return run(draws=min(draws_for_components(draws, error), 20 * draws))


def _unusual_labels(X: Any) -> Any:
    """A data frame's column labels, if some are not text. Results must carry them to line up with it."""
    labels = getattr(X, "columns", ()) if hasattr(X, "iloc") else ()
    return None if all(isinstance(label, str) for label in labels) else labels


def _with_copies(post: Posterior, rows: np.ndarray) -> dict[str, Any]:
    """The fields of `post` that change when each copied row rejoins its original."""
    # Thin by as much as the rows multiply, so that the labels stay within the sampler's budget.
    thin = max(1, min(len(rows) // len(post.data), len(post.kept) // 25))
    places = post._rows.places
    return {
        "data": post.data[rows],
        "labels": post.labels[:, ::thin][:, :, rows],
        "kept": post.kept[::thin],
        "best_labels": post.best_labels[rows],
        "fills": None if places is None else post.fills[:, ::thin][:, :, places[rows][places[rows] >= 0]],
    }
