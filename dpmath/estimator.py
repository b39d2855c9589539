"""The sampler behind scikit-learn's estimator interface."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from . import arguments
from .inference import sample_posterior
from .models import BaseMeasure, GammaPrior, PartitionPrior


class DPMixture(ClusterMixin, BaseEstimator):
    """A Dirichlet-process mixture, fitted by `sample_posterior`.

    Parameters
    ----------
    base, alpha, prior, draws, warmup, chains, n_jobs, columns, cluster_width
        As in `sample_posterior`. None needs to be set.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        The seed.

    Attributes
    ----------
    labels_ : ndarray, shape (n,)
        Each row's cluster in ``posterior_.partition()``. The largest cluster is 0.
    n_clusters_ : int
        The number of clusters in ``labels_``.
    posterior_ : Posterior
        The draws, with their summaries and diagnostics.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray
        Their names, if they had any.

    Examples
    --------
    >>> import dpmath as dp
    >>> X = dp.datasets.old_faithful().to_numpy()
    >>> model = dp.DPMixture(random_state=0).fit(X)
    >>> model.predict([[4.5, 80], [2.0, 50]])
    array([0, 1])
    """

    def __init__(
        self,
        base: BaseMeasure | None = None,
        alpha: float | GammaPrior | None = None,
        *,
        prior: PartitionPrior | None = None,
        draws: int | None = None,
        warmup: int | None = None,
        chains: int = 4,
        n_jobs: int | None = None,
        columns: Mapping[Any, str] | None = None,
        cluster_width: float = 1.0,
        random_state: Any = None,
    ) -> None:
        self.base = base
        self.alpha = alpha
        self.prior = prior
        self.draws = draws
        self.warmup = warmup
        self.chains = chains
        self.n_jobs = n_jobs
        self.columns = columns
        self.cluster_width = cluster_width
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Sample the posterior given the rows of ``X``. ``y`` is ignored."""
        options = self.get_params(deep=False)
        rng = options.pop("random_state")
        self.posterior_ = sample_posterior(self._checked(X, reset=True), **options, rng=rng, progress=False)
        self.labels_ = self.posterior_.partition().astype(np.intp)
        self.n_clusters_ = int(self.labels_.max()) + 1
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """For each row, the probability of each cluster of ``labels_``, given that it joins one."""
        check_is_fitted(self)
        return self.posterior_.cluster_probabilities(self._checked(X, reset=False))

    def predict(self, X: Any) -> np.ndarray:
        """The cluster of ``labels_`` that each row is most likely to join."""
        return self.predict_proba(X).argmax(axis=1)

    def score_samples(self, X: Any) -> np.ndarray:
        """The log posterior predictive density of each row, in its own units."""
        check_is_fitted(self)
        return self.posterior_.log_predictive(self._checked(X, reset=False))

    def score(self, X: Any, y: Any = None) -> float:
        """The mean of `score_samples`, which is what a grid search maximises. ``y`` is ignored."""
        return float(self.score_samples(X).mean())

    def sample(self, n_samples: int = 1) -> tuple[Any, np.ndarray]:
        """Draw rows as ``posterior_.simulate`` does, and for each the cluster of ``labels_`` that it joins.

        As in scikit-learn's mixtures, the seed is ``random_state``.
        """
        check_is_fitted(self)
        rng = arguments.random_generator(self.random_state)
        rows = self.posterior_.simulate(arguments.count("n_samples", n_samples, minimum=1), rng)
        totals = self.posterior_.cluster_probabilities(rows).cumsum(axis=1)
        return rows, (totals[:, :-1] < rng.random((len(totals), 1))).sum(axis=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags

    def _checked(self, X: Any, reset: bool) -> Any:
        """Apply scikit-learn's rules on shape and names. The cells are checked when they are read."""
        if not hasattr(X, "columns"):
            mixed = isinstance(X, list | tuple)
            X = check_array(X, dtype=object if mixed else None, ensure_all_finite=False, estimator=self)
        return validate_data(self, X, reset=reset, skip_check_array=True)
