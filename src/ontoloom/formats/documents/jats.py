"""JATS, the XML of PubMed Central and of most publishers: an article's full text."""

from ontoloom.core.document import Document
from ontoloom.formats.documents.markup import Element, Role, paragraphs, prose

_BLOCKS = (
    "p title sec abstract trans-abstract body list list-item disp-quote statement speech verse-line "
    "article-title subtitle table table-wrap-foot attrib ack app notes th td term def"
)
_ROLES: dict[str, Role] = {
    **dict.fromkeys(_BLOCKS.split(), Role.BLOCK),
    **dict.fromkeys(["fig", "fig-group", "table-wrap", "boxed-text", "supplementary-material", "fn"], Role.ASIDE),
    **dict.fromkeys(["tr", "row", "def-item"], Role.ROW),
    **dict.fromkeys(["preformat", "code"], Role.VERBATIM),
    **dict.fromkeys(["ref-list", "object-id", "alt-text", "alt-title", "permissions", "annotation"], Role.UNSEEN),
    "break": Role.BREAK,
    "label": Role.LABEL,
    "sup": Role.RAISED,
}
_PARTS = (
    "{*}front/{*}article-meta/{*}title-group/{*}article-title",
    "{*}front/{*}article-meta/{*}title-group/{*}subtitle",
    "{*}front/{*}article-meta/{*}abstract",
    "{*}front/{*}article-meta/{*}trans-abstract",
    "{*}body",
    "{*}back",
    "{*}floats-group",
    "{*}floats-wrap",
    "{*}sub-article/{*}body",
)


def to_document(article: Element) -> Document:
    """Raises `ValueError` if it has no text."""
    parts = [text for path in _PARTS for part in article.iterfind(path) for text in paragraphs(part, _role)]
    if not parts:
        raise ValueError("the <article> has no JATS title, abstract or body")

    def found(path: str) -> list[Element]:
        return article.findall("/".join(f"{{*}}{step}" for step in f"front/{path}".split("/")))

    def texts(path: str) -> list[str]:
        return [prose(element, _role) for element in found(path)]

    ids = {element.get("pub-id-type"): (element.text or "").strip() for element in found("article-meta/article-id")}
    pmc = ids.get("pmcid") or ids.get("pmc")
    meta = {
        "journal": next(iter(texts("journal-meta/journal-title-group/journal-title")), None),
        "year": min((int(year) for year in texts("article-meta/pub-date/year") if year.isdecimal()), default=None),
        "doi": ids.get("doi"),
        "pmid": ids.get("pmid"),
        "authors": [
            ", ".join(part.text.strip() for part in name.iterchildren("{*}surname", "{*}given-names") if part.text)
            for name in found("article-meta/contrib-group/contrib/name")
            if name.getparent().get("contrib-type", "author") == "author"
        ],
        "keywords": texts("article-meta/kwd-group/kwd"),
    }
    # The PMID is left to the citation, which may be in the same corpus.
    own_id = f"PMC{pmc.removeprefix('PMC')}" if pmc else ids.get("doi") or None
    return Document("\n\n".join(parts), own_id, meta={key: value for key, value in meta.items() if value} or None)


def _role(element: Element) -> Role:
    name = element.tag.rpartition("}")[2]
    if _is_raised_mark(element, name):
        return Role.UNSEEN
    # The same formula is there as MathML.
    if name == "tex-math" and element.getparent().find("{*}math") is not None:
        return Role.UNSEEN
    return _ROLES.get(name, Role.INLINE)


def _is_raised_mark(element: Element, name: str) -> bool:
    """The number of a reference or a note, which would otherwise become the end of a word."""
    if name == "xref":
        kind = element.get("ref-type")
        return kind in ("fn", "table-fn") or (kind == "bibr" and element.find("{*}sup") is not None)
    return name == "sup" and not element.text and element.find("{*}xref") is not None
