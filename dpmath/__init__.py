"""Dirichlet-process mixtures: checked derivations, exact numbers and exact samplers.

The public names are listed in ``__init__.pyi`` and load on first use, so that checking an
identity does not wait for numba, scikit-learn or matplotlib.
"""

import sys
from typing import Any

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def load_ipython_extension(shell: Any) -> None:
    """Add the ``%%proofread`` cell magic."""
    shell.register_magic_function(lambda _, cell: __getattr__("proofread")(cell + "\n"), "cell", "proofread")


if (_ipython := sys.modules.get("IPython")) and _ipython.get_ipython():
    load_ipython_extension(_ipython.get_ipython())
