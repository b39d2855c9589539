"""Equations that stand alone, with no calculation before them, and slips of the pen."""

import pytest

import dpmath as dp


def report(*formulas):
    return dp.proofread("".join(f"$${each}$$\n\n" for each in formulas))


BETA_BINOMIAL = r"w | r \sim \mathrm{Bin}(m, \rho)", r"\rho \sim \mathrm{Beta}(a, b)"
GAMMA_POISSON = r"w_i | \tau \sim \mathrm{Poisson}(\tau)", r"\tau \sim \mathrm{Gamma}(a, b)"
NORMAL = r"w_i \sim N(\mu, \sigma^2)", r"\mu \sim N(\mu_0, \tau^2)", r"\sigma^2 \sim \mathrm{IG}(a, b)"


@pytest.mark.parametrize(
    ("page", "right", "wrong"),
    [
        ((), r"m! = \Gamma(m+1)", r"m! = \Gamma(m+2)"),
        ((), r"\Gamma(1/2) = \sqrt\pi", r"\Gamma(1/2) = \pi"),
        ((), r"c^{u+v} = c^u c^v", r"c^{u+v} = c^u + c^v"),
        ((), r"(u+v)^2 = u^2 + 2uv + v^2", r"(u+v)^2 = u^2 + v^2"),
        ((), r"(CF)^T = F^T C^T", r"(CF)^T = C^T F^T"),
        ((), r"\binom{m}{k} = \frac{m!}{k! (m-k)!}", r"\binom{m}{k} = \frac{m!}{k!}"),
        ((), r"\sum_{k=1}^m k = \frac{m(m+1)}{2}", r"\sum_{k=1}^m k = \frac{m(m-1)}{2}"),
        ((), r"\int_0^1 u^a (1-u)^b du = B(a+1, b+1)", r"\int_0^1 u^a (1-u)^b du = B(a, b)"),
        ((), r"\frac{d}{du} u \log u = 1 + \log u", r"\frac{d}{du} u \log u = \log u"),
        (
            (),
            r"\lim_{m \to \infty} (1 + \frac{c}{m})^m = e^c",
            r"\lim_{m \to \infty} (1 - \frac{c}{m})^m = e^c",
        ),
        ((), r"s = \frac{a}{a+m} + \frac{m}{a+m} = 1", r"s = \frac{a}{a+m} + \frac{m}{a+m} = 2"),
        ((), r"s = \frac34 + \frac16 = \frac{11}{12}", r"s = \frac34 + \frac16 = \frac{4}{10}"),
        ((), r"s = P(2X + 1 \le c) = P(X \le \frac{c-1}2)", r"s = P(2X + 1 \le c) = P(X \le \frac{c+1}2)"),
        ((), r"s = p(u,v,w) = p(u|v,w) p(v|w) p(w)", r"s = p(u,v,w) = p(u|v,w) p(v|w) p(z)"),
        (
            (),
            r"s = (u-m)^T \Sigma^{-1} (u-m) + |\Sigma| = |\Sigma| + (u-m)^T \Sigma^{-1} (u-m)",
            r"s = (u-m)^T \Sigma^{-1} (u-m) + |\Sigma| = |\Sigma| + (u-m) \Sigma^{-1} (u-m)",
        ),
        (
            (),
            r"u^T C u - 2 u^T m = (u - C^{-1} m)^T C (u - C^{-1} m) - m^T C^{-1} m",
            r"u^T C u - 2 u^T m = (u - C^{-1} m)^T (u - C^{-1} m) - m^T C^{-1} m",
        ),
        (
            (r"c = a b",),
            r"s = \binom{m}{k} \frac{c^m}{m!} = \frac{c^m}{k! (m-k)!}",
            r"s = \binom{m}{k} \frac{c^m}{m!} = \frac{c^m}{(m-k)!}",
        ),
        (
            (),
            r"\log \mathrm{Exp}(u | c) = \log c - c u",
            r"\log \mathrm{Exp}(u | c) = \log c - c \log u",
        ),
        (
            (),
            r"\nabla_w (u - X w)^T (u - X w) = -2 X^T (u - X w)",
            r"\nabla_w (u - X w)^T (u - X w) = -2 X (u - X w)",
        ),
        ((r"W \sim \mathrm{Bin}(m, r)",), r"\mathrm{Var}(W) = m r (1-r)", r"\mathrm{Var}(W) = m r"),
        (
            BETA_BINOMIAL,
            r"p(\rho | w) \propto \rho^{w+a-1} (1-\rho)^{m-w+b-1}",
            r"p(\rho | w) \propto \rho^{w+a+1} (1-\rho)^{m-w+b-1}",
        ),
        (
            GAMMA_POISSON,
            r"p(\tau | w) = \mathrm{Gamma}(a + n \bar w, b + n)",
            r"p(\tau | w) = \mathrm{Gamma}(a + \bar w, b + n)",
        ),
        (
            NORMAL,
            r"p(\sigma^2 | w, \mu) = \mathrm{IG}(a + \frac n2, b + \frac12 \sum_{i=1}^n (w_i - \mu)^2)",
            r"p(\sigma^2 | w, \mu) = \mathrm{IG}(a + \frac n2, b + \sum_{i=1}^n (w_i - \mu)^2)",
        ),
        (
            (),
            r"u = C v \sim N(C (a + b), C I C^T) = N(C a + C b, C C^T)",
            r"u = C v \sim N(C (a + b), C I C^T) = N(C a - C b, C C^T)",
        ),
    ],
)
def test_a_claim_holds_and_its_slip_is_found(page, right, wrong):
    assert list(report(*page, right))[-1].status in ("proved", "checked")
    assert list(report(*page, wrong))[-1].status == "refuted"


