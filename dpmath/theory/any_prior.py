"""The sampler's moves under any prior."""

from dpmath.proof import Proof, result, single_out, split_after
from dpmath.proof.terms import INTEGER, PARTITION, REAL, Term
from dpmath.proof.terms.constructors import (
    Always,
    ForAll,
    Gamma,
    Product,
    blocks,
    converges,
    function_sort,
    items,
    join,
    open_block,
    real,
    symbol,
)
from dpmath.proof.terms.functions import AF
from dpmath.theory.mixture import G0, evidence, grown_evidence, p, phi, prior_predictive, x, y
from dpmath.theory.rising import rising_gamma
from dpmath.theory.symbols import c, family, i, j, s

P = symbol("P", function_sort([PARTITION], REAL), "P(#1)")
tables = blocks(s)


def _fit(partition: Term, skip: Term | None = None) -> Term:
    return Product(i, 1, blocks(partition), evidence(partition, i, x, p, G0), skip=skip)


_joined, _opened = join(s, j), open_block(s)
_grown, _alone = grown_evidence(s, j, x, p, G0), prior_predictive(x[items(s) + 1], p, G0)


@result(
    "prior.odds",
    P(_opened) * _fit(_opened) / (P(_joined) * _fit(_joined)),
    P(_opened) / P(_joined) * (_alone * evidence(s, j, x, p, G0) / _grown),
    given=[
        Always(y, Always(phi, p(y, phi) > 0)),
        Always(phi, G0(phi) > 0),
        j >= 1,
        j <= tables,
        P(_joined) > 0,
        ForAll(i, 1, tables, converges(evidence(s, i, x, p, G0))),
        converges(_grown),
        converges(_alone),
    ],
    title="The odds between two seats, under any prior",
)
def prior_odds(proof: Proof) -> None:
    """The prior gives one factor and the data give another, so either can be changed alone."""
    proof.step(
        P(_opened) * _fit(s) * _alone / (P(_joined) * _fit(_joined)),
        by=single_out(tables + 1),
        why="Above the line, the new cluster holds the last item alone.",
    )
    proof.step(
        P(_opened) * _fit(s) * _alone / (P(_joined) * _grown * _fit(s, skip=j)),
        by=single_out(j),
        why="Below the line, cluster $j$ gains that item.",
    )
    proof.qed(by=single_out(j), why="The other clusters' factors cancel.")


sigma = real("sigma", where=lambda sigma: sigma < 1)
_size, V = family("n", of=INTEGER), family("V")
_first, _second = _size[c], _size[c + 1]


def _by_size(size: Term) -> Term:
    return AF(1 - sigma, size - 1)


@result(
    "prior.split",
    V[c + 1]
    * Product(i, 1, c + 1, _by_size(_size[i]))
    / (V[c] * _by_size(_first + _second) * Product(i, 1, c - 1, _by_size(_size[i]))),
    V[c + 1]
    / V[c]
    * (Gamma(_first - sigma) * Gamma(_second - sigma) / (Gamma(1 - sigma) * Gamma(_first + _second - sigma))),
    given=[ForAll(i, 1, c + 1, _size[i] >= 1), V[c] > 0],
    title="The prior odds of a split, with a discount",
)
def prior_split(proof: Proof) -> None:
    r"""For any prior that is a factor $V_c$ for the number of blocks times a rising factorial for each block.
    The Pitman–Yor formula has that form, and so has a finite mixture's, with $\sigma = -\gamma$.
    """
    proof.step(
        V[c + 1] / V[c] * (_by_size(_first) * _by_size(_second) / _by_size(_first + _second)),
        by=split_after(c - 1),
        why="The factors of the first $c - 1$ blocks cancel.",
    )
    proof.qed(by=rising_gamma, why="Write each rising factorial with Gamma functions.")
