"""Steps that rest on the page, on a convention or on a way of writing. Each has a false twin."""

import pytest

import dpmath as dp
from dpmath.proof.readers.tex.spelling import tokens_of
from dpmath.proof.readers.tex.syntax import parse
from dpmath.proofreader import examining
from dpmath.proofreader.edits import Change
from dpmath.reader.weighing import weigh

HELD = ("proved", "checked")
# A page, and a change that makes its last step false.
PAGES = {
    "the mean": (r"$s = \sum_{i=1}^m (w_i - c) = m (\bar{w} - c)$", ("w} - c", "w} + c")),
    "a vector's entries": (r"$s = \sum_{i=1}^m (w_i^2 + 1) = w^T w + m$", ("w + m", "w - m")),
    "an equation solved": (r"As $2u + v = 7$, $s = u^2 + 4u + 2v = u^2 + 14$", ("+ 14", "+ 7")),
    "Bayes's rule": (r"$s = p(a \mid b) p(b) = p(b \mid a) p(a)$", ("a) p(a)", "a) p(b)")),
    "independence": (
        r"$s = p(w \mid r) p(r) = p(r) \prod_{i=1}^m p(w_i \mid r)$",
        (r"p(r) \prod", r"p(r)^m \prod"),
    ),
    "a law": (
        r"Let $W \sim \mathrm{Gam}(a, b)$. Then $s = w p(w) = \frac{b^a}{\Gamma(a)} w^a e^{-bw}$",
        ("w^a e", "w^{a-1} e"),
    ),
    "a density written out": (
        r"$s = \prod_{i=1}^m p(w_i \mid r) = \prod_{i=1}^m \frac{r^{w_i} e^{-r}}{w_i!}$",
        ("e^{-r}", "e^{r}"),
    ),
    "a variance": (r"$s = \mathrm{Var}(aX + b) = a^2 \mathrm{Var}(X)$", ("a^2", "a")),
    "any constant": (
        r"$\log p(t \mid a) = \log(b t^a) - t = a \log t - t + C$",
        (r"a \log t -", r"a \log t +"),
    ),
    "an optimum": (r"$s = \arg\max_t t^a e^{-t} = \arg\min_t (t - a \log t)$", ("min", "max")),
    "rounding": (r"$s = \frac{2}{3} + 1 = 1.67$", ("1.67", "1.77")),
    "rounding inside": (r"$s = 3 \sqrt{2} + 1 = 3 \cdot 1.414 + 1$", ("1.414", "1.514")),
    "dots in step": (r"$s = \sum_{j=1}^m j t^{j-1} = 1 + 2t + 3t^2 + \dots + m t^{m-1}$", ("+ 2t", "+ t")),
    "dots in a vector": (
        r"$s = (u_1, \dots, u_m) (v_1, \dots, v_m)^T = \sum_{i=1}^m u_i v_i$",
        ("u_i v", "u_i^2 v"),
    ),
    "a sum with no index": (r"$s = \sum_1^m 2k = m (m + 1)$", ("m + 1", "m - 1")),
    "Pochhammer's symbol": (r"$s = (a)_{m+1} = (a + m) (a)_m$", ("a + m", "a + 2m")),
    "limits on a bracket": (r"$s = \int_a^b u x \, du = [x u^2 / 2]_a^b$", ("/ 2", "/ 3")),
    "a sign on both rows": (r"$$s = (a + b)^2 = \\ = a^2 + 2ab + b^2$$", ("2ab", "ab")),
    "a remark between rows": (r"$$s = (a + b)^2, \quad b > 0 \\ = a^2 + 2ab + b^2$$", ("2ab", "ab")),
    "a transpose before its matrix": (r"$s = {}^t(AB) = {}^tB \, {}^tA$", (r"B \, {}^tA", r"A \, {}^tB")),
    "an identity with both its sizes": (
        r"$s = \mathrm{tr}(2 \mathbb{I}_{m \times m}) = 2m$",
        ("= 2m", "= 2m^2"),
    ),
    "an identity for each group": (
        r"$s = \sum_{i=1}^k n_i + \mathrm{tr}(I_{n_i}) = \sum_{i=1}^k n_i + \mathrm{tr}(I_{n_i}^T)$",
        ("^T)", "^T) + 1"),
    ),
    "an unbracketed derivative": (
        r"$s = \frac{\partial}{\partial t} t^3 + a t = 3t^2 + a$",
        ("3t^2", "2t^2"),
    ),
}


@pytest.mark.parametrize(("page", "change"), PAGES.values(), ids=PAGES)
def test_a_true_step_holds_and_its_twin_does_not(page, change):
    assert page.count(change[0]) == 1
    assert dp.proofread(page + "\n").findings[-1].status in HELD
    assert dp.proofread(page.replace(*change) + "\n").findings[-1].status not in HELD


