"""The instance and schema tables of Christofidellis et al. 2020, on test splits.

python benchmarks/domains.py DATA [webnlg] [docred] [biored] [bc5cdr] --work DIR [--models NAME...] [--runs N]

Models are kept in DIR, outside the repository, and are not trained again. With several runs, each has a random
split and a seed of its own, and a figure is their median with its standard error.
"""

import logging
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from arguments import parser_for
from coarse_sets import GROUPS, Splits, splits

import ontoloom
from ontoloom.metrics.scores import Scores

MODELS = {
    "cnn": ("cnn", {}),
    "rnn": ("rnn", {}),
    "unordered": ("seq2seq", {"order": "none"}),
    "bfs": ("seq2seq", {}),
    "ensemble": ("seq2seq", {"orderings": 5}),
    "default": (None, {}),
}
FOR_REBUILT_SETS = ("rnn", "bfs", "default")


def scores_of(model: str, parts: Splits, folder: Path, seed: int) -> Scores:
    train, dev, test = parts
    if not folder.exists():
        method, settings = MODELS[model]
        started = time.perf_counter()
        ontoloom.train(train, dev=dev, output=folder, method=method, settings=settings, seed=seed)
        logging.warning("%s was trained in %.1f min.", folder.name, (time.perf_counter() - started) / 60)
    return ontoloom.evaluate(test, model=folder)


def cells(runs: Sequence[Sequence[float]], digits: int) -> str:
    def cell(values: Sequence[float]) -> str:
        error = f" ± {statistics.stdev(values) / len(values) ** 0.5:.{digits}f}" if len(values) > 1 else ""
        return f"{statistics.median(values):.{digits}f}{error}"

    return " | ".join(map(cell, zip(*runs, strict=True)))


def print_tables(results: dict[tuple[str, str], list[Scores]]) -> None:
    print("| Set | Model | Accuracy | Precision | Recall | F1 |\n|---|---|---|---|---|---|")
    for (name, model), runs in results.items():
        types = [scores.relation_types for scores in runs]
        print(f"| {name} | {model} | {cells([(t.accuracy, t.precision, t.recall, t.f1) for t in types], 2)} |")
    print("\n| Set | Texts | Model | Edge F1 | Node F1 | Degree JSD | Eigenvector JSD | Edge F1 of the plain union |")
    print("|---|---|---|---|---|---|---|---|")
    rows: dict[tuple[str, int, str], list[Sequence[float]]] = {}
    for (name, model), runs in results.items():
        for schemas in (schemas for scores in runs for schemas in scores.schemas):
            rows.setdefault((name, schemas.texts, model), []).append((*schemas.kept, schemas.union.edge_f1))
    for name, texts, model in sorted(rows, key=lambda row: (list(GROUPS).index(row[0]), row[1])):
        print(f"| {name} | {texts:,} | {model} | {cells(rows[name, texts, model], 3)} |")


def main() -> None:
    parser = parser_for(__doc__, GROUPS)
    parser.add_argument("--work", type=Path, required=True, metavar="DIR")
    parser.add_argument("--models", nargs="+", choices=MODELS, help="default: all; for rebuilt sets, rnn bfs default")
    parser.add_argument("--runs", type=int, default=1, metavar="N")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ontoloom").setLevel(logging.INFO)
    results: dict[tuple[str, str], list[Scores]] = {}
    for name in options.names:
        for run in range(options.runs):
            parts = splits(name, options.data, run)
            for model in options.models or (MODELS if name == "webnlg" else FOR_REBUILT_SETS):
                scores = scores_of(model, parts, options.work / f"{name}-{run}-{model}", run)
                results.setdefault((name, model), []).append(scores)
    print_tables(results)


if __name__ == "__main__":
    main()
