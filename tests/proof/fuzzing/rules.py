"""All that the fuzzer asks of the kernel. Nothing here evaluates."""

from contextlib import suppress
from dataclasses import replace

from dpmath.proof import Proof
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.reasoner import assuming
from dpmath.proof.kernel.rewriting import rewritings
from dpmath.proof.tactics.citations import as_citations, rules_of


def outcome(term, given, by):
    """What the cited rules make of a term, or with none its normal form. So their own mistakes get tried."""
    ctx = assuming(*Claim.stating(term, term, given).given)
    if cited := rules_of(as_citations(by)):
        return rewritings(ctx, term, cited, [])[0]
    with suppress(Unproved):
        return ctx.number_or_matrix(term).term
    return term


def accepts(result):
    return result.theorem.holds


def accepted_steps(result):
    """The steps that the rules vouch for. In a proof that fails, only those that rest on nothing false."""
    refused, done = {gap.step for gap in result.theorem.gaps}, 0
    sound = all(each.theorem is None or each.theorem.holds for each in result.proof.cited)
    for chain in result.chains:
        for number, (before, step) in enumerate(zip(chain.lines, chain.steps, strict=False), done + 1):
            if accepts(result) or (sound and number not in refused and not chain.hypotheses and not step.in_):
                yield Claim(before, step.term, chain.given, step.in_)
        done += len(chain.steps)


def needed(result):
    """How an accepted result's proof is split, and the kinds of rule without which it fails."""
    kinds = {type(each.rule) for chain in result.chains for step in chain.steps for each in step.by}
    return {type(result.proof.split), *(kind for kind in kinds if not _holds_without(kind, result))}


def _holds_without(kind, result):
    proof = Proof(result.equations[0])
    result.derive(proof)
    for chain in proof.chains():
        chain.steps = [
            replace(step, by=tuple(each for each in step.by if type(each.rule) is not kind))
            for step in chain.steps
        ]
    return proof.theorem().holds
