"""Fills the sentence frames in `frames/` with names from labelled documents.

In an article or abstract, most names that share a sentence are related. A model that saw nothing else takes that for
a rule. The frames show it sentences that only differ in what they say.
"""

import random
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ontoloom.core.document import Document, Entity, Relation

_SLOT = re.compile(r"\{(\w+)\}")
_LINK = re.compile(r"(\d) (.+) (\d)")


class Name(NamedTuple):
    text: str
    before: str
    """The words before it."""
    roles: frozenset[str]
    """Each relation that it is in, as "head of R" or "tail of R"."""


class Slot(NamedTuple):
    type: str
    fits: Callable[[Name], object] = bool


def in_role(*roles: str) -> Callable[[Name], object]:
    return lambda name: name.roles.intersection(roles)


def filled(
    field: str, slots: Mapping[str, Slot], documents: list[Document], times: int, chance: random.Random
) -> Iterator[Document]:
    """A frame's names come from one document where they can, so that they look as if they might be related."""
    lines = (Path(__file__).parent / "frames" / f"{field}.txt").read_text(encoding="utf-8").splitlines()
    frames = [line.rpartition(" |")[::2] for line in lines if line.strip() and not line.startswith("#")]
    pools = [_pool(document, slots) for document in documents]
    holders = {kind: [pool for pool in pools if pool[kind]] for kind in slots}
    symmetric = {r.type for document in documents for r in document.relations or () if r.symmetric}
    for wording, links in frames * times:
        kinds, names = _SLOT.findall(wording), list[str]()
        pool = chance.choice(holders[chance.choice(kinds)])
        for kind in kinds:
            own = pool
            while not (free := [name for name in own[kind] if all(_differ(name, other) for other in names)]):
                own = chance.choice(holders[kind])
            names.append(chance.choice(free))
        text, entities = "", []
        for before, kind, name in zip(_SLOT.split(wording)[::2], kinds, names, strict=False):
            text += before
            shown = name.capitalize() if not text and name.islower() else name
            entities.append(Entity(slots[kind].type, shown, ((len(text), len(text) + len(shown)),)))
            text += shown
        stated = (_LINK.fullmatch(link.strip()).groups() for link in links.split(";") if link.strip())
        relations = [Relation(int(h) - 1, int(t) - 1, kind, symmetric=kind in symmetric) for h, kind, t in stated]
        yield Document(text + _SLOT.split(wording)[-1], None, entities, relations, complete=documents[0].complete)


def _differ(one: str, other: str) -> bool:
    return one.lower() not in other.lower() and other.lower() not in one.lower()


def _pool(document: Document, slots: Mapping[str, Slot]) -> dict[str, list[str]]:
    """Per kind of slot, the longest fitting name of each entity."""
    pool: dict[str, list[str]] = {kind: [] for kind in slots}
    for at, entity in enumerate(document.entities or ()):
        ends = ((end, r.type) for r in document.relations or () for end in ("head", "tail") if getattr(r, end) == at)
        roles = frozenset(f"{end} of {kind}" for end, kind in ends)
        names = [Name(document.text[a:b], document.text[max(a - 12, 0) : a], roles) for a, b in entity.mentions]
        for kind, slot in slots.items():
            if entity.type == slot.type and (fitting := [name.text for name in names if slot.fits(name)]):
                pool[kind].append(max(fitting, key=len).replace(" ,", ","))
    return pool
