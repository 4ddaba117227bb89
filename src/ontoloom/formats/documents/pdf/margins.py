"""Running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ontoloom.formats.documents.pdf.layout import baselines
from ontoloom.formats.documents.pdf.pieces import Page, Piece

_MARGIN = 0.18
_MAX_LINES = 3
_NUMBER = re.compile(r"(?<![\w.,-])[0-9]{1,5}(?![\w-]|[.,]\d)")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:(?:page|p\.) ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d{1,4})?[-–— ]*", re.I)


def running_pieces(pages: Sequence[Page]) -> set[tuple[int, int]]:
    """The page and `drawn` of each piece in a margin that is a page number, or stands on other pages too."""
    sizes: Counter[int] = Counter()
    for piece in (piece for page in pages for layer in page.layers for piece in layer):
        # The many short cells of tables must not outweigh the running text.
        sizes[round(piece.size)] += len(piece.text) ** 2
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    running = set()
    places = defaultdict(list)
    for index, page in enumerate(pages):
        for line in _in_margins(page):
            for piece in line:
                if len(line) == 1 and _PAGE_NUMBER.fullmatch(piece.text):
                    running.add((index, piece.drawn))
                # Headings such as "Chapter 2" open many pages too, but are larger.
                if piece.size < 1.25 * body_size:
                    for form in _forms(piece.text, index):
                        places[form].append((piece.y - page.top, index, piece.drawn))
    for found in places.values():
        for (y, index, drawn), (next_y, next_index, next_drawn) in pairwise(sorted(found)):
            if next_y - y < 3 and 0 < abs(next_index - index) <= 4:
                running |= {(index, drawn), (next_index, next_drawn)}
    return running


def _forms(text: str, page: int) -> Iterator[tuple[str, int, str]]:
    """What would be the same on another page: all of it, or all but a number that counts the pages."""
    yield text, 0, ""
    for number in _NUMBER.finditer(text):
        before, after = text[: number.start()], text[number.end() :]
        if not before or not after or re.search(r"(?i)(?:page|seite|p\.|[|·•–—-]) ?\Z", before):
            yield before, int(number[0]) - page, f"{after}\n"


def _in_margins(page: Page) -> Iterator[list[Piece]]:
    """The first and last few lines, if they are near the edge and apart from the rest."""
    lines = baselines(page.layers[0]) if page.layers else []
    for edge, inwards in ((page.top, lines), (page.bottom, lines[::-1])):
        apart = 0
        for count, (line, inner) in enumerate(pairwise(inwards[: _MAX_LINES + 1]), 1):
            if abs(line[0].y - edge) > _MARGIN * (page.bottom - page.top):
                break
            if abs(inner[0].y - line[0].y) > 1.7 * line[0].size:
                apart = count
                if len(line) > 3 or abs(inner[0].y - edge) > _MARGIN / 2 * (page.bottom - page.top):
                    break
        yield from inwards[:apart]
