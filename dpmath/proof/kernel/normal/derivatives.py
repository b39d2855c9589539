"""Derivatives of terms that are smooth wherever they are defined.

Each operator's differential is a sum of L · d(argument) · R. A slope follows these outwards from the
variable, and a gradient follows their transposes inwards.
"""

from dpmath.proof.kernel.algebra.matrices import Matrix
from dpmath.proof.kernel.algebra.scalars import Scalar
from dpmath.proof.kernel.conditions.stated import is_symmetric
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import is_infinite
from dpmath.proof.kernel.normal.blocks import pickers, placements
from dpmath.proof.terms import INTEGER, ONE, REAL, ZERO, Apply, Binder, Symbol, Term, add, shape
from dpmath.proof.terms.clock import tick
from dpmath.proof.terms.constructors import SYMMETRIC, Eq, cases, digamma, identity, indicator, log, tr, zeros
from dpmath.proof.terms.definitions import Abbreviation, unfolded
from dpmath.proof.terms.substitution import body_at


def derivative(ctx: Context, binder: Binder) -> Scalar | Matrix:
    (point,) = binder.domain.args
    if point.sort.shape and not binder.domain.label and is_symmetric(ctx, point):
        raise Unproved("it was not said whether", point, "stays symmetric as it varies")
    return ctx.number_or_matrix(worked_out(binder))


def worked_out(binder: Binder) -> Term:
    """A term that has the derivative's value wherever it has a value."""
    var, chain = binder.var, _ChainRule(binder.var, binder.domain.label == SYMMETRIC)
    if var.sort != REAL and not var.sort.shape:
        raise Unproved("no rule differentiates by", var, "since it is not a real variable")
    found = chain.of(binder.body, ONE if var.sort.shape else None)
    found = (found + found.T) / 2 if chain.symmetric else found
    return ((1 + _zero(var) + _zero(binder.body)) * found).subs({var: binder.domain.args[0]})


def _zero(term: Term) -> Term:
    """The number 0, where the term has a value."""
    return 0 * term if term.sort.is_scalar else tr(0 * term * term.T)


def _product(left: Term, middle: Term, right: Term, like: Term) -> Term:
    """L · M · R, or its trace where a number is wanted."""
    product = middle if left == ONE else left * middle
    product = product if right == ONE else product * right
    return tr(product) if like.sort.is_scalar else product


def _differential(term: Term, var: Symbol) -> list[tuple[Term, Term, Term]]:
    """Each (L, argument, R). It has a value only where the operator is smooth."""
    match term.op, term.args:
        case "add", parts:
            return [(ONE, part, ONE) for part in parts]
        case "neg", [u]:
            return [(-ONE, u, ONE)]
        case "mul", [u, v]:
            return [(ONE, u, v), (u, v, ONE)]
        case "div", [u, v]:
            return [(1 / v, u, ONE), (-u / v**2, v, ONE)]
        case "pow", [u, v] if u.sort.shape and 1 <= abs(v.label) <= 16:
            return [(ONE, u.inv**-v.label if v.label < 0 else u if v == ONE else u * u ** (v.label - 1), ONE)]
        case "pow", [u, v] if u.sort.is_scalar and v.sort == INTEGER and var not in v.free:
            return [(cases((v < 0) | (v > 0), v * u ** (v - 1), 0), u, ONE)]
        case "pow", [u, v] if u.sort.is_scalar:
            return [(term * (v / u + 0 * log(u)), u, ONE), (term * log(u), v, ONE)]
        case "exp" | "log" | "gamma", [u]:
            return [({"exp": term, "log": 1 / u, "gamma": term * digamma(u)}[term.op], u, ONE)]
        case "trace", [u]:
            return [(identity(shape(u)[0]), u, ONE)]
        case "inverse", [u]:
            return [(-term, u, term)]
        case "det", [u]:
            return [(term * u.inv, u, ONE)]
        case "entry", [u, row, column] if var not in row.free | column.free:
            return [(pickers(term)[0], u, pickers(term)[1])]
        case "explicit", _:
            return placements(term)
    raise Unproved("no rule differentiates", term)


