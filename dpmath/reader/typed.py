"""LaTeX that is given to `check`, `derive` or a `Derivation`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dpmath.proof.kernel.claims import Claim
from dpmath.proof.readers.tex.chains import STEPS, Chain
from dpmath.proof.readers.tex.nodes import BINDERS, Node, number
from dpmath.proof.readers.tex.readings import Reading
from dpmath.proof.readers.tex.syntax import parse
from dpmath.proof.readers.tex.tokens import Unreadable
from dpmath.proof.terms import REAL, Symbol, Term
from dpmath.proof.typeset.names import tex_symbol
from dpmath.proof.verdict import Status, Verdict
from dpmath.reader.givens import conditions_in, take_as_given
from dpmath.reader.interpreting import DEFINITE, Interpretation
from dpmath.reader.notations import notation_of, values_in
from dpmath.reader.premises.search import MOST_OFFERED, Premises
from dpmath.reader.questions import Question, Setting
from dpmath.reader.strings import DELIMITERS, chains_of
from dpmath.reader.weighing import Decide, verdict_under, weigh

Typed = str | Term
POSITIVE = "its conditions were supplied, and it is false without them"
IF_DEFINITE = "its matrices are general, and it would hold if they were symmetric and positive definite"
AS_NUMBERS = "its capital letters are read as numbers, not as matrices"
_MATRIX_NAMES = set("ABCDMPQSUVW")


def equation_in(text: str) -> tuple[str, str, bool, list[str]]:
    """The two sides of one equation, whether its sign is ∝, and the conditions that follow it."""
    text = DELIMITERS.sub("", text)
    first, *others = chains_of(text) or [Chain()]
    if [sign.text for sign in first.signs] not in (["="], [r"\propto"]):
        raise ValueError(
            f"Give two sides, or one equation with one = or ∝, not {text!r}. For more steps use dp.proofread"
        )
    (sign,) = first.signs
    if not (others and first.sides[1]):
        return text[: sign.start], text[sign.end :], sign.text != "=", []
    if any(each.text in STEPS for chain in others for each in chain.signs):
        raise ValueError(f"{text!r} has several equations. Put what is known in given, or use dp.proofread")
    end = first.sides[1][-1].end
    return text[: sign.start], text[sign.end : end], sign.text != "=", [text[end:]]


def question_about(
    lines: Sequence[Typed], given: Sequence[Typed], in_: Sequence[Typed] | None = None
) -> Question:
    """About the last two lines, or the only one. Earlier lines show how the symbols are used."""
    terms = [each for each in (*lines, *given, *(in_ or ())) if isinstance(each, Term)]
    stand_ins = {each: Node("verbatim", text=str(place)) for place, each in enumerate(terms)}
    trees = [stand_ins[line] if isinstance(line, Term) else _tree(line) for line in lines]
    texts = [each for each in given if isinstance(each, str)]
    setting = Setting([trees], [condition for text in texts for condition in conditions_in(text)])
    take_as_given(texts, setting)
    if terms:
        setting.adopt(notation_of(terms))
    setting.fixed = {node: term for term, node in stand_ins.items()} | values_in(setting.notation)
    setting.given = [each for each in given if isinstance(each, Term)]
    setting.learn()
    variables = [setting.scoped(_tree(each if isinstance(each, str) else _tex(each))) for each in in_ or ()]
    named = tuple(symbol for each in variables for symbol in each.symbols)
    return Question(setting, trees[-2:][0], trees[-1], in_ is not None, named)


def verdict_on_question(question: Question, decide: Decide) -> Verdict:
    """Under the widest conditions with which it holds, or else as it is most likely meant."""
    found = weigh(_with_premises(question), decide)
    if not found.tried:
        raise found.obstacle or Unreadable("it has no reading")
    one = found.held or min(found.tried, key=_unlikeliness)
    verdict = found.verdict if found.held else verdict_under(one, one.claim(), decide)
    assert verdict is not None
    if found.held and one.positive:
        wide = verdict_under(one, one.claim(narrow=False), decide)
        if wide.status == Status.REFUTED and DEFINITE in one.reading.remarks and not one.has_limits:
            # A page may say in words that A is symmetric. Here nothing does, and the lack is the slip.
            remarks = [IF_DEFINITE if each == DEFINITE else each for each in one.reading.remarks]
            return _as_read(replace(wide, find_repair=None), one, remarks)
        one.reading.remark(POSITIVE if wide.status == Status.REFUTED else "")
        verdict = wide if wide.meets(verdict.status) else verdict
    capitals = {node.text for symbol, node in one.meaning.made.items() if symbol.sort == REAL} & _MATRIX_NAMES
    one.reading.remark(AS_NUMBERS if found.held and len(capitals) > 1 else "")
    return _as_read(verdict, one, one.reading.remarks)


def _unlikeliness(one: Interpretation) -> tuple[bool, int, int, float]:
    """Few symbols are best: a counterexample in which x̄ is not the mean of the x_i convinces nobody."""
    return not one.is_transparent, one.liberties, len(one.lhs.free | one.rhs.free), one.rewriting.cost


def _as_read(verdict: Verdict, one: Interpretation, remarks: Iterable[str]) -> Verdict:
    if verdict.status == Status.REFUTED and not (one.is_transparent or _is_about_one_variable(one)):
        unknown = ", ".join(sorted(map(str, one.meaning.opaque))) or "its expectations, limits, sets or i"
        verdict = Verdict(
            Status.UNDECIDED, reason=f"it depends on what is meant by {unknown}", claim=verdict.claim
        )
    return replace(verdict, reading=tuple(remarks))


def _is_about_one_variable(one: Interpretation) -> bool:
    """Then any law of it is a counterexample. With two, the writer may have independence in mind."""
    has_binders = any(part.op in BINDERS for tree in one.sense[:2] for part in tree.parts)
    return len(one.meaning.random) == 1 and not (one.meaning.opaque or has_binders)


def as_likeliest_meant(question: Question, wholly: bool = True) -> Claim:
    """The claim under the first reading. If `wholly`, nothing may stand in for an expectation or a set."""
    if not (one := Interpretation(question, Reading())).meaning.finite or not wholly:
        return one.claim()
    # Beside 0, which has no expectation, the premises write each one out under its given distribution.
    beside_zero = _with_premises(replace(question, right=number(0)))
    for option in range(MOST_OFFERED):
        if not (one := Interpretation(beside_zero, Reading({"premises": option}))).meaning.finite:
            return replace(claim := one.claim(), rhs=claim.lhs)
    raise Unreadable("Give each sum and integral its limits, and each random variable its distribution")


def _with_premises(question: Question) -> Question:
    return replace(question, premises=Premises(question.setting.conventions, laws=question.setting.laws))


def _tree(text: str) -> Node:
    chains = chains_of(text := DELIMITERS.sub("", text).strip().strip("="))
    if len(chains) != 1 or chains[0].signs:
        raise Unreadable(f"{text!r} is not one formula")
    try:
        return parse(chains[0].sides[0])
    except Unreadable as failure:
        where = "" if failure.place is None else f", at {text[failure.place : failure.place + 20]!r}"
        raise Unreadable(f"The LaTeX {text!r} cannot be read: {failure}{where}") from None


def _tex(term: Term) -> str:
    if not isinstance(term, Symbol):
        raise TypeError(f"in_ needs symbols, not {term}")
    return tex_symbol(term)
