"""Steps that a careless reading would pass: each wrong one differs from a right one in a detail."""

import pytest

import dpmath as dp

# What the page says first, the left side, a right side that follows, and one that does not.
STEPS = {
    "a mean takes in the whole support": (
        r"X \sim Gam(a, b)",
        "E(X)",
        r"\int_0^\infty x Gam(x; a, b) dx",
        r"\int_1^\infty x Gam(x; a, b) dx",
    ),
    "so it does under an unnamed density": (
        r"X \sim Beta(a, b)",
        "E(X)",
        r"\int_0^1 x f_X(x) dx",
        r"\int_0^{1/2} x f_X(x) dx",
    ),
    "and over counts": (
        r"X \sim Bin(n, p)",
        "E(X)",
        r"\sum_{x=1}^{n} x \binom{n}{x} p^x (1-p)^{n-x}",
        r"\sum_{x=0}^{n-1} x \binom{n}{x} p^x (1-p)^{n-x}",
    ),
    "a range narrows only to the support": (
        r"X \sim Exp(c)",
        r"\int_{-\infty}^\infty x f_X(x) dx",
        r"\int_0^\infty x c e^{-c x} dx",
        r"\int_1^\infty x c e^{-c x} dx",
    ),
    "a variable is not its value": (r"X \sim Exp(c)", "E[x X]", "x / c", "E[X^2]"),
    "nor in an event": (r"X \sim U(0, 1)", "P(X < x)", "P(2 X < 2 x)", "P(X > 2 x)"),
    "a limit has a target": (
        "",
        r"\lim_{x \to 0} 2 g(x)",
        r"2 \lim_{x \to 0} g(x)",
        r"2 \lim_{x \to 1} g(x)",
    ),
    "a maximum has a domain": (
        "",
        r"\sup_{x \in A} 2 g(x)",
        r"\sup_{x \in A} (g(x) + g(x))",
        r"\sup_{x \in B} (g(x) + g(x))",
    ),
    "an integral has a region": ("", r"\int_A 2 g(x) dx", r"2 \int_A g(x) dx", r"2 \int_B g(x) dx"),
    "and a direction": ("", r"\int_a^b f(x) dx", r"-\int_b^a f(x) dx", r"\int_b^a f(x) dx"),
    "from infinity too": ("", r"\int_\infty^0 e^{-u} du", "-1", "1"),
    "and a measure": ("", r"\int 2 g(x) G(dx)", r"2 \int g(x) dG(x)", r"2 \int g(x) dH(x)"),
    "which is no constant": ("", r"\int 2 g(x) G(dx)", r"2 \int g(x) G(dx)", r"2 G \int g(x) dx"),
    "and may be known": ("F(x) = x^2", r"\int_0^1 x dF(x)", "2/3", "1/2"),
    "a density names its variable": ("", r"\int f_{X,Y}(t, y) dy", "f_X(t)", "f_Y(t)"),
    "and its condition": ("", "f_{X|Y}(x|y) f_Y(y)", "f_{Y|X}(y|x) f_X(x)", "f_{X|Y}(y|x) f_X(x)"),
    "two values of a parameter are two laws": (
        "",
        r"2 p_{\theta_0}(x)",
        r"p_{\theta_0}(x) + p_{\theta_0}(x)",
        r"p_{\theta_0}(x) + p_{\theta_1}(x)",
    ),
    "so are two hypotheses": ("", "P_{H_0}(T > c)", r"1 - P_{H_0}(T \le c)", r"1 - P_{H_1}(T \le c)"),
    "and P and Q": ("", "P(A^c)", r"1 - \Pr(A)", "1 - Q(A)"),
    "and p and q": ("", "E_q[g(x) + 1]", "E_{q(x)}[g(x)] + 1", "E_{p(x)}[g(x)] + 1"),
    "and a prior and a posterior": ("", "E_{p(z|x)}[2 g(z)]", "2 E_{p(z|x)}[g(z)]", "2 E_{p(z)}[g(z)]"),
    "a mean is under its own density": (
        "",
        r"E_{x \sim p}[g(x)]",
        r"\int p(x) g(x) dx",
        r"\int q(x) g(x) dx",
    ),
    "under a parameter, the data are random": (
        "",
        r"E_\theta[(X - 1)^2]",
        r"E_\theta[X^2] - 2 E_\theta[X] + 1",
        r"(E_\theta[X] - 1)^2",
    ),
    "all factors but one average something": (
        "",
        r"E_{q_{-j}}[a + \log p(x, z)]",
        r"a + E_{q_{-j}}[\log p(x, z)]",
        r"a + \log p(x, z)",
    ),
    "a condition changes a law": (r"Y \sim N(X b, t^2)", "2 X b", "2 E[Y | X]", "2 E[Y | Y > 1]"),
    "and a mean": ("E[X] = m", "E[X | Y] + 1", "1 + E[X | Y]", "m + 1"),
    "an estimate is no moment": (
        "",
        r"2 \widehat{\mathrm{Var}}(X)",
        r"\widehat{\mathrm{Var}}(X) \cdot 2",
        "2 Var(X)",
    ),
    "a slope is 0 at one point": ("f'(x^*) = 0", "f(x) + f'(x) h", "f(x) + h f'(x) + f'(x^*)", "f(x)"),
    "a functional takes another function": (
        r"F(g) = \int_0^1 g(x) dx",
        "F(h) + 1",
        r"\int_0^1 h(x) dx + 1",
        r"\int_0^1 g(x) dx + 1",
    ),
    "what is differentiated is no constant": (
        "",
        r"2 \frac{\partial \ell}{\partial \theta}",
        r"\frac{\partial \ell}{\partial \theta} \cdot 2",
        r"\frac{\partial^2 \ell}{\partial \theta^2}",
    ),
    "a function is no factor": ("", "u M(t)", "M(t) u", "t M(u)"),
    "script is another letter": ("", r"2 \mathcal{L}", r"\mathcal{L} + \mathcal{L}", r"\mathcal{L} + L"),
    "sorted values are others": (
        "",
        r"\sum_{i=1}^n i X_{(i)}",
        r"\sum_{j=1}^n j X_{(j)}",
        r"\sum_{j=1}^n j X_j",
    ),
    "a mean square is no squared mean": (
        "",
        r"\overline{x^2} - \bar{x}^2",
        r"\frac{1}{n} \sum_{i=1}^n (x_i - \bar{x})^2",
        r"\bar{x}^2 - \bar{x}^2",
    ),
    "matrices do not commute": (
        r"A, B \in \mathbb{R}^{n \times n}",
        "(A + B)^2",
        "A^2 + A B + B A + B^2",
        "A^2 + 2 A B + B^2",
    ),
    "a sum keeps its diagonal": ("", r"\sum_{i \le j} 2 c_i", r"2 \sum_{i \le j} c_i", r"2 \sum_{i < j} c_i"),
    "a limit has a side": (
        "",
        r"\lim_{x \uparrow a} 2 F(x)",
        r"2 \lim_{x \uparrow a} F(x)",
        r"2 \lim_{x \downarrow a} F(x)",
    ),
    "a mean is over its own variable": ("", "E_X[2 g(X, Y)]", "2 E_X[g(X, Y)]", "2 E_Y[g(X, Y)]"),
    "a sample mean has another variance": ("", r"2 Var(\bar X)", r"Var(\bar X) \cdot 2", r"2 \sigma^2"),
    "a random μ is no mean": ("", r"E[\mu] E[\mu^2 \tau]", r"E[\tau \mu^2] E[\mu]", r"E[\mu]^3 E[\tau]"),
    "bold may differ from plain": (r"\boldsymbol{\mu} = 2 \mu", r"3 \boldsymbol{\mu}", r"6 \mu", r"3 \mu"),
    "a defined symbol moves with its variable": ("y = x^2", r"\frac{d}{dx} (x y)", "3 y", "y"),
    "but a mean does not": ("E[x] = m", r"\frac{d}{dx} (x m)", "m", "m + x"),
    "a component moves with its index": (
        "",
        r"\sum_{k=1}^K 2 w_k p_k(x)",
        r"2 \sum_{k=1}^K w_k p_k(x)",
        r"2 p_k(x) \sum_{k=1}^K w_k",
    ),
    "f beside p is no density": ("", "f(x) p(x)", "p(x) f(x)", "p(x)^2"),
    "a sum of members has a mean": (r"X_i \sim N(m, c^2)", r"E(\sum_{i=1}^n X_i)", "n m", "m"),
    "a density adds up to 1 on its whole range only": (
        "",
        "1 + c",
        r"c + \int p(x) dx",
        r"c + \int_0^t p(x) dx",
    ),
    "σ² is no precision": ("", r"N(0; 0, \sigma^2)", r"1 / \sqrt{2 \pi \sigma^2}", r"\sigma / \sqrt{2 \pi}"),
    "a power follows a trace": ("", r"\mathrm{tr}(A)^{-1}", r"1 / \mathrm{tr}(A)", r"\mathrm{tr}(A^{-1})"),
    "a layer is no exponent": ("", "w^{[1]} w^{[2]}", "w^{[2]} w^{[1]}", "w^{[3]}"),
    "dots count a bare first power": (
        "",
        r"1 + r + \dots + r^n",
        r"\frac{1 - r^{n+1}}{1 - r}",
        r"\frac{1 - r^n}{1 - r}",
    ),
}