class _ChainRule:
    def __init__(self, var: Symbol, symmetric: bool) -> None:
        self.var, self.symmetric = var, symmetric

    def of(self, term: Term, weight: Term | None) -> Term:
        """With no weight, the term's slope. With a weight W, the G for which tr(Wᵀ d term) = tr(Gᵀ d var).

        Where it and the term have values, the term is smooth on a neighbourhood.
        """
        tick()
        var = self.var
        if not (term.sort.is_scalar or term.sort.shape):
            raise Unproved("no rule differentiates", term)
        if var not in term.free:
            return zeros(*shape(term if weight is None else var))
        if term == var:
            return weight or ONE
        if isinstance(term, Binder):
            return self._of_binder(term, weight)
        if isinstance(term, Apply):
            return self._of_call(term, weight)
        if term.op == "cases" and var not in term.args[0].free:
            return cases(term.args[0], *(self.of(branch, weight) for branch in term.args[1:]))
        if term.op == "transpose":
            return self.of(term.args[0], None).T if weight is None else self.of(term.args[0], weight.T)
        moving = [(left, arg, right) for left, arg, right in _differential(term, var) if var in arg.free]
        if not moving:
            raise Unproved("no rule differentiates", term)
        if weight is None:
            return add(*(_product(left, self.of(arg, None), right, term) for left, arg, right in moving))
        return add(*(self.of(arg, _product(left.T, weight, right.T, arg)) for left, arg, right in moving))

    def _of_call(self, call: Apply, weight: Term | None) -> Term:
        edges = [each for each in call.definition.conditions(call.args) if self.var in each.free]
        is_open = all(each.op in ("<", ">", "positive_definite") for each in edges)
        if not (isinstance(call.definition, Abbreviation) and is_open):
            raise Unproved("no rule differentiates", call)
        smooth = [arg for each in (*edges, call) for arg in each.args if self.var in arg.free]
        needed = [_zero(self.of(arg, weight and arg)) for arg in smooth if arg.op != "lambda"]
        needed += [self._if_symmetric(each.args[0]) for each in edges if each.op == "positive_definite"]
        return add(ONE, *needed) * self.of(unfolded(call.definition, call.args), weight)

    def _if_symmetric(self, term: Term) -> Term:
        """The number 0, which has a value only if the term stays symmetric as the variable moves."""
        if term.sort.is_scalar:
            return ZERO
        if self.var not in term.free or (term == self.var and self.symmetric):
            return 0 / indicator(Eq(term, term.T))
        match term.op, term.args:
            case "mul", [u, v] if u == v.T or v == u.T:
                return ZERO
            case "mul", [u, v] if u.op == "mul" and (u.args[0] == v.T or v == u.args[0].T):
                return self._if_symmetric(u.args[1])
            case op, args if op in ("add", "neg", "div", "inverse", "transpose") or (
                op == "mul" and any(arg.sort.is_scalar for arg in args)
            ):
                return add(*map(self._if_symmetric, args))
        raise Unproved(term, "was not shown to stay symmetric")

    def _of_binder(self, binder: Binder, weight: Term | None) -> Term:
        if binder.op == "derivative":
            return self.of(worked_out(binder), weight)
        domain, index = binder.domain, binder.var
        if binder.op not in ("sum", "product") or is_infinite(domain) or self.var in domain.free:
            raise Unproved("no rule differentiates", binder)
        # The weight goes under the sum, so the index takes a name that is not in use.
        used = [each.serial for each in binder.body.free | (weight or ONE).free if each != index]
        if index in (weight or ONE).free:
            index = Symbol(index.name, index.sort, index.tex, serial=max([*used, index.serial]) + 1)
        body = body_at(binder, index)
        if binder.op == "sum":
            return Binder("sum", index, domain, self.of(body, weight))
        return binder * Binder("sum", index, domain, self.of(body, weight) / body)
