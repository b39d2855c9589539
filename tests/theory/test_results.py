"""The book's results, as a whole."""

import pytest

import dpmath as dp
from dpmath.notation import AF, Product, alpha, blocks, factorial, i, items, s, size
from dpmath.proof import Proof, result
from dpmath.proof.kernel import judgement
from dpmath.proof.terms import Apply
from dpmath.proof.verdict import CheckerBug
from dpmath.theory.ewens import crp, ewens_formula


@pytest.mark.xdist_group("results")
@pytest.mark.parametrize("id", dp.results)
def test_result_has_its_required_status(id):
    verdict = dp.results[id].verify()
    assert verdict.meets(dp.results[id].required), repr(verdict)


def test_no_result_may_fall_short_of_proved():
    assert {each.required for each in dp.results.values() if each.kind == "result"} == {"proved"}


def test_the_axioms_are_these():
    assert {id.removeprefix("axiom.") for id, each in dp.results.items() if each.kind == "axiom"} == {
        "gamma", "beta", "dirichlet", "gaussian", "wishart", "determinant", "next_item",
        "exponential", "multinomial",
    }  # fmt: skip


def test_no_axiom_mentions_the_books_own_definitions():
    sides = [side for each in dp.results.values() if each.kind == "axiom" for side in (each.lhs, each.rhs)]
    used = {part.definition.name for side in sides for part in side.walk() if isinstance(part, Apply)}
    assert used == {"Beta", "multigamma", "quad"}


def test_what_a_result_uses_is_listed_and_is_not_a_cited_theorem():
    for each in dp.results.values():
        assert all(dp.results[used.id] is used and used.kind != "cited" for used in each.uses)


def test_every_step_gives_a_reason():
    assert not [
        id for id, r in dp.results.items() for chain in r.chains for step in chain.steps if not step.why
    ]


def test_a_verdict_names_the_axioms_beneath_it():
    assert dp.results["clusters.pmf"].verify().rests_on == ("axiom.next_item",)
    assert dp.results["ewens.formula"].verify().rests_on == ()


def test_an_unknown_id_gets_a_suggestion():
    with pytest.raises(KeyError, match=r"ewens\.formula"):
        dp.results["ewens.fromula"]


WRONG_EWENS = alpha ** blocks(s) * Product(i, 1, blocks(s), factorial(size(s, i))) / AF(alpha, items(s))


def test_a_wrong_factor_in_the_ewens_formula_is_refuted():
    verdict = result("wrong", crp(s, alpha), WRONG_EWENS)(ewens_formula.derive).verify()
    assert verdict.status == "refuted"
    assert not verdict
    assert verdict.counterexample.lhs != verdict.counterexample.rhs
    nobody, joins, _ = ewens_formula.chains
    assert verdict.failed_step == len(nobody.steps) + len(joins.steps)  # the first to reach the wrong formula


def test_a_result_is_no_better_than_what_it_cites():
    wrong = result("wrong", crp(s, alpha), WRONG_EWENS)(ewens_formula.derive)
    doubled = result("doubled", 2 * crp(s, alpha), 2 * WRONG_EWENS)(lambda proof: proof.qed(by=wrong))
    assert doubled.verify().status == "refuted"
    weak = result("weak", crp(s, alpha), ewens_formula.rhs)(Proof.qed)
    assert weak.verify().status == "checked"
    assert (
        result("on weak", weak.lhs, weak.rhs)(lambda proof: proof.qed(by=weak)).verify().status == "checked"
    )


def test_a_rule_that_the_evaluator_contradicts_is_a_bug(monkeypatch):
    monkeypatch.setattr(judgement, "require_step", lambda *args: None)
    with pytest.raises(CheckerBug):
        result("wrong", crp(s, alpha), WRONG_EWENS)(Proof.qed).verify()
