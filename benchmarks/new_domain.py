"""Learning from raw text and a schema, and finding a schema in raw text.

python benchmarks/new_domain.py DATA [NAME...] --work FOLDER [--seed N]

Training sees the train and dev texts without labels, and a schema with a sentence and ten random examples per type.
The work folder keeps the models, so a second run only scores them.
"""

import random
import re
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from arguments import parser_for
from msgspec.structs import replace
from timing import timed_training

import ontoloom
from ontoloom import Document, Schema
from ontoloom.core.document import Complete, Entity, Relation
from ontoloom.core.schema import EntityType, RelationType, as_example
from ontoloom.metrics.matching import Comparison

EXAMPLES = 10
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")


@dataclass(frozen=True)
class Domain:
    entity_types: dict[str, str]
    relation_types: dict[tuple[str, str, str], str]


DOMAINS = {
    "conll04": Domain(
        {
            "Peop": "The name of a person.",
            "Org": "The name of an organization.",
            "Loc": "The name of a place.",
            "Other": "A date, a quantity or another named thing.",
        },
        {
            ("Peop", "Work_For", "Org"): "A person works for an organization.",
            ("Peop", "Kill", "Peop"): "A person killed another person.",
            ("Org", "OrgBased_In", "Loc"): "An organization is based in a place.",
            ("Peop", "Live_In", "Loc"): "A person lives in a place.",
            ("Loc", "Located_In", "Loc"): "A place is located in another place.",
        },
    ),
    "bc5cdr": Domain(
        {"Chemical": "A drug or other chemical substance.", "Disease": "A disease, disorder or symptom."},
        {("Chemical", "CID", "Disease"): "A chemical causes a disease."},
    ),
    "materials": Domain(
        {
            "Material": "A chemical or material that is used or made in a synthesis.",
            "Number": "A number.",
            "Operation": "An action that is carried out in a synthesis.",
            "Amount-Unit": "A unit of amount, such as of mass, volume or concentration.",
            "Condition-Unit": "A unit of a reaction condition, such as of temperature or time.",
        },
        {},
    ),
}


def splits(data: Path, name: str) -> list[list[Document]]:
    """Train, dev and test."""
    if name == "materials":
        documents = list(ontoloom.read(data / "brat-materials/data"))
        lists = [(data / f"brat-materials/ner-{part}-fnames.txt").read_text() for part in ("train", "dev", "test")]
        return [[d for d in documents if Path(d.id).stem in names.split()] for names in lists]
    files = {
        "conll04": [f"conll04/{part}_triples.json" for part in ("train", "dev", "test")],
        "bc5cdr": [f"bc5cdr/CDR_{part}Set.PubTator.txt" for part in ("Training", "Development", "Test")],
    }
    return [list(ontoloom.read(data / file)) for file in files[name]]


def schema_for(domain: Domain, train: list[Document], seed: int) -> Schema:
    """An entity type's examples are mentions, and a relation's are sentences that name both ends of one."""
    found: dict[str, list[str]] = {}
    for document in train:
        names = [[document.text[slice(*span)] for span in entity.mentions] for entity in document.entities]
        for entity, own in zip(document.entities, names, strict=True):
            found.setdefault(entity.type, []).extend(own)
        for relation in document.relations:
            ends = names[relation.head], names[relation.tail]
            stating = [s for s in SENTENCE_END.split(document.text) if all(any(n in s for n in own) for own in ends)]
            found.setdefault(relation.type, []).extend(map(as_example, stating[:1]))

    def drawn(name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(random.Random(seed).sample(found[name], len(found[name]))))[:EXAMPLES]

    return Schema(
        tuple(EntityType(name, description=text, examples=drawn(name)) for name, text in domain.entity_types.items()),
        tuple(
            RelationType(*own, description=text, examples=drawn(own[1])) for own, text in domain.relation_types.items()
        ),
    )


def by_matching(document: Document, schema: Schema) -> Document:
    """The baseline: each example wherever it stands, and each relation that two of them in a sentence could have."""
    text, entities = document.text, []
    for kind in schema.entity_types:
        for example in kind.examples:
            if spans := [use.span() for use in re.finditer(rf"(?<!\w){re.escape(example)}(?!\w)", text, re.IGNORECASE)]:
                entities.append(Entity(kind.name, example, tuple(spans)))
    sentences = [{len(SENTENCE_END.findall(text[: start + 1])) for start, _ in e.mentions} for e in entities]
    relations = [
        Relation(head, tail, kind.relation)
        for head, tail in permutations(range(len(entities)), 2)
        for kind in schema.relation_types
        if (entities[head].type, entities[tail].type) == kind.triple[::2] and sentences[head] & sentences[tail]
    ]
    return Document(text, entities=entities, relations=relations)


def within(document: Document, schema: Schema) -> Document:
    if schema.relation_types:
        return document
    entities = [entity for entity in document.entities if entity.type in schema.type_names()]
    return replace(document, entities=entities, relations=[], complete=Complete(tuple(schema.type_names())))


def main() -> None:
    parser = parser_for(__doc__, DOMAINS)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print("| Corpus | Method | Mention F1 | Relation precision | Recall | F1 | Minutes |\n" + "|---" * 7 + "|")
    for name in options.names:
        train, dev, test = splits(options.data, name)
        folder = options.work / f"{name}-schema-{options.seed}"
        texts, file = folder.with_suffix(".jsonl"), folder.with_suffix(".yaml")
        texts.write_text("".join(Document(d.text).to_json() + "\n" for d in train + dev), encoding="utf-8")
        schema = schema_for(DOMAINS[name], train, options.seed)
        schema.save(file)
        # biomed has seen BC5CDR.
        minutes = timed_training(
            folder, "train", texts, "-o", folder, "--schema", file, "--from", "general", "--seed", options.seed
        )
        test = [within(document, schema) for document in test]
        rows = {"Matching": ([by_matching(d, schema) for d in test], "")}
        rows["`train --schema`"] = list(ontoloom.load(folder).stream(test)), f"{minutes:.1f}"
        for method, (predicted, time) in rows.items():
            scores = Comparison(test, predicted).scores()
            figures = scores.mentions.f1, scores.relations.precision, scores.relations.recall, scores.relations.f1
            print(f"| {name} | {method} | {' | '.join(f'{figure:.1f}' for figure in figures)} | {time} |", flush=True)


if __name__ == "__main__":
    main()
