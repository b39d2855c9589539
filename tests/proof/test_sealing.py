"""Nothing outside the kernel can make it accept a step: not a new rule, a forged fact or a doctored draft."""

from dataclasses import replace

import pytest

from dpmath.notation import (
    Eq,
    ForAll,
    Integral,
    Sum,
    blocks,
    cases,
    exp,
    i,
    indicator,
    items,
    j,
    k,
    label,
    n,
    oo,
    real,
    s,
    t,
)
from dpmath.proof import Abbreviation, Proof, Recursion, result
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.goals import Goal, Premise
from dpmath.proof.kernel.judgement import Chain, Step, gaps
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.kernel.rules import RULES, Instance, Rule
from dpmath.proof.tactics.citations import Move
from dpmath.proof.terms import INTEGER, REAL, ZERO, Term
from dpmath.proof.terms.constructors import index_range

x, y = real("x"), real("y")
# False only at k = 1024, where the evaluator does not look.
RARELY_FALSE = Claim.stating(indicator(Eq(k**3, 4**15)), 0)
TRUE = result("true", x - x, 0)(Proof.qed)


def holds(claim, write):
    proof = Proof(claim)
    write(proof)
    return proof.theorem().holds


@pytest.mark.parametrize("base", [Rule, *RULES, Term, Abbreviation, Recursion, Claim, Premise, Chain])
def test_a_trusted_class_cannot_be_extended(base):
    with pytest.raises(TypeError, match="cannot be extended"):
        type("Mine", (base,), {})


def test_the_rules_are_all_listed():
    assert {each for each in Rule.__subclasses__() if each.__module__ == Rule.__module__} == set(RULES)


class Obviously:
    name = "obviously"

    def rewrite(self, ctx, term, scope):
        return ZERO if term.op == "cases" else None


def test_a_look_alike_is_not_a_rule():
    with pytest.raises(TypeError, match="may cite"):
        Proof(RARELY_FALSE).qed(by=Obviously())
    assert not holds(RARELY_FALSE, lambda proof: proof.qed(by=Move("obviously", Obviously())))


def test_a_fact_is_only_what_its_theorem_says():
    forged = replace(TRUE.at(), premise=Premise(RARELY_FALSE))
    assert not holds(RARELY_FALSE, lambda proof: proof.qed(by=forged))


def test_a_draft_cannot_give_itself_a_hypothesis():
    def write(proof):
        proof.hypotheses = (Premise(RARELY_FALSE),)
        proof.qed(by=proof.hypothesis)

    assert not holds(RARELY_FALSE, write)


def test_a_draft_cannot_change_its_claim_or_its_cases():
    def change_the_claim(proof):
        proof.claim = TRUE.equations[0]
        proof.qed()

    def assume_more(proof):
        for case in proof.cases(k > 0):
            case.claim = replace(case.claim, given=(Eq(k, 0),))
            case.qed()

    def drop_a_case(proof):
        _, easy = proof.cases(Eq(k**3, 4**15))
        easy.qed()
        proof.parts = (easy,)

    for write in (change_the_claim, assume_more):
        assert not result("bad", RARELY_FALSE.lhs, 0)(write).verify()
    with pytest.raises(ValueError, match="shorter"):
        holds(RARELY_FALSE, drop_a_case)


def test_a_guess_cannot_move_what_an_induction_holds_fixed():
    premise = Premise(Claim.stating(n**2, 0), frozenset({n}))
    goal = Goal(Claim.stating((n + 1) ** 2, 0), (premise,))
    rule = Instance("hypothesis", premise, lambda *_: [{n: n + 1}])
    assert list(gaps(goal, Chain((Step(ZERO, (rule,)),))))


def test_a_proportionality_is_not_an_equation_to_rewrite_by():
    premise = Premise(Claim.stating(2 * x, x, in_=[x]))
    rule = Instance("lemma", premise, lambda *_: [{}])
    assert list(gaps(Goal(Claim.stating(2 * x, x), (premise,)), Chain((Step(x, (rule,)),))))


def test_a_hint_is_shown_before_it_is_used():
    assert list(gaps(Goal(Claim.stating(abs(x), x)), Chain((Step(x),), hints=(x > 0,))))


def test_a_claim_cannot_use_the_kernels_own_variables():
    index, _ = assuming().inside(INTEGER, index_range(1, n))
    assert not holds(Claim.stating(Sum(i, 1, n, index), Sum(i, 1, n, i)), Proof.qed)


@pytest.mark.parametrize("start", [j, j + 1, 0.5, True])
def test_an_induction_starts_from_a_number(start):
    with pytest.raises(TypeError, match="fixed whole number"):
        Proof(Claim.stating(k - j, 0, [k >= j])).induction(k, start=start)


@pytest.mark.parametrize("var", [n + 1, 2 * n, items(s), x])
def test_an_induction_runs_over_a_symbol(var):
    with pytest.raises(TypeError, match="needs a symbol"):
        Proof(Claim.stating(n, 0)).induction(var)


@pytest.mark.parametrize("block", [blocks(s), j + 1, 1, x])
def test_an_item_may_join_any_block(block):
    last = cases(items(s) >= 1, label(s, items(s)) - blocks(s), 0)
    with pytest.raises(TypeError, match="any block"):
        Proof(Claim.stating(last, 0)).induction(s, block=block)
    with pytest.raises(ValueError, match="must recurse"):
        Recursion("f", (s,), REAL, lambda f: [0, 1, 2], tex="f", block=block)


def test_a_condition_whose_integral_diverges_does_not_hold():
    divergent = Integral(t, 0, oo, exp(t)) > 0
    nowhere = Abbreviation("h", (x,), 1, tex="h", domain=[divergent])
    assert not holds(Claim.stating(nowhere(x), 1), Proof.qed)
    assert not holds(Claim.stating(nowhere(x), 1), lambda proof: proof.qed(by=nowhere))
    vacuous = result("vacuous", exp(x), exp(x), given=[divergent])(Proof.qed)
    with pytest.raises(Unproved, match="converge"):
        vacuous.at().rule.rewrite(assuming(), exp(x), {})


def test_a_condition_that_has_no_value_does_not_hold():
    for domain in ((1 / x > 0) | (x <= x), ForAll(i, 1, label(s, k), x <= x)):
        partial = Abbreviation("h", (x, s, k), 1, tex="h", domain=[domain])
        assert not holds(Claim.stating(partial(x, s, k), 1), Proof.qed)
