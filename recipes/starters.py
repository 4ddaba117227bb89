"""Trains a starter and writes it into the package.

python recipes/starters.py general|biomed DATA WORK

DATA holds the public corpora (docs/benchmarks.md lists them). WORK, a folder outside the repository,
takes the checkpoints and the full model. An interrupted run resumes from there.
"""

import argparse
import logging
import random
import re
from dataclasses import dataclass
from pathlib import Path

from excerpts import in_pairs, mixed_excerpts, strung
from frames import Slot, filled, in_role
from msgspec.structs import replace

import ontoloom
from ontoloom.core.document import Complete, Document, Entity, Relation, with_complete
from ontoloom.core.excerpts import overlap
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
_IS_COUNTRY = in_role("tail of country", "tail of country of citizenship", "tail of country of origin")
_IS_TOWN = in_role("tail of place of birth", "tail of place of death", "tail of headquarters location")
# After "in", a place has its name, and not its adjective.
GENERAL_SLOTS = {
    "Person": Slot("Person"),
    "Organization": Slot("Organization"),
    "Company": Slot(
        "Organization", in_role("head of headquarters location", "tail of manufacturer", "tail of developer")
    ),
    "School": Slot("Organization", in_role("tail of educated at")),
    "Party": Slot("Organization", in_role("tail of member of political party")),
    "Team": Slot("Organization", in_role("tail of member of sports team")),
    "Band": Slot("Organization", in_role("tail of performer")),
    "Location": Slot("Location", lambda name: name.before.endswith(" in ")),
    "City": Slot("Location", lambda name: name.before.endswith(" in ") and _IS_TOWN(name) and not _IS_COUNTRY(name)),
    "Country": Slot("Location", lambda name: name.before.endswith(" in ") and _IS_COUNTRY(name)),
    "Film": Slot("Miscellaneous", in_role("head of director")),
    "Book": Slot("Miscellaneous", in_role("head of author")),
    "Album": Slot("Miscellaneous", in_role("head of performer")),
    "Award": Slot("Miscellaneous", in_role("tail of award received")),
    "Event": Slot("Miscellaneous", in_role("tail of conflict", "tail of participant of", "head of participant")),
    "Date": Slot("Time", lambda name: re.fullmatch(r"(\d+ \w+|\w+ \d+ ,) \d{4}", name.text)),
    "Year": Slot("Time", lambda name: re.fullmatch(r"\d{4}", name.text)),
    "Number": Slot("Number", lambda name: re.fullmatch(r"[\d,]+", name.text)),
}
_PLAIN = {"adversary": 0}
BIOMEDICAL_SLOTS = {kind: Slot(kind) for kind in ("Chemical", "Disease", "Gene", "Variant")}
_SPECIES = re.compile(r"\b(?:patients?|humans?|men|women|rats?|mouse|mice)\b", re.IGNORECASE)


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
    last = [*full, *in_pairs(full, chance), *chance.sample(partial, 1300), *mixed_excerpts(partial + 2 * full, chance)]
    last += strung(list(filled("general", GENERAL_SLOTS, full, 12, chance)), chance)
    for stage in (mixed, last):
        # A stage knows only the relations in its own data, so the rarest must be in it too.
        seen = {relation.type for document in stage for relation in document.relations or ()}
        stage += [d for d in partial if any(relation.type not in seen for relation in d.relations or ())]
    return Recipe(
        [
            Stage(
                partial + 2 * full,
                dev,
                _PLAIN | {"layers": 3, "epochs": 20, "batch_tokens": 4000, "learning_rate": 3e-4},
            ),
            Stage(mixed, dev, _PLAIN | {"epochs": 2, "batch_tokens": 1500, "learning_rate": 1e-4}),
            Stage(last, dev, {"epochs": 1, "batch_tokens": 1000, "learning_rate": 1.5e-4}),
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


def with_species(document: Document) -> Document:
    species = [Entity("Species", word[0], (word.span(),)) for word in _SPECIES.finditer(document.text)]
    named = [span for entity in document.entities or () for span in entity.mentions]
    free = [entity for entity in species if not any(overlap(entity.mentions[0], span) for span in named)]
    return replace(document, entities=[*(document.entities or ()), *free])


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
    chance = random.Random(0)
    frames = [with_induces(with_species(d)) for d in filled("biomed", BIOMEDICAL_SLOTS, full, 6, chance)]
    last = [*full, *more, *chance.sample(documents[2 * len(full) :], 300)]
    last += strung([replace(frame, complete=full[0].complete) for frame in frames], chance)
    return Recipe(
        [
            Stage(documents, dev, _PLAIN | {"layers": 3, "epochs": 20, "batch_tokens": 2000, "learning_rate": 3e-4}),
            Stage(full + 3 * more, dev[:25], _PLAIN | {"epochs": 2, "batch_tokens": 1000, "learning_rate": 1e-4}),
            Stage(last, dev[:25], {"epochs": 5, "batch_tokens": 1000, "learning_rate": 2e-4}),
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
            # Excerpts repeat their documents' names, which are no more familiar for that.
            settings = stage.settings | {"memorise": False}
            ontoloom.train(stage.documents, dev=stage.dev, output=folder, start=start, settings=settings)
    write_starter(folder, options.name, aliases=recipe.aliases, credit=recipe.credit)


if __name__ == "__main__":
    main()
