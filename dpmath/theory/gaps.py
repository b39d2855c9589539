"""Missing values: the law of a row's gaps, given the rest of it."""

from dpmath.proof import Abbreviation, Proof, define, result
from dpmath.proof.terms.constructors import exp, integer, is_positive_definite
from dpmath.theory import adapters
from dpmath.theory.axioms import quad
from dpmath.theory.gaussian import normal
from dpmath.theory.normal_wishart_predictive import student_t
from dpmath.theory.symbols import Lam, d, matrix, mu, vector
from dpmath.theory.symbols import a as freedom
from dpmath.theory.symbols import x_new as x

# The row is x + Eu: x has zeros in its m gaps, u holds the missing values, and E puts them in their places.
m = integer("m", at_least=1)
E, u = matrix("E", columns=m), vector("u", size=m)
P = E.T * Lam * E
_distinct = [m <= d, is_positive_definite(P)]
_proper = [is_positive_definite(Lam), *_distinct]

likeliest = Abbreviation(
    "u_hat",
    (x, mu, Lam, E),
    P.inv * E.T * Lam * (mu - x),
    tex=r"\hat{u}(#1, #2, #3, #4)",
    short=r"\hat{u}",
    domain=_proper,
)
u_hat = likeliest(x, mu, Lam, E)
least_distance = Abbreviation(
    "least_distance",
    (x, mu, Lam, E),
    quad(x + E * u_hat - mu, Lam),
    tex=r"\rho(#1, #2, #3, #4)",
    short=r"\rho",
    domain=_proper,
)
rho = least_distance(x, mu, Lam, E)

_more = freedom + d - m
_student = student_t(u, _more, u_hat, (freedom + rho) / _more * P.inv)
normal_law = Abbreviation(
    "normal_gaps",
    (u, x, mu, Lam, E),
    normal(u, u_hat, P.inv),
    tex=r"q(#1 \mid #2, #3, #4, #5)",
    short="q(u)",
    domain=_proper,
)
student_law = Abbreviation(
    "student_gaps",
    (u, x, freedom, mu, Lam, E),
    _student,
    tex=r"q_{#3}(#1 \mid #2, #4, #5, #6)",
    short="q_a(u)",
    domain=[freedom > 0, *_proper],
)

likeliest_values = define(
    "gaps.mode",
    likeliest,
    title="The likeliest missing values",
    text=r"The row is $x + Eu$, where $x$ has zeros in its $m$ gaps and the columns of $E$ point at them. "
    r"So $E^\top \Lambda E$ is the gaps' block of the precision matrix.",
)
distance_of_the_seen = define(
    "gaps.distance",
    least_distance,
    title="How far the seen values are from the centre",
    text="The squared distance of the row, when its gaps hold the likeliest values.",
)
drawn_normal = define(
    "gaps.normal_law",
    normal_law,
    title="What the gaps are drawn from, with known covariance",
    code={"dpmath.samplers.compiled.probes.log_density_of_gaps": adapters.normal_gaps},
)
drawn_student = define(
    "gaps.student_law",
    student_law,
    title="What the gaps are drawn from",
    code={"dpmath.samplers.compiled.probes.log_density_of_gaps": adapters.student_gaps},
)


@result(
    "gaps.square",
    quad(x + E * u - mu, Lam),
    quad(u - u_hat, P) + rho,
    given=_distinct,
    title="Completing the square in the missing values",
)
def square(proof: Proof) -> None:
    r"""The row's squared distance is one square about $\hat{u}$, plus a part that the gaps cannot change."""
    nearest = x + E * u_hat - mu
    proof.step(quad(E * (u - u_hat) + nearest, Lam), why=r"Add and subtract $E\hat{u}$.")
    proof.step(
        quad(u - u_hat, P) + 2 * (u - u_hat).T * (P * u_hat - E.T * Lam * (mu - x)) + rho,
        by=least_distance,
        why=r"Multiply out. The two cross terms are equal because $\Lambda$ is symmetric.",
    )
    proof.qed(by=likeliest, why=r"$\hat{u}$ was chosen to make the middle term vanish.")


@result(
    "gaps.normal",
    normal(x + E * u, mu, Lam.inv),
    normal_law(u, x, mu, Lam, E),
    given=_distinct,
    in_=u,
    title="The gaps in a normal row",
)
def normal_gaps(proof: Proof) -> None:
    """Given the seen values, the missing ones are normal, and their precision is their block of the row's."""
    proof.proportional(exp(-quad(x + E * u - mu, Lam) / 2), in_=u, by=normal, why="Drop the constant.")
    proof.step(exp(-(quad(u - u_hat, P) + rho) / 2), by=square, why="Complete the square.")
    proof.proportional(exp(-quad(u - u_hat, P) / 2), in_=u, why=r"$\rho$ is free of $u$.")
    proof.proportional(normal(u, u_hat, P.inv), in_=u, by=normal, why="This is a normal density's kernel.")
    proof.qed(by=normal_law, why="That is the law which was named above.")


@result(
    "gaps.student",
    student_t(x + E * u, freedom, mu, Lam.inv),
    student_law(u, x, freedom, mu, Lam, E),
    given=_distinct,
    in_=u,
    title="The gaps in a Student's t row",
)
def student_gaps(proof: Proof) -> None:
    """They are Student's t again. Each seen value adds a degree of freedom, and distant ones widen it."""
    power = -(freedom + d) / 2
    proof.proportional(
        (1 + quad(x + E * u - mu, Lam) / freedom) ** power, in_=u, by=student_t, why="Drop the constant."
    )
    proof.step((1 + (quad(u - u_hat, P) + rho) / freedom) ** power, by=square, why="Complete the square.")
    proof.proportional(
        (1 + quad(u - u_hat, P) / (freedom + rho)) ** power,
        in_=u,
        why=r"Take out the factor $1 + \rho/a$, which is free of $u$.",
    )
    proof.proportional(
        _student,
        in_=u,
        by=student_t,
        why="In $m$ dimensions, this power belongs to $a + d - m$ degrees of freedom.",
    )
    proof.qed(by=student_law, why="That is the law which was named above.")
