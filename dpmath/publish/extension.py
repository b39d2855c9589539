"""The Sphinx extension: it verifies the results, runs the chapters, and hands Sphinx the finished pages."""

import gc
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import joblib
import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from ..language import translate
from ..theory import results
from . import BookError, collect_garbage_seldom, docstrings
from .book import Book, load_book
from .checker.boxes import CHECKER, check_answers
from .code_pages import CodeIndex
from .editions import with_english_anchors
from .execution import Runner
from .notebooks import has_notebook, notebook_file
from .proofreading import proofread_pages
from .sources import digest, fingerprint
from .web import WebPage

logger = logging.getLogger(__name__)


@dataclass
class Build:
    """One build. Its chapters are `running` while Sphinx reads the pages that are ready."""

    book: Book
    code: CodeIndex
    runner: Runner
    running: Future[None]
    notebooks: dict[str, nbformat.NotebookNode] = field(default_factory=dict)
    downloads: dict[str, bytes] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    reading: str = ""

    def finish(self, name: str) -> None:
        """Wait for a page's run if need be, and put its outputs and results in their places."""
        if name in self.notebooks:
            return
        with _stopping_at_faults():
            if not self.runner.has_run(page := self.book.pages[name]):
                self.running.result()
            executed = self.runner.run(page)
            notebook = with_english_anchors(WebPage(self.book, page, self.code).notebook(executed), page)
            self.notebooks[name] = notebook
            self.digests[name] = digest(self.runner.fingerprint, str(notebook))
            if has_notebook(page):
                self.downloads[name] = notebook_file(self.book, page, executed)


# MyST-NB and linkcode call back with no reference to the application.
_build: ContextVar[Build] = ContextVar("build")


def setup(app: Sphinx) -> dict[str, Any]:
    """Register the extension."""
    collect_garbage_seldom()
    app.add_config_value("dpmath_cache", "", "")
    app.add_config_value("dpmath_draft", False, "env")
    app.add_crossref_type("result", "result", ref_nodeclass=nodes.inline, objname="result")
    app.setup_extension("dpmath.publish.theme")
    app.setup_extension("dpmath.publish.search")
    docstrings.connect(app, lambda name: _build.get().book.label(name))
    app.connect("config-inited", _configure)
    app.connect("builder-inited", _prepare)
    app.connect("env-get-outdated", _changed_pages)
    app.connect("env-before-read-docs", _order_pages)
    app.connect("env-before-read-docs", _forget_pages)
    app.connect("source-read", _note_page)
    app.connect("missing-reference", _forgive_in_draft)
    app.connect("env-updated", _pages_to_relink)
    app.connect("env-updated", _write_on_every_core)
    app.connect("doctree-resolved", _add_tooltips)
    app.connect("html-page-context", _add_download, priority=400)
    app.connect("html-page-context", _choose_scripts, priority=900)
    app.connect("build-finished", _finish, priority=900)
    return {"parallel_read_safe": False}


def read_page(text: str) -> nbformat.NotebookNode:
    """MyST-NB's reader for ``.md`` files."""
    build = _build.get()
    build.finish(build.reading)
    return build.notebooks[build.reading]


def _configure(app: Sphinx, config: Config) -> None:
    config.linkcode_resolve = _source_url
    if config.dpmath_draft:
        config.suppress_warnings += ["ref", "myst.xref_missing"]


@contextmanager
def _stopping_at_faults() -> Iterator[None]:
    try:
        yield
    except BookError as error:
        # Raised as it is, the message would end up in the middle of two tracebacks.
        sys.exit(f"\nThe book cannot be built.\n\n{error}")


def _prepare(app: Sphinx) -> None:
    cache = Path(app.config.dpmath_cache or Path(app.doctreedir).parent / "cache")
    with _stopping_at_faults():
        logger.info("verifying the results")
        book = load_book(Path(app.srcdir), cache)
        logger.info("running and proofreading the pages")
        runner, pages = Runner(cache, fingerprint()), list(book.pages.values())
        running = ThreadPoolExecutor(1).submit(runner.run_all, pages, logger.info)
        proofread_pages((page.path for page in pages), cache)
        check_answers(pages, cache, runner.fingerprint)
    _build.set(Build(book, CodeIndex(book.root), runner, running))


def _changed_pages(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    """Pages whose finished form is new, though their file may not be: a result or a number has changed."""
    build, before = _build.get(), getattr(env, "dpmath_pages", {})
    for name in filter(before.__contains__, build.book.pages):
        build.finish(name)
    vars(env)["dpmath_pages"] = build.digests  # The new pages add theirs as they are read.
    same = {name for name, now in build.digests.items() if now == before[name]}
    return [f"book/{name}" for name in build.book.pages if name not in same]


def _order_pages(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Read the pages as they get ready: first those with no code."""
    pages = _build.get().book.pages
    docnames.reverse()  # as the chapters are run
    docnames.sort(key=lambda docname: any(cell.is_code for cell in pages[Path(docname).name].cells))


def _forget_pages(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Sphinx forgets one page at a time, so a result that has moved would seem to be in two places."""
    for docname in docnames:
        env.clear_doc(docname)


def _pages_to_relink(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """When the link targets change, an untouched page may have a broken reference, so all are written."""
    targets = {str(target) for domain in env.domains.values() for target in domain.get_objects()}
    targets |= {
        f"{page}#{slug}" for page, facts in env.metadata.items() for slug in facts.get("myst_slugs", ())
    }
    before = vars(env).get("dpmath_targets")
    vars(env)["dpmath_targets"] = targets
    return [] if targets == before else sorted(env.found_docs)


def _write_on_every_core(app: Sphinx, env: BuildEnvironment) -> None:
    """Only now, since pages cannot be read in parallel."""
    app.parallel = joblib.cpu_count()


def _note_page(app: Sphinx, docname: str, source: list[str]) -> None:
    _build.get().reading = Path(docname).name


def _source_url(domain: str, info: dict[str, str]) -> str | None:
    try:
        return _build.get().code.locate(f"{info['module']}.{info['fullname']}").url
    except (BookError, TypeError, OSError, ValueError):
        return None  # Data and inherited members have no source of ours.


def _forgive_in_draft(app: Sphinx, env: BuildEnvironment, node: nodes.Node, text: nodes.Node) -> Any:
    return text if app.config.dpmath_draft else None


def _add_tooltips(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Pointing at "Result 3.2" shows which result that is."""
    for link in doctree.findall(nodes.reference):
        name = link.get("refuri", link.get("refid", "")).partition("std-result-")[2]
        if name in results:
            link["reftitle"] = f"{translate(results[name].title)} ({name})"


def _add_download(app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if notebook := _build.get().downloads.get(pagename.removeprefix("book/")):
        context["ipynb_source"] = f"{pagename}.ipynb"
        path = Path(app.outdir, "_sources", context["ipynb_source"])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(notebook)


def _choose_scripts(app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if CHECKER in context.get("body", ""):
        app.add_js_file("checker.js")
        app.add_css_file("checker.css", priority=900)


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error or app._warncount:
        # Sphinx would not read the faulty page again, and the next build would pass.
        Path(app.doctreedir, "environment.pickle").unlink(missing_ok=True)
        app.statuscode = 1
    if not error:
        _build.get().code.write_pages(Path(app.outdir))
    gc.freeze()  # or Python spends seconds collecting the doctrees as it exits
