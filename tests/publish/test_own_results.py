"""A lecturer's results, kept outside the package."""

import json
import re
from pathlib import Path

import pytest

from dpmath.cli import main

HEAD = "from dpmath.notation import alpha\nfrom dpmath.proof import result\n"
TRUE = 'result("mine.true", alpha + alpha, 2 * alpha, assumes="Coins are fair.")(lambda proof: proof.qed())\n'
FALSE = 'result("mine.false", alpha * alpha, 2 * alpha)(lambda proof: proof.qed())\n'


@pytest.fixture
def write(tmp_path):
    def written(text, name="week 1.py"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return written


def statuses(capsys):
    return {each["id"]: each["status"] for each in json.loads(capsys.readouterr().out)}


def test_the_guides_examples_are_proved(write, capsys):
    guide = (Path(__file__).parents[2] / "docs" / "adding-a-result.md").read_text(encoding="utf-8")
    examples = re.findall(r'^```python\n(""".*?)^```', guide, re.MULTILINE | re.DOTALL)
    imported = {name for example in examples for name in re.findall(r"^from (\S+)", example, re.MULTILINE)}
    assert imported == {"dpmath.proof", "dpmath.notation"}
    for example in examples:
        assert main(["verify", "--json", write(example)]) == 0
        assert set(statuses(capsys).values()) == {"proved"}


def test_every_result_is_verified_though_no_name_is_kept_for_it(write, capsys):
    assert main(["verify", "--json", write(HEAD + FALSE + TRUE + "print('hello')")]) == 1
    assert statuses(capsys) == {"mine.false": "refuted", "mine.true": "proved"}


def test_ids_choose_among_ones_own_results_and_the_books(write, capsys):
    path = write(HEAD + FALSE + TRUE)
    assert main(["verify", "--json", path, "rising.step", "mine.true"]) == 0
    assert statuses(capsys) == {"rising.step": "proved", "mine.true": "proved"}
    assert main(["verify", path, "mine.treu"]) == 1
    assert "Did you mean mine.true" in capsys.readouterr().err


def test_ones_own_result_comes_before_the_books_of_the_same_id(write, capsys):
    assert main(["verify", "--json", write(HEAD + FALSE.replace("mine.false", "rising.step"))]) == 1
    assert statuses(capsys) == {"rising.step": "refuted"}


def test_a_file_may_cite_its_neighbour(write, capsys):
    first = write(HEAD + "lemma = " + TRUE, "my_lemmas.py")
    citing = 'result("next", alpha + alpha + 1, 2 * alpha + 1)(lambda proof: proof.qed(by=lemma))'
    assert main(["verify", "--json", first, write(f"{HEAD}from my_lemmas import lemma\n{citing}")]) == 0
    assert [each["depends_on"] for each in json.loads(capsys.readouterr().out)] == [[], ["mine.true"]]


def test_what_a_result_assumes_stands_beside_its_status(write, capsys):
    assert main(["verify", write(HEAD + TRUE)]) == 0
    assert re.match(r"mine\.true +proved +Assumes: Coins are fair\.\n", capsys.readouterr().out)
    main(["verify", "--json", write(HEAD + TRUE)])
    assert json.loads(capsys.readouterr().out)[0]["assumes"] == ["Coins are fair."]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (HEAD + "import no_such_module", r"(?s)line 3.*No module named 'no_such_module'"),
        (HEAD + "def (", r"(?s)line 3.*SyntaxError"),
        (HEAD + TRUE.replace("qed()", "qed(by=typo)"), r"(?s)line 3.*name 'typo' is not defined"),
        (HEAD + TRUE.replace('"Coins are fair."', "[alpha > 1]"), "belongs in `given`"),
        (HEAD + FALSE + "raise SystemExit(0)", "could not be run"),
        (HEAD + TRUE + TRUE, "two results have the id 'mine.true'"),
        (HEAD + "from dpmath.theory.rising import rising_step", "declares no result"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(write, capsys, text, told):
    assert main(["verify", write(text)]) == 1
    printed = capsys.readouterr()
    assert "week 1.py" in printed.err
    assert re.search(told, printed.err)
    assert not printed.out


def test_a_missing_file_is_named(tmp_path, capsys):
    assert main(["verify", str(tmp_path / "gone.py")]) == 1
    assert "There is no file" in capsys.readouterr().err