@pytest.mark.parametrize(
    ("page", "slip", "repair"),
    [
        ((r"\bar w = \frac1M \sum_{k=1}^M w_k", r"s = \sum_{i=1}^M (w_k - c)^2"), "i", "k"),
        (
            (r"\bar w = \sum_{i=1}^n w_i", r"s = c (\bar w - m) = \frac{c}{n} \sum_{i=1}^n w_i - c m"),
            r"\sum_{i=1}^n w_i",
            r"\frac{1}{n} \sum_{i=1}^n w_i",
        ),
        ((r"s = \sum_{i=1}^m w_i", r"t = \frac1m \sum_{i=1}^m w_m"), "m", "i"),
        ((r"p(\theta | w) = N(w | m_n, v_n)",), "w", r"\theta"),
        ((r"p(u) = \int N(w | m, v) N(u | w, c) dz",), "z", "w"),
        ((r"h = \sum_x p(x) \log q(x) + \sum_x p(w) \log q(w)",), "x", "w"),
        ((r"\mathrm{erf}(u) = \frac{2}{\sqrt\pi} \int_1^u e^{-t^2} dt",), "1", "0"),
        ((r"s = 7 u (v + w) + m = u w + m + 7 u v",), "u w", "7 u w"),
        (
            (r"s = (u - m)^T (u - m) c^2 = c (c u - c m)^T (u - \hat c) = (c u - c m)^T (c u - c m)",),
            r"\hat c",
            "m",
        ),
        ((r"L(c) = \prod_{i=1}^m c e^{c w_i}",), "c w_i", "-c w_i"),
        ((r"p(w) = \frac{1}{\sqrt{2\pi} s} \exp(-\frac{(w - m)^2}{s^2})",), "s^2", "2 s^2"),
        ((r"s = \frac{c m}{\sqrt{1 + c^2}} = \frac{u}{\sqrt{c^{-2} + 1}}", r"t = u + m"), "u", "m"),
        ((r"s = \sum_{i=1}^{m+1} w_i = w_{m+1} + \sum_{i=1}^m u_i",), "u_i", "w_i"),
    ],
)
def test_a_slip_of_the_pen_is_repaired(page, slip, repair):
    assert [(each.slip, each.repair) for each in report(*page).wrong] == [(slip, repair)]


def test_a_second_slip_is_found_in_the_line_after_the_first():
    found = report(r"s = (u+v)^2 = u^2 + u v + v^2 = u (u + 2 v) + v^3")
    assert [each.repair for each in found.wrong] == ["2 u v", "2"]


