"""Notation of probability courses, and steps that are right although a small change would also do."""

import pytest

import dpmath as dp

HELD = ("proved", "checked")
SQUARE = r"$t = (\sum_{i=1}^n w_i)^2 = \sum_{i=1}^n w_i^2 + "
# A page, and a change that makes its last step wrong.
PAGES = {
    "D for the variance": (r"$t = D(aX + b) = a^2 DX$", ("a^2", "a")),
    "E with no brackets": (r"$t = E(X - EX)^2 = EX^2 - (EX)^2$", ("2 - (", "2 + (")),
    "μ for the mean": (r"$t = E[(X - \mu)^2] = E[X^2] - \mu^2$", ("] -", "] +")),
    "a complement": (r"$t = P(B) = P(B|A) P(A) + P(B|A^c) P(\bar A)$", (r"\bar A", "A")),
    "a union": (r"$t = P(A \cup B) = 1 - P(\neg A \cap \neg B)$", ("1 -", "1 +")),
    "Kronecker's δ": (r"$t = \sum_{j=1}^m 2 \delta_{ij} w_j = 2 w_i$", ("= 2 w", "= 3 w")),
    "pairs in order": (SQUARE + r"2 \sum_{i<j} w_i w_j$", ("+ 2", "- 2")),
    "pairs with limits": (SQUARE + r"2 \sum_{1 \le i < j \le n} w_i w_j$", ("+ 2", "- 2")),
    "pairs that differ": (SQUARE + r"\sum_{i \ne j} w_i w_j$", ("^2 + ", "^2 - ")),
    "dots for a constant": (r"$\log p(u) = -(u - c)^2 = -u^2 + 2 c u + \dots$", ("+ 2", "- 2")),
    "dots that count down": (r"$t = \frac{m!}{(m-k)!} = m (m-1) \cdots (m-k+1)$", ("k+1", "k+2")),
    "dots round a general term": (r"$t = w_1 + \dots + w_k + \dots + w_m = m \bar w$", ("= m", "= 2 m")),
    "an antiderivative": (r"$t = \int u^2 du = \frac{u^3}{3} + C$", ("{3}", "{2}")),
    "a sample variance": (r"$t = \sum_{i=1}^n (w_i - c)^2 = (n-1) s^2 + n (\bar w - c)^2$", ("+ n", "- n")),
    "a mean of the first n": (r"$t = \sum_{i=1}^n (w_i + 1) = n \bar{w}_n + n$", ("+ n", "- n")),
    "the word posterior": (
        r"$\text{posterior} \propto \theta^k \theta^a (1-\theta)^b \propto \theta^{k+a} (1-\theta)^b$",
        ("k+a", "k-a"),
    ),
    "laws as factors": (
        r"$p(r|k) \propto Bin(m, r) \times Beta(a, b) \propto r^{k+a-1} (1-r)^{m-k+b-1}$",
        ("m-k", "m+k"),
    ),
    "χ²": (r"If $W \sim \chi^2_k$, $f(w) = \frac{w^{k/2-1} e^{-w/2}}{2^{k/2} \Gamma(k/2)}$", ("2-1", "2+1")),
    "inverse χ²": (
        r"$p(v|w) \propto v^{-m/2-1} e^{-m c/(2v)} \propto \text{Inv-}\chi^2(m, c)$",
        ("(m, c)", "(m, 2 c)"),
    ),
    "a divergence": (r"$t = KL(q \| p) = E_q[\log q(z)] - E_q[\log p(z)]$", ("] -", "] +")),
    "etr": (r"$t = \mathrm{etr}(2 A) = \exp(2 \mathrm{tr}(A))$", (r"\exp(2", r"\exp(3")),
    "a number as a program prints it": (r"$t = 0.004 \cdot 0.00791 = 3.2e-5$", ("3.2", "2.3")),
    "a wave": (r"$t = \cos(a u - b u) = \cos(a - b) u$", ("a - b)", "a + b)")),
    "braces as brackets": (r"$t = (\ln{u} - c)^2 = \ln{u}^2 - 2 c \ln{u} + c^2$", ("+ c", "- c")),
    "δ for ∂": (r"$t = \frac{\delta (u^3 + u)}{\delta u} = 3 u^2 + 1$", ("+ 1", "- 1")),
    "one member of a sum": (
        r"$t = \frac{\partial}{\partial r_k} \sum_{j=1}^m \log r_j = \frac{1}{r_k}$",
        ("{1}{", "{2}{"),
    ),
    "one entry of a vector": (
        r"$t = \frac{\partial}{\partial b_j} (b^T w - c)^2 = 2 (b^T w - c) w_j$",
        ("= 2 (", "= 3 ("),
    ),
    "arguments by name": (
        r"$t = \frac{e^{-(u-c)^2/(2v)}}{\sqrt{2 \pi v}} = N(x = u | \mu = c, \Sigma = v)$",
        ("u-c", "u+c"),
    ),
    "μ for each mean": (r"$t = \frac1m \sum_{i=1}^m E(W_i) = \mu + 0$", ("+ 0", "+ 1")),
    "a density for each item": (
        r"If $p(w|r) = r e^{-r w}$, $t = \prod_{i=1}^m p(w_i|r) = r^m e^{-r \sum_{i=1}^m w_i}$",
        ("r^m", "r"),
    ),
    "a tail at any point": (
        r"If $P(W > u) = e^{-r u}$, $t = P(W > u + c) / P(W > u) = e^{-r c}$",
        ("-r c", "r c"),
    ),
    "φ for the normal density": (r"$t = \phi(u; c, 1) / \phi(0) = e^{-(u-c)^2/2}$", ("u-c", "u+c")),
    "a divisor of two terms": (
        r"$p(u) \propto e^{-m (a - u)^2 - (b - u)^2} \propto e^{-(m+1) (u - \frac{(m a + b)}{m+1})^2}$",
        (r"\frac{(m a + b)}{m+1}", "(m a + b)"),
    ),
    "a number given elsewhere": (
        r"Later $m = 7$. $t = \binom{m}{k} \frac{r^m}{m!} = \frac{r^m}{(m-k)! k!}$",
        (" k!}", "}"),
    ),
    "a mean as the page has it": (
        r"$t = \sum_{i=1}^m (w_i + 1) = m \bar{w} + m$, where $\bar{w} = \frac1m \sum_{i=1}^m w_i$",
        (r"\frac1m", ""),
    ),
    "a prime on a defined function": (r"For $J(t) = m \log t - a t$, $J'(t) = m/t - a$", ("/t -", "/t +")),
}


