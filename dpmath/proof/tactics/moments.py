"""An integral as an expectation under a named density, and that in terms of the law's known moments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from dpmath.proof.kernel.algebra.matrices import Letter, Matrix, Word, word_term
from dpmath.proof.kernel.algebra.polynomials import UNIT
from dpmath.proof.kernel.algebra.ratios import Ratio
from dpmath.proof.kernel.algebra.scalars import SCALAR_ONE, Scalar
from dpmath.proof.kernel.equality import equal
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.rewriting import rewritings
from dpmath.proof.tactics.citations import Fact, linearity, rules_of
from dpmath.proof.tactics.densities import Kernel, after, densities_like
from dpmath.proof.tactics.desk import Desk, step
from dpmath.proof.tactics.proofs import Step
from dpmath.proof.tactics.tidying import rebound
from dpmath.proof.tactics.writing import product, readable, scaled, signed_sum
from dpmath.proof.terms import INFINITY, ONE, ZERO, Apply, Binder, Symbol, Term, TermLike
from dpmath.proof.terms.constructors import det, log, tr
from dpmath.proof.terms.expectations import LABELS

_NAMES = {
    f"{name.lower()}.density": name for name in ("Gamma", "Beta", "normal", "Student", "Wishart", "Dirichlet")
}


def laws_over(integral: Binder) -> tuple[str, ...]:
    """The laws whose values fill the integral's domain."""
    match integral.domain.op, integral.domain.args:
        case "cone", _:
            return ("wishart.density",)
        case "simplex", _:
            return ("dirichlet.density",)
        case "interval", ends if ends in ((ZERO, ONE), (ZERO, INFINITY)):
            return ("beta.density" if ends[1] == ONE else "gamma.density",)
        case op, ends if ends == (-INFINITY, INFINITY) or (op == "everywhere" and integral.var.sort.shape):
            return ("normal.density", "student.density")
    return ()


def by_a_density(desk: Desk, integral: Term) -> list[Step] | None:
    if not isinstance(integral, Binder) or integral.op != "integral" or not (laws := laws_over(integral)):
        return None
    var, inner, body = desk.ctx.enter(integral)
    inside = desk.within(inner).noting(body)
    form, refusal = inside.ctx.number_or_matrix(body), None
    for kernel in _kernels(inside, var, form):
        for law, density in densities_like(kernel, *laws):
            try:
                place = inside.noting(density)
                moments = _Moments(desk.noting(*density.args[1:]), place, integral, var, law, density)
                line = moments.of(place.ctx.number_or_matrix(body / density))
            except Unproved as reason:
                refusal = refusal or (reason if reason.args else None)
            else:
                return moments.steps(line)
    if refusal:
        raise refusal
    return None


def _kernels(desk: Desk, var: Symbol, form: Scalar | Matrix) -> Iterator[Kernel]:
    """What may be the density in an integrand: all that is plainly of one sign, or all but a polynomial."""
    weights = [form] if isinstance(form, Scalar) else list(form.terms.values())
    parts = [(exponent, coefficient) for weight in weights for exponent, coefficient in weight.terms.items()]
    moving = {Scalar.exp(exponent).split_product(var)[1] for exponent, _ in parts}
    if len(moving) != 1:
        return
    exponential, whole = moving.pop(), Kernel.of(desk, var, Scalar([parts[0]]))
    if len(parts) == 1:
        yield whole
    bottom = Ratio(UNIT)
    for _, coefficient in parts:
        bottom *= Ratio(UNIT, (Ratio(coefficient.bottom) * bottom).top)
    if (rest := Kernel.of(desk, var, exponential * Scalar.of(bottom))) != whole or len(parts) > 1:
        yield rest


