"""LaTeX where a term is expected."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import dpmath as dp
from dpmath.notation import AF, Eq, Lam, Sum, alpha, blocks, items, k, mu, n, open_block, quad, s, x
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.reader.typed import as_likeliest_meant, question_about

TRUE = [
    r"\sum_{k=1}^n k = \frac{n(n+1)}{2}",
    r"\Gamma(\alpha+1) = \alpha\Gamma(\alpha)",
    r"\prod_{i=1}^n (\alpha + i - 1) = \frac{\Gamma(\alpha + n)}{\Gamma(\alpha)}",
    r"\alpha (\alpha + 1) \cdots (\alpha + n - 1) = \Gamma(\alpha + n) / \Gamma(\alpha)",
    r"\int_0^\infty t^{a-1} e^{-bt} \,\mathrm{d}t = \Gamma(a) b^{-a}",
    r"\log 2\pi\sigma^2 = \log 2 + \ln \pi + 2 \log \sigma",
    r"\dfrac12 \left( a + b \right)^2 = \tfrac{a^2}{2} + ab + {b^2 \over 2}",
    r"(AB)^{-1} = B^{-1} A^{-1}",
    r"(\bm{x} - \bm{\mu})^\top \Lambda \bm{x} = \operatorname{tr}(\Lambda \bm x (\bm x - \bm\mu)^T)",
    r"|\beta \Sigma| = \beta^d |\Sigma|",
    r"\log((y - X^T w)^T (y - X^T w)) = \log(y^T y - 2 w^T X y + w^T X X^T w)",
    r"\sum_{i=1}^n -\log p_i = -\log \prod_{i=1}^n p_i",
    r"\max\{a, b\} + \min(a, b) = a + b",
    r"x^10 x^-1 e^-x = x^9 / e^x",
    r"\sum_{1 \le i < n} i = n (n - 1) / 2",
    r"\frac{d}{dp} p^2 (1 - p) = 2p - 3p^2",
    r"\prod_{i=1}^n \lambda^{y_i} e^{-\lambda} = \lambda^{\sum_{i=1}^n y_i} e^{-n\lambda}",
    r"\mathcal{N}(x \mid m, s^2) = \frac{1}{s \sqrt{2\pi}} \exp\left\{-\frac{(x - m)^2}{2 s^2}\right\}",
    r"{\color{red} a} \underbrace{(b + c)}_{\text{the rest}} = α a - α a + ab + ac",
]
FALSE = [
    r"\sum_{k=1}^n k = \frac{n(n-1)}{2}",
    r"(AB)^{-1} = A^{-1} B^{-1}",
    r"|\beta \Sigma| = \beta |\Sigma|",
    r"\log(a + b) = \log a + \log b",
    r"|x| = x",
    "(n!)! = n!",
    r"\sum_{i=1}^n (x_i + c) = \sum_{i=1}^n x_i + c",
    r"\operatorname{tr}(ABC) = \operatorname{tr}(BAC)",
    r"\operatorname{Var}(aX) = a \operatorname{Var}(X)",
    r"X (X^T X)^{-1} X^T = I",
    r"\int_0^\infty t^{a-1} e^{-bt} dt = \Gamma(a) b^{a}",
]


@pytest.mark.parametrize("equation", TRUE)
def test_a_true_equation_is_proved(equation):
    assert dp.check(equation).status == "proved"


@pytest.mark.parametrize("equation", FALSE)
def test_a_false_equation_is_refuted(equation):
    assert "Refuted" in str(dp.check(equation))


@pytest.mark.parametrize("equation", ["5!! + 4!! = 23", r"(2k - 1)!! = \frac{(2k)!}{2^k k!}"])
def test_a_double_factorial_skips_every_other_factor(equation):
    assert dp.check(equation).meets("checked")


def test_a_series_that_never_converges_is_said_to_have_no_value():
    assert "diverges" in dp.check(r"\sum_{k=0}^\infty 2^k = -1").reason


def test_only_the_conditions_that_are_needed_are_taken():
    assert dp.check("x + y", "y + x").claim.given == ()
    assert [str(each) for each in dp.check(r"\frac{x}{x}", "1").claim.given] == ["x ≠ 0"]
    assert [str(each) for each in dp.check(r"\sqrt{s^2}", "s").claim.given] == ["s > 0"]


def test_what_a_claim_holds_by_is_said():
    assert "false without them" in dp.check(r"\sqrt{s^2} = s").reading[0]
    assert "read as numbers" in dp.check("AB = BA").reading[0]


def test_a_matrix_is_symmetric_only_if_that_is_given_or_it_is_a_covariance():
    gradient = r"\frac{\partial}{\partial x} x^T A x = 2 A x"
    assert (verdict := dp.check(gradient)).status == "refuted" and "symmetric" in verdict.reading[0]
    assert dp.check(gradient, given=r"A \succ 0") and dp.check(gradient.replace("A", r"\Sigma"))


def test_a_lost_factor_n_is_refuted_with_the_mean_as_it_is_meant():
    verdict = dp.check(r"\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - \bar x^2")
    assert verdict.status == "refuted" and verdict.counterexample.values.keys() == {"n", "x"}


def test_a_stated_sign_is_not_overruled():
    assert dp.check(r"\sqrt{s^2} = s", given="s < 0").status == "refuted"


def test_the_verdict_says_how_it_read_what_was_left_open():
    verdict = dp.check(r"\mathrm{Gam}(x; 1, b) = e^{-x/b} / b")
    assert verdict and "takes a scale" in str(verdict)


def test_a_counterexample_tells_a_number_from_the_family_of_its_name():
    verdict = dp.check(r"\sum_{i=1}^c (a_i + 1) = a + c")
    assert verdict.status == "refuted" and {"a", "a[]"} <= verdict.counterexample.values.keys()
    assert "a_1 = " in str(verdict)


def test_a_total_of_counts_is_taken_as_understood_and_the_verdict_says_so():
    verdict = dp.check(r"\sum_{i=1}^c (n_i + 1) = n + c")
    assert verdict and "the usual meaning of n" in verdict.reading


def test_what_rests_on_an_unknown_function_is_not_refuted():
    assert dp.check(r"p(x, y) = p(x) p(y)").status == "undecided"
    assert dp.check(r"p(x, y) = p(x \mid y) p(y)").status == "proved"


def test_an_expectation_is_linear_but_that_is_no_proof():
    assert dp.check(r"\mathbb{E}[aX + b] = a \mathbb{E}[X] + b").status == "checked"
    assert dp.check(r"\mathbb{E}[X^2] = \mathbb{E}[X]^2").status == "refuted"
    assert dp.check(r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]").status == "undecided"


def test_latex_and_terms_share_their_symbols():
    assert dp.check(r"\sum_{k=1}^n \alpha", n * alpha)
    assert dp.check(r"\sum_{k=1}^n (x_k - \mu)^T \Lambda (x_k - \mu)", Sum(k, 1, n, quad(x[k] - mu, Lam)))


def test_a_whole_equation_may_be_a_term_or_sympys():
    y = sympy.Symbol("y")
    assert dp.check(Eq(2 * alpha, alpha + alpha)) and dp.check(sympy.Eq((y + 1) ** 2, y**2 + 2 * y + 1))


def test_a_proportionality_takes_its_variables_in_latex():
    step = r"\alpha \eta^\alpha (1 - \eta)^{n-1} \propto \alpha \eta^\alpha"
    assert dp.check(step, in_=r"\alpha") and dp.check(step, in_=[r"\alpha", r"\eta"]).status == "refuted"


def test_derive_and_derivations_take_latex():
    assert str(dp.derive(r"\int_0^\infty t e^{-bt} dt").result) == "1/b^2"
    mine = dp.Derivation(r"(a + b)^2")
    mine.equals(r"(a + b)(a + b)")
    mine.equals(r"a^2 + ab + b^2")
    assert mine.verify().failed_step == 2 and "Refuted" in repr(mine)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\frac{a}{b = c", "never closed"),
        (r"a \otimes b = c", r"\\otimes is not known"),
        ("a = b = c", "one equation"),
        ("\frac{1}{2} = 0.5", "backslash"),
        ("gamma(x + 1) = x*gamma(x)", "looks like code"),
        ("(" * 200 + "a" + ")" * 200 + " = a", "nested"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        dp.check(text)


def test_what_was_not_understood_is_not_typeset_as_tex():
    assert r"\href" not in dp.check(r"p(\href{u}{v}) + a = a + p(\href{u}{v})")._repr_markdown_()


SCRAPS = (
    r"a b x_i A 2 0 + - / ^ _ ! ' ( ) [ ] { } | , ; T d \frac \sum \prod \int \sqrt \log \Gamma "
    r"\bar \cdot \dots \partial dx ^T ^{-1} "
    r"\left \right \bm \mathrm \infty \sum_{i=1}^n \mathrm{E} \begin{matrix} \end{matrix} & \\"
)


@settings(max_examples=600)
@given(st.lists(st.sampled_from(SCRAPS.split()), min_size=1, max_size=9).map(" ".join))
def test_any_text_is_read_or_refused(text):
    try:
        claim = as_likeliest_meant(question_about([text], []))
    except Unreadable as refusal:
        assert str(refusal)
    else:
        assert claim.lhs.sort == claim.rhs.sort


def test_a_line_may_use_the_functions_of_the_terms_above_it_as_they_print():
    mine = dp.Derivation(blocks(open_block(s)) * AF(alpha, items(s)))
    assert mine.equals(r"(c(s) + 1) \, \mathrm{AF}(\alpha, n(s))").status == "proved"
    assert mine.equals(r"c(s) \, \mathrm{AF}(\alpha, n(s))").status == "refuted"
