"""The second paper's data: both methods on both splits, and the ablation table.

python benchmarks/medical.py DATA [ablations] [published] [unseen] --work FOLDER [--encoder NAME] [--set KEY=VALUE]

Models are kept in the work folder, so a run that was stopped goes on where it was.
"""

import logging
import math
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from arguments import parser_for

import ontoloom

# A quarter of bert-base's arithmetic is what two cores can train ten times over in an afternoon.
SIZE = {"layers": 4, "feed_forward": 768}
ABLATIONS = {
    "R-KBERT": {},
    "NoLSTM": {"lstm": False},
    "NoLabel": {"markers": False},
    "NoEntity": {"entity_inputs": False},
    "NoIndex": {"relative_positions": False},
    "NoMatrix": {"visible_matrix": False},
    "NoKG": {"branches": 0},
}
RUNS = {
    "ablations": [("unseen", name, "rkbert", {"epochs": 2} | switch) for name, switch in ABLATIONS.items()],
    "unseen": [("unseen", "joint", "joint", {"epochs": 5})],
    "published": [
        ("published", "joint", "joint", {"epochs": 2}),
        ("published", "R-KBERT", "rkbert", {"epochs": 14, "learning_rate": 4e-4}),
    ],
}
# The published split rewards learning by heart, which takes more epochs than a wide encoder has time for.
ENCODERS = {("published", "R-KBERT"): "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}
MIN_ROWS = 10


def leak(folder: Path) -> str:
    """How much of the test file the training file gives away, and what its contradictions leave to chance."""
    labels = defaultdict(set)
    for row in ontoloom.read(folder / "train.txt"):
        labels[row.text, *row.entities].add(row.relations[0].type)
    counts = [len(labels[row.text, *row.entities]) for row in ontoloom.read(folder / "test.txt")]
    seen, torn = (100 * fmean(count > least for count in counts) for least in (0, 1))
    return f"{folder.name}: {seen:.1f}% of the test rows stand in the training file, {torn:.1f}% with two labels."


def main() -> None:
    parser = parser_for(__doc__, RUNS)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--encoder")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--only", nargs="+", metavar="MODEL", help="such as joint or NoKG")
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("ontoloom").setLevel(logging.INFO)
    kg = ontoloom.KnowledgeGraph(options.data / "vocabularies/Medical.spo")
    print("| Split | Model | Dev accuracy | Accuracy | Standard error | Micro F1 | Macro F1 | Of larger classes |")
    print("|---" * 8 + "|")
    runs = [run for name in options.names for run in RUNS[name] if not options.only or run[1] in options.only]
    for split, name, method, own in runs:
        data, folder = options.data / "medical-zh" / split, options.work / f"{split}-{name}"
        if not folder.exists():
            ontoloom.train(
                data / "train.txt",
                dev=data / "dev.txt",
                output=folder,
                kg=kg,
                method=method,
                encoder=options.encoder or ENCODERS.get((split, name), "google-bert/bert-base-chinese"),
                settings=SIZE | own | dict(setting.split("=") for setting in options.set),
            )
        model = ontoloom.load(folder)
        scores = ontoloom.evaluate(data / "test.txt", model=model, kg=kg)
        figures = (
            # Every pair gets one label, so this is the accuracy.
            model.manifest.training["dev_scores"][model.manifest.precision]["relation F1"],
            scores.accuracy,
            math.sqrt(scores.accuracy * (100 - scores.accuracy) / scores.documents),
            scores.relations.f1,
            scores.relations.macro_f1,
            fmean(score.f1 for score in scores.relations.per_type.values() if score.labelled >= MIN_ROWS),
        )
        print(f"| {split} | {name} | {' | '.join(f'{figure:.2f}' for figure in figures)} |", flush=True)
    print("", *(leak(options.data / "medical-zh" / split) for split in sorted({run[0] for run in runs})), sep="\n")


if __name__ == "__main__":
    main()
