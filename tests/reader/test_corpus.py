"""The reader's checker on identities that a student might type."""

from random import Random

import pytest

import dpmath as dp
from tests.reader.corpus import CORPUS, FIRST_COURSE

NO_HURRY = 300  # seconds, so that a busy machine cannot change a verdict
# All of the first course takes over half a minute, so that is left to benchmarks/reader.py.
TRIED = CORPUS[: -len(FIRST_COURSE)] + Random(0).sample(FIRST_COURSE, 15)


@pytest.mark.parametrize("identity", [each for each in TRIED if not each.true], ids=lambda each: each.name)
def test_a_false_identity_is_refuted(identity):
    verdict = dp.check(identity.lhs, identity.rhs, identity.given, timeout=NO_HURRY)
    assert verdict.status == "refuted"
    assert verdict.counterexample.lhs != verdict.counterexample.rhs


BEYOND_THE_RULES = {
    "Legendre's duplication",
    "one cluster",
    "even_exponential_series",
    "gamma_log_variance",
    "newton_binomial_series",
    "symmetric_beta",
    "symmetric_block_determinant",
}


@pytest.mark.parametrize("identity", [each for each in TRIED if each.true], ids=lambda each: each.name)
def test_a_true_identity_is_proved_or_known_to_be_only_checked(identity):
    verdict = dp.check(identity.lhs, identity.rhs, identity.given, timeout=NO_HURRY)
    assert verdict.status == ("checked" if identity.name in BEYOND_THE_RULES else "proved")
    assert verdict or (verdict.scope and verdict.reason)
