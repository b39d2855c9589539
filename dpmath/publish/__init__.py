"""Turn the chapters and the checker's results into the web book and plain notebooks.

Only ``extension``, ``web``, ``execution``, ``kernel``, ``code_pages`` and ``build`` need the ``book`` extra.
"""

import gc


class BookError(Exception):
    """A fault in the book or in the request, with a message that is complete without a traceback."""


def collect_garbage_seldom() -> None:
    """For the commands' own processes: terms and doctrees are many small objects, and few are garbage."""
    gc.set_threshold(100_000)
