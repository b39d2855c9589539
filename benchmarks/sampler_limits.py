"""The compiled sampler at its edges: a million rows, the first call, and Ctrl-C.

python -m benchmarks.sampler_limits
"""

import os
import signal
import subprocess
import sys
import tempfile
import time

import dpmath as dp
from benchmarks.sampler import run_ours, standardised
from benchmarks.timing import Row, report

SWEEPS = 500

FIT = """
import dpmath as dp

dp.sample_posterior(dp.datasets.five_gaussians({n})[0], rng=0, progress=False).summary()
"""
INTERRUPTED = """
import warnings
import dpmath as dp
from dpmath.samplers.compiled import sample_chains

X = dp.datasets.five_gaussians(10**6)[0]
base = dp.NormalWishart(mu0=[0, 0], beta=0.1, nu=4, S=[[1, 0], [0, 1]])
warnings.simplefilter("ignore")
sample_chains(X[:10], base, 1, draws=1, progress=False)
print("ready", flush=True)
post = sample_chains(X, base, 1, draws=10**5, warmup=0, chains=2, n_jobs={n_jobs}, progress=False)
print(post.alpha.shape[1], flush=True)
"""


def nanoseconds_an_item(n, seeds):
    X, base = standardised(dp.datasets.five_gaussians(n)[0])
    return 1e9 * sum(run_ours(X, base, SWEEPS, seed).seconds for seed in seeds) / (len(seeds) * SWEEPS * n)


def in_new_process(code, **environment):
    """The CPU seconds and the peak gigabytes of a new interpreter that runs this code."""
    process = subprocess.Popen([sys.executable, "-c", code], env=os.environ | environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"This failed: {code}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


def seconds_to_stop(n_jobs):
    command = [sys.executable, "-c", INTERRUPTED.format(n_jobs=n_jobs)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        time.sleep(10)
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        int(process.stdout.readline())  # There are draws to show for it.
        return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as cache:
        # A new installation has neither machine code nor bytecode, and a later process has both.
        empty = {"NUMBA_CACHE_DIR": cache, "PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}
        first, later = (in_new_process(FIT.format(n=500), **empty)[0] for _ in range(2))
        with tempfile.TemporaryDirectory() as machine_code:
            after_pip = in_new_process(FIT.format(n=500), **empty | {"NUMBA_CACHE_DIR": machine_code})[0]
        crowded = in_new_process(FIT.format(n=500).replace("rng=0", "alpha=1e6, rng=0"), **empty)[0]
        seconds, gigabytes = in_new_process(FIT.format(n=10**6), **empty)
    run_ours(*standardised([0, 1]), 10, 0)
    small, large = nanoseconds_an_item(10**4, range(10)), nanoseconds_an_item(10**6, range(1))
    rows = [
        Row("Import, first fit and summary, with nothing compiled", first, at_most=4.5),
        Row("The same with bytecode, as pip leaves it", after_pip, at_most=4.5),
        Row("The same in a later process", later, at_most=2),
        Row("The same with α = 1e6", crowded),
        Row("An item's visit at 10,000 × 2", small, "ns"),
        Row("An item's visit at 1,000,000 × 2", large, "ns", at_most=1.5 * small),
        Row("Default fit and summary at 1,000,000 × 2", seconds),
        Row("Its peak memory", gigabytes, "GB", at_most=1),
        Row("Ctrl-C at 1,000,000 × 2, one job (wall clock)", seconds_to_stop(1), at_most=1),
        Row("Ctrl-C at 1,000,000 × 2, two jobs (wall clock)", seconds_to_stop(2), at_most=1),
    ]
    return report("The compiled sampler's limits, in CPU seconds", rows)


if __name__ == "__main__":
    sys.exit(not main())
