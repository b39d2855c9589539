"""A sample of the proof fuzzer, and that it reaches every rule and notices a broken one."""

from typing import get_args, get_type_hints

import pytest

from dpmath.proof.evaluator.solving import Solver
from dpmath.proof.kernel import analysis, goals
from dpmath.proof.kernel.judgement import Split
from dpmath.proof.kernel.rules import RULES
from tests.proof.fuzz_proofs import FAULTS, trial
from tests.proof.fuzzing import rules
from tests.proof.fuzzing.derivations import WRITERS

BY_NAME = {writer.__name__: writer for writer in WRITERS}
# Which writer exercises each rule of the kernel, and each way of splitting a proof.
EXERCISED_BY = {
    "Instance": "instance",
    "Unfold": "solving_a_recursion",
    "SingleOut": "singling_out",
    "SplitAfter": "cutting",
    "Reverse": "reversing",
    "Swap": "swapping",
    "Linearity": "merging_integrals",
    "Substitution": "changing_the_variable",
    "UnderIntegral": "differentiating_under_an_integral",
    "Cases": "by_cases",
    "Induction": "telescoping",
    "Probe": "probing",
}


def trials(name, wanted):
    return (trial(seed, [BY_NAME[name]], wanted) for seed in range(200))


def test_nothing_false_is_accepted():
    sample = [trial(seed) for seed in range(100)]
    assert [str(each) for each in sample if each.fate in FAULTS] == []
    assert sum(each.fate == "true" for each in sample) > 10


@pytest.mark.parametrize(
    "kind", [*RULES, *get_args(get_type_hints(Split)["how"])], ids=lambda kind: kind.__name__
)
def test_each_rule_carries_a_derivation_that_is_accepted_and_true(kind):
    assert kind.__name__ in EXERCISED_BY, "a new rule needs a move in tests/proof/fuzzing"
    sample = trials(
        EXERCISED_BY[kind.__name__], lambda each: rules.accepts(each) and kind in rules.needed(each)
    )
    first = next((each for each in sample if each.fate in ("true", *FAULTS)), None)
    assert first is not None, f"no accepted derivation needed {kind.__name__}"
    assert first.fate == "true", str(first)


@pytest.mark.parametrize(
    ("name", "owner", "attribute", "broken"),
    [
        ("telescoping", goals.Induction, "covering", ()),
        ("changing_the_variable", analysis, "membership", lambda *args: []),
    ],
    ids=["an induction need not start low enough", "a substitution need not be onto"],
)
def test_a_planted_hole_is_found(monkeypatch, name, owner, attribute, broken):
    monkeypatch.setattr(owner, attribute, broken)
    assert any(each.fate == "false" for each in trials(name, rules.accepts))


def test_solving_a_condition_stops_before_its_numbers_grow_long(monkeypatch):
    """Here a determinant must be 0, and each exact solution has several times the digits of the last."""
    lengths, gap = [], Solver._gap

    def measured(*args):
        value = gap(*args)
        lengths.append(len(str(value)))
        return value

    monkeypatch.setattr(Solver, "_gap", measured)
    assert trial(296, [BY_NAME["inverses_of_sums"]]).fate == "rejected"
    assert 0 < sum(lengths) < 1_000_000
