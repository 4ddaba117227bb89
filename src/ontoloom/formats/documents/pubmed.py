"""PubMed XML: the title and abstract of each citation."""

import re

from ontoloom.core.document import Document
from ontoloom.formats.documents.citations import NO_TEXT, Citation
from ontoloom.formats.documents.markup import Element
from ontoloom.formats.documents.raised import before_raised

RECORDS = ("PubmedArticle", "PubmedBookArticle", "MedlineCitation")

_INDENT = re.compile(r"\s*\n\s*\Z")


def to_document(record: Element) -> Document:
    citation = record if record.tag == "MedlineCitation" else next(iter(record), record)
    # A book has the parts of an article directly in its citation.
    article = next(citation.iterchildren("Article"), citation)
    titles = (_text(article.find(path)) for path in ("ArticleTitle", "VernacularTitle", "Book/BookTitle"))
    doi = record.find("PubmedData/ArticleIdList/ArticleId[@IdType='doi']")
    return Citation(
        pmid=_text(citation.find("PMID")),
        title=next((title for title in titles if title not in NO_TEXT), ""),
        abstracts=[_abstract(part) for part in (*article.iterchildren("Abstract"), *citation.iter("OtherAbstract"))],
        journal=_text(article.find("Journal/Title")),
        date=_text(next(article.iter("PubDate"), None)),
        doi=_text(article.find("ELocationID[@EIdType='doi']") if doi is None else doi),
        authors=[name for author in article.iterfind("AuthorList/Author") if (name := _author(author))],
        mesh=[_text(name) for name in citation.iter("DescriptorName")],
        keywords=[_text(keyword) for keyword in citation.iter("Keyword")],
    ).to_document()


def _abstract(abstract: Element) -> str:
    parts = ((part.get("Label", "UNLABELLED"), _text(part)) for part in abstract.iterchildren("AbstractText"))
    return " ".join(text if label in ("", "UNLABELLED") else f"{label}: {text}" for label, text in parts if text)


def _author(author: Element) -> str:
    parts = author.iterchildren("LastName", "ForeName", "CollectiveName")
    return ", ".join(filter(None, map(_text, parts)))


def _text(element: Element | None) -> str:
    if element is None:
        return ""
    if not len(element):
        return " ".join((element.text or "").split())
    pieces = [element.text or ""]
    for child in element:
        # An indented file starts a line at each tag, even within a word.
        if child.tag in ("sub", "sup"):
            pieces[-1] = _INDENT.sub("", pieces[-1])
        inner = "".join(child.itertext())
        pieces += [before_raised(pieces[-1], inner) if child.tag == "sup" else "", inner, child.tail or ""]
    return " ".join("".join(pieces).split())
