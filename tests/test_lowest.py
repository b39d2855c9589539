"""A job for each library, at its declared lower bound. ``make test-lowest`` runs these.

They use public names only, so that they hold however the code is arranged.
"""

import io
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sympy
from packaging.requirements import Requirement
from packaging.version import Version

import dpmath as dp

pytestmark = pytest.mark.lowest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]


def dpmath_command(*arguments):
    done = subprocess.run(
        [Path(sys.executable).with_name("dpmath"), *arguments], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("line", PROJECT["dependencies"] + EXTRAS["book"] + EXTRAS["lab"])
def test_each_declared_bound_is_the_version_under_test(line):
    """Otherwise the bound is missing, or was never released, or another dependency rules it out."""
    wanted = Requirement(line)
    if wanted.marker and not wanted.marker.evaluate():
        pytest.skip("for another platform")
    bounds = [Version(bound.version) for bound in wanted.specifier if bound.operator == ">="]
    if bounds or not wanted.marker:
        assert bounds == [Version(version(wanted.name))]


def test_series_sums_and_integrals_verify():
    dpmath_command("verify", "bell.egf", "ewens.formula", "clusters.mean", "alpha.augmented")


def test_the_checker_reads_sympy():
    n, k = sympy.symbols("n k", integer=True, positive=True)
    assert dp.check(sympy.Sum(k, (k, 1, n)), n * (n + 1) / 2).status == "proved"
    assert dp.check(sympy.Sum(k, (k, 1, n)), n * (n - 1) / 2).status == "refuted"


def test_a_table_is_fitted_diagnosed_saved_and_drawn(tmp_path):
    table = dp.datasets.penguins().dropna()
    table.index = pd.date_range("2020-10-01", periods=len(table), tz="Europe/London")
    post = dp.sample_posterior(table, rng=0, n_jobs=2, progress=True)
    assert "cluster" in str(post.summary()).lower()
    assert post.ess()["log_score"] > 1 and np.isfinite(post.rhat()["log_score"])
    np.testing.assert_array_equal(post.to_arviz().posterior["n_clusters"], post.n_clusters)
    post.save(tmp_path / "fit")
    pd.testing.assert_frame_equal(dp.load(tmp_path / "fit").to_frame(), post.to_frame())
    for draw in dp.plots.clusters, dp.plots.traces, dp.plots.similarity, dp.plots.cluster_count:
        draw(post).savefig(io.BytesIO(), format="png", dpi=30)

    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    pipeline = make_pipeline(StandardScaler(), dp.DPMixture(random_state=np.random.RandomState(0)))
    assert len(set(pipeline.fit_predict(dp.datasets.five_gaussians()[0]))) == 5


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests").rglob("version-1*.dpmath")), ids=lambda path: path.name
)
def test_files_saved_under_newer_libraries_open(path):
    post = dp.load(path)
    assert len(post.to_frame()) == len(post.data)


@pytest.mark.filterwarnings("error")
def test_the_figures_of_the_book_are_drawn():
    for draw in dp.plots.atoms, dp.plots.sticks, dp.plots.mixture_data, dp.plots.counting.bell_growth:
        draw().savefig(io.BytesIO(), format="png", dpi=30)
    assert dp.plots.interactive.seating(n=5).to_json()


def test_a_chapter_is_built(tmp_path):
    chapter = min((ROOT / "book").glob("01-*.md"))
    dpmath_command("book", "--draft", chapter, "--out", tmp_path)
    assert "solution" in (tmp_path / "book" / f"{chapter.stem}.html").read_text(encoding="utf-8")
