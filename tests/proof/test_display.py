"""What a reader is told about results, verdicts and derivations."""

from fractions import Fraction

from dpmath import check
from dpmath.notation import blocks, family, s
from dpmath.proof import display
from dpmath.proof.evaluator import Counterexample
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.results import cited, result
from dpmath.proof.tactics.proofs import Proof
from dpmath.proof.terms.constructors import ForAll, Sum, integer, positive, real
from dpmath.proof.verdict import Status, Verdict

alpha, n, j = positive("alpha"), integer("n", at_least=0), integer("j")
PROVED = Verdict(Status.PROVED)


@result("square", (alpha + n) ** 2, alpha**2 + 2 * alpha * n + n**2, title="A square")
def square(proof):
    proof.step((alpha + n) * (alpha + n), why="Write $\\alpha + n$ twice.")
    proof.qed(why="Multiply out.")


@result(
    "bounded", (alpha + n) ** 2 * j, j * (alpha**2 + 2 * alpha * n + n**2), given=[n >= 1, j >= 1, j <= n]
)
def bounded(proof):
    proof.qed(by=square)


def test_a_result_shows_its_status_statement_conditions_and_steps():
    assert display.result_text(square).splitlines()[:8] == [
        "A square · square · ✓ proved",
        "    (α + n)^2 = α^2 + 2·α·n + n^2",
        "for α > 0 and n ≥ 0; n an integer.",
        "      (α + n)^2",
        "1. Write α + n twice.",
        "    = (α + n)·(α + n)",
        "2. Multiply out.",
        "    = α^2 + 2·α·n + n^2",
    ]
    assert display.result_markdown(square).count("$$") == 2 * (2 + display.step_count(square))


def test_conditions_are_merged_and_not_repeated():
    assert display.conditions_markdown(bounded) == r"$\alpha > 0$, $n \ge 1$ and $1 \le j \le n$"


def test_conditions_over_one_range_share_it_and_start_with_their_subject():
    z, w = family("z"), family("w")

    @result("ranges", alpha, alpha, given=[ForAll(j, 1, n, z[j] <= alpha), ForAll(j, 1, n, w[j] > 0)])
    def ranges(proof):
        proof.qed()

    assert display.conditions_markdown(ranges).endswith(
        r"$z_{j} \le \alpha$ and $w_{j} > 0$ for $1 \le j \le n$"
    )


def test_the_ends_of_a_case_are_tidied_and_the_lines_between_are_not():
    @result("ones", Sum(j, 0, n - 1, alpha), n * alpha)
    def ones(proof):
        base, step = proof.induction(n)
        base.qed()
        step.step((n + 2 - 1) * alpha)
        step.qed()

    text = display.result_text(ones)
    assert "Σ_{j=0}^{-1} α" in text
    assert "Σ_{j=0}^{n} α" in text
    assert "(n + 2 - 1)·α" in text


def test_a_step_says_what_it_cites():
    assert "(By <square>.)" in display.proof_markdown(bounded, cite=lambda used: f"<{used.id}>")


def test_a_cited_theorem_has_words_and_no_formula():
    theorem = cited("exists", title="Existence", text="It exists.", source="A book")
    assert display.statement_tex(theorem) == display.proof_markdown(theorem) == ""
    assert display.result_text(theorem) == "Existence · exists · § cited\nIt exists.\nSource: A book"


def test_a_partition_in_a_counterexample_keeps_its_braces():
    verdict = Verdict(Status.REFUTED, counterexample=Counterexample({"s": "{1, 3}{2}"}, 1, 2))
    assert r"$s = \{1, 3\}\{2\}$" in display.verdict_markdown(verdict)
    assert r"$s = \varnothing$" in display.verdict_markdown(check(blocks(s), 1))


def test_a_refutation_gives_the_point_and_both_sides():
    example = Counterexample({"alpha": Fraction(1, 2), "x": {1: [1, 0]}}, [[1, 2], [3, 4]], None)
    verdict = Verdict(Status.REFUTED, counterexample=example, failed_step=2, claim=Claim(alpha, alpha + 1))
    assert display.verdict_text(verdict).splitlines() == [
        "✗ Refuted. The first wrong step is step 2.",
        "    α = α + 1",
        "At α = 1/2 and x_1 = [1, 0], the left side is [[1, 2], [3, 4]] and the right side is undefined. If",
        "such values are not meant, rule them out with given.",
    ]
    assert r"$x_{1} = \begin{pmatrix} 1 \\ 0 \end{pmatrix}$" in display.verdict_markdown(verdict)


def test_checked_states_its_range_and_why_it_is_not_proved():
    verdict = Verdict(Status.CHECKED, "exact for n ≤ 12", "no rule applies", rests_on=("axiom.gamma",))
    for shown in (display.verdict_text(verdict), display.verdict_markdown(verdict)):
        words = " ".join(shown.split())
        assert all(
            part in words for part in ("exact for n ≤ 12", "Not proved: no rule applies", "axiom.gamma")
        )


def test_a_derivation_marks_its_first_wrong_step():
    chain = Proof(Claim(alpha * n, alpha * n))
    chain.step(n * alpha)
    chain.proportional(alpha**2, in_=alpha)
    chain.step(alpha)
    wrong = Verdict(Status.REFUTED, counterexample=Counterexample({"alpha": 2}, 4, 2))
    shown = display.derivation_text(chain, [PROVED, wrong, wrong])
    assert shown.startswith("✗ The first wrong step is step 2.")
    assert "2. ✗ Refuted. (As a function of α.)\n    ∝ α^2\nAt α = 2" in shown
    assert display.derivation_markdown(chain, [PROVED] * 3).startswith("**✓ Every step is proved.**")


def test_a_readers_names_stay_text_in_markdown():
    name = "<b>$*x*[a](b)"
    example = Counterexample({name: 1}, 1, 2, f"{name} moves.")
    claim = Claim(real(name), alpha)
    shown = display.verdict_markdown(Verdict(Status.REFUTED, "", f"{name} failed", example, claim=claim))
    assert not any(markup in shown for markup in ("<b>", "$*", "*x*", "[a]"))
