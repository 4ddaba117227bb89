"""Which of a model's types and relations a knowledge graph means by its own."""

from collections.abc import Collection, Mapping
from enum import Enum
from functools import lru_cache

from ontoloom.knowledge.words import stems

# Graphs and data sets have many names for the few types that most of them share.
_FAMILIES = {
    name: family[0]
    for family in (
        ("person", "per", "peop", "people", "human"),
        ("organization", "organisation", "org", "company"),
        ("location", "loc", "place", "gpe", "city", "country"),
        ("chemical", "drug", "compound", "chemicalsubstance", "medication"),
        ("disease", "disorder", "sideeffect", "adverseevent", "symptom"),
        ("gene", "protein"),
        ("species", "organism"),
    )
    for name in family
}
_CATCH_ALLS = ("miscellaneous", "misc", "other", "entity", "thing")


class Fit(Enum):
    AGREES, UNKNOWN, CLASHES = range(3)


@lru_cache(maxsize=2**14)
def plain(name: str) -> str:
    """ "Live_In", "live in" and "liveIn" alike."""
    return "".join(stems(name.lower()))


def is_catch_all(name: str) -> bool:
    return plain(name) in _CATCH_ALLS


class TypeNames:
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` gives the model's own name for each that is known to mean it, that name included."""
        self.names = frozenset(names.items())
        self._own = {plain(name): own for name, own in names.items()}
        self._families = {plain(name): family for name, family in _FAMILIES.items()}
        members: dict[str, set[str]] = {}
        for own in set(names.values()):
            members.setdefault(self._families.get(plain(own), ""), set()).add(own)
        # A model that tells drugs from chemicals gets no help from the family.
        self._by_family = {family: own.pop() for family, own in members.items() if family and len(own) == 1}

    def own(self, name: str) -> str | None:
        return self._own.get(key := plain(name)) or self._by_family.get(self._families.get(key, ""))

    def fit(self, entity_type: str, graph_types: Collection[str]) -> Fit:
        """Types clash only if it is known what each of them means."""
        meanings = [self._meaning(name) for name in graph_types]
        if (own := self._meaning(entity_type)) and own in meanings:
            return Fit.AGREES
        return Fit.CLASHES if own and meanings and all(meanings) else Fit.UNKNOWN

    def is_exact(self, entity_type: str) -> bool:
        """Whether a word more in a name makes another thing, as in "New York" and "sodium chloride"."""
        return self._families.get(plain(entity_type), "disease") != "disease"

    def _meaning(self, name: str) -> str | None:
        return None if is_catch_all(name) else self.own(name) or self._families.get(plain(name))
