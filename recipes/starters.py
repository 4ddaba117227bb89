"""Trains a starter and writes it into the package.

python recipes/starters.py general|biomed DATA WORK

DATA holds the public corpora (docs/benchmarks.md lists them). WORK, a folder outside the repository,
takes the checkpoints and the full model. An interrupted run resumes from there.
"""

import argparse
import logging
import random
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

import ontoloom
from ontoloom.core.document import Complete, Document, Relation, with_complete
from ontoloom.formats.docred import relation_names

DOCRED_TYPES = {
    "PER": "Person",
    "ORG": "Organization",
    "LOC": "Location",
    "TIME": "Time",
    "NUM": "Number",
    "MISC": "Miscellaneous",
}
BIOMEDICAL_TYPES = {
    "ChemicalEntity": "Chemical",
    "DiseaseOrPhenotypicFeature": "Disease",
    "GeneOrGeneProduct": "Gene",
    "OrganismTaxon": "Species",
    "SequenceVariant": "Variant",
    "Association": "associated with",
    "Bind": "binds",
    "Comparison": "compared with",
    "Conversion": "converts with",
    "Cotreatment": "given together with",
    "Drug_Interaction": "interacts with",
    "Negative_Correlation": "negatively correlated with",
    "Positive_Correlation": "positively correlated with",
    "CID": "induces",
}


@dataclass(frozen=True)
class Recipe:
    train: list[Document]
    dev: list[Document]
    aliases: dict[str, str]
    settings: dict[str, float]
    credit: str


def read(*paths: Path, aliases: dict[str, str]) -> list[Document]:
    return with_complete(document.renamed(aliases) for document in ontoloom.read(*paths))


def without(documents: list[Document], held_out: list[Document]) -> list[Document]:
    ids = {document.id for document in held_out}
    return [document for document in documents if document.id not in ids]


def single_sentences(documents: list[Document]) -> list[Document]:
    """One sentence from each document, with the relations that it states alone.

    Every DocRED text is the opening of an encyclopedia article; users also bring lone sentences.
    """
    choose = random.Random(0).choice
    excerpts = []
    for document in documents:
        sentences = sorted({r.evidence[0] for r in document.relations or () if len(r.evidence) == 1})
        if not sentences:
            continue
        start, end = sentence = choose(sentences)
        entities = [
            replace(e, mentions=tuple((a - start, b - start) for a, b in e.mentions if start <= a and b <= end))
            for e in document.entities or ()
        ]
        places = {old: new for new, old in enumerate(at for at, e in enumerate(entities) if e.mentions)}
        relations = [
            Relation(places[r.head], places[r.tail], r.type)
            for r in document.relations or ()
            if r.head in places and r.tail in places and (not r.evidence or sentence in r.evidence)
        ]
        excerpts.append(
            replace(
                document,
                text=document.text[start:end],
                entities=[entities[at] for at in places],
                relations=relations,
            )
        )
    return excerpts


def general(data: Path) -> Recipe:
    aliases = DOCRED_TYPES | relation_names(data / "docred")
    revised = read(data / "redocred/dev_revised.json", aliases=aliases)
    test = read(data / "redocred/test_revised.json", aliases=aliases)
    original = without(read(data / "docred/train_annotated.json", aliases=aliases), revised + test)
    # DocRED lists about a third of a text's relations, so what it leaves out is unknown.
    partial = [replace(d, complete=Complete(entities=tuple(DOCRED_TYPES.values()))) for d in original]
    documents = partial + 2 * revised[100:]
    return Recipe(
        documents + single_sentences(2 * documents),
        revised[:100],
        aliases,
        {"layers": 3, "epochs": 15, "batch_tokens": 4000, "learning_rate": 3e-4, "recall_weight": 0.5},
        "DocRED (Yao et al. 2019) and Re-DocRED (Tan et al. 2022), both under the MIT licence",
    )


def with_induces(document: Document) -> Document:
    """What BC5CDR calls CID, BioRED calls a positive correlation of a chemical and a disease."""
    entities, relations = document.entities or [], document.relations or []
    induces = [
        Relation(head, tail, "induces")
        for relation in relations
        for head, tail in ((relation.head, relation.tail), (relation.tail, relation.head))
        if (entities[head].type, relation.type, entities[tail].type)
        == ("Chemical", "positively correlated with", "Disease")
    ]
    return replace(document, relations=relations + induces, complete=None)


def biomed(data: Path) -> Recipe:
    def biored(split: str) -> list[Document]:
        return read(data / f"biored/{split}.PubTator", aliases=BIOMEDICAL_TYPES)

    def bc5cdr(*splits: str) -> list[Document]:
        return read(*(data / f"bc5cdr/CDR_{split}Set.PubTator.txt" for split in splits), aliases=BIOMEDICAL_TYPES)

    # The corpora share abstracts, so each test split is taken out of both.
    held_out = biored("Dev") + biored("Test") + bc5cdr("Test")
    full = with_complete(map(with_induces, without(biored("Train"), held_out)))
    return Recipe(
        2 * full + without(bc5cdr("Training", "Development"), held_out + full),
        biored("Dev"),
        BIOMEDICAL_TYPES,
        {"layers": 3, "epochs": 18, "batch_tokens": 2000, "learning_rate": 3e-4},
        "BioRED (Luo et al. 2022) and BC5CDR (Li et al. 2016), both from NCBI and in the public domain",
    )


RECIPES = {"general": general, "biomed": biomed}


def main() -> None:
    from ontoloom.training.saving import write_starter

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ontoloom").setLevel(logging.INFO)
    recipe = RECIPES[options.name](options.data)
    folder = options.work / options.name
    ontoloom.train(recipe.train, dev=recipe.dev, output=folder, settings=recipe.settings)
    write_starter(folder, options.name, aliases=recipe.aliases, credit=recipe.credit)


if __name__ == "__main__":
    main()
