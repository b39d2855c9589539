"""Running chains side by side, and gathering their draws."""

import warnings
from functools import partial
from typing import Any

import joblib
import numpy as np
from numpy.typing import ArrayLike
from tqdm import tqdm

from ... import arguments
from ...models import BaseMeasure, GammaPrior, PartitionPrior
from ...models.gaps import to_impute
from ...models.protocol import Seed
from ...posterior import Posterior
from ..problem import checked_problem
from .chain import Chain, Schedule, Stretch
from .engine import TRACED
from .gaps import Gapped, model_of
from .model import Model
from .progress import Progress
from .starts import start_chain

# Past this many labels in all, only every so many draws keeps its labels. Most take one byte each.
LABEL_BUDGET = 100_000_000
# Imputed values are kept with the labels. Past this many in all, fewer draws are kept, but at least so many.
FILL_BUDGET, FEWEST_KEPT = 2_000_000, 25
MOST_DRAWS, MOST_CHAINS = 10**8, 1000
# Chains take turns of this length, so that all have come about as far when a run is interrupted.
TURN_SECONDS = 0.3
# A run of so few visits to items ends sooner than joblib looks for the results of its threads.
FEW_VISITS = 50_000
_READY: set[tuple[Any, ...]] = set()


class InterruptedWarning(UserWarning):
    """A run was stopped early, and has fewer draws than were asked for."""


