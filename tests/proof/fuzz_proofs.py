"""Random derivations. The rules judge each alone, and the evaluator then tries all that they accepted.

``python -m tests.proof.fuzz_proofs [count] [seed]`` fails if they accept something false, or crash.
Attempt number i depends only on seed + i, so ``1 SEED`` repeats the one that a report names.
"""

import sys
import traceback
from collections import Counter
from dataclasses import dataclass, replace

from dpmath.notation import indicator, zeros
from dpmath.proof import Result
from dpmath.proof.evaluator import SECOND_OPINION
from dpmath.proof.kernel.budget import OutOfWork, budget
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.terms import ONE, shape
from dpmath.proof.verification import opinion_on
from tests.proof.fuzzing import rules
from tests.proof.fuzzing.derivations import WRITERS
from tests.proof.fuzzing.draws import Draw

WORK = 20_000
FAULTS = ("false", "crashed")


@dataclass
class Trial:
    seed: int
    writer: str
    fate: str
    result: Result | None = None
    evidence: str = ""

    def __str__(self):
        lines = [f"{self.fate}: seed {self.seed}, {self.writer}", self.evidence]
        if self.result:
            lines.insert(1, _described(self.result.equations[0]))
        return "\n  ".join(lines)


def _described(claim):
    sign = f"∝ (in {', '.join(map(str, claim.in_))})" if claim.in_ else "="
    return f"{claim.lhs} {sign} {claim.rhs}, given {list(claim.given)}"


def consequences(attempt):
    """All that must be true if the rules are right."""
    result = attempt.result
    if rules.accepts(result):
        claim = result.equations[0]
        yield claim
        # Two sides that are both undefined do not differ, but a statement promises a value.
        yield replace(claim, lhs=0 * claim.lhs, rhs=zeros(*shape(claim.lhs)), in_=())
        for chain in result.chains:
            for note in chain.notes:
                yield replace(chain.claim, lhs=indicator(note.term), rhs=ONE, in_=())
        if attempt.meaning:
            yield attempt.meaning.equations[0]
    yield from rules.accepted_steps(result)


def trial(seed, writers=WRITERS, wanted=lambda result: True):
    """One attempt and its fate. Evaluation, the slow part, is spent only on a result that is `wanted`."""
    draw = Draw(seed)
    write = draw.choice(writers)
    found = Trial(seed, write.__name__, "not written")
    try:
        with budget(WORK):
            try:
                attempt = write(draw)
                found.result = attempt.result
                _ = attempt.result.chains
            except (TypeError, ValueError, Unproved):
                return found
            if not wanted(attempt.result):
                return replace(found, fate="not wanted")
            claims = list(dict.fromkeys(consequences(attempt)))
    except OutOfWork:
        return replace(found, fate="too long")
    except Exception:
        return replace(found, fate="crashed", evidence=traceback.format_exc(-3))
    outcomes = []
    for claim in claims:
        opinion = opinion_on(claim, SECOND_OPINION)
        if opinion.outcome == "differ":
            return replace(found, fate="false", evidence=f"{_described(claim)}. {opinion.counterexample}")
        outcomes.append(opinion.outcome)
    if not rules.accepts(attempt.result):
        return replace(found, fate="rejected")
    return replace(found, fate="true" if "agree" in outcomes else "not evaluated")


def main(count=10_000, seed=0):
    fates = Counter()
    for each in map(trial, range(seed, seed + count)):
        fates[each.fate] += 1
        if each.fate in FAULTS:
            print(each, flush=True)
    print(dict(fates))
    return any(fates[fate] for fate in FAULTS)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
