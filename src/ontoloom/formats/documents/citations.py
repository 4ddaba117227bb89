"""A PubMed citation as a document, the same from XML and from MEDLINE."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ontoloom.core.document import Document

NO_TEXT = ("", "[Not Available].")
"""The second is PubMed's stand-in for a missing title."""


@dataclass(frozen=True)
class Citation:
    pmid: str
    title: str
    abstracts: Sequence[str]
    journal: str
    date: str
    doi: str
    authors: Sequence[str]
    mesh: Sequence[str]
    keywords: Sequence[str]

    def to_document(self) -> Document:
        """Raises `ValueError` if it has no text."""
        parts = [part for part in (self.title, *self.abstracts) if part not in NO_TEXT]
        if not parts:
            raise ValueError(f"PMID {self.pmid or '(none)'} has neither a title nor an abstract")
        year = re.search(r"[0-9]{4}", self.date)
        meta = {
            "journal": self.journal,
            "year": year and int(year[0]),
            "doi": self.doi,
            "authors": list(self.authors),
            "mesh": list(self.mesh),
            "keywords": list(self.keywords),
        }
        return Document("\n\n".join(parts), self.pmid or None, meta={k: v for k, v in meta.items() if v} or None)
