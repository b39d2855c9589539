"""Conditions in LaTeX, as people type them."""

import pytest

import dpmath as dp


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("x >= 2", {"x ≥ 2"}),
        ("x<=2", {"x ≤ 2"}),
        ("x != 2", {"x ≠ 2"}),
        ("x!=0", {"x ≠ 0"}),
        ("x == 2", {"x = 2"}),
        ("x := 2", {"x = 2"}),
        ("x, y < 0", {"x < 0", "y < 0"}),
        ("x < 0 and y > 1", {"x < 0", "y > 1"}),
        ("0 < x, y < 1", {"0 < x", "x < 1", "0 < y", "y < 1"}),
        (r"x, y \in [0, 1)", {"0 ≤ x", "x < 1", "0 ≤ y", "y < 1"}),
        (r"$x \in (2, \infty)$", {"2 < x"}),
        (r"x \in \mathbb{R}^+", {"x > 0"}),
    ],
)
def test_a_condition_is_read_as_it_is_meant(typed, meant):
    assert set(map(str, dp.check("x + y = y + x", given=typed).claim.given)) == meant


def test_a_factorial_before_an_equals_sign_stays_one():
    assert dp.check("(n+1)!=(n+1) n!")


@pytest.mark.parametrize("condition", [r", \quad x < 0", r"\quad (x < 0)", r"\text{ for } x < 0"])
def test_a_condition_may_follow_its_equation(condition):
    assert dp.check(rf"\[ |x| = -x {condition} \]")


def test_a_condition_on_a_member_is_about_them_all():
    assert dp.check(r"\sum_{i=1}^n |x_i| = -\sum_{i=1}^n x_i", given="x_i < 0")


def test_a_given_distribution_has_its_moments():
    law = r"X \sim \mathrm{Poisson}(\lambda)"
    assert dp.check(r"E[X^2] = \lambda + \lambda^2", given=law)
    assert dp.check(r"E[X^2] = \lambda^2", given=law).status == "refuted"
    assert dp.derive(r"E[X^2] =", given=law).meets("proved")
    *_, step = dp.proofread(r"$$ m = E[X^2] = \lambda + \lambda^2 $$", assume=law)
    assert step.status == "proved"


@pytest.mark.parametrize("given", [r"A, B \in \mathbb{R}^{n \times n}", r"A, B \succ 0"])
def test_what_is_given_as_a_matrix_is_never_read_as_a_number(given):
    assert dp.check("AB = BA", given=given).status == "refuted"
    assert dp.proofread("$$ C = AB = BA $$\n", assume=given).wrong


def test_a_page_that_says_at_least_defines_nothing():
    assert dp.proofread("Let $n >= 1$. Then $$ s = n^2 + n = 2 n $$\n").wrong
