"""A graph of a million facts, from labelled documents whose names and links are drawn at random."""

import random
from collections.abc import Iterator
from itertools import accumulate, permutations
from pathlib import Path

from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Relation
from ontoloom.core.outputs import replacing

DOCUMENTS, ENTITIES_EACH, FACTS_EACH, NAMES = 55_000, 20, 20, 3_000_000
TYPES = ("Person", "Organisation", "Place", "Work", "Chemical", "Disease")
RELATIONS = [f"relation {number}" for number in range(40)]
SYLLABLES = [first + second for first in "bcdfghklmnprstvz" for second in ("a", "e", "i", "o", "u", "an", "er", "ol")]


def name_of(number: int) -> str:
    chance = random.Random(number)
    words = ("".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(chance.randint(1, 3)))
    return " ".join(words).title()


def documents() -> Iterator[Document]:
    """Names and relations follow Zipf's law, so a few entities are hubs and most occur once."""
    chance = random.Random(0)
    by_name, by_relation = (list(accumulate(1 / rank for rank in range(1, n + 1))) for n in (NAMES, len(RELATIONS)))
    pairs = list(permutations(range(ENTITIES_EACH), 2))
    for number in range(DOCUMENTS):
        text, entities = "", []
        for drawn in chance.choices(range(NAMES), cum_weights=by_name, k=ENTITIES_EACH):
            name = name_of(drawn)
            entities.append(Entity(TYPES[drawn % len(TYPES)], name, ((len(text), len(text) + len(name)),)))
            text += f"{name}, "
        kinds = chance.choices(RELATIONS, cum_weights=by_relation, k=FACTS_EACH)
        relations = [
            Relation(head, tail, kind, round(chance.uniform(0.3, 1), 4), ((0, len(text)),))
            for (head, tail), kind in zip(chance.sample(pairs, FACTS_EACH), kinds, strict=True)
        ]
        yield Document(text, str(number), entities, relations)


def fill(path: Path) -> None:
    with replacing(path) as draft, Graph(draft, create=True) as graph:
        graph.add(documents(), model="made up")
