"""The proofreader on folders of documents: ``python -m benchmarks.proofreader FOLDER...``.

A folder may have a ``macros.json``, which maps a document's name to the file of its macros. Known slips are
listed in a ``slips.jsonl`` in the folder or above it. Each line there has a ``file``, the ``lines`` at which
the slip may be reported, and for a notebook the ``cell``. Alarms that are not listed are printed, to be
read: each is a new slip or a false alarm.

A step is decided if it is proved, checked or refuted, and it continues a chain if its sign is not the first.
A slip is found if an alarm's sign or slip stands on one of its lines. To plant a slip, one token of the right
side of a step that held is changed or dropped, and the page is read again. A plant that still holds under the
same reading is taken to be true. That is the proofreader's own word, so a second row counts those as missed.
The peers get the two sides of continuing equations, with five CPU seconds each.
"""

import argparse
import json
import random
import re
import statistics
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

from joblib import Parallel, delayed

from benchmarks import proofreader_peers as peers
from benchmarks.proofreader_plants import Plant, plant_in
from benchmarks.timing import Row, report
from dpmath.proofreader import Finding
from dpmath.proofreader.documents import Document, with_inputs
from dpmath.proofreader.running import SUFFIXES, findings_in
from dpmath.publish import collect_garbage_seldom

