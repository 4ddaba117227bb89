"""Scores on the test splits, with compiled models.

python benchmarks/quality.py DATA [NAME...] --work FOLDER [--size SIZE] [--seeds N...]

The work folder keeps the models, so a second run only scores them. A row is the mean over the seeds.
"""

from pathlib import Path
from statistics import fmean

from arguments import parser_for
from msgspec.structs import replace
from timing import timed_training

import ontoloom
from ontoloom import Document
from ontoloom.jobs.labelled import DataSets
from ontoloom.metrics.matching import Comparison
from ontoloom.metrics.scores import Score
from ontoloom.models.model import Model

BC5CDR = "bc5cdr/CDR_{}Set.PubTator.txt"
# The files to train on, none for a starter, and the test split.
BENCHMARKS = {
    "conll04": (["conll04/train_triples.json", "conll04/dev_triples.json"], "conll04/test_triples.json"),
    "scierc": (["scierc/train.json", "scierc/dev.json"], "scierc/test.json"),
    "webnlg": (
        ["webnlg-triples/train_triples.json", "webnlg-triples/val_triples.json"],
        "webnlg-triples/test_triples.json",
    ),
    "semeval": (["semeval/TRAIN_FILE.TXT"], "semeval/TEST_FILE_FULL.TXT"),
    "bc5cdr": ([BC5CDR.format("Training"), BC5CDR.format("Development")], BC5CDR.format("Test")),
    "general": ([], "redocred/test_revised.json"),
    "biomed": ([], "biored/Test.PubTator"),
}
COLUMNS = ("Mention F1", "Precision", "Recall", "Relation F1", "With any stance", "Pair F1", "Minutes")


def trained(data: Path, name: str, work: Path, size: str = "default", seed: int = 0) -> tuple[Model, float]:
    """The model that `train` gives with no settings, and the minutes of the whole process."""
    if not (files := BENCHMARKS[name][0]):
        return ontoloom.load(name), 0
    folder = work / f"{name}-{size}-{seed}"
    minutes = timed_training(folder, "train", *(data / f for f in files), "-o", folder, "--size", size, "--seed", seed)
    return ontoloom.load(folder), minutes


def test_split(data: Path, name: str, model: Model) -> list[Document]:
    labelled = DataSets.read([data / BENCHMARKS[name][1]], None).with_entities()
    return [document.renamed(model.manifest.aliases) for document in labelled]


def by_names(labelled: list[Document], predicted: list[Document]) -> Score:
    """A triple is right if both whole names are, letter for letter."""
    sets = [(set(truth.facts()), set(guess.facts())) for truth, guess in zip(labelled, predicted, strict=True)]
    return Score(*map(sum, zip(*((len(true & found), len(found), len(true)) for true, found in sets), strict=True)))


def figures(data: Path, name: str, model: Model) -> list[float]:
    labelled, given = test_split(data, name, model), name == "semeval"
    predicted = list(model.stream(labelled, given_entities=given))
    plain = [replace(d, relations=[replace(r, stance="asserted") for r in d.relations]) for d in predicted]
    scores = Comparison(labelled, predicted, given).scores()
    own, every = scores.relations, Comparison(labelled, plain, given).scores().relations
    if name == "webnlg":
        own, every = by_names(labelled, predicted), by_names(labelled, plain)
    f1 = [score.macro_f1 if given else score.f1 for score in (own, every)]
    return [scores.mentions.f1, own.precision, own.recall, *f1, scores.pairs.f1]


def main() -> None:
    parser = parser_for(__doc__, BENCHMARKS)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--size", default="default")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print(f"| Benchmark | {' | '.join(COLUMNS)} | Relation F1 of each seed |\n{'|---' * (len(COLUMNS) + 2)}|")
    for name in options.names:
        runs = [trained(options.data, name, options.work, options.size, seed) for seed in options.seeds]
        rows = [[*figures(options.data, name, model), minutes] for model, minutes in runs]
        means = " | ".join(f"{mean:.1f}" if mean else "" for mean in map(fmean, zip(*rows, strict=True)))
        each = (f"{row[3]:.1f} ({model.manifest.precision})" for row, (model, _) in zip(rows, runs, strict=True))
        print(f"| {name} | {means} | {', '.join(each)} |", flush=True)


if __name__ == "__main__":
    main()