@pytest.mark.parametrize(("page", "change"), PAGES.values(), ids=PAGES)
def test_a_right_page_holds_and_a_slip_in_it_is_found(page, change):
    assert page.count(change[0]) == 1
    report = dp.proofread(page + "\n")
    assert [each for each in report if each.status != "assumed"][-1].status in HELD and not report.wrong
    assert dp.proofread(page.replace(*change) + "\n").wrong


@pytest.mark.parametrize(
    ("page", "slip", "repair"),
    [
        (r"$t = \sum_{k=1}^m a_k (u + 1)^k = \sum_{k=1}^m a_j (1 + u)^k$", "a_j", "a_k"),
        (r"$t = \log \prod_{i=1}^m a_i b_i = \sum_{j=1}^m (\log a_i + \log b_i)$", "j", "i"),
    ],
)
def test_a_wrong_index_is_repaired(page, slip, repair):
    (finding,) = dp.proofread(page + "\n").wrong
    assert page.replace(finding.slip, finding.repair) == page.replace(slip, repair)


@pytest.mark.parametrize(
    "page",
    [
        r"$C_{old} = \frac{\Gamma(a + b)}{\Gamma(a) \sqrt{b}}$, "
        r"$C_{old} = \frac{\Gamma(a + b)}{\Gamma(a) v \sqrt{b}}$",
        r"$C(v, S) = \Gamma(v + 1) v^2 |S|^{-1/2}$, or $C(v, L) = \Gamma(v + 1) v^2 |L|^{1/2}$",
        r"Put $u = (a + b)^2 + c^2 - 2$. Next put $u = c^2 + (a + b)^2 - 3$.",
        r"For instance $r = 0.5$. If $E[x] = m r$, $t = E[(x - E[x])^3] = m r (1 - 2 r)$",
        r"$t = \frac{p(w|u=1) / 2}{p(w|u=1) / 2 + p(w|u=0) / 2} = "
        r"\frac{p(w|u=1) p(u=1)}{p(w|u=1) p(u=1) + p(w|u=0) p(u=0)}$",
        r"$t = Q Q^T w + u = Q^T Q w + u$",
        r"$t = \cos 2(m + n)\pi = \cos 2(m - n)\pi$",
        r"$t = 1 \cdot 3 \cdots (2m-1) = \frac{(2m)!}{2^m m!}$",
        r"$t = a (a+2) \cdots (a+2m-2) = 2^m \frac{\Gamma(a/2+m)}{\Gamma(a/2)}$",
        r"$t = \log(1 + u) = u - \frac{u^2}{2} + \dots$",
        r"$t = P(A \cup B) = P(A) + P(B)$",
        r"They are independent, so $t = P(B) P(A^c) = P(B) - P(A, B)$",
        r"$P(A^c \cap B) = P(A^c) P(B)$",
        r"$t = E[(x - \mu) (x - \mu)^T A^T] = Var[x] A^T$",
        r"$Y = E X$ and $t = X^T E^T E X = Y^T Y$",
        r"$S = X^T H X = X^T H^T H X$",
        r"$t = \int_{-\pi}^\pi f(x) \cos nx dx = \int_{-\pi}^0 (-x) \cos nx dx + \int_0^\pi x \cos nx dx$",
        r"$F(w) = |F(w)| e^{i \theta(w)}$, $F(w) = \frac{2}{w} \sin w$ and "
        r"$\cos \theta(w) = \frac{\mathrm{Re}\ F(w)}{|F(w)|} = \frac{2 \sin w}{w |F(w)|}$",
        r"$\sum_{i=1}^n (y_i - \bar y)^2 = (n - 1) s^2$, and the mean's error is "
        r"$s = \frac{1}{n} [\sum_{i=1}^n (y_i - \bar y)^2]^{1/2}$",
    ],
)
def test_what_is_right_in_its_place_raises_no_alarm(page):
    assert dp.proofread(page + "\n")


@pytest.mark.parametrize(
    "page",
    [
        r"$s^2 = \frac{1}{n-1} \sum_{i=1}^n (w_i - \bar{w})^2$",
        r"If $E[X] = \mu + c$, $t = E[(X - \mu)^2] = E[X^2] - \mu^2$",
        r"$t = 2 = E[X] = \mu$",
        r"$t = f(\lfloor u \rfloor | c) = f(\lceil u \rceil | c)$",
        r"$t = e^u = 1 + u + \dots + 3$",
    ],
)
def test_no_convention_vouches_for_what_does_not_follow(page):
    assert dp.proofread(page + "\n").findings[-1].status not in HELD


def test_an_integral_is_not_checked_where_a_binomial_coefficient_makes_it_zero():
    finding = dp.proofread(r"$t = \int_0^1 \binom{m}{k} du = \binom{m}{k}$" + "\n").findings[-1]
    assert finding.status in HELD and "k ≤ m" in finding.conditions


def test_a_repair_does_not_turn_a_mismatch_into_a_constant():
    page = r"$p(K_a) \propto e^{-K_a^2 - c K_b - m} \propto e^{-K_a^2 - c K_a - m}$"
    assert all(each.repair in (None, "K_b") for each in dp.proofread(page + "\n"))
