import math
from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.testing import assert_allclose
from scipy.special import gammaln

from dpmath.jit import WIDTH
from dpmath.jit.special import _log1p, _log_gamma
from dpmath.jit.structs import Blocks, Struct


class Table(Struct):
    fill: Callable[[Self], int]
    rows: int
    exps: Blocks
    logs: Blocks


def _fill(table):
    for row in range(table.rows):
        table.exps[row], table.logs[row] = math.exp(table.exps[row]), math.log(table.logs[row])
    return 0


def exp_and_log(x):
    table = Table(fill=_fill, rows=len(x) // WIDTH, exps=x.copy(), logs=x.copy())
    table.call("fill")
    return table.exps, table.logs


def test_exp_is_as_accurate_as_its_argument():
    for limit in (1, 30, 700):
        x = np.linspace(-limit, limit, 1000 * WIDTH)
        assert_allclose(exp_and_log(x)[0], np.exp(x), rtol=(limit + 4) * 2.3e-16)


def test_exp_clips_what_is_out_of_range():
    x = np.resize([-np.inf, -1e300, -701, np.nan, 701, 1e300, np.inf, 0], WIDTH)
    assert_allclose(exp_and_log(x)[0], np.exp(np.resize([-np.inf] * 4 + [700] * 3 + [0], WIDTH)), rtol=1e-13)


def test_log_keeps_its_relative_accuracy_even_near_one():
    size = 1000 * WIDTH
    for x in (np.geomspace(1e-300, 1e300, size), np.linspace(0.4, 2.5, size), 1 + np.arange(size) * 1e-15):
        assert_allclose(exp_and_log(x)[1], np.log(x), rtol=1e-15)


def _fill_special(table):
    for row in range(table.rows):
        table.exps[row], table.logs[row] = _log_gamma(table.exps[row]), _log1p(table.logs[row])
    return 0


def test_special_functions_are_accurate_or_nan():
    size, outside = 1000 * WIDTH, np.resize([-np.inf, -1.5, -1, np.inf, np.nan], WIDTH)
    x = np.r_[np.geomspace(1e-290, 1e290, size), np.linspace(0.01, 30, size), outside]
    (table := Table(fill=_fill_special, rows=len(x) // WIDTH, exps=x.copy(), logs=x.copy())).call("fill")
    assert_allclose(table.exps[:-WIDTH], gammaln(x[:-WIDTH]), rtol=1e-15, atol=2e-14)
    assert_allclose(table.logs[:-WIDTH], np.log1p(x[:-WIDTH]), rtol=1e-15)
    assert np.isnan([table.exps[-WIDTH:], table.logs[-WIDTH:]]).all()
