"""How often the proofreader passes a wrong step: ``python -m benchmarks.false_steps``.

The steps in ``false_steps.jsonl`` are model-written and model-labelled, without sight of the proofreader.
Most are wrong in a detail that a charitable reading could miss. The last sign of each is the one judged.
"""

import json
from pathlib import Path

import dpmath as dp
from benchmarks.proofreader import HELD, share
from benchmarks.timing import report


def main() -> None:
    statuses: dict[bool, list[str]] = {True: [], False: []}
    for line in Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        step = dp.proofread("".join(f"$${each}$$\n\n" for each in case["formulas"])).findings[-1]
        statuses[case["holds"]].append(step.status)
        if step.status in HELD and not case["holds"]:
            print(f"{step.status}: {'; '.join(case['formulas'])}\n    {'; '.join(step.reading)}")
    rows = [
        *share("wrong steps that held", (each in HELD for each in statuses[False])),
        *share("wrong steps refuted", (each == "refuted" for each in statuses[False])),
        *share("right steps that held", (each in HELD for each in statuses[True])),
        *share("right steps refuted", (each == "refuted" for each in statuses[True])),
    ]
    report("Steps that are nearly right", rows)


if __name__ == "__main__":
    main()