class _Record:
    """The draws of all chains so far."""

    def __init__(self, chains: int, schedule: Schedule, n: int, gaps: int) -> None:
        self.thin = schedule.thin
        self.draws = [0] * chains
        self.trace = np.empty((len(TRACED), chains, schedule.draws))
        self.labels = np.empty((chains, self.kept(schedule.draws), n), np.int8)
        self.fills = np.empty((chains, self.kept(schedule.draws), gaps))

    def kept(self, draws: int) -> int:
        return -(-draws // self.thin)

    def extend(self, chain: int, stretch: Stretch) -> None:
        start, end = self.draws[chain], self.draws[chain] + len(stretch.trace)
        self.labels = self.labels.astype(
            np.promote_types(self.labels.dtype, stretch.labels.dtype), copy=False
        )
        self.labels[chain, self.kept(start) : self.kept(end)] = stretch.labels
        self.fills[chain, self.kept(start) : self.kept(end)] = stretch.fills
        self.trace[:, chain, start:end] = stretch.trace.T
        self.draws[chain] = end


def sample_chains(
    X: ArrayLike,
    base: BaseMeasure,
    alpha: float | GammaPrior | None = None,
    *,
    prior: PartitionPrior | None = None,
    draws: int = 1000,
    warmup: int = 100,
    chains: int = 4,
    n_jobs: int | None = None,
    rng: Seed = None,
    init: int | ArrayLike | None = None,
    moves: str = "both",
    progress: bool | Progress = True,
) -> Posterior:
    """Sample the posterior over partitions with the compiled sampler.

    This is `sample_posterior`, with the same arguments, but without its reading of tables and its defaults.
    ``X`` is in the units of ``base``, and one of ``alpha`` and ``prior`` must be given. NaN is a gap.

    Warns
    -----
    InterruptedWarning
        After Ctrl-C, when the draws so far are returned. If there are none, the interrupt is raised.

    Examples
    --------
    >>> from dpmath.models import NormalKnownCovariance
    >>> base = NormalKnownCovariance(mu0=0, prior_cov=1, cov=0.01)
    >>> post = sample_chains([-1.1, -1.0, -0.9, 0.95, 1.0], base, alpha=1, draws=500, rng=0)
    >>> post.n_clusters.shape, post.partition()
    ((4, 500), array([0, 0, 0, 1, 1]))
    """
    X, base, prior = checked_problem(X, base, alpha, prior, gaps=True)
    n, gaps = len(X), int(to_impute(X, base).sum())
    chains = arguments.count("chains", chains, minimum=1, limit=MOST_CHAINS)
    draws = arguments.count("draws", draws, minimum=1)
    arguments.within_limit("chains × draws", chains * draws, MOST_DRAWS)
    kept = min(
        LABEL_BUDGET // (chains * n), max(FILL_BUDGET // (chains * gaps), FEWEST_KEPT) if gaps else draws
    )
    schedule = Schedule(
        draws=draws,
        warmup=arguments.count("warmup", warmup, limit=MOST_DRAWS),
        thin=-(-draws // max(1, kept)),
        moves=arguments.one_of("moves", moves, ("both", "gibbs", "split-merge")),
    )
    inits = _checked_inits(init, chains, n)
    seeds = arguments.random_generator(rng).integers(2**63, size=(chains, 2))
    record, best = _Record(chains, schedule, n, gaps), {}
    if n_jobs is None and (n_jobs := joblib.parallel.get_active_backend()[1]) is None:
        n_jobs = -1 if chains * n * (schedule.warmup + draws) > FEW_VISITS else 1
    # Without max_nbytes=None, a process backend would hand large chains over as read-only files.
    workers = joblib.Parallel(n_jobs, prefer="threads", batch_size=1, max_nbytes=None)
    try:
        with progress if isinstance(progress, Progress) else Progress(progress) as shown, workers:
            shown.stage("Compiling the sampler")
            model = _compiled(model_of(X, base), prior, schedule)
            shown.stage("Finding starts")
            start = partial(joblib.delayed(shown.stoppable), start_chain, model)
            states = workers(start(i, inits[i], prior, schedule, seeds[i]) for i in range(chains))
            _run(workers, states, schedule, record, shown)
        winner = max((chain.engine for chain in states), key=lambda engine: engine.best_score)
        best = {"best_labels": winner.best_labels, "best_log_score": winner.best_score}
    except KeyboardInterrupt:
        if not min(record.draws):
            raise
        message = f"Interrupted: returning {min(record.draws):,} of the {draws:,} draws of each chain."
        with tqdm.external_write_mode():  # A caller's progress line may still be showing.
            warnings.warn(message, InterruptedWarning, stacklevel=2)
    made = min(record.draws)
    n_clusters, log_alpha, discount, log_score = record.trace[:, :, :made]
    moved = {name: [chain.moves[name] for chain in states] for name in states[0].moves}
    return Posterior(
        data=X,
        base=base,
        prior=prior,
        n_clusters=n_clusters.astype(np.int64),
        parameters=prior.named(log_alpha, discount),
        acceptance={
            name: sum(m.accepted for m in own) / max(sum(m.proposed for m in own), 1)
            for name, own in moved.items()
        },
        log_score=log_score.copy(),
        labels=record.labels[:, : record.kept(made)],
        fills=record.fills[:, : record.kept(made)] if gaps else None,
        kept=np.arange(0, made, schedule.thin),
        **best,
    )


def _checked_inits(init: Any, chains: int, n: int) -> list[Any]:
    """One for each chain."""
    if np.ndim(init) == 0:
        return [None if init is None else arguments.count("init", init, minimum=1)] * chains
    if np.shape(init) not in [(n,), (chains, n)]:
        raise ValueError(f"init must have the shape ({n},) or ({chains}, {n}), got {np.shape(init)}")
    return list(np.broadcast_to(init, (chains, n)))


def _compiled(model: Model, prior: PartitionPrior, schedule: Schedule) -> Model:
    """Set up a chain of two items, so that the moves compile in this thread, which Ctrl-C can reach."""
    if (kind := (type(model), type(prior), bool(prior.sampled), schedule.moves)) not in _READY:
        few = model.of_items(
            np.array([0, model.imputed.any(axis=1).argmax() if isinstance(model, Gapped) else 0])
        )
        Chain(few, np.zeros(2, int), prior, schedule, np.random.default_rng(0))
        _READY.add(kind)
    return model


def _run(
    workers: joblib.Parallel, chains: list[Chain], schedule: Schedule, record: _Record, progress: Progress
) -> None:
    """Run every chain to its end, in turns, with the draws in `record` after each turn."""
    progress.stage("Sampling", len(chains) * (schedule.warmup + schedule.draws))
    run = joblib.delayed(Chain.run)
    while running := [index for index, chain in enumerate(chains) if chain.phases]:
        turns = workers(run(chains[index], TURN_SECONDS) for index in running)
        for index, (chain, stretches) in zip(running, turns, strict=True):
            chains[index] = chain
            for stretch in stretches:
                record.extend(index, stretch)
        progress.done = sum(schedule.warmup + chain.engine.iteration for chain in chains)
