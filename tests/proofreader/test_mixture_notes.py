"""The notation of notes on mixtures and topic models: counts, the simplex, and the limit of many clusters."""

import pytest

import dpmath as dp

KERNEL = r"p(\rho | z) \propto \prod_{k=1}^K \rho_k^{m_k + a_k - 1} \propto "


def last_step(chain):
    return list(dp.proofread(f"$${chain}$$\n"))[-1]


@pytest.mark.parametrize(
    "count",
    [
        r"m_k^{-i}",
        r"m_{k,\neg i}^{(t)}",
        r"m_k^{\neg i}",
        r"m_{d,k}^{\backslash i}",
        r"m_k^{-(d,w)}",
        r"m_{\cdot k}",
        r"m_{k,\cdot}",
    ],
)
def test_a_count_is_one_symbol(count):
    ratio = rf"s = \frac{{\Gamma({count} + c + 1)}}{{\Gamma({count} + c)}} = {count} + c"
    assert last_step(ratio).status == "proved"
    assert last_step(ratio + " + 1").status == "refuted"


def test_a_plain_letter_still_has_negative_powers():
    assert last_step(r"s = u^{-i} u^i = 1").status == "proved"


@pytest.mark.parametrize(
    ("start", "right", "wrong"),
    [
        (
            KERNEL,
            r"\mathrm{Dir}(\rho | a_1 + m_1, \dots, a_K + m_K)",
            r"\mathrm{Dir}(\rho | a_1 + m_1 - 1, \dots, a_K + m_K - 1)",
        ),
        (
            r"s = \sum_{i=1}^m I(z_i = k) (w_i - c)^2 = \sum_{i=1}^m I(z_i = k) ",
            "(w_i^2 - 2 w_i c + c^2)",
            "(w_i^2 - w_i c + c^2)",
        ),
        (KERNEL, r"\mathrm{Dir}(a + m)", r"\mathrm{Dir}(a + m - 1)"),
        (
            r"s = \mathrm{Dir}(\rho | c) = \frac{\Gamma(K c)}{\Gamma(c)^K} \prod_{k=1}^K ",
            r"\rho_k^{c - 1}",
            r"\rho_k^{c}",
        ),
        (
            r"s = \int \prod_{k=1}^K \rho_k^{m_k} \prod_{k=1}^K \rho_k^{a_k - 1} d\rho = ",
            r"\frac{\prod_k \Gamma(m_k + a_k)}{\Gamma(\sum_k (m_k + a_k))}",
            r"\frac{\prod_k \Gamma(m_k + a_k - 1)}{\Gamma(\sum_k (m_k + a_k))}",
        ),
        (
            r"s = \lim_{K \to \infty} \frac{m_k + c/K}{m + c - 1} = ",
            r"\frac{m_k}{m + c - 1}",
            r"\frac{m_k}{m + c}",
        ),
    ],
)
def test_a_right_step_holds_and_a_wrong_one_is_found(start, right, wrong):
    assert last_step(start + right).status in ("proved", "checked")
    assert last_step(start + wrong).status == "refuted"


def test_what_rests_on_dirichlets_integral_is_not_called_proved():
    step = last_step(
        r"s = \int \prod_{k=1}^K \rho_k^{a_k - 1} d\rho = \frac{\prod_k \Gamma(a_k)}{\Gamma(\sum_k a_k)}"
    )
    assert step.status == "checked"


def test_a_kernel_is_only_proportional_to_its_density():
    chain = r"p(\rho | z) \propto \prod_{k=1}^K \rho_k^{a_k - 1} = \mathrm{Dir}(\rho | a)"
    assert last_step(chain).repair == r"\propto"


def test_a_term_that_has_lost_its_clusters_count_is_found():
    total = r"\sum_{i: z_i = k}"
    chain = rf"s = {total} (w_i - c)^2 = {total} w_i^2 - 2 c {total} w_i + "
    assert last_step(chain + "n_k c^2").status == "checked"
    assert last_step(chain + "c^2").status == "refuted"
