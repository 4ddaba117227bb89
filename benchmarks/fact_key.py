"""Judges a list of new facts by the labels of the texts that they came from."""

import csv
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ontoloom import Document, KnowledgeGraph
from ontoloom.core.document import Entity, Triple
from ontoloom.core.excerpts import overlap
from ontoloom.core.names import name_key
from ontoloom.graph.records import Fact


def identity(entity: Entity) -> str:
    """Its database id. CoNLL04 has none, and BC5CDR's -1 stands for any."""
    return entity.id if entity.id not in (None, "-1") else f"name:{name_key(entity.name)}"


def is_same(one: str, other: str) -> bool:
    """Without ids, "Lincoln" is taken for "Abraham Lincoln", and "U.S." for "United States"."""
    if not (one.startswith("name:") and other.startswith("name:")):
        return one == other
    short, long = sorted((name.removeprefix("name:").split() for name in (one, other)), key=len)
    return set(short) <= set(long) or "".join(short) == "".join(word[0] for word in long)


class FactKey:
    def __init__(
        self, labelled: Sequence[Document], texts: Mapping[str, str], kg: Path, vocabulary: KnowledgeGraph | None
    ) -> None:
        by_text = {document.text: document for document in labelled}
        self._documents = {name: by_text[text] for name, text in texts.items() if text in by_text}
        self._true: set[Triple] = set()
        meanings = defaultdict(set)
        for document in self._documents.values():
            ids = [identity(entity) for entity in document.entities]
            self._true |= {(ids[r.head], r.type, ids[r.tail]) for r in document.relations}
            for entity in document.entities:
                for span in entity.mentions:
                    meanings[name_key(document.text[slice(*span)])].add(identity(entity))

        def ids_of(name: str) -> set[str]:
            entries = vocabulary.lookup(name) if vocabulary else []
            return meanings[name_key(name)] | {i.removeprefix("MESH:") for e in entries for i in (e.id, *e.other_ids)}

        with kg.open(encoding="utf-8", newline="") as file:
            rows = [(row[0], "CID", row[1]) if len(row) == 2 else (row[0], *row[2:4]) for row in csv.reader(file)][1:]
        self._relations = {relation for _, relation, _ in rows}
        listed = {(h, relation, t) for head, relation, tail in rows for h in ids_of(head) for t in ids_of(tail)}
        self._withheld = {fact for fact in self._true if not self._is_among(fact, listed)}
        self._found: set[Triple] = set()

    def judge(self, fact: Fact, exact: bool) -> str:
        """By its evidence: both spans are labelled mentions, or overlap some, of things that a text's labels join so.

        Call it in the list's order, for a fact that was found before is not new.
        """
        best = fact.statements[0]
        entities = self._documents[best.document].entities if best.document in self._documents else []
        heads, tails = (
            [identity(e) for e in entities for own in e.mentions if own == span or (not exact and overlap(own, span))]
            for span in (best.head, best.tail)
        )
        relation = fact.relation if fact.relation in self._relations else "CID"
        meant = {(head, relation, tail) for head in heads for tail in tails} & self._true
        if not meant:
            return "wrong"
        is_new = meant <= self._withheld and not any(self._is_among(one, self._found) for one in meant)
        self._found |= meant
        return "right" if is_new else "not new"

    def recovered(self) -> float:
        return len(self._found & self._withheld) / len(self._withheld)

    @staticmethod
    def _is_among(fact: Triple, others: set[Triple]) -> bool:
        return any(fact[1] == o[1] and is_same(fact[0], o[0]) and is_same(fact[2], o[2]) for o in others)
