"""The trusted part stays small, and can be read from the bottom up."""

import subprocess
import sys
from graphlib import TopologicalSorter
from typing import get_args

import grimp

from dpmath.proof.evaluator import interpreter
from dpmath.proof.terms.operators import DomainOp, Op
from dpmath.proof.trust import TRUSTED, trusted_lines
from dpmath.proof.typeset import printer
from dpmath.proof.typeset.tex import TexPrinter
from dpmath.proof.typeset.text import TextPrinter

GRAPH = grimp.build_graph("dpmath", cache_dir=None)
MODULES = {module for folder in TRUSTED for module in GRAPH.find_descendants(f"dpmath.proof.{folder}")}


def test_it_has_fewer_than_six_thousand_lines():
    assert 0 < sum(trusted_lines().values()) < 6000


def test_the_kernel_has_no_import_cycle_even_for_types():
    kernel = GRAPH.find_descendants("dpmath.proof.kernel")
    TopologicalSorter(
        {module: GRAPH.find_modules_directly_imported_by(module) for module in kernel}
    ).prepare()


def test_a_theorem_is_judged_without_loading_anything_else_of_ours():
    script = """
import sys
from dpmath.proof.kernel.claims import Claim
from dpmath.proof.kernel.judgement import Chain, Step
from dpmath.proof.kernel.theorems import Theorem
from dpmath.proof.terms.constructors import real
x = real("x")
assert Theorem("double", Claim.stating(x + x, 2 * x), lambda: (Chain((Step(2 * x),)), ())).holds
print(*(name for name in sys.modules if name.startswith("dpmath.")))
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()) - MODULES == {"dpmath.proof", "dpmath.proof.terms", "dpmath.proof.kernel"}


def test_the_evaluator_and_the_typesetters_know_every_operator():
    """mypy finds a case that the kernel leaves out. These dispatch by tables, which it cannot see into."""
    operators = set(get_args(Op))
    evaluated = {"symbol", "number", *interpreter.OPERATIONS, *interpreter._FORMS}
    assert operators - evaluated == set(get_args(DomainOp))  # a domain is read by its binder
    by_table = {*printer._FORMS, *printer._FUNCTIONS, *printer._COUNTS, "neg"}
    for kind in (TexPrinter, TextPrinter):
        assert all(op in by_table or op in kind.signs or hasattr(kind, f"show_{op}") for op in operators)
