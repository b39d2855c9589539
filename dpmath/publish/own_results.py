"""Results that a reader keeps in files of their own, for ``dpmath verify``."""

import runpy
import sys
import traceback
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path

from ..proof.results import Result, declarations
from . import BookError

_MODULE = "<own results>"


def read_results(paths: Iterable[Path]) -> dict[str, Result]:
    """Run each file, and gather by id all that it declares."""
    found: dict[str, Result] = {}
    for path in dict.fromkeys(path.resolve() for path in paths):
        for result in _declared_in(path):
            if found.setdefault(result.id, result) is not result:
                raise BookError(f"{path}: two results have the id {result.id!r}.")
    return found


def _declared_in(path: Path) -> list[Result]:
    if not path.is_file():
        raise BookError(f"There is no file {path}.")
    sys.path.insert(0, str(path.parent))  # so that it can import its neighbours, as a script can
    try:
        with declarations() as declared, redirect_stdout(sys.stderr):  # what it prints would spoil the JSON
            runpy.run_path(str(path), run_name=_MODULE)
            own = [result for result in declared if result.module == _MODULE]
            for result in own:
                _ = result.proof  # a derivation is written on first use, and may fail too
    except (Exception, SystemExit) as error:
        raise BookError(_described(error, path)) from error
    finally:
        sys.path.remove(str(path.parent))
    if not own:
        raise BookError(f"{path} declares no result. Decorate a function with @dpmath.proof.result(...).")
    return own


def _described(error: BaseException, path: Path) -> str:
    """The error, with the last line of the reader's file that it passed through."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    lines = [*traceback.format_list(frames[-1:]), *traceback.format_exception_only(error)]
    return f"{path} could not be run.\n{''.join(lines).rstrip()}"