HELD = ("proved", "checked")
# In the front matter of The Book of Statistical Proofs.
FILED = re.compile(r"^chapter:", re.MULTILINE)
CORE = re.compile(
    r'^chapter: "Probability Distributions"|^chapter: "Statistical Models"(?:\n.*){1,3}?\ntheorem: .*'
    r"(?i:conjugate|posterior|model evidence|bayes factor|accuracy and complexity|deviance information)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Page:
    document: Document
    findings: list[Finding]
    seconds: float


@dataclass(frozen=True)
class Trial:
    """What became of a plant: it was "found", "repaired" as well, "missed", or left the step "true"."""

    plant: Plant
    outcome: str
    step: Finding


def proofread(path: Path, macros: Path | None) -> Page:
    collect_garbage_seldom()  # as `dpmath check` does
    start = time.process_time()
    document = with_inputs(Document.at(path), macros)[0][0]
    return Page(document, list(findings_in(document)), time.process_time() - start)


def reports(alarm: Finding, slip: dict) -> bool:
    is_there = Path(alarm.file).name == Path(slip["file"]).name and alarm.cell == slip.get("cell")
    return is_there and not {alarm.line, alarm.slip_line}.isdisjoint(slip["lines"])


def tried(page: Page, number: int, plant: Plant) -> Trial:
    """A slip counts as found if a new alarm is raised at its step or, as it spoils that too, at the next."""
    old, step = page.document, page.findings[number]
    start, end = (step.span[0] + each for each in (plant.start, plant.end))
    shift = len(plant.text) - (end - start)
    cells = tuple((offset + shift * (offset > start), cell) for offset, cell in old.cells)
    document = replace(old, written=old.written[:start] + plant.text + old.written[end:], cells=cells)
    now = list(islice(findings_in(document), number, number + 2))
    pairs = zip(now, page.findings[number:], strict=False)
    alarms = [after for after, before in pairs if after.status == "refuted" != before.status]
    if alarms:
        is_undone = any(_bare(each.repaired) == _bare(step.right) for each in alarms)
        return Trial(plant, "repaired" if is_undone else "found", alarms[0])
    # To hold under another reading than before is to vouch for the slip.
    is_true = now[0].status in HELD and now[0].reading == step.reading
    return Trial(plant, "true" if is_true else "missed", now[0])


def _bare(latex: str) -> str:
    return re.sub(r"[\s{}&]|\\\\|\\(?:left|right|mathrm|,)", "", latex.replace(r"\top", "T"))


def share(measure: str, outcomes: Iterable[bool], **more: object) -> Iterator[Row]:
    if outcomes := list(outcomes):
        yield Row(
            f"{measure}: {sum(outcomes)} of {len(outcomes)}", 100 * statistics.mean(outcomes), "%", **more
        )


def decided(pages: Iterable[Page]) -> Iterator[bool]:
    return (each.status in (*HELD, "refuted") for page in pages for each in page.findings if each.continues)


def rows_of_plants(pages: Sequence[Page], options: argparse.Namespace, run: Parallel) -> Iterator[Row]:
    rng = random.Random(options.seed)
    held = [(page, at) for page in pages for at, each in enumerate(page.findings) if each.status in HELD]
    rng.shuffle(held)
    plants = (
        (page, at, plant_in(page.document.text[slice(*page.findings[at].span)], rng)) for page, at in held
    )
    trials = run(delayed(tried)(*each) for each in islice((one for one in plants if one[2]), options.plants))
    for plant, outcome, step in ((each.plant, each.outcome, each.step) for each in trials):
        if outcome in ("missed", "true"):
            print(f"{step.place}: plant {outcome} ({plant.kind}, {step.status}): {step.sign} {step.right}")
    false = [each for each in trials if each.outcome != "true"]
    yield from share("planted slips found", (each.outcome != "missed" for each in false), at_least=90)
    found = [each.outcome in ("found", "repaired") for each in trials]
    yield from share("  if those that still hold as before were slips too", found)
    yield from share("  and undone by the repair", (each.outcome == "repaired" for each in false))
    for kind in sorted({each.plant.kind for each in false}):
        yield from share(f"  {kind}", (each.outcome != "missed" for each in false if each.plant.kind == kind))


def rows_of_peers(steps: Sequence[Finding], options: argparse.Namespace, run: Parallel) -> Iterator[Row]:
    """The peers know no ∝, so they are given only the equations."""
    steps = [each for each in steps if each.continues and each.sign == "="]
    steps = random.Random(options.seed).sample(steps, min(options.peers, len(steps)))
    answers = run(delayed(peers.answers)(each.left, each.right) for each in steps)
    yield from share("continuing equations that held", (each.status in HELD for each in steps))
    for name in peers.PEERS if steps else ():
        said = [each[name][0] for each in answers]
        seconds = f"{sum(each[name][1] for each in answers):.0f} s"
        yield from share(f"  accepted by {name}", (each is True for each in said), peer=seconds)
        of_held = (answer is False for answer, step in zip(said, steps, strict=True) if step.status in HELD)
        yield from share(f"  held, but called different by {name}", of_held)


def documents_in(folder: Path, options: argparse.Namespace) -> list[tuple[Path, Path | None]]:
    listed = folder / "macros.json"
    macros = (
        {name: folder / file for name, file in json.loads(listed.read_bytes()).items()}
        if listed.exists()
        else {}
    )
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    paths = [path for path in paths if path not in (*macros.values(), options.macros)]
    for pages, is_kept in [(options.pages, True), (options.without, False)]:
        names = (
            {Path(line).name for line in pages.read_text(encoding="utf-8").splitlines()} if pages else None
        )
        paths = [path for path in paths if names is None or (path.name in names) == is_kept]
    if options.sample:
        paths = sorted(random.Random(options.seed).sample(paths, min(options.sample, len(paths))))
    return [
        (path, macros.get(path.name, options.macros if path.suffix == ".tex" else None)) for path in paths
    ]


def slips_of(folder: Path, pages: Sequence[Page], options: argparse.Namespace) -> list[dict]:
    lists = options.slips or [each / "slips.jsonl" for each in (folder, folder.resolve().parent)]
    lines = (
        line for path in lists if path.exists() for line in path.read_text(encoding="utf-8").splitlines()
    )
    names = {Path(page.document.name).name for page in pages}
    return [slip for slip in map(json.loads, lines) if Path(slip["file"]).name in names]


def measure(folder: Path, options: argparse.Namespace, run: Parallel) -> None:
    start = time.perf_counter()
    pages = run(delayed(proofread)(*each) for each in documents_in(folder, options))
    waited = time.perf_counter() - start
    if not (steps := [each for page in pages for each in page.findings]):
        return print(f"\n{folder} has no steps")
    if options.save:
        with options.save.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(asdict(each)) + "\n" for each in steps)
    slips, alarms = slips_of(folder, pages, options), [each for each in steps if each.status == "refuted"]
    unlisted = [alarm for alarm in alarms if not any(reports(alarm, slip) for slip in slips)]
    found = [any(reports(alarm, slip) for alarm in alarms) for slip in slips]
    for slip in (slip for slip, is_found in zip(slips, found, strict=True) if not is_found):
        print(f"{slip['file']}:{slip['lines'][0]}: slip missed: {slip['slip']}")
    faults = [f"{each.place}: {each.reason}" for each in steps if "fault in dpmath" in each.reason]
    print("", *unlisted, *faults, sep="\n\n")

    is_filed = all(FILED.search(page.document.written) for page in pages)
    core = [page for page in pages if CORE.search(page.document.written)]
    seconds = [page.seconds for page in pages]
    rows = [
        *share("continuing steps decided", decided(pages), at_least=88 if is_filed else 60),
        *share("  on distributions and conjugate models", decided(core), at_least=92),
        *share("listed slips found", found, at_least=(50 if is_filed else 30) if options.unseen else 60),
        Row(
            f"alarms not listed, in 1,000 steps: {len(unlisted)}",
            1000 * len(unlisted) / len(steps),
            "",
            at_most=1,
        ),
        *(rows_of_plants(pages, options, run) if options.plants else ()),
        *(rows_of_peers(steps, options, run) if options.peers else ()),
        Row("CPU time of the median page", statistics.median(seconds), at_most=2),
        Row("  of the slowest", max(seconds)),
        Row("  of all", sum(seconds)),
        Row(f"time on the clock, {options.jobs} at a time", waited, at_most=300),
    ]
    report(f"{folder}: {len(pages)} documents with {len(steps)} steps", rows)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("folders", nargs="+", type=Path, metavar="FOLDER", help="each gets a table of its own")
    add("--slips", action="append", type=Path, metavar="FILE", help="another list of slips")
    add("--macros", type=Path, metavar="FILE", help="for the .tex files that macros.json does not name")
    add("--pages", type=Path, metavar="FILE", help="only the documents named there, one a line")
    add("--without", type=Path, metavar="FILE", help="none of the documents named there")
    add("--sample", type=int, metavar="N", help="only N documents of each folder")
    add("--unseen", action="store_true", help="hold them to the targets for documents that were set aside")
    add("--plants", type=int, default=0, metavar="N", help="plant N slips; each costs a reading of its page")
    add("--peers", type=int, default=0, metavar="N", help=f"give the peers N steps. First: {peers.INSTALL}")
    add("--save", type=Path, metavar="FILE", help="append every finding to it, as a line of JSON")
    add("--jobs", type=int, default=2, metavar="N", help="processes (default: 2)")
    add("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.peers and not peers.are_installed():
        parser.error(f"--peers needs: {peers.INSTALL}")
    with Parallel(n_jobs=options.jobs) as run:
        for folder in options.folders:
            measure(folder, options, run)


if __name__ == "__main__":
    main()