@dataclass
class _Moments:
    """Writes a polynomial's expectation under one density, and collects the results for its parts."""

    outside: Desk
    desk: Desk
    integral: Binder
    var: Symbol
    law: str
    density: Apply
    facts: dict[Term, Fact] = field(default_factory=dict)
    took_out_a_sum: bool = False

    def steps(self, line: Term) -> list[Step]:
        name, rest = (
            _NAMES[self.law],
            "a constant" if self._only_mass and line.op != "add" else "a simple function",
        )
        why = f"The integrand is a {name} density times {rest}."
        # Algebra takes out a constant by itself only if that is a number other than zero.
        plain = equal(self.outside.noting(line).ctx, self.integral, line, splits=0)
        steps = [step(line, why if plain else f"{why} Integrate term by term.", () if plain else linearity)]
        if self.facts:
            desk, cited = self.outside.noting(line), list(self.facts.values())
            failures: list[Unproved] = []
            known = rewritings(desk.ctx, line, rules_of(cited), failures)[0]
            if known == line:
                raise failures[0] if failures else Unproved()
            why = "A density integrates to 1." if self._only_mass else f"The {name} law's moments are known."
            steps.append(step(desk.noting(known).tidy(known), why, cited))
        return steps

    @property
    def _only_mass(self) -> bool:
        return list(self.facts) == [ONE]

    def mean(self, value: Term, id: str | None = None, **values: TermLike) -> Term:
        """The expectation of a value, which the result of this id gives."""
        integral = rebound(self.integral, self.var, self.density if value == ONE else value * self.density)
        if id is not None:
            parameters = self.density.definition.values(self.density.args)
            named = {symbol.name: each for symbol, each in parameters.items()} | values
            fact = self.desk.library[id].at()
            wanted = {symbol.name for symbol in fact.premise.claim.symbols}
            self.facts[value] = replace(
                fact.at(**{name: named[name] for name in wanted & named.keys()}), target=integral
            )
        return integral if value == ONE else LABELS["E"](integral)

    def of(self, rest: Scalar | Matrix) -> Term:
        """The expectation of what multiplies the density."""
        var, ctx = self.var, self.desk.ctx
        centre = self._centre
        if centre is not None:  # in powers of the distance from the centre
            rest = ctx.number_or_matrix(rest.term.subs({var: var + centre}))
        words = {(): rest} if isinstance(rest, Scalar) else rest.terms
        grouped: dict[Term, Scalar] = {}
        for word, weights in words.items():
            for piece, weight in weights.split_sum(var).items():
                shape = None if isinstance(rest, Scalar) else rest.shape
                mean = (
                    self._of_vectors(word, piece, shape)
                    if var.sort.shape
                    else self._of_numbers(word, piece, shape)
                )
                grouped[mean] = grouped.get(mean, Scalar()) + weight
        if not self.facts and len(grouped) == 1 and not self.took_out_a_sum:
            raise Unproved()
        return (
            signed_sum(scaled(self.outside.tidy(weight.term), mean) for mean, weight in grouped.items())
            if grouped
            else 0 * self.integral.body
        )

    @property
    def _centre(self) -> Term | None:
        return {"normal.density": self.density.args[1], "student.density": self.density.args[-2]}.get(
            self.law
        )

    def _constant(self, word: Word, shape: tuple[Term, ...] | None) -> Term:
        return ONE if shape is None else readable(self.desk.ctx, Matrix(shape, [(word, SCALAR_ONE)]).term)

    def _mass(self) -> Term:
        prefix = self.law.partition(".")[0]
        return self.mean(ONE, f"{prefix}.normalised", nu=self.density.args[1])

    def _of_numbers(self, word: Word, piece: Scalar, shape: tuple[Term, ...] | None) -> Term:
        if any(letter.depends_on(self.var) for letter in word):
            raise Unproved()
        return product([self._of_a_function(piece), self._constant(word, shape)])

    def _of_a_function(self, piece: Scalar) -> Term:
        var, ctx, centre = self.var, self.desk.ctx, self._centre
        if piece == SCALAR_ONE:
            return self._mass()
        if centre is not None:
            power = _whole_power(self.desk, piece, var)
            distance, (*_, spread) = self.desk.tidy(var - centre), self.density.args
            if power is not None:
                id = "gaussian.moments" if self.law == "normal.density" else "student.moments"
                return self.mean(
                    distance**power if power > 1 else distance, id, n=power, v=spread, nu=self.density.args[1]
                )
            bracket = log(1 + distance**2 / (self.density.args[1] * spread))
            if self.law == "student.density" and piece.ratio.top.atom is not None:
                rest = ctx.scalar(bracket.subs({var: var + centre})) - piece
                if not rest.depends_on(var):
                    mean = self.mean(bracket, "student.log_mean", v=spread, nu=self.density.args[1])
                    return (
                        signed_sum([mean, scaled(self.desk.tidy(-rest.term), self._mass())]) if rest else mean
                    )
            raise Unproved()
        value = readable(ctx, piece.term)
        if self.law == "dirichlet.density":
            return self._of_weights(value)
        table = {log(var): "log_mean", **({log(1 - var): "log_rest"} if self.law == "beta.density" else {})}
        for function, name in table.items():
            if ctx.scalar(function) == piece:
                return self.mean(function, f"{self.law.partition('.')[0]}.{name}")
        if self.law == "gamma.density" and (power := _whole_power(self.desk, piece, var)):
            return self.mean(value, "gamma.moments", q=power)
        if self.law == "beta.density" and (power := _whole_power(self.desk, piece, var)):
            return self.mean(value, "beta.moments", p=power, q=0)
        return self.mean(value)

    def _of_weights(self, value: Term) -> Term:
        def cell(term: Term) -> Term | None:
            return term.args[1] if term.op == "call" and term.args[0] == self.var else None

        match value.op, [cell(arg) for arg in value.args]:
            case "call", _ if (j := cell(value)) is not None:
                return self.mean(value, "dirichlet.mean", j=j)
            case "log", [j] if j is not None:
                return self.mean(value, "dirichlet.log_mean", j=j)
            case "pow", [j, None] if j is not None:
                return self.mean(value, "dirichlet.power", j=j, t=value.args[1])
            case "mul", [j, k] if j is not None and k is not None:
                return self.mean(value, "dirichlet.product_moment", j=j, k=k)
        if isinstance(value, Binder) and value.op == "sum":
            self.took_out_a_sum = True
            index, inner, body = self.desk.ctx.enter(value)
            weight, moving = inner.scalar(body).split_product(self.var)
            inside = product([readable(inner, weight.term), self.mean(readable(inner, moving.term))])
            return rebound(value, index, inside)
        raise Unproved()

    def _of_vectors(self, word: Word, piece: Scalar, shape: tuple[Term, ...] | None) -> Term:
        """For a vector or a matrix variable. It may stand in the word, and in the piece's traces."""
        var, ctx, centre = self.var, self.desk.ctx, self._centre
        places = [place for place, letter in enumerate(word) if letter.depends_on(var)]
        if piece == SCALAR_ONE and not places:
            return product([self._mass(), self._constant(word, shape)])
        own = ctx.matrix(var).words[0]
        if any(word[place].atom != own[0].atom for place in places):
            raise Unproved()
        if centre is None and not places and piece == ctx.scalar(log(det(var))):
            return product([self.mean(log(det(var)), "wishart.log_mean"), self._constant(word, shape)])
        if centre is not None and not places and (inside := after((*own, own[0].T), piece.ratio, var)):
            return product([tr(self._scatter() * self._written(inside)), self._constant(word, shape)])
        constant, factors = piece.ratio.factors()
        found = [after(own, Ratio(factor), var) for factor, power in factors for _ in range(power)]
        rows = [self._written(each) for each in found if each is not None]
        if (
            piece != Scalar.of(piece.ratio)
            or constant != 1
            or len(rows) < len(factors)
            or len(rows) < len(found)
        ):
            raise Unproved()
        before, behind = (
            self._word(part)
            for part in ((word[: places[0]], word[places[-1] + 1 :]) if places else (word, ()))
        )
        before = before if places else self._constant(word, shape)
        flipped = bool(places) and word[places[0]].flipped
        match len(places), rows:
            case 0, [row]:
                return product([tr(row * self._first_moment()), before])
            case 1, []:
                return product([before, self._first_moment().T if flipped else self._first_moment(), behind])
            case 0, [first, second] if centre is not None:
                return product([first * self._scatter() * self.desk.tidy(second.T), before])
            case 1, [row] if centre is not None:
                return product(
                    [
                        before,
                        row * self._scatter() if flipped else self._scatter() * self.desk.tidy(row.T),
                        behind,
                    ]
                )
            case 2, [] if centre is not None and places[1] == places[0] + 1:
                return product([before, self._scatter(), behind])
        raise Unproved()

    def _first_moment(self) -> Term:
        if self._centre is None:
            return self.mean(self.var, "wishart.mean")
        return self._about_the_centre(self.var - self._centre, "deviation")

    def _scatter(self) -> Term:
        distance = self.var - self.density.args[-2]
        return self._about_the_centre(distance * distance.T, "scatter")

    def _about_the_centre(self, value: Term, name: str) -> Term:
        prefix = "gaussian" if self.law == "normal.density" else "student"
        return self.mean(value, f"{prefix}.{name}", nu=self.density.args[1])

    def _written(self, matrix: Matrix) -> Term:
        return readable(self.desk.ctx, matrix.term)

    def _word(self, word: tuple[Letter, ...]) -> Term:
        return readable(self.desk.ctx, word_term(word)) if word else ONE


