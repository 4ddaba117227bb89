"""Sets of texts with relation types: WebNLG as published, and three that are rebuilt from other corpora."""

import random
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

import ontoloom
from ontoloom.core.document import Document
from ontoloom.core.edges import edges_of
from ontoloom.jobs.keywords import label_by_keywords

Groups = list[list[Document]]
"""Texts that must not be parted by a split."""

Splits = tuple[list[Document], list[Document], list[Document]]


def webnlg(data: Path) -> Splits:
    train, dev, test = (list(ontoloom.read(data / f"webnlg-types/{part}.jsonl")) for part in ("train", "dev", "test"))
    return train, dev, test


def _evidence_texts(document: Document) -> Iterator[Document]:
    """A text per set of evidence sentences. It states every relation whose evidence lies within it."""
    relations = [relation for relation in document.relations or () if relation.evidence]
    for spans in sorted({tuple(sorted(relation.evidence)) for relation in relations}):
        within = replace(document, relations=[r for r in relations if set(r.evidence) <= set(spans)])
        yield Document(" ".join(document.text[slice(*span)] for span in spans), relation_types=edges_of(within))


def docred(data: Path) -> Groups:
    return [list(_evidence_texts(document)) for document in ontoloom.read(data / "docred/train_annotated.json")]


def _by_keywords(*paths: Path) -> Groups:
    """As in PubMed-DU, only the sentences that get a label are kept."""
    names = ontoloom.load("biomed").manifest.aliases
    abstracts = (document.renamed(names) for document in ontoloom.read(*paths))
    groups: dict[str, list[Document]] = {}
    for sentence in label_by_keywords(abstracts, Path(__file__).with_name("keywords.yaml")):
        if sentence.relation_types:
            groups.setdefault(str(sentence.id).rpartition(":")[0], []).append(sentence)
    return list(groups.values())


GROUPS = {
    "webnlg": lambda data: [[document] for part in webnlg(data) for document in part],
    "docred": docred,
    "biored": lambda data: _by_keywords(*sorted(data.glob("biored/*.PubTator"))),
    "bc5cdr": lambda data: _by_keywords(*sorted(data.glob("bc5cdr/CDR_*Set.PubTator.txt"))),
}


def splits(name: str, data: Path, run: int) -> Splits:
    """60, 20 and 20 percent at random; WebNLG's run 0 is the authors' own split."""
    if (name, run) == ("webnlg", 0):
        return webnlg(data)
    groups = GROUPS[name](data)
    random.Random(run).shuffle(groups)
    first, second = 3 * len(groups) // 5, 4 * len(groups) // 5
    parts = groups[:first], groups[first:second], groups[second:]
    train, dev, test = ([document for group in part for document in group] for part in parts)
    return train, dev, test