@pytest.mark.parametrize(
    ("page", "repair"),
    [
        (r"$p(w \mid m, s^2) = \frac{1}{\sqrt{2\pi s}} \exp\left(-\frac{(w-m)^2}{2s^2}\right)$", "s^2"),
        (r"$p(r) = \frac{\Gamma(a+b)}{\Gamma(a)\Gamma(b)} r^{a-1} r^{b-1}$", "(1 - r)"),
        (
            r"$p(r \mid k) \propto \frac{r^k e^{-r}}{k!} \frac{b^a}{\Gamma(a)} r^{a-1} = r^{k+a-1} e^{-r}$",
            r"\propto",
        ),
        (
            r"$s = \prod_{i=1}^m e^{-r w_i} \cdot r^{\sum_{i=1}^m w_i} = e^{-r w_i} r^{\sum_{i=1}^m w_i}$",
            r"\left( \sum_{i=1}^m w_i \right)",
        ),
    ],
)
def test_a_common_slip_gets_its_repair(page, repair):
    assert [each.repair for each in dp.proofread(page + "\n").wrong] == [repair]


def test_a_repair_never_has_a_double_superscript():
    base = parse(tokens_of("w^2", 0, {})).parts[2]
    assert Change([base], "#0^{-1}", [base]).edit("w^2") == (0, 1, "{w^{-1}}")


def test_a_step_with_several_slips_is_wrong_without_a_repair():
    page = r"$s = \sum_{i=1}^m \log(b w_i^a) = \log(m b) + \sum_{i=1}^m (a + \log w_i)$"
    assert [each.repair for each in dp.proofread(page + "\n").wrong] == [None]


@pytest.mark.parametrize(
    "page",
    [
        r"The half-normal has $p(w) = \frac{2}{\sqrt{2\pi}} \exp\left(-\frac{w^2}{2}\right)$.",
        r"With $\nu = 5$ the ratio is small. Now take $\beta = \nu = 2$.",
        r"Let $z = A^T y$. Then $s = \exp(z(y)^T z(y) / 2) = \exp((A^T y)^T (A^T y) / 2)$.",
        r"We use $\mathrm{tr}(U^T W) = \mathrm{vec}(U)^T \mathrm{vec}(W)$.",
        r"With $u = (1 - a) w$, let $a = a(w) = \frac{c}{w^2}$.",
        r"$$s = \frac{1}{2} M[w] V^{-1}$$ We know $M[w] = V$, so $$= \frac{1}{2} V V^{-1}$$",
        r"Here $r_j = \frac{\sum_{i=1}^m w_{ij}}{-b} \propto \sum_{i=1}^m w_{ij}$.",
        r"$g(t) = e^t$ and $h(u) = v^2$. In the next part, $s = h(u) g''(t) = (1)(v^2)$.",
        r"As $U$ is orthogonal, $v = U^{-1} w = U^T w$.",
        r"$$R = \log\left(\frac{a_1}{a_2} \cdot \frac{b_1}{b_2}\right)$$ "
        r"With equal $b$, $$R = \log\frac{a_1}{a_2}$$",
        r"For $t < 1$, $C = \frac{B(a + b, c)}{B(a, c)}$. For $t > 1$, $C = \frac{B(a + b, c)}{B(b, c)}$.",
        r"$s = \sum_{k=1}^m w_k r_k = \sum_{k=1}^{m-1} w_k r_k + (1 - \sum_{k=1}^{m-1} w_k) r_m$",
        r"$s = \sqrt{2} \, t + t^2 = 1.41 t + t^2$",
        r"Here $a = \frac{b + 1}{2 c}$, and `scale` $= \frac{b + 1}{c}$.",
        r"Given $x_1$ and $m_1$, $s = (x_1 - m_1)^T (x_1 - m_1) = x_1^T x_1 - 2 x_1^T m_1 + m_1^T m_1$.",
        r"Here $w$ is a length, so $w = |w| = 1 / w^{-1}$.",
        r"Let $u_k = c_k + w_k$. If no $c$ is needed, "
        r"$s = \sum_{k=1}^m \frac{(v_k - c_k)^2}{u_k} = \sum_{k=1}^m \frac{v_k^2}{u_k}$.",
        r"$$G(a, s^2) = n \log(s^2) + \frac{1}{s^2} (w - a)^2$$ With the precision in its place, "
        r"$$G(a, t) = -n \log(t) + t (w - a)^2$$",
        r"$p(g) = \sum_{k=1}^m p(h_k)$, and each $h$ implies $g$. So $s = \sum_{k=1}^m w_k "
        r"\frac{p(h_k)}{\sum_{k=1}^m p(h_k)} = \sum_{k=1}^m w_k \frac{p(h_k, g)}{p(g)}$.",
        r"$$c_0 = w - c_1 u$$ After centring, $\tilde{u} = 0$, and $$c_0 = w - c_1 \tilde{u} = w$$",
    ],
)
def test_what_is_right_in_its_place_raises_no_alarm(page):
    report = dp.proofread(page + "\n")
    assert report and "unread" not in [each.status for each in report]


def test_a_matrix_that_is_transposed_anywhere_is_not_taken_for_symmetric():
    page = r"Let $c = t^T A^T t$. Then $s = (A^{-1} u)^T v + w^T A v = u^T A^{-1} v + v^T A w$."
    assert dp.proofread(page + "\n").findings[-1].status not in HELD


def test_a_fault_of_ours_costs_only_its_own_step(monkeypatch):
    def failing(question, *more):
        return 1 / 0 if question.proportional else weigh(question, *more)

    monkeypatch.setattr(examining, "weigh", failing)
    first, second = dp.proofread(r"$s = 2 (a + b) = 2a + 2b \propto a + b$" + "\n").findings[1:]
    assert first.status == "proved"
    assert second.status == "undecided" and "fault in dpmath. ZeroDivisionError" in second.reason
