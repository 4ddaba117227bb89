"""What a knowledge graph adds to `joint` when there are only 50 labelled abstracts of BC5CDR.

python benchmarks/knowledge.py DATA [none] [names] [branches] [facts] --work FOLDER [--seeds N...] [--split NAME]

Each seed draws its own 50 abstracts of the training set, and 25 more as dev. Models are kept in the work folder.
The graph is MEDIC; but for `facts`, the facts of those 75 abstracts, less any that the scored split states too.
"""

import csv
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from arguments import parser_for

import ontoloom
from ontoloom import Document, KnowledgeGraph
from ontoloom.core.document import Entity

TRAIN, DEV = 50, 25
WAYS = {
    "none": None,
    "names": {"names": True, "branches": 0},
    "branches": {"names": False, "branches": 2},
    "facts": {"names": True, "branches": 2},
}


def facts(documents: Sequence[Document]) -> Iterator[tuple[Entity, Entity]]:
    return ((d.entities[r.head], d.entities[r.tail]) for d in documents for r in d.relations)


def graph_of(documents: Sequence[Document], scored: Sequence[Document], path: Path) -> KnowledgeGraph:
    barred = {(head.id, tail.id) for head, tail in facts(scored)}
    rows = [(h.name, h.type, "CID", t.name, t.type) for h, t in facts(documents) if (h.id, t.id) not in barred]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("head", "head_type", "relation", "tail", "tail_type"), *rows])
    return KnowledgeGraph(path)


def main() -> None:
    parser = parser_for(__doc__, WAYS)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--split", default="Test", choices=["Test", "Development"])
    options = parser.parse_args()
    medic = KnowledgeGraph(options.data / "vocabularies/CTD_diseases.tsv")
    labelled, scored = (
        list(ontoloom.read(options.data / f"bc5cdr/CDR_{name}Set.PubTator.txt")) for name in ("Training", options.split)
    )
    print("| Trained with | Graph at prediction | Disease mention F1 | Relation recall | Relation F1 | Per seed |")
    print("|---" * 6 + "|")
    for way in options.names:
        figures = {"yes": [], "no": []}
        for seed in options.seeds:
            folder, drawn = options.work / f"{way}-{seed}", random.Random(seed).sample(labelled, TRAIN + DEV)
            kg = graph_of(drawn, scored, folder.with_suffix(".csv")) if way == "facts" else medic
            if not folder.exists():
                given = {"kg": kg, "settings": WAYS[way]} if WAYS[way] else {}
                ontoloom.train(drawn[:TRAIN], dev=drawn[TRAIN:], output=folder, seed=seed, **given)
            for with_graph, own in figures.items():
                scores = ontoloom.evaluate(scored, model=folder, kg=kg if with_graph == "yes" else None)
                own.append((scores.mentions.per_type["Disease"].f1, scores.relations.recall, scores.relations.f1))
        for with_graph, own in figures.items():
            means = " | ".join(f"{fmean(column):.1f}" for column in zip(*own, strict=True))
            seeds = "; ".join(f"{mentions:.1f}, {relations:.1f}" for mentions, _, relations in own)
            print(f"| {way} | {with_graph} | {means} | {seeds} |", flush=True)


if __name__ == "__main__":
    main()
