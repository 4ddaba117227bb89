"""`build --learn` on raw texts and a partial graph: the model on the parent's test split, and the new facts.

python benchmarks/distant.py DATA [conll04] [bc5cdr] [sparse] [supervised] --work FOLDER

`supervised` is the default `train` on BC5CDR's labels for the same texts. The work folder keeps the results.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

from arguments import parser_for
from fact_key import FactKey
from msgspec.structs import replace
from timing import timed_training

import ontoloom
from ontoloom import Document
from ontoloom.core.document import Relation
from ontoloom.models.model import Model

BC5CDR = [f"bc5cdr/CDR_{split}Set.PubTator.txt" for split in ("Training", "Development", "Test")]
BIORED = [f"biored/{split}.PubTator" for split in ("Train", "Dev", "Test")]
CONLL04 = [f"conll04/{split}_triples.json" for split in ("train", "dev", "test")]
MEDIC = "vocabularies/CTD_diseases.tsv"
PARENTS = {"conll04": CONLL04, "bc5cdr": BC5CDR, "sparse": BC5CDR, "supervised": BC5CDR}
TOP = 100


def learned(data: Path, name: str, work: Path) -> tuple[Model, str]:
    """The model, and the minutes that the whole command took."""
    folder, own = work / f"{name}.model", data / "distant" / name
    if name == "supervised":
        command = ["train", *(data / file for file in BC5CDR[:2]), "-o", folder]
    else:
        command = ["build", own / "texts.jsonl", "--learn", "-o", work / f"{name}.db", "--kg", own / "kg.csv"]
        command += ["--kg", data / MEDIC] * (name == "sparse")
    minutes = timed_training(folder, *command)
    return ontoloom.load(folder), f"{minutes:.1f}"


def chemical_disease(data: Path, relation: str) -> Iterator[Document]:
    """BioRED's abstracts that BC5CDR's train and dev sets lack, with one of its relations in BC5CDR's terms."""
    taken = {document.id for document in ontoloom.read(*(data / file for file in BC5CDR[:2]))}
    for document in ontoloom.read(*(data / file for file in BIORED)):
        document = document.renamed({"ChemicalEntity": "Chemical", "DiseaseOrPhenotypicFeature": "Disease"})
        types = [entity.type for entity in document.entities]
        ways = (
            (a, b) for r in document.relations if r.type == relation for a, b in ((r.head, r.tail), (r.tail, r.head))
        )
        relations = [Relation(a, b, "CID") for a, b in ways if (types[a], types[b]) == ("Chemical", "Disease")]
        if document.id not in taken:
            yield replace(document, relations=relations)


def treats_as_causes(data: Path, model: Model) -> str:
    """The share of the pairs in which a chemical lessens a disease that the model gives as caused by it."""
    (relation,) = model.manifest.config.relations
    treating = [document.renamed({"CID": relation}) for document in chemical_disease(data, "Negative_Correlation")]
    score = ontoloom.evaluate(treating, model=model).relations
    return f"{score.recall:.1f}% of {score.labelled}"


def new_facts(data: Path, name: str, work: Path) -> str:
    """Of the best rows, how many are right and new, known under other names, and wrong; then the withheld found."""
    labelled = list(ontoloom.read(*(data / file for file in PARENTS[name][:2])))
    labelled += chemical_disease(data, "Positive_Correlation") if name == "sparse" else []
    texts = {document.id: document.text for document in ontoloom.read(data / "distant" / name / "texts.jsonl")}
    medic = ontoloom.KnowledgeGraph(data / MEDIC) if name == "sparse" else None
    key, gentle = (FactKey(labelled, texts, data / "distant" / name / "kg.csv", medic) for _ in range(2))
    with ontoloom.Graph(work / f"{name}.db") as graph:
        facts = {(f.head.name, f.head.type, f.relation, f.tail.name, f.tail.type): f for f in graph.facts()}
    with (work / f"{name}.new.csv").open(encoding="utf-8-sig", newline="") as file:
        columns = ("head", "head_type", "relation", "tail", "tail_type")
        rows = [tuple(row[column] for column in columns) for row in csv.DictReader(file)]
    listed = [facts.get(row) or facts[tuple(cell.removeprefix("'") for cell in row)] for row in rows]
    verdicts = [key.judge(fact, exact=True) for fact in listed]
    near = [gentle.judge(fact, exact=False) for fact in listed[:TOP]].count("right")
    best = ", ".join(str(verdicts[:TOP].count(verdict)) for verdict in ("right", "not new", "wrong"))
    return f"{best} | {near} | {verdicts.count('right')} of {len(rows)} | {100 * key.recovered():.0f}%"


def main() -> None:
    parser = parser_for(__doc__, PARENTS)
    parser.add_argument("--work", type=Path, required=True)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print(
        "| Data | Minutes | Mention F1 | Precision | Recall | Relation F1 | Treats as causes "
        f"| Best {TOP}: right, not new, wrong | Right by overlap | All rows: right | Withheld facts found |\n"
        + "|---" * 11
        + "|"
    )
    for name in options.names:
        model, minutes = learned(options.data, name, options.work)
        test = list(ontoloom.read(options.data / PARENTS[name][2]))
        # Two columns do not name their relation.
        test = [document.renamed({"CID": model.manifest.config.relations[0]}) for document in test]
        scores = ontoloom.evaluate(test, model=model)
        figures = scores.mentions.f1, scores.relations.precision, scores.relations.recall, scores.relations.f1
        treats = "" if name == "conll04" else treats_as_causes(options.data, model)
        new = " | | | " if name == "supervised" else new_facts(options.data, name, options.work)
        print(f"| {name} | {minutes} | {' | '.join(f'{f:.1f}' for f in figures)} | {treats} | {new} |", flush=True)


if __name__ == "__main__":
    main()
