"""Right mathematics that is easy to misread. One small edit would make the misreading hold."""

import pytest

import dpmath as dp


def report(*formulas):
    return dp.proofread("".join(f"$${each}$$\n\n" for each in formulas))


PAGES = {
    "importance sampling": (r"s = E_{x \sim p}[f(x)] = E_{x \sim q}[f(x) \frac{p(x)}{q(x)}]",),
    "a normaliser shows its parameters": (
        r"p(r|S) \propto \prod_{k=1}^K r_k^{a_k-1} \propto C_D(a) \prod_{k=1}^K r_k^{a_k-1} = Dir(r|a)",
    ),
    "two columns of equations": (r"\begin{array}{ll} V = 2 m & W = 2 m + 0 \end{array}",),
    "a counter is raised": (r"m_k = m_k - 1", r"m_k = m_k + 1"),
    "an update rule": (r"g_t = c h + g_t", r"g_t = c h + (1 - c) g_{t-1}"),
    "an arrow brings in a name": (r"m = v", r"d = v", r"d^* = v", r"d \to d^* = m + d"),
    "a value is given in words": (r"s = \frac{1}{\sqrt{c^2}} e^{-w / c^2} = e^{-w}",),
    "groups make up the sample": (r"s = \sum_{k=1}^K \sum_{i: z_i = k} w_i = \sum_{i=1}^m w_i",),
    "two sets make up a range": (
        r"s = \prod_{j: z_j = 1} b_j = \prod_j b_j \prod_{j: z_j = 0} \frac{1}{b_j}",
    ),
    "the terms of a sum are alike": (r"s = \sum_{i=1}^m J_{w_i}(c) = m J_{w_1}(c)",),
    "a small letter is a covariance matrix": (
        r"N(w | m, s) = \frac{1}{(2\pi)^{D/2} |s|^{1/2}} e^{-\frac12 (w - m)^T s^{-1} (w - m)}",
    ),
    "an indicator has an interval for its subscript": (
        r"p(c | w) \propto c^w (1 - c)^{1 - w} I_{[0, 1]}(c) \propto \mathrm{Beta}(w + 1, 2 - w)",
    ),
    "a moment is known from a table": (r"E[W] = r", r"t = 1 - r", r"V = E[W^2] - E[W]^2 = r t"),
    "a matrix is orthogonal": (r"s = (U^T)^{-1} C U^{-1} = (U^{-1})^{-1} C U^T",),
    "a symbol is written out in silence": (r"\det(S) = \det(F C F^{-1})",),
    "one item, and then many": (
        r"w \leq m",
        r"g'(r) = \frac{w}{r} - \frac{1 - w}{1 - r}",
        r"g'(r) = \frac{w}{r} - \frac{m - w}{1 - r}",
    ),
    "a Jacobian loses its sign": (r"s = \begin{vmatrix} 0 & a \\ b & c \end{vmatrix} = |0 \cdot c - a b|",),
    "a letter is a vector elsewhere": (
        r"M = \exp(t^T m + t^T \Sigma t / 2)",
        r"s = \exp(t a^T m + t^2 (a^T \Sigma a) / 2) = \exp((t a)^T m + (t a)^T \Sigma (t a) / 2)",
    ),
    "a value is one of the cases": (
        r"P(u = w | c) = r^w (1 - r)^{1 - w}",
        r"s = P(u = w | c) = \begin{cases} P(u = 1 | c) & (w = 1) \\ P(u = 0 | c) & (w = 0) \end{cases}"
        r" = r^w (1 - r)^{1 - w}",
    ),
    "a word stands before a symbol": (r"s^2 = u + v", r"\text{標本分散}\ s^2 = v + u"),
    "a projection's complement": (r"(1 - H)^2 = (1 - H)",),
    "a normaliser has a name": (
        r"p(\tau | w) \propto \tau^{a-1} e^{-b \tau} \propto R(a, b) \tau^{a-1} e^{-b \tau}"
        r" = \mathrm{Gam}(\tau | a, b)",
    ),
    "differentials": (r"u = \frac{1}{1 - z}", r"du = \frac{1}{(1 - z)^2} dz"),
    "a kernel is divided by its integral": (
        r"p(\pi | w) \propto \prod_{k=1}^K \pi_k^{a_k}",
        r"p(\pi | w) = \frac{\prod_{k=1}^K \pi_k^{a_k}}{\int_\pi \prod_{k=1}^K \pi_k^{a_k} d\pi}",
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_there_is_no_alarm(name):
    assert not report(*PAGES[name]).wrong


@pytest.mark.parametrize(
    "page",
    [
        (r"s = \frac{1}{m^2} \sum_{i=1}^m V_i \\ V_i = c より \\ = \frac{1}{m^2} m c = \frac{c}{m}",),
        (
            r"s = \int_{-\infty}^\infty e^{t u - u^2/2} du"
            r" = e^{t^2/2} \int_{-\infty}^\infty e^{-(u-t)^2/2} d(u-t)",
        ),
        (r"s = \overline{w^2} - \bar w^2 = \frac1N \sum_{n=1}^N (w_n - \bar w)^2",),
        (r"S = E[(x - \mu)(x - \mu)^T] = E[x x^T] - \mu \mu^T",),
        (r"q = (b - m)^T G (b - m)", r"c = G m", r"s = c^T = m^T G"),
        (r"s = \frac{(2 m_i)!}{m_i!} = (m_i + 1)_{m_i}",),
        (r"s = w^T (O - C) w = - w^T C w",),
        (r"s = \mathrm{Beta}(a, b)(r) = \frac{r^{a-1} (1 - r)^{b-1}}{B(a, b)}",),
        (r"s = p(w \lvert t) p(t) = p(w, t)",),
        (r"s = ln\ u + ln v = ln(u v)",),
        (r"s = Ln(u) + Ln(v) = Ln(u v)",),
        (r"\text{標準偏差}\ s = \sqrt{u^2} = |u|",),
        (
            r"p(y | \tau) = \prod_{i=1}^m \frac{\tau^{y_i} e^{-\tau}}{y_i!}"
            r" \propto \tau^{\sum_{i=1}^m y_i} e^{-m \tau}",
        ),
        (
            r"s = \sum_i \tau_i",
            r"p(\tau | w) \propto \tau_0^a \tau^a e^{-\tau_0 \tau} \propto \tau^a e^{-\tau_0 \tau}",
        ),
        (r"s = a \mid b c \mid = a |b| |c|",),
        (r"s = \Bigl{\{} a + b \Bigr{\}} c = a c + b c",),
        (r"s = （a + b） c = a c + b c （此项与参数无关）",),
        (r"s = (\mathbf{u} - C \mathbf{w})^T \mathbf{u} = \mathbf{u^T u} - \mathbf{w^T C^T u}",),
        (r"s = \prod_{i: z_i = k} c e^{-c w_i} = c^{n_k} e^{-c \sum_{i: z_i = k} w_i}",),
        (r"s = \sum_{i \in C_k} (w_i + c) = n_k c + \sum_{i \in C_k} w_i",),
    ],
)
def test_the_last_step_holds(page):
    found = report(*page)
    assert not found.wrong
    assert [each.status for each in found if each.continues][-1] in ("proved", "checked")


def test_a_wrong_count_of_a_cluster_is_found():
    chain = r"s = \prod_{i: z_i = k} c e^{-c w_i} = c^{n_k + 1} e^{-c \sum_{i: z_i = k} w_i}"
    assert [each.slip for each in report(chain).wrong] == ["+ 1"]
