"""Derivatives by a real variable, of terms that are smooth wherever they are defined."""

from dpmath.proof.kernel.algebra.matrices import Matrix
from dpmath.proof.kernel.algebra.scalars import Scalar
from dpmath.proof.kernel.context import Context
from dpmath.proof.kernel.failure import Unproved
from dpmath.proof.kernel.logic import is_infinite
from dpmath.proof.terms import INTEGER, ONE, REAL, Apply, Binder, Symbol, Term, add, shape
from dpmath.proof.terms.clock import tick
from dpmath.proof.terms.constructors import Gamma, cases, digamma, log, tr, zeros
from dpmath.proof.terms.definitions import Abbreviation, unfolded
from dpmath.proof.terms.substitution import rebuild


def derivative(ctx: Context, binder: Binder) -> Scalar | Matrix:
    return ctx.number_or_matrix(_worked_out(binder))


def _worked_out(binder: Binder) -> Term:
    """A term that has the derivative's value wherever it has a value."""
    if binder.var.sort != REAL:
        raise Unproved("no rule differentiates by", binder.var, "since it is not a real variable")
    slope = _slope(binder.body, binder.var) + 0 * binder.var * binder.body
    return slope.subs({binder.var: binder.domain.args[0]})


def _slope(term: Term, var: Symbol) -> Term:
    """A term that is defined only at points with a neighbourhood on which `term` has that slope."""
    tick()
    if not (term.sort.is_scalar or term.sort.shape):
        raise Unproved("no rule differentiates", term)
    if var not in term.free:
        return zeros(*shape(term))
    if term == var:
        return ONE
    if isinstance(term, Binder):
        return _slope_of_binder(term, var)
    if isinstance(term, Apply):
        return _slope_of_call(term, var)
    if term.op == "cases" and var not in term.args[0].free:
        return cases(term.args[0], *(_slope(branch, var) for branch in term.args[1:]))
    slopes = [_slope(arg, var) for arg in term.args]
    match term.op, term.args, slopes:
        case "add", _, _:
            return add(*slopes)
        case "neg", _, [du]:
            return -du
        case "mul", [u, v], [du, dv]:
            return du * v + u * dv
        case "div", [u, v], [du, dv]:
            return (du * v - u * dv) / v**2
        case "transpose" | "trace", _, [du]:
            return rebuild(term, (du,))
        case "inverse", _, [du]:
            return -(term * du * term)
        case "det", [u], [du]:
            return term * tr(u.inv * du)
        case "pow", [u, _], _ if u.sort.shape:
            pass
        case "pow", [u, v], [du, _] if v.sort == INTEGER and var not in v.free:
            return cases((v < 0) | (v > 0), v * u ** (v - 1), 0) * du
        case "pow", [u, v], [du, dv]:
            return term * (dv * log(u) + v * du / u)
        case "exp", _, [du]:
            return term * du
        case "log", [u], [du]:
            return du / u
        case "gamma", [u], [du]:
            return Gamma(u) * digamma(u) * du
    raise Unproved("no rule differentiates", term)


def _slope_of_call(call: Apply, var: Symbol) -> Term:
    edges = [each for each in call.definition.conditions(call.args) if var in each.free]
    if not isinstance(call.definition, Abbreviation) or any(each.op not in ("<", ">") for each in edges):
        raise Unproved("no rule differentiates", call)
    smooth = [arg for each in edges for arg in each.args] + [arg for arg in call.args if var in arg.free]
    needed = (_slope(arg, var) for arg in smooth)
    return (1 + 0 * add(ONE, *(tr(du.T * du) for du in needed))) * _slope(
        unfolded(call.definition, call.args), var
    )


def _slope_of_binder(binder: Binder, var: Symbol) -> Term:
    if binder.op == "derivative":
        return _slope(_worked_out(binder), var)
    if binder.op not in ("sum", "product") or is_infinite(binder.domain) or var in binder.domain.free:
        raise Unproved("no rule differentiates", binder)
    slope = _slope(binder.body, var)
    if binder.op == "sum":
        return Binder("sum", binder.var, binder.domain, slope)
    return binder * Binder("sum", binder.var, binder.domain, slope / binder.body)
