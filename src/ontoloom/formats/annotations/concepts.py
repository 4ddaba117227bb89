"""The labels of PubTator and BioC: mentions carry concept ids, and relations join ids."""

import re
from collections.abc import Container

from ontoloom.core.document import Span
from ontoloom.core.names import name_key
from ontoloom.formats.annotations.labels import End, Labels

_VARIANT = re.compile(r"[a-z]?\|")
_NO_ID = ("", "-", "-1", "None")
# BioRED's relations join two concepts in no particular order; BC5CDR's CID points from chemical to disease.
_UNDIRECTED = frozenset(
    {
        "Association",
        "Bind",
        "Comparison",
        "Conversion",
        "Cotreatment",
        "Drug_Interaction",
        "Negative_Correlation",
        "Positive_Correlation",
    }
)


class Concepts:
    """Mentions with one id are one entity, and so are those with one name and no id."""

    def __init__(self, text: str, linked: Container[str]) -> None:
        self.labels = Labels(text)
        self.by_id: dict[str, End] = {}
        self._linked = linked

    def mention(self, kind: str, span: Span, ids: str) -> list[End]:
        ends = []
        for concept in self._split(ids):
            if concept in _NO_ID:
                ends.append(self.labels.mention(kind, span, ("name", name_key(self.labels.text[slice(*span)]))))
            else:
                ends.append(self.labels.mention(kind, span, concept, [concept]))
                self.by_id[concept] = End(ends[-1].entity)
        return ends

    def link(self, head: End, tail: End, kind: str) -> None:
        self.labels.link(head, tail, kind, symmetric=kind in _UNDIRECTED)

    def _split(self, ids: str) -> list[str]:
        """A mention lists several concepts with "," or "|", but "|" also occurs within ids, such as a variant's."""
        parts = [ids] if ids in self._linked else [concept.strip() for concept in ids.split(",")]
        return [i for one in parts for i in ([one] if one in self._linked or _VARIANT.match(one) else one.split("|"))]
