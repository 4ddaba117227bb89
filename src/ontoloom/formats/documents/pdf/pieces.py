"""The text of a PDF's pages, as pieces of lines with their places."""

import math
import threading
import unicodedata
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, BinaryIO, NamedTuple

import pypdfium2
from pypdfium2 import raw

from ontoloom.core.errors import InputError
from ontoloom.formats.documents.raised import before_raised

MAX_PAGES = 10_000
MAX_PAGE_CHARACTERS = 200_000

# Distances in this package are multiples of the font's size.
_WORD_GAP = 0.2
_COLUMN_GAP = 0.8

# PDFium's codes for a hyphen at the end of a line, and the soft hyphen.
_HYPHENS = (0x02, 0xFFFE, 0xAD)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_ACCENTS = dict(zip("¨´`ˆ˜ˇ¸˚˘", "\u0308\u0301\u0300\u0302\u0303\u030c\u0327\u030a\u0306", strict=True))
_ACCENT_WITHIN = 150

# PDFium is not thread-safe, even across documents.
_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class Piece:
    """Words on one line with no wide gap between them. `y` is the baseline, measured downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    drawn: int
    """Its rank in the order in which the page is drawn."""


class Page(NamedTuple):
    layers: list[list[Piece]]
    """The pieces of each direction of writing, turned upright; the fullest first."""
    top: float
    bottom: float
    pictured: float
    """The share of the page that images cover."""


class _Character(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    size: float
    turns: int
    after_space: bool


def read_pages(path: Path, file: BinaryIO) -> list[Page | None]:
    """None for a page that is damaged."""
    content = file.read()
    with _lock:
        try:
            document = pypdfium2.PdfDocument(content)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(f"{path}: the PDF is encrypted. Save a copy without a password.") from error
            raise InputError(f"{path}: a damaged PDF. Download it again, or print it to a new PDF.") from error
        with document:
            if len(document) > MAX_PAGES:
                raise InputError(f"{path}: over {MAX_PAGES:,} pages. Split it into smaller files.")
            return [_page(path, document, index) for index in range(len(document))]


def _page(path: Path, document: Any, index: int) -> Page | None:
    try:
        page = document[index]
        text = page.get_textpage()
    except pypdfium2.PdfiumError:
        return None
    if text.count_chars() > MAX_PAGE_CHARACTERS:
        raise InputError(f"{path}, page {index + 1}: over {MAX_PAGE_CHARACTERS:,} characters. Remove that page.")
    by_turns: dict[int, list[Piece]] = {}
    for drawn, run in enumerate(_runs(_accented(list(_characters(text))))):
        by_turns.setdefault(run[0].turns, []).append(_piece(run, drawn))
    order = sorted(by_turns, key=lambda turns: -sum(len(piece.text) for piece in by_turns[turns]))
    left, low, right, high = page.get_bbox()
    top, bottom = sorted(_upright(x, y, order[0] if order else 0)[1] for x, y in ((left, low), (right, high)))
    images = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((box[2] - box[0]) * (box[3] - box[1]) for box in images)
    page.close()
    return Page([by_turns[turns] for turns in order], top, bottom, covered / max((right - left) * (high - low), 1))


def _upright(x: float, y: float, turns: int) -> tuple[float, float]:
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


def _characters(text: Any) -> Iterator[_Character]:
    page, box, matrix, x, y = text.raw, raw.FS_RECTF(), raw.FS_MATRIX(), c_double(), c_double()
    after_space = False
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(page, index)
        character = "-" if code in _HYPHENS else chr(code) if code <= 0x10FFFF else "\ufffd"
        if character.isspace():
            # PDFium adds line ends of its own, even around a raised character.
            after_space |= character not in "\r\n"
            continue
        raw.FPDFText_GetLooseCharBox(page, index, box)
        raw.FPDFText_GetCharOrigin(page, index, x, y)
        raw.FPDFText_GetMatrix(page, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + matrix.a + matrix.b + x.value + y.value + box.left + box.right):
            continue
        turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        left, baseline = _upright(x.value, y.value, turns)
        right = (box.right, box.top, -box.left, -box.bottom)[turns]
        yield _Character(
            character if character >= " " else "\ufffd", left, right, baseline, size or 1, turns, after_space
        )
        after_space = False


def _accented(characters: list[_Character]) -> Iterator[_Character]:
    """TeX draws an accent by itself, and PDFium may list it far from its letter."""
    placed = set()
    for at, accent in enumerate(characters):
        if accent.text not in _ACCENTS:
            continue
        middle = (accent.left + accent.right) / 2
        for near in range(max(at - _ACCENT_WITHIN, 0), min(at + _ACCENT_WITHIN, len(characters))):
            letter = characters[near]
            is_under = letter.left < middle < letter.right and abs(letter.y - accent.y) < 0.5 * letter.size
            if is_under and letter.text.isalpha() and letter.text not in _ACCENTS:
                composed = unicodedata.normalize("NFC", letter.text.replace("ı", "i") + _ACCENTS[accent.text])
                characters[near] = letter._replace(text=composed)
                placed.add(at)
                break
    return (
        c._replace(after_space=False) if at - 1 in placed else c for at, c in enumerate(characters) if at not in placed
    )


def _runs(characters: Iterator[_Character]) -> Iterator[list[_Character]]:
    run: list[_Character] = []
    for character in characters:
        if run:
            last = run[-1]
            size = max(last.size, character.size)
            goes_on = last.left - size < character.left < last.right + _COLUMN_GAP * size
            if not (goes_on and abs(character.y - last.y) < 0.65 * size and character.turns == last.turns):
                yield run
                run = []
        run.append(character)
    if run:
        yield run


def _piece(run: list[_Character], drawn: int) -> Piece:
    size, y = median(character.size for character in run), median(character.y for character in run)
    parts = [run[0].text]
    for at in range(1, len(run)):
        last, character = run[at - 1], run[at]
        ends_mark = at < 3 and max(run[0].y, last.y) < character.y - 0.2 * size and character.text.isalpha()
        if character.after_space or character.left - last.right > _WORD_GAP * size or ends_mark:
            parts.append(" ")
        elif character.y < last.y - 0.2 * size and character.size < last.size:
            parts.append(before_raised("".join(parts[-3:]), "".join(c.text for c in run[at : at + 2])))
        parts.append(character.text)
    # A character beyond the first plane arrives in two halves.
    text = "".join(parts).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").translate(_LIGATURES)
    # Word on macOS draws one hyphen as three.
    text = text.replace("--‐", "-")
    return Piece(text, run[0].left, max(character.right for character in run), y, size, drawn)
