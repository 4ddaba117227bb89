"""Web pages: all their text but for what the page itself marks as navigation, or hides."""

import re

from lxml import etree

from ontoloom.core.document import Document
from ontoloom.formats.documents.markup import Element, Role, paragraphs
from ontoloom.formats.documents.xml_files import MAX_DEPTH, MAX_TAGS

_BLOCKS = (
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form "
    "h1 h2 h3 h4 h5 h6 header hr legend li main ol p section summary table td th ul"
)
_UNSEEN = "annotation annotation-xml button dialog iframe nav rp rt script select style svg template title"
_ROLES = {
    **dict.fromkeys(_BLOCKS.split(), Role.BLOCK),
    **dict.fromkeys(_UNSEEN.split(), Role.UNSEEN),
    "tr": Role.ROW,
    "br": Role.BREAK,
    "sup": Role.RAISED,
    "pre": Role.VERBATIM,
}
_AROUND_THE_TEXT = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "dialog", "alertdialog"}
_MENU = re.compile(
    r"(?<![a-z])(?:nav(?:bar|box|igation)?|menu|sidebar|footer|breadcrumbs?|toc|share|social|skip|jump|dropdown"
    r"|editsection|catlinks)(?![a-z])"
)
_HIDDEN = re.compile(r"display\s*:\s*none")
_MARK = re.compile(r"[\[(]?[\w ,–-]{1,12}[\])]?")
_IN_CONTENT = etree.XPath("boolean(ancestor::main | ancestor::article | ancestor::section | ancestor::blockquote)")


def to_document(source: str) -> Document:
    """Raises `ValueError` for a page that has no text, or passes a limit."""
    if source.count("<") > MAX_TAGS:
        raise ValueError(f"over {MAX_TAGS:,} tags")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    page = etree.fromstring(source.encode(), parser)
    # The parser gives up in silence, and returns what it has.
    for fault in parser.error_log.filter_from_fatals():
        reason = f"elements are nested over {MAX_DEPTH} deep" if "depth" in fault.message else fault.message.strip()
        raise ValueError(f"in line {fault.line}, {reason}")
    # What follows </html> is shown by browsers, and is a second root here.
    roots = [] if page is None else [page, *page.itersiblings("html")]
    if not (parts := [part for root in roots for part in paragraphs(root, _role)]):
        raise ValueError("the page has no text, though its scripts may load some")
    title = " ".join(page.findtext("head/title", "").split())
    return Document("\n\n".join(parts), meta={"title": title} if title else None)


def _role(element: Element) -> Role:
    role = _ROLES.get(element.tag, Role.INLINE)
    if element.tag == "button" and next(element.iterancestors("h2", "h3", "h4", "dt"), None) is not None:
        # The heading of a section that folds.
        return Role.INLINE
    return Role.UNSEEN if role is Role.UNSEEN or _is_around_the_text(element) or _is_mark(element) else role


def _is_around_the_text(element: Element) -> bool:
    if element.get("role") in _AROUND_THE_TEXT:
        return not _holds_main(element)
    if element.tag in ("header", "footer") and not _IN_CONTENT(element):
        return not _holds_main(element) and (element.tag == "footer" or _is_links(element))
    # A hidden block is mostly a tab or a folded section; a hidden span, a sort key.
    if element.tag == "span" and (element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))):
        return True
    names = f"{element.get('class', '')} {element.get('id', '')}".lower()
    # A name alone proves nothing: the whole page may be in a "has-sidebar".
    is_named = element.tag not in ("html", "body") and bool(_MENU.search(names))
    return is_named and _is_links(element) and not _holds_main(element) and not _is_in_sentence(element)


def _is_in_sentence(element: Element) -> bool:
    return element.tag in ("a", "span") and next(element.iterancestors("p", "td", "li"), None) is not None


def _holds_main(element: Element) -> bool:
    return next(element.iter("main", "article", "h1"), None) is not None


def _is_links(element: Element) -> bool:
    def letters(part: Element) -> int:
        return sum(map(str.isalnum, "".join(part.itertext())))

    return 3 * sum(map(letters, element.iter("a"))) > 2 * letters(element)


def _is_mark(element: Element) -> bool:
    """A raised link to a note, or a heading's link to itself: either would become the end of a word."""
    if element.tag not in ("sup", "a"):
        return False
    link = element if element.tag == "a" else element.find("a")
    if link is None or not link.get("href", "").startswith("#"):
        return False
    text = "".join(element.itertext()).strip()
    is_raised = element.tag == "sup" or element.find("sup") is not None
    return text in ("¶", "#", "^", "↩") or (is_raised and bool(_MARK.fullmatch(text)))
