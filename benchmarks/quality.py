"""Scores on the test splits, with compiled models.

python benchmarks/quality.py DATA [conll04] [general] [biomed] [--seed N]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from arguments import parser_for

import ontoloom
from ontoloom.metrics.scores import Scores


def conll04(data: Path, seed: int) -> tuple[Scores, str]:
    """The default `train` on train + dev, timed as a whole process."""
    splits = [str(data / f"conll04/{split}_triples.json") for split in ("train", "dev")]
    with tempfile.TemporaryDirectory() as work:
        folder, started = Path(work) / "conll04", time.perf_counter()
        command = [sys.executable, "-m", "ontoloom", "train", *splits, "-o", str(folder), "--seed", str(seed)]
        subprocess.run(command, check=True)
        minutes = (time.perf_counter() - started) / 60
        model = ontoloom.load(folder)
        scores = ontoloom.evaluate(data / "conll04/test_triples.json", model=model)
    return scores, f"{model.manifest.precision}, trained in {minutes:.1f} min"


def starter(name: str, test: Path) -> tuple[Scores, str]:
    model = ontoloom.load(name)
    return ontoloom.evaluate(test, model=model), model.manifest.precision


BENCHMARKS = {
    "conll04": conll04,
    "general": lambda data, _: starter("general", data / "redocred/test_revised.json"),
    "biomed": lambda data, _: starter("biomed", data / "biored/Test.PubTator"),
}


def main() -> None:
    parser = parser_for(__doc__, BENCHMARKS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Benchmark | Mention F1 | Relation precision | Relation recall | Relation F1 | Pair F1 | Model |")
    print("|---|---|---|---|---|---|---|")
    for name in options.names:
        scores, note = BENCHMARKS[name](options.data, options.seed)
        relations = scores.relations
        figures = scores.mentions.f1, relations.precision, relations.recall, relations.f1, scores.pairs.f1
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} | {note} |", flush=True)


if __name__ == "__main__":
    main()
