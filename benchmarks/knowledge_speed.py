"""What a knowledge graph costs, and what one pass for all of a sentence's pairs saves.

python benchmarks/knowledge_speed.py DATA [index] [prediction] [pairs] --work FOLDER

`prediction` needs the models of knowledge.py in the work folder, and `pairs` those of medical.py. Run it on an idle
Linux machine.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from arguments import parser_for
from msgspec.structs import replace
from speed import measure

import ontoloom
from ontoloom.training.data import merged_rows

NAMES, FACTS, WORDS, RELATIONS = 1_000_000, 5_000_000, 200_000, 50
OPEN = "import ontoloom, sys; assert len(ontoloom.KnowledgeGraph(sys.argv[1])) == int(sys.argv[2])"


def write_graph(path: Path) -> None:
    """Names of two to four made-up words; some words, and some tails, are far commoner than others."""
    random = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bcdfghjklmnprtvw" for vowel in "aiou"]
    words = ["".join(syllables[at] for at in row) for row in random.integers(len(syllables), size=(WORDS, 4)).tolist()]
    names: dict[str, None] = {}
    while len(names) < NAMES:
        rows = (WORDS * random.random((NAMES - len(names), 4)) ** 3).astype(int).tolist()
        names |= dict.fromkeys(" ".join(words[at] for at in row[: 2 + row[-1] % 3]) for row in rows)
    ends = [f"{name.capitalize()},Type {number % 12}" for number, name in enumerate(names)]
    tails, relations = (NAMES * random.random(FACTS) ** 2).astype(int), random.integers(RELATIONS, size=FACTS)
    with path.open("w") as file:
        file.write("head,head_type,relation,tail,tail_type\n")
        for number, (relation, tail) in enumerate(zip(relations, tails, strict=True)):
            file.write(f"{ends[number % NAMES]},relation {relation},{ends[tail]}\n")


def index(_: Path, work: Path) -> None:
    if not (path := work / "large.csv").exists():
        work.mkdir(parents=True, exist_ok=True)
        write_graph(path)
    with tempfile.TemporaryDirectory() as cache:
        before, os.environ["ONTOLOOM_CACHE"] = os.environ.get("ONTOLOOM_CACHE", ""), cache
        for step in ("Indexed", "Reopened"):
            seconds, peak = measure(["-c", OPEN, str(path), str(NAMES)])
            print(f"{step} {NAMES:,} names and {FACTS:,} facts in {seconds:.1f} s and {peak:,.0f} MB.", flush=True)
        os.environ["ONTOLOOM_CACHE"] = before


def precision(folder: Path) -> str:
    return ontoloom.load(folder).manifest.precision


def prediction(data: Path, work: Path) -> None:
    """Whole processes, in turns, since the machine's speed drifts."""
    medic = data / "vocabularies/CTD_diseases.tsv"
    ontoloom.KnowledgeGraph(medic)
    command = ["-m", "ontoloom", "extract", str(data / "bc5cdr/CDR_TestSet.PubTator.txt"), "--model"]
    # Training may have kept float32 for one model, which has nothing to do with the graph.
    folders = [work / f"{way}-{seed}" for seed in range(3) for way in ("none", "names")]
    without, trained_with = next(
        pair for pair in zip(folders[::2], folders[1::2], strict=True) if {*map(precision, pair)} == {"int8"}
    )
    runs = [str(without)], [str(trained_with), "--kg", str(medic)]
    plain, informed = np.median([[measure(command + run)[0] for run in runs] for _ in range(3)], 0)
    print(f"`extract` takes {informed:.1f} s with MEDIC and {plain:.1f} s without: {informed / plain:.2f} times.")


def pairs(data: Path, work: Path) -> None:
    """Each sentence once, with the entities of all its rows."""
    kg = ontoloom.KnowledgeGraph(data / "vocabularies/Medical.spo")
    sentences = merged_rows(list(ontoloom.read(data / "medical-zh/unseen/test.txt")))
    models = [ontoloom.load(work / f"unseen-{name}") for name in ("joint", "R-KBERT")]
    for name, documents in ("all pairs", [replace(s, pairs=()) for s in sentences]), ("labelled pairs", sentences):
        seconds = []
        for model in models:
            model.extract(documents[0], kg=kg, given_entities=True)
            started = time.perf_counter()
            list(model.stream(documents, kg=kg, given_entities=True))
            seconds.append(time.perf_counter() - started)
        joint, rkbert = seconds
        print(
            f"{len(documents)} sentences, {name}: joint ({models[0].manifest.precision}) {joint:.1f} s, "
            f"rkbert {rkbert:.1f} s, {rkbert / joint:.1f} times."
        )


BENCHMARKS = {"index": index, "prediction": prediction, "pairs": pairs}


def main() -> None:
    parser = parser_for(__doc__, BENCHMARKS)
    parser.add_argument("--work", type=Path, required=True)
    options = parser.parse_args()
    for name in options.names:
        BENCHMARKS[name](options.data, options.work)


if __name__ == "__main__":
    main()
