"""MeSH XML: descriptors and supplementary concepts."""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element, iterparse

from ontoloom.core.errors import InputError
from ontoloom.formats.knowledge.claims import LISTED, NOTHING, PARENT, SYNONYM, TYPE, Claim, Term

ROOTS = ("DescriptorRecordSet", "SupplementalRecordSet")

# Mental disorders are filed under psychology, and are diseases to anyone who extracts those.
_BRANCHES = {
    "A": "Anatomy", "B": "Organism", "C": "Disease", "D": "Chemical", "E": "Technique", "F": "Psychology",
    "F03": "Disease", "G": "Phenomenon", "H": "Discipline", "I": "Social phenomenon", "J": "Technology",
    "K": "Humanities", "L": "Information", "M": "Group", "N": "Health care", "V": "Publication", "Z": "Location",
}  # fmt: skip
_SUPPLEMENTARY = {"1": "Chemical", "2": "Technique", "3": "Disease", "4": "Organism", "5": "Group", "6": "Anatomy"}


def read(path: Path, file: BinaryIO) -> Iterator[Claim]:
    """The file must have passed `xml_root`."""
    places: dict[str, Term] = {}
    file.seek(0)
    records = (e for _, e in iterparse(file) if e.tag in ("DescriptorRecord", "SupplementalRecord"))
    for number, record in enumerate(records, 1):
        identifier = _text(record, "DescriptorUI") or _text(record, "SupplementalRecordUI")
        name = _text(record, "DescriptorName/String") or _text(record, "SupplementalRecordName/String")
        if not identifier or not name:
            raise InputError(f"{path}, record {number}: it lacks its UI or its name. Download the file again.")
        entry = Term(name, _SUPPLEMENTARY.get(record.get("SCRClass", ""), ""), f"MESH:{identifier}")
        yield entry, LISTED, NOTHING
        for synonym in _texts(record, "ConceptList/Concept/TermList/Term/String"):
            yield entry, SYNONYM, Term(synonym)
        for parent in _texts(record, "HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI"):
            yield entry, PARENT, Term(id=f"MESH:{parent.lstrip('*')}")
        for place in _texts(record, "TreeNumberList/TreeNumber"):
            places[place] = entry
            if kind := _BRANCHES.get(place[:3]) or _BRANCHES.get(place[:1]):
                yield entry, TYPE, Term(kind)
        record.clear()
    for place, entry in places.items():
        if above := places.get(place.rpartition(".")[0]):
            yield entry, PARENT, above


def _text(record: Element, path: str) -> str:
    return (record.findtext(path) or "").strip()


def _texts(record: Element, path: str) -> list[str]:
    return [text for element in record.iterfind(path) if (text := (element.text or "").strip())]
