"""What the rules accept depends on neither the order of a claim's conditions nor earlier calls."""

import random
from dataclasses import replace
from itertools import permutations

import pytest

import dpmath as dp
from dpmath.notation import Eq, Lam, Ne, S, det, k, log, mu, outer, quad, real, vector
from dpmath.proof import Proof, linearity, under_integral
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.normal.integrals import has_integrals
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.terms.constructors import converges

x, y, z, v = real("x"), real("y"), real("z"), vector("v")


@pytest.mark.parametrize(
    ("lhs", "rhs", "given"),
    [
        (log(y * log(y)), log(y) + log(log(y)), [log(y) > 0, y > 0]),
        (k / k, 1, [Ne(k, 0), k >= 0]),
        (abs(log(z)), log(x + y), [log(z) > 0, Eq(z, x + y), z > 0]),
        (abs(x), x, [x * y > 0, y > 0]),
    ],
)
def test_conditions_may_come_in_any_order(lhs, rhs, given):
    for order in permutations(given):
        proof = Proof(Claim.stating(lhs, rhs, order))
        proof.qed()
        assert proof.theorem().holds, order


@pytest.mark.parametrize(
    "written",
    [1 + (x - y) ** 2, 1 + quad(v - mu, Lam), det(S + outer(v - mu))],
    ids=["square", "form", "matrix"],
)
def test_an_earlier_question_changes_no_answer(written):
    given = Claim.stating(written, written).given
    expanded = assuming(*given).canonical(written) > 0
    used = assuming(*given)
    used.normal(log(written))
    assert used.holds(expanded) == assuming(*given).holds(expanded)


def test_a_step_is_accepted_alone_and_with_its_conditions_shuffled():
    chance = random.Random(0)
    chains = [chain for each in dp.results.values() if each.required == "proved" for chain in each.chains]
    steps = [
        (chain, before, step)
        for chain in chains
        for before, step in zip(chain.lines, chain.steps, strict=False)
    ]
    # These two rules learn from the neighbouring lines that their integrals converge.
    steps = [each for each in steps if not {linearity, under_integral} & set(each[2].by)]
    for chain, before, step in chance.sample(steps, 40):
        given = tuple(chance.sample(chain.given, len(chain.given)))
        # In a chain it may learn from the other lines that its own converge.
        given += tuple(converges(line) for line in (before, step.term) if has_integrals(line))
        alone = Proof(
            replace(chain.claim, lhs=before, rhs=step.term, given=given, in_=step.in_), "", chain.hypotheses
        )
        alone.notes = chain.notes
        alone.qed(by=step.by)
        assert not [str(gap) for gap in alone.gaps() if gap.step], step.why
