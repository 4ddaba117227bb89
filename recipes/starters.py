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

from excerpts import mixed_excerpts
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


def general(data: Path) -> Recipe:
    aliases = DOCRED_TYPES | relation_names(data / "docred")
    revised = read(data / "redocred/dev_revised.json", aliases=aliases)
    test = read(data / "redocred/test_revised.json", aliases=aliases)
    original = without(read(data / "docred/train_annotated.json", aliases=aliases), revised + test)
    # DocRED lists about a third of a text's relations, so what it leaves out is unknown.
    partial = [replace(d, complete=Complete(entities=tuple(DOCRED_TYPES.values()))) for d in original]
    full, chance = 2 * revised[100:], random.Random(0)
    return Recipe(
        [*partial, *full, *mixed_excerpts(2 * partial, chance), *mixed_excerpts(3 * full, chance)],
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