def _whole_power(desk: Desk, piece: Scalar, var: Symbol) -> int | None:
    return next((power for power in range(1, 13) if piece == desk.ctx.scalar(var**power)), None)


def by_components(desk: Desk, integral: Term) -> list[Step] | None:
    """An integral of a mixture as the sum of its components' integrals."""
    return term_by_term(desk, integral, finely=False)


def term_by_term(desk: Desk, integral: Term, finely: bool = True) -> list[Step] | None:
    """An integral of a sum as the sum of integrals, for when no one density serves all its terms."""
    if not isinstance(integral, Binder) or integral.op != "integral" or not integral.sort.is_scalar:
        return None
    var, inner, body = desk.ctx.enter(integral)
    inside = desk.within(inner).noting(body)
    pieces: dict[Scalar, Scalar] = {}
    for exponent, coefficient in inside.ctx.scalar(body).terms.items():
        fixed, moving = (Scalar.exp(exponent) * Scalar.of(Ratio(UNIT, coefficient.bottom))).split_product(var)
        top = Scalar.of(Ratio(coefficient.top))
        for piece, weight in top.split_sum(var).items() if finely else [top.split_product(var)[::-1]]:
            pieces[piece * moving] = pieces.get(piece * moving, Scalar()) + weight * fixed
    if len(pieces) < 2:
        return None
    parts = (
        scaled(desk.tidy(weight.term), rebound(integral, var, readable(inside.ctx, piece.term)))
        for piece, weight in pieces.items()
    )
    return [step(signed_sum(parts), "Integrate term by term.", linearity)]
