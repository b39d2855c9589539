import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import joblib
import pytest

import dpmath as dp
from dpmath.cli import main
from dpmath.notation import alpha
from dpmath.proof import result
from dpmath.publish import BookError, verification


@pytest.fixture
def plant(monkeypatch):
    def put(planted):
        monkeypatch.setattr(verification, "results", {**dp.results, planted.id: planted})

    return put


@pytest.fixture
def wrong_factor(plant):
    true = dp.results["ewens.formula"]
    plant(result(true.id, true.lhs, 2 * true.rhs, given=true.given)(true.derive))


def test_a_wrong_factor_fails_the_command_with_a_counterexample(wrong_factor, capsys):
    assert main(["verify", "--json", "ewens.formula"]) == 1
    (outcome,) = json.loads(capsys.readouterr().out)
    assert outcome["status"] == "refuted"
    assert outcome["counterexample"]
    assert main(["verify", "ewens.formula"]) == 1
    assert outcome["report"] in capsys.readouterr().out


def test_a_wrong_factor_fails_the_build(small_book, tmp_path):
    """With the factor planted in a copy of the source, which the build imports instead of ours."""
    root = small_book(index="# Front\n\n{statement}`ewens.formula`\n")
    copy = shutil.copytree(Path(dp.__file__).parent, tmp_path / "planted" / "dpmath")
    source = (copy / "theory" / "ewens.py").read_text(encoding="utf-8")
    wrong = source.replace("factorial(size(s, i) - 1)", "factorial(size(s, i))")
    (copy / "theory" / "ewens.py").write_text(wrong, encoding="utf-8")
    command = [Path(sys.executable).with_name("jupyter-book"), "build", root]
    environment = os.environ | {"PYTHONPATH": str(copy.parent)}
    build = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    assert build.returncode != 0
    assert "ewens.formula must be proved, but is refuted" in build.stderr
    assert "the left side is 1/2 and the right side is 1" in build.stderr


def test_a_true_result_without_its_proof_falls_short(plant, tmp_path):
    plant(replace(dp.results["ewens.formula"], derive=lambda proof: None))
    for _ in range(2):
        with pytest.raises(BookError, match="must be proved, but is checked"):
            verification.verify_for_publication(["ewens.formula"], tmp_path)


def test_many_results_are_no_better_than_what_they_cite(monkeypatch):
    plain = result("plain", alpha, alpha)(lambda proof: None)
    weak = result("weak", 2 * alpha, alpha + alpha)(lambda proof: None)
    citing = result("citing", 2 * alpha, alpha + alpha)(lambda proof: proof.qed(by=weak))
    monkeypatch.setattr(verification, "results", {each.id: each for each in (plain, weak, citing)})
    monkeypatch.setattr(verification, "_FEW", 1)
    with joblib.parallel_config(backend="sequential"):
        assert [each.status for each in verification.verify(["plain", "citing"])] == ["proved", "checked"]


def test_verdicts_are_reused_only_by_the_same_code(tmp_path, monkeypatch):
    first = verification.verify_for_publication(["rising.gamma"], tmp_path)
    monkeypatch.setattr(verification, "_outcome", lambda *_: 1 / 0)
    assert verification.verify_for_publication(["rising.gamma"], tmp_path) == first
    monkeypatch.setattr(verification, "fingerprint", lambda: "edited")
    with pytest.raises(ZeroDivisionError):
        verification.verify_for_publication(["rising.gamma"], tmp_path)
