"""A result as the book shows it: statement, status, conditions, derivation, and what it rests on."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from ..proof import display
from ..theory import results
from .book import Book
from .sources import NARROW, WIDE
from .verification import Outcome

if TYPE_CHECKING:
    from .code_pages import Location

LONG_DERIVATION = 12


def for_web(book: Book, name: str, links: dict[str, list["Location"]], unfolded: bool, at_home: bool) -> str:
    """The card in MyST. The one ``at_home`` is where references to the result lead."""
    outcome = book.outcomes[name]
    facts = _facts(outcome) + [
        f"**{heading}** " + ", ".join(f'<a href="{place.url}">{place.name}</a>' for place in places)
        for heading, places in links.items()
        if places
    ]
    parts = [
        _div("card-head", _heading(book, outcome)),
        _div("card-assumes", assumptions(outcome)),
        at_both_widths(partial(_statement, name)),
        _div("card-conditions", _remarks(name)),
        _fold_steps(name, at_both_widths(partial(_steps, name)), unfolded),
        _div("card-facts", "\n\n".join(facts)),
    ]
    anchor = f"```{{result}} {name}\n```\n\n" if at_home else ""
    return f"{anchor}````{{div}} result-card {shown_status(outcome)}\n\n{_join(parts)}\n\n````"


def for_notebook(book: Book, name: str, unfolded: bool) -> str:
    """The card in plain Markdown, but for its roles."""
    outcome = book.outcomes[name]
    code = ["**Code** " + ", ".join(f"`{path}`" for path in outcome.code)] if outcome.code else []
    parts = [
        _heading(book, outcome, separator=" · "),
        assumptions(outcome),
        _statement(name, WIDE),
        _remarks(name),
        _fold_steps(name, _steps(name, WIDE), unfolded),
        "<br>\n".join(_facts(outcome) + code),
    ]
    return framed(_join(parts))


def shown_status(outcome: Outcome) -> str:
    """The word on the badge. A definition claims nothing, so it has no status to show."""
    return "definition" if outcome.kind == "definition" else outcome.status


def assumptions(outcome: Outcome) -> str:
    """The modelling steps that the badge does not cover. Empty if there are none."""
    return f"**Assumes:** {' '.join(outcome.assumes)}" if outcome.assumes else ""


def links_to(names: list[str]) -> str:
    """Links to results, which read as their ids."""
    return ", ".join(f"{{result}}`{name} <{name}>`" for name in names)


def framed(body: str) -> str:
    """A box that survives JupyterLab's sanitiser. A block quote would break its formulas."""
    return (
        f'<div style="border-left: 4px solid #0072b2; padding: 0.3em 1em; margin: 1em 0">\n\n{body}\n\n</div>'
    )


def folded(summary: str, body: str, is_open: bool = False) -> str:
    """Text behind a line to click on."""
    return f"<details{' open' * is_open}>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def _heading(book: Book, outcome: Outcome, separator: str = " ") -> str:
    title = f"**{book.label(outcome.id)}** {outcome.title}"
    return title if outcome.kind == "definition" else f"{title}{separator}{{status}}`{outcome.status}`"


def _facts(outcome: Outcome) -> list[str]:
    facts = [f"**Id** `{outcome.id}`"]
    if outcome.status == "checked":
        facts.append(f"**Checked** {outcome.scope}")
    if outcome.depends_on:
        facts.append(f"**Rests on** {links_to(outcome.depends_on)}")
    if further := [axiom for axiom in outcome.axioms if axiom not in outcome.depends_on]:
        facts.append(f"**Through those, on the axioms** {links_to(further)}")
    return facts


@cache
def _statement(name: str, width: int) -> str:
    tex = display.statement_tex(results[name], width)
    return tex and f"$$\n{tex}\n$$"


def _remarks(name: str) -> str:
    result = results[name]
    conditions = display.conditions_markdown(result)
    return _join(
        [conditions and f"For {conditions}.", result.text, result.source and f"Source: {result.source}"]
    )


@cache
def _steps(name: str, width: int) -> str:
    return display.proof_markdown(results[name], width, cite=lambda used: f"{{result}}`{used.id}`")


def _fold_steps(name: str, body: str, unfolded: bool) -> str:
    steps = display.step_count(results[name])
    summary = f"Derivation, in {steps} steps" if steps > 1 else "Derivation"
    return folded(summary, body, unfolded and steps <= LONG_DERIVATION) if steps else ""


def at_both_widths(typeset: Callable[[int], str]) -> str:
    """MathJax cannot break lines, so both versions are sent and the page's script keeps one."""
    wide, narrow = typeset(WIDE), typeset(NARROW)
    return wide if wide == narrow else _join([_div("when-wide", wide), _div("when-narrow", narrow)])


def _div(css_class: str, body: str) -> str:
    return f'<div class="{css_class}">\n\n{body}\n\n</div>' if body else ""


def _join(parts: list[str]) -> str:
    return "\n\n".join(filter(None, parts))
