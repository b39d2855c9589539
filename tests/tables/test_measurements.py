import numpy as np
import pytest

from dpmath.tables import read_table
from dpmath.tables.measurements import centre_and_scale, is_inlier
from dpmath.tables.rounding import find_copies, rounding_noise


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(0, 3, (500, 2))


def test_a_wild_value_leaves_the_scale_alone_but_a_small_far_group_counts(X):
    x = X[:, 0]
    assert centre_and_scale(np.append(x, 9999)) == pytest.approx((x.mean(), x.std()))
    with_group = np.append(x, x[:20] + 100)
    assert centre_and_scale(with_group) == pytest.approx((with_group.mean(), with_group.std()))


@pytest.mark.parametrize("unit, origin", [(1e-200, 0), (1e200, 0), (0.3048, 1e6)])
@pytest.mark.parametrize("decimals", [0, 8])
def test_the_model_sees_the_same_numbers_in_any_units(X, unit, origin, decimals):
    X = X.round(decimals)
    np.testing.assert_allclose(read_table(X * unit + origin).data, read_table(X).data, atol=1e-8)


def test_rounded_values_are_spread_by_less_than_a_step(X):
    table = read_table(X.round())
    assert len(np.unique(table.data[:, 0])) == len(X)
    moved = np.abs(table.schema.decode(table.data) - X.round())
    assert 0.5 < moved.max() < 1
    assert f"ties spread by up to {moved[:, 0].max():.2g}" in table.schema.describe()


def test_widths_follow_an_uneven_grid():
    noise = rounding_noise(np.log(np.repeat(np.arange(1, 31), 10)), np.random.default_rng(0))
    assert noise[:10].std() > 10 * noise[-10:].std() > 0


@pytest.mark.parametrize("decimals", [2, 8])
def test_copied_rows_are_fitted_once(X, decimals):
    copied = np.tile(X.round(decimals), (3, 1))
    table = read_table(copied)
    assert len(table.data) == len(np.unique(copied, axis=0))
    np.testing.assert_allclose(table.schema.decode(table.data[table.rows]), copied, atol=0.01)
    assert table.schema.n_copies == len(copied) - len(table.data)


@pytest.mark.parametrize("step", [0.1, 0.3, 1, 3])
@pytest.mark.parametrize("shape", [(300, 1), (3000, 2), (3000, 3)])
def test_rows_that_agree_through_rounding_are_not_copies(step, shape):
    rounded = (np.random.default_rng(0).normal(size=shape) / step).round()
    assert find_copies(rounded, shape[1]) is None


@pytest.mark.parametrize("n", range(5, 11))
def test_a_handful_of_gaussian_values_seldom_holds_a_wild_one(n):
    samples = np.random.default_rng(n).normal(size=(300, n))
    assert np.mean([not is_inlier(values).all() for values in samples]) < 0.02
    assert not is_inlier(np.append(samples[0], 9999))[-1]


def test_a_fill_value_on_the_short_side_of_a_skewed_column_is_wild():
    x = np.random.default_rng(0).lognormal(4, 1, 400)
    assert is_inlier(x).all() and not is_inlier(np.append(x, [-999] * 3))[-3:].any()


def test_rows_on_an_uneven_grid_and_rows_of_full_marks_are_not_copies():
    z = np.random.default_rng(0).normal(size=(2000, 3))
    amounts = np.array([1, 2, 5, 10, 20, 50, 100, 200, 500, 1000.0])[
        (4.5 + 1.5 * z).round().clip(0, 9).astype(int)
    ]
    assert find_copies(amounts[:600, :2], 2) is None
    assert find_copies(np.minimum(100, (94 + 12 * z).round()), 3) is None
