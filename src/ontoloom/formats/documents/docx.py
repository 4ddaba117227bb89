"""Word files, with tracked changes as if they were accepted."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.formats.documents.markup import Element, Role, prose
from ontoloom.formats.documents.xml_files import records

_ROLES: dict[str, Role | str] = {
    **dict.fromkeys(["p", "tc"], Role.BLOCK),
    **dict.fromkeys(["br", "cr"], Role.BREAK),
    # `Fallback` repeats a text box for older readers, and `rt` is a reading aid above a word.
    **dict.fromkeys(["del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr"], Role.UNSEEN),
    "tr": Role.ROW,
    "txbxContent": Role.ASIDE,
    "tab": " ",
    "ptab": " ",
    "noBreakHyphen": "-",
}
# The letters of the Symbol font, as in "TNF-α", are stored as the Latin ones in their places.
_SYMBOLS = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ£³´®",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥×→",
)
_WITHIN_FONT = 0xFF


def main_part(archive: ZipFile) -> str | None:
    return next(
        (name for name in archive.namelist() if name.startswith("word/document") and name.endswith(".xml")), None
    )


def read(path: Path, archive: ZipFile, main: str) -> Document:
    notes = {}
    for kind in ("footnote", "endnote"):
        for note in _elements(path, archive, posixpath.join(posixpath.dirname(main), f"{kind}s.xml"), kind):
            notes[f"{kind}Reference", _attribute(note, "id")] = prose(note, _role)
    texts = []
    for body in _elements(path, archive, main, "body"):
        _place_notes(body, notes)
        texts.append(prose(body, _role))
    if not any(texts):
        raise InputError(f"{path}: the document has no text. If it holds scans, export it as PDF and run OCR on that.")
    return Document("\n\n".join(texts))


def _elements(path: Path, archive: ZipFile, part: str, name: str) -> Iterator[Element]:
    if part in archive.namelist():
        with archive.open(part) as content:
            for element in records(f"{path}, part {part}", content, [name]):
                _keep_only_words(element)
                yield element


def _keep_only_words(element: Element) -> None:
    """Other elements hold the codes of fields and the positions of drawings."""
    for part in element.iter():
        part.tail = None
        if _name(part) != "t":
            part.text = None


def _place_notes(body: Element, notes: dict[tuple[str, str], str]) -> None:
    """A note reads like a text box in the place of its number."""
    for reference in list(body.iter("{*}footnoteReference", "{*}endnoteReference")):
        reference.text = notes.pop((_name(reference), _attribute(reference, "id")), None)
        reference.tag = "txbxContent"


def _role(element: Element) -> Role | str:
    name = _name(element)
    if name == "sym":
        code = _attribute(element, "char")
        is_known = _attribute(element, "font") == "Symbol" and len(code) == 4 and set(code) <= set("0123456789ABCDEF")
        return chr(max(int(code, 16) & _WITHIN_FONT, ord(" "))).translate(_SYMBOLS) if is_known else " "
    if name == "r" and (place := element.find("{*}rPr/{*}vertAlign")) is not None:
        return Role.RAISED if _attribute(place, "val") == "superscript" else Role.INLINE
    return _ROLES.get(name, Role.INLINE)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")
