"""What a result assumes is printed wherever its status is."""

import pytest

import dpmath as dp
from dpmath.publish import cards
from dpmath.publish.book import load_book
from dpmath.publish.generated import generate

VIEWS = {
    "page": lambda book, id: cards.for_web(book, id, {}, unfolded=False, at_home=True),
    "notebook": lambda book, id: cards.for_notebook(book, id, unfolded=False),
    "ledger": lambda book, id: generate(book, "ledger").split(f"{{result}}`{id}`")[1].splitlines()[0],
    "jupyter": lambda book, id: dp.results[id]._repr_markdown_(),
    "terminal": lambda book, id: repr(dp.results[id]),
}


@pytest.mark.parametrize("view", VIEWS)
def test_an_assumption_is_printed_where_there_is_one(view, small_book, tmp_path):
    book = load_book(
        small_book(index="# Front\n\n{statement}`nw.nig`\n\n{statement}`rising.step`\n"), tmp_path
    )
    assert "Taking a reciprocal has the Jacobian" in VIEWS[view](book, "nw.nig").partition("Assumes:")[2]
    assert "Assumes" not in VIEWS[view](book, "rising.step")
