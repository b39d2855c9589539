import random
from collections import Counter

from dpmath.proof.kernel import judgement
from tests.proof.mutants import all_mutants

MUTANTS = all_mutants()


def test_no_sampled_mutant_survives():
    sample = random.Random(0).sample(MUTANTS, 150)
    fates = [(mutant.fate(), mutant) for mutant in sample]
    assert [mutant for fate, mutant in fates if fate == "survived"] == []
    assert Counter(fate for fate, _ in fates)["rejected"] > 120


def test_mutants_survive_a_checker_that_accepts_every_step(monkeypatch):
    monkeypatch.setattr(judgement, "require_step", lambda *args: None)
    assert any(mutant.fate() == "survived" for mutant in MUTANTS if mutant.where == "ewens.formula")