@pytest.mark.parametrize(
    "page",
    [
        (r"\frac{w}{r} = \frac{m - w}{1 - r}",),
        (r"u v = u + v",),
        (r"C F = F C",),
        (r"\int_0^m c e^{-c u} du = \frac12",),
        (r"\sum_{i=1}^m w_i u_i = \sum_{i=1}^m u_i",),
        (r"p = 1", r"\Gamma_p(u) = \Gamma(u)"),
        (r"p(u) du = p(v) dv",),
        (r"\|u + v\|^2 = \|u\|^2 + \|v\|^2",),
        (r"s = P(Z \le c) = P(Z \ge -c)",),
        (r"c = 0", r"s = (u + c)^2 = u^2 + c"),
        (r"s = \log 8 = 3",),
        (r"s = E[c X + b] = b + c m",),
        (r"s = (U^T)^{-1} C U^{-1} = U C U^T",),
        (r"s = F^T H_m H_m^T F = F^T H_m H_m F",),
        (r"s = N(w | 0, I) = (2\pi)^{-(M+1)/2} \exp(-\frac12 w^T w)",),
        (r"s = i e^{ic} \cdot i = -e^{ic}",),
        (r"s = \sum_{i=1}^m w_i", r"t = \sum_{k=1}^K w_i = K w_i"),
        (r"L(c) = \prod_{i=1}^m c^2 w_i e^{-c w_i}",),
        (r"p(c | w) \propto L(w; c) p(c)", r"L(w; c) = c^w", r"p(c) = c^w", r"p(c | w) \propto c^w"),
        (r"m = \int p(w) d\mu",),
        (r"p(w) = \int p(w) dz",),
        (
            r"s = \int_0^c \{u^a\}' (c - u)^{b-1} du = [u^a (c - u)^{b-1}]_0^c"
            r" - \int_0^c - u^a (b - 1) (c - u)^{b-2} du",
        ),
    ],
)
def test_an_equation_that_may_be_meant_raises_no_alarm(page):
    assert not report(*page).wrong


def test_a_line_that_goes_on_from_a_wrong_one_may_have_a_slip_of_its_own():
    found = report(r"s = -(u - v)^2 = (u - v)^2 = u^2 + 2 u v + v^2")
    assert [each.status for each in found][1:] == ["refuted", "refuted"]


def test_the_root_of_a_derivative_does_not_vouch_for_the_derivative():
    chain = r"g'(u) = a u e^{-b u} - b u^2 e^{-b u} = u e^{%s u} (a - b u)"
    assert not report(chain % "-b", r"u = \frac{a}{b}").wrong
    assert report(chain % "b", r"u = \frac{a}{b}").wrong


def test_two_densities_do_not_cancel_by_getting_one_law():
    term = r"p(W=0) \ln \frac{p(W=0)}{q(W=0)}"
    chain = rf"k = \sum_{{w \in \{{0,1\}}}} p(w) \ln \frac{{p(w)}}{{q(w)}} = {term} + {term}"
    *_, last = report(r"W \sim \mathrm{Bern}(a)", r"W \sim \mathrm{Bern}(b)", chain)
    assert last.status not in ("proved", "checked")


def test_a_law_may_be_given_the_value_of_another_variable():
    law = r"\rho | W = w \sim \mathrm{Beta}(a, b)"
    assert [each.status for each in report(law, r"m = E[\rho | W = w] = \frac{b}{a+b}")] == [
        "assumed",
        "refuted",
    ]


def test_a_factor_dropped_beside_an_exponential_prior_is_found():
    laws = r"a \sim \mathrm{Exp}(c)", r"w_i \sim \mathrm{Gamma}(a, b)"
    chain = r"p(a | w) \propto p(a) \prod_{i=1}^m p(w_i | a, b)"
    chain += r" \propto e^{-a c} \prod_{i=1}^m %s w_i^{a-1} e^{-b w_i}"
    assert report(*laws, chain % "").wrong
    assert not report(*laws, chain % r"\frac{b^a}{\Gamma(a)}").wrong


SQUARE = r"a^2 + 2 a b + b^2 + c"
PROOF = "(a + b)^2 + c = a (a + b) + b (a + b) + c"


def test_a_theorem_is_compared_with_a_conclusion_that_stands_alone():
    theorem = SQUARE.replace("2 a b", "3 a b")
    (alarm,) = report(f"V(a) = {theorem}", f"V(a) = {PROOF}", f"V(a) = {SQUARE}").wrong
    assert alarm.line == 1


def test_a_conclusion_that_departs_from_its_theorem_is_reported_once():
    conclusion = SQUARE.replace("2 a b", "3 a b")
    (alarm,) = report(f"V_a = {SQUARE}", f"V_a = {PROOF}", f"V_a = {conclusion}").wrong
    assert alarm.line == 5
