"""A seeded sample of the integrals and series that `fuzz_integrals` draws."""

import pytest

from tests.proof.fuzz_integrals import is_wrong, verdicts


@pytest.mark.parametrize("seed", range(1000, 1008))
def test_no_truth_is_refuted_and_no_slip_is_accepted(seed):
    true, slipped = verdicts(seed)
    assert not is_wrong(true, slipped), (true, slipped)
