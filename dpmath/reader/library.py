"""What the search may use: the tactics, and the book's results."""

from dataclasses import replace
from functools import cache

from dpmath.proof.tactics import suggestions
from dpmath.proof.tactics.citations import Fact
from dpmath.proof.tactics.search import Search
from dpmath.theory import axioms, results, rising


@cache
def search() -> Search:
    """The search, with every tactic. A new one is listed here."""
    return Search(results, tactics=[], bridges=[], facts=_facts())


def _facts() -> list[Fact]:
    """The book's equations that are about one sum, integral, determinant or function."""
    suggesters = {
        axioms.gamma_integral: suggestions.gamma,
        axioms.beta_integral: suggestions.beta,
        axioms.gaussian_integral: suggestions.gaussian,
        axioms.wishart_integral: suggestions.wishart,
        rising.next_row: suggestions.binomial_row,
    }
    equations = [each for each in results.values() if each.kind in ("result", "axiom") and not each.in_]
    heads = ("sum", "product", "integral", "det", "apply")
    useful = [each for each in equations if each.equations[0].lhs.op in heads and each.required != "checked"]
    standard = [replace(fact.at(), suggest=suggest) for fact, suggest in suggesters.items()]
    return [*standard, *(each.at() for each in useful)]