def holds(before, left, right):
    *_, step = dp.proofread(
        f"$${before}$$\n\n$$s = {left} = {right}$$" if before else f"$$s = {left} = {right}$$"
    )
    return step.status in ("proved", "checked")


@pytest.mark.parametrize("case", STEPS)
def test_only_the_right_step_holds(case):
    before, left, right, wrong = STEPS[case]
    assert holds(before, left, right)
    assert not holds(before, left, wrong)


@pytest.mark.parametrize(
    ("before", "left", "right"),
    [
        (r"X \sim Exp(c)", "E[X | X > 1]", "1 / c"),
        (r"X_i \sim N(m, c^2)", r"Var(\frac{1}{n} \sum_{i=1}^n X_i)", "c^2"),
        (r"X \sim Poi(c)", "P(X = k | X > 0)", "e^{-c} c^k / k!"),
        (r"X_t | X_{t-1} \sim N(a X_{t-1}, c^2)", "Var(X_t)", "c^2"),
    ],
)
def test_a_law_is_not_used_for_what_it_is_not_of(before, left, right):
    assert not holds(before, left, right)


def test_a_normaliser_is_for_its_own_parameter():
    def last(parameter):
        product = r"\prod_{k=1}^K r_k^{a_k - 1}"
        page = rf"$$p(r | S) \propto {product} \propto C_D({parameter}) {product} = Dir(r | a)$$"
        return dp.proofread(page).findings[-1].status

    assert (last("a"), last("b")) == ("proved", "refuted")


def test_a_factor_that_is_defined_by_the_variable_is_not_dropped():
    def last(factor):
        page = rf"$$t = 1/c^2$$ $$p(c | y) \propto {factor} e^{{-y/c}} \propto e^{{-y/c}}$$"
        return dp.proofread(page).findings[-1].status

    assert last("u") == "proved"
    assert last("t") not in ("proved", "checked")


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (r"\frac{\partial}{\partial \theta} (\theta p_\theta(x))", r"p_\theta(x)"),
        (r"\nabla_\phi E_{q_\phi(z)}[f(z)]", r"E_{q_\phi(z)}[\nabla_\phi f(z)]"),
    ],
)
def test_a_density_moves_with_its_subscript(left, right):
    assert not holds("", left, right)
