"""How far the starters' facts can be trusted: calibration, precision on demand, and stance.

python benchmarks/trust.py DATA [calibration] [stance] [--half dev|test]
"""

import argparse
import json
from pathlib import Path

import numpy as np
from arguments import parser_for
from quality import test_split

import ontoloom
from ontoloom import Document
from ontoloom.core.excerpts import overlap
from ontoloom.metrics.matching import Comparison
from ontoloom.metrics.scores import Verdict
from ontoloom.models.folder import STARTER_NAMES

BINS = 10
STANCES = ("negated", "hedged", "unrelated", "asserted")


def calibration_error(verdicts: list[Verdict]) -> float:
    """The mean gap between score and share right, over bins of equal width, weighted by their sizes."""
    scores, right = np.array([(verdict.score, verdict.right) for verdict in verdicts], float).T
    gaps = np.bincount(np.minimum(scores * BINS, BINS - 1).astype(int), scores - right)
    return float(np.abs(gaps).sum() / len(scores))


def calibration(options: argparse.Namespace) -> None:
    print("| Starter | Facts of | Threshold | Precision | Recall | Calibration error |\n|---|---|---|---|---|---|")
    for name in STARTER_NAMES:
        model = ontoloom.load(name)
        labelled = test_split(options.data, name, model)
        uses = {"`extract`": model, "`build`": model.for_graphs()}
        if model.manifest.config.calibration.threshold_for(0.9):
            uses["`--precision 0.9`"] = model.at_precision(0.9)
        for use, own in uses.items():
            ledger = Comparison(labelled, own.stream(labelled)).relations
            score, threshold = ledger.score(), own.manifest.config.relation_threshold
            figures = f"{score.precision:.1f} | {score.recall:.1f} | {calibration_error(ledger.verdicts):.3f}"
            print(f"| `{name}` | {use} | {threshold} | {figures} |", flush=True)


def joins(document: Document, names: list[str]) -> bool:
    """Whether a plain fact joins two entities that overlap the two names."""
    spans = [(at := document.text.index(name), at + len(name)) for name in names]
    touched = [
        {n for n, span in enumerate(spans) if any(overlap(span, m) for m in e.mentions)} for e in document.entities
    ]
    plain = (r for r in document.relations if r.stance == "asserted")
    return any(touched[r.head] and touched[r.tail] and len(touched[r.head] | touched[r.tail]) == 2 for r in plain)


def stance(options: argparse.Namespace) -> None:
    """The percentage of sentences whose two names get a plain fact."""
    lines = (Path(__file__).parent / "sentences" / f"{options.half}.jsonl").read_text(encoding="utf-8").splitlines()
    print(f"| Starter | Facts of | {' | '.join(STANCES)} | the first three |\n{'|---' * (len(STANCES) + 3)}|")
    for name in STARTER_NAMES:
        rows, model = [row for row in map(json.loads, lines) if row["field"] == name], ontoloom.load(name)
        stances = np.array([row["stance"] for row in rows])
        for use, own in {"`extract`": model, "`build`": model.for_graphs()}.items():
            found = np.array([joins(own.extract(row["text"]), row["ends"]) for row in rows])
            shares = [found[stances == kind].mean() for kind in STANCES] + [found[stances != "asserted"].mean()]
            print(f"| `{name}` | {use} | {' | '.join(f'{share:.0%}' for share in shares)} |")


BENCHMARKS = {"calibration": calibration, "stance": stance}


def main() -> None:
    parser = parser_for(__doc__, BENCHMARKS)
    parser.add_argument("--half", choices=("dev", "test"), default="test", help="of the sentences")
    options = parser.parse_args()
    for name in options.names:
        BENCHMARKS[name](options)


if __name__ == "__main__":
    main()
