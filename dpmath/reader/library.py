"""What the search may use: the tactics, and the book's results."""

from dataclasses import replace
from functools import cache

from dpmath.proof.tactics import (
    equations,
    generalising,
    gradients,
    logarithms,
    moments,
    shifts,
    substitutions,
    suggestions,
)
from dpmath.proof.tactics.citations import Fact
from dpmath.proof.tactics.desk import Tactic
from dpmath.proof.tactics.search import Search
from dpmath.proof.tactics.sums import counts, power_series, ranges, recurrences, telescoping
from dpmath.proof.terms.expectations import is_labelled
from dpmath.theory import expansions, results, rising, series

_KNOWN_TO_TACTICS = ("finite_sums", "series", "poisson", "binomial", "multinomial", "matrices")


@cache
def search() -> Search:
    """The search, with every tactic. A new one is listed here."""
    tactics: list[Tactic] = [
        substitutions.by_cutting,
        substitutions.over_a_finite_interval,
        moments.by_a_density,
        moments.by_components,
        substitutions.by_substitution,
        moments.term_by_term,
        ranges.by_cutting,
        power_series.by_a_known_series,
        telescoping.sum_by_telescoping,
        telescoping.with_its_factor,
        telescoping.product_by_telescoping,
        telescoping.by_its_definition,
        recurrences.by_a_recurrence,
        ranges.term_by_term,
        ranges.by_plain_sums,
        counts.by_the_multinomial_theorem,
        shifts.cancel_shifted,
        gradients.differentiate,
    ]
    return Search(
        results,
        tactics,
        bridges=[
            equations.between,
            logarithms.between,
            recurrences.by_falling_factorials,
            recurrences.to_a_given_answer,
            generalising.between,
        ],
        facts=_facts(),
    )


def _facts() -> list[Fact]:
    """The book's equations that are about one sum, integral, determinant or function."""
    equations = [each for each in results.values() if each.kind in ("result", "axiom") and not each.in_]
    heads = ("sum", "product", "integral", "det", "apply")
    useful = [each for each in equations if each.equations[0].lhs.op in heads and each.required != "checked"]
    useful = [each for each in useful if not is_labelled(each.equations[0].lhs)]  # the tactics know these
    useful = [each for each in useful if not each.module.endswith(_KNOWN_TO_TACTICS)]
    useful += [series.gamma_half]
    return [
        replace(rising.next_row.at(), suggest=suggestions.binomial_row),
        expansions.stirling1_row.at(alpha=1),
        *(each.at() for each in useful),
    ]
