"""The scalar traces of a run, handed to ArviZ. It takes seconds to import, so no default path comes here."""

import warnings
from types import ModuleType
from typing import Any

import numpy as np


def _arviz() -> ModuleType:
    with warnings.catch_warnings():
        # Version 0.23 announces version 1, which works here too.
        warnings.filterwarnings("ignore", r"\s*ArviZ is undergoing", FutureWarning)
        import arviz
    return arviz


def with_ties_restored(scores: np.ndarray) -> np.ndarray:
    """Make scores equal that differ only by rounding.

    Each chain sums one partition's score in its own order, and R-hat, which ranks, would take the last bits
    for a disagreement.

    >>> with_ties_restored(np.array([[0.1 + 0.2, 1.0], [0.3, 2.0]])).tolist()
    [[0.3, 1.0], [0.3, 2.0]]
    """
    distinct, which = np.unique(scores, return_inverse=True)
    is_new = np.append(True, ~np.isclose(distinct[1:], distinct[:-1], rtol=1e-12, atol=1e-10))
    return distinct[is_new][is_new.cumsum() - 1][which].reshape(scores.shape)


def rhat(trace: np.ndarray) -> float:
    """Rank-normalised split R-hat of a (chain, draw) array; 1 if it never moves."""
    if np.ptp(trace) == 0:
        return 1.0
    if len(trace) == 1:
        # ArviZ wants two chains, so offer it the two halves.
        trace = trace[0, trace.shape[1] % 2 :].reshape(2, -1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(_arviz().rhat(trace.astype(float)))


def ess(trace: np.ndarray) -> float:
    """Bulk effective sample size of a (chain, draw) array."""
    return float(_arviz().ess(trace.astype(float)))


def inference_data(traces: dict[str, np.ndarray], data: np.ndarray, names: list[str]) -> Any:
    """The traces, with the log score as ArviZ's ``lp``, and the data."""
    groups = {
        "posterior": {name: trace for name, trace in traces.items() if name != "log_score"},
        "sample_stats": {"lp": traces["log_score"]},
        "observed_data": {"X": data},
    }
    axes = {"dims": {"X": ["row", "column"]}, "coords": {"column": names}}
    arviz = _arviz()
    # Version 1 needs Python 3.12, so Python 3.11 has only the older signature.
    if arviz.__version__.startswith("0."):
        return arviz.from_dict(**groups, **axes)
    return arviz.from_dict(groups, **axes)
