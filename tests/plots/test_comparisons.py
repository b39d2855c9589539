"""The figures that compare priors draw the numbers that they claim to."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

import dpmath as dp
from dpmath.plots import comparisons


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_seats_are_weights_over_their_total():
    ax = comparisons.seats({"four tables": [4, 3, 2, 1]}).axes[0]
    assert_allclose([bar.get_height() for bar in ax.patches], [0.4, 0.3, 0.2, 0.1])


def test_growth_ends_at_the_mean_count():
    *evenings, mean = comparisons.growth({"a": dp.PitmanYor(1, 0.5)}, n=6).axes[0].lines
    assert_allclose(mean.get_xydata()[[0, -1]], [[1, 1], [6, 1979 / 512]])
    assert all(set(np.diff(line.get_ydata())) <= {0, 1} for line in evenings)


def test_sizes_are_ranked_whatever_the_labels():
    (line,) = comparisons.ranked_sizes({"text": list("abracadabra")}).axes[0].lines
    assert line.get_ydata().tolist() == [5, 2, 2, 1, 1]


def test_laws_of_unequal_lengths_are_drawn_from_one():
    left, right = comparisons.count_laws({"c": {"n": [0, 1]}, "K": {"n": [0, 0.25, 0.75]}}).axes
    assert left.lines[0].get_xydata().tolist() == [[1, 1], [2, 0], [3, 0]]
    assert right.lines[0].get_ydata().tolist() == [0.25, 0.75, 0]


def test_a_name_stays_text():
    figure = comparisons.densities([0, 1], {"$1 or $2": [1, 1]}, xlabel="price")
    assert figure.axes[0].get_legend().get_texts()[0].get_text() == r"\$1 or \$2"
