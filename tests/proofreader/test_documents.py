"""Finding the formulas in files as people save them, and the command."""

import json

import pytest
from IPython.core.interactiveshell import InteractiveShell

import dpmath as dp
from dpmath.cli import main

RIGHT, WRONG = "y = (a + b)^2 = a^2 + 2ab + b^2", "y = (a + b)^2 = a^2 + ab + b^2"


@pytest.mark.parametrize(
    "style",
    [
        "$%s$", "$$\n%s\n$$", r"\[ %s \]", r"\(%s\)", "```math\n%s\n```", "```{math}\n:label: one\n%s\n```",
        "{math}`%s`", ":math:`%s`", ".. math::\n\n   %s\n\nAfter $5.", "[tex:%s]", "$`%s`$",
        "\\begin{equation*}\n%s\n\\end{equation*}", "ここで$%s$となる。", ":::{note}\n$%s$\n:::",
        "```{note}\n$%s$\n```", "It costs $5 or $6, and\n\n$%s$",
    ],
)  # fmt: skip
def test_mathematics_is_found_in_every_style(style):
    assert [each.status for each in dp.proofread(style % RIGHT + "\n")] == ["assumed", "proved"]


@pytest.mark.parametrize(
    "style", ["```\n$%s$\n```", "```{r}\n$%s$\n```", "`$%s$`", "<!-- $%s$ -->", "\\begin{document}\n%% $%s$"]
)
def test_code_and_comments_are_passed_over(style):
    assert not dp.proofread(style % WRONG + "\n").findings


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(tmp_path):
    path, text = tmp_path / "notes.md", f"# Notes\n\n$$\n{WRONG}\n$$\n"
    path.write_bytes(text.encode())
    plain = dp.proofread(path).to_list()
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert dp.proofread(str(path)).to_list() == plain and plain[1]["line"] == 4


@pytest.mark.parametrize("encoding", ["shift_jis", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_as_the_cause(tmp_path, capsys, encoding):
    (path := tmp_path / "notes.md").write_bytes(f"式 ${RIGHT}$".encode(encoding))
    assert main(["check", str(path)]) == 2 and "not UTF-8" in capsys.readouterr().err


def test_a_notebooks_lines_count_within_its_cells(tmp_path):
    cells = [
        {"cell_type": "code", "source": [f"'${WRONG}$'"]},
        {"cell_type": "markdown", "source": ["One\n", f"${WRONG}$"]},
    ]
    (path := tmp_path / "notes.ipynb").write_text(json.dumps({"cells": cells}))
    assert [(each.cell, each.line) for each in dp.proofread(path).wrong] == [(2, 2)]


def test_macros_come_from_the_file_its_inputs_or_an_option(tmp_path):
    (tmp_path / "notes").mkdir()
    declared = r"\newcommand{\sq}[1]{\left(#1\right)^2} \def\twice#1{2 #1}"
    for macros in (tmp_path / "outside.tex", tmp_path / "notes" / "inside.tex"):
        macros.write_text(declared)

    def last_status(preamble, **options):
        (path := tmp_path / "notes" / "main.tex").write_text(
            preamble + "\n$y = \\sq{a + b} = a^2 + \\twice{ab} + b^2$"
        )
        return dp.proofread(path, **options).findings[-1].status

    assert last_status(declared) == last_status(r"\input{inside}") == "proved"
    assert last_status(r"\input{../outside}") == "unread"
    assert last_status("", macros=tmp_path / "outside.tex") == "proved"


def test_a_runaway_macro_is_refused():
    (finding,) = dp.proofread("\\def\\again{a\\again\\again}\n$x = \\again$")
    assert finding.status == "unread" and "call itself" in finding.reason


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in repr(dp.proofread(f"\x1b[2J ${WRONG}$\n"))


def test_the_command_exits_with_what_it_found(tmp_path, capsys):
    (right := tmp_path / "right.md").write_text(f"${RIGHT}$")
    (wrong := tmp_path / "wrong.md").write_text(f"${WRONG}$")
    assert main(["check", str(right)]) == 0 and "1 held" in capsys.readouterr().out
    assert main(["check", "--json", str(right), str(wrong)]) == 1
    found = [(each["file"], each["line"], each["status"]) for each in json.loads(capsys.readouterr().out)]
    assert found[1::2] == [(str(right), 1, "proved"), (str(wrong), 1, "refuted")]
    assert main(["check", str(tmp_path / "none.md"), str(wrong)]) == 2
    printed = capsys.readouterr()
    assert "none.md cannot be read" in printed.err and "write 2 ab in place of ab" in printed.out


def test_the_cell_magic_returns_a_report():
    shell = InteractiveShell.instance()
    try:
        shell.run_line_magic("load_ext", "dpmath")
        assert shell.run_cell_magic("proofread", "", f"${WRONG}$").wrong
    finally:
        InteractiveShell.clear_instance()
