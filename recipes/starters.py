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

from excerpts import in_pairs, mixed_excerpts
from msgspec.structs import replace

import ontoloom
from ontoloom.core.document import Complete, Document, Relation, with_complete
from ontoloom.formats.annotations.docred import relation_names
from ontoloom.training.saving import write_starter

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
class Stage:
    documents: list[Document]
    dev: list[Document]
    settings: dict[str, float]


@dataclass(frozen=True)
class Recipe:
    """Each stage learns on from the one before."""

    stages: list[Stage]
    aliases: dict[str, str]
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
    dev, full, chance = revised[:100], revised[100:], random.Random(0)
    mixed = [document for _ in range(3) for document in in_pairs(full, chance)]
    mixed += [*in_pairs(chance.sample(partial, 900), chance), *full]
    mixed += [*mixed_excerpts(partial, chance), *mixed_excerpts(3 * full, chance)]
    # A stage knows only the relations in its own data, so the rarest must be in it too.
    seen = {relation.type for document in mixed for relation in document.relations or ()}
    mixed += [d for d in partial if any(relation.type not in seen for relation in d.relations or ())]
    return Recipe(
        [
            Stage(partial + 2 * full, dev, {"layers": 3, "epochs": 20, "batch_tokens": 4000, "learning_rate": 3e-4}),
            # A graph's false facts do more harm than its missing ones, so the threshold favours precision.
            Stage(mixed, dev, {"epochs": 2, "batch_tokens": 1500, "learning_rate": 1e-4, "recall_weight": 0.5}),
        ],
        aliases,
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

    # The corpora share abstracts, so what is held out of one is taken out of both.
    held_out = biored("Dev") + biored("Test") + bc5cdr("Test")
    full = with_complete(map(with_induces, without(biored("Train"), held_out)))
    documents = 2 * full + without(bc5cdr("Training", "Development"), held_out + full)
    dev = biored("Dev")
    # BioRED is small, so once its dev set has served the first stage, most of it is learned from as well.
    more = with_complete(map(with_induces, without(dev[25:], bc5cdr("Test"))))
    return Recipe(
        [
            Stage(documents, dev, {"layers": 3, "epochs": 20, "batch_tokens": 2000, "learning_rate": 3e-4}),
            Stage(full + 3 * more, dev[:25], {"epochs": 2, "batch_tokens": 1000, "learning_rate": 1e-4}),
        ],
        BIOMEDICAL_TYPES,
        "BioRED (Luo et al. 2022) and BC5CDR (Li et al. 2016), both from NCBI and in the public domain",
    )


RECIPES = {"general": general, "biomed": biomed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("name", choices=RECIPES)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("ontoloom").setLevel(logging.INFO)
    recipe = RECIPES[options.name](options.data)
    folder = None
    for number, stage in enumerate(recipe.stages, 1):
        start, folder = folder, options.work / f"{options.name}-{number}"
        if not folder.exists():
            ontoloom.train(stage.documents, dev=stage.dev, output=folder, start=start, settings=stage.settings)
    write_starter(folder, options.name, aliases=recipe.aliases, credit=recipe.credit)


if __name__ == "__main__":
    main()
