"""Special functions mean what mpmath's functions of the same names do."""

import mpmath
import pytest

from dpmath.proof.evaluator import Undefined, evaluate
from dpmath.proof.terms.constructors import special

ONE_ARGUMENT = (
    "sin cot sech asin atanh erfc erfinv ei ci sinc zeta lambertw li floor ceil loggamma harmonic acot"
)
TWO_ARGUMENTS = "besselj bessely besseli besselk polylog expint gammainc zeta beta binomial rf ff psi atan2"
CALLS = [(name, [0.375]) for name in ONE_ARGUMENT.split()]
CALLS += [(name, [3, 0.375]) for name in TWO_ARGUMENTS.split()]
CALLS += [("binomial", [-2.5, 3]), ("binomial", [3, -1]), ("rf", [0.5, -2]), ("ff", [3, 5]), ("euler", [])]
CALLS += [(name, [-2.5]) for name in ("asec", "acsc", "acoth", "acot", "fibonacci")] + [("catalan", [])]
CALLS += [("bell", [5, 0.375]), ("gammainc", [2.5, 0, 3]), ("betainc", [2.5, 0.5, 0.25, 0.75])]


@pytest.mark.parametrize(("name", "args"), CALLS)
def test_values_match_mpmath(name, args):
    with mpmath.workdps(60):
        expected = getattr(mpmath, name)(*args)
        assert mpmath.almosteq(mpmath.mpf(str(evaluate(special(name, *args), {}))), expected, 1e-48)


@pytest.mark.parametrize(("name", "argument"), [("cot", 0), ("asin", 2), ("zeta", 1), ("loggamma", 0)])
def test_outside_the_domain(name, argument):
    with pytest.raises(Undefined):
        evaluate(special(name, argument), {})
