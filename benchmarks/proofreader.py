"""The proofreader on a folder of documents: ``python -m benchmarks.proofreader FOLDER [SLIPS]``.

SLIPS has a JSON object on each line, with a ``file`` and the ``lines`` at which its slip may be reported.
Alarms that are not listed there are printed, to be read: each is a new slip or a false alarm.
"""

import json
import statistics
import sys
import time
from pathlib import Path

import dpmath as dp
from benchmarks.timing import Row, report
from dpmath.proofreader import Finding

SUFFIXES = {".md", ".Rmd", ".tex", ".rst", ".ipynb", ".txt"}


def reports(finding: Finding, slip: dict) -> bool:
    same_file = Path(finding.file).name == Path(slip["file"]).name
    return same_file and not {finding.line, finding.slip_line}.isdisjoint(slip["lines"])


def main(folder: str, listed: str | None = None) -> None:
    paths = sorted(path for path in Path(folder).rglob("*") if path.suffix in SUFFIXES)
    findings, seconds = list[Finding](), []
    for path in paths:
        start = time.process_time()
        findings += dp.proofread(path)
        seconds.append(time.process_time() - start)
    slips = (
        [json.loads(line) for line in Path(listed).read_text(encoding="utf-8").splitlines()] if listed else []
    )
    slips = [slip for slip in slips if Path(slip["file"]).name in {path.name for path in paths}]
    alarms = [each for each in findings if each.status == "refuted"]
    decided = [each.status in ("proved", "checked", "refuted") for each in findings if each.continues]
    found = [any(reports(alarm, slip) for alarm in alarms) for slip in slips]
    rows = [
        Row(
            f"decided, of {len(decided)} steps that continue a chain",
            100 * statistics.mean(decided),
            "%",
            at_least=88,
        ),
        Row("median page", statistics.median(seconds), at_most=2),
        Row("slowest page", max(seconds)),
        Row("all pages", sum(seconds)),
    ]
    if found:
        rows.append(
            Row(f"found, of {len(found)} listed slips", 100 * statistics.mean(found), "%", at_least=60)
        )
    report(f"dp.proofread on {len(paths)} documents with {len(findings)} steps", rows)
    print(*(alarm for alarm in alarms if not any(reports(alarm, slip) for slip in slips)), sep="\n\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
