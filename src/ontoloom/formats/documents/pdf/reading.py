"""A PDF as one document, and an error for the pages that have no text to read."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.formats.documents.pdf.hyphens import Joiner
from ontoloom.formats.documents.pdf.layout import columns
from ontoloom.formats.documents.pdf.margins import running_pieces
from ontoloom.formats.documents.pdf.paragraphs import Paragraph, paragraphs
from ontoloom.formats.documents.pdf.pieces import Page, read_pages

# A scan may carry a stamp, such as "Downloaded from", as real text.
_MAX_STAMP_CHARACTERS = 100
_UNKNOWN = re.compile(r"[\ufffd\ue000-\uf8ff]")
_BLANK = Page([], 0, 0, 0)


def read(path: Path, file: BinaryIO) -> Iterator[Document | InputError]:
    found = read_pages(path, file)
    if damaged := [index for index, page in enumerate(found) if page is None]:
        yield InputError(f"{path}, {_listed(damaged)}: damaged, and not read. Download the file again.")
    pages = [page or _BLANK for page in found]
    scans = [index for index, page in enumerate(pages) if _is_scan(page)]
    garbled = [index for index, page in enumerate(pages) if _is_garbled(page)]
    document = _document([_BLANK if index in garbled else page for index, page in enumerate(pages)])
    if garbled:
        fault = "the fonts do not say which letters they draw"
        yield InputError(f"{path}, {_listed(garbled)}: {fault}. {_ocr(path, '--force-ocr')}")
    elif len(scans) == len(pages) or not (document.text or damaged):
        yield InputError(f"{path}: a scan with no text layer, or blank. {_ocr(path, '--redo-ocr')}")
        return
    if scans:
        yield InputError(f"{path}, {_listed(scans)}: a scan with no text layer, not read. {_ocr(path, '--redo-ocr')}")
    if document.text:
        yield document


def _text(page: Page) -> str:
    return "".join(piece.text for layer in page.layers for piece in layer)


def _is_scan(page: Page) -> bool:
    length = len(_text(page))
    return page.pictured > 0.8 if 0 < length <= _MAX_STAMP_CHARACTERS else not length and page.pictured > 0.1


def _is_garbled(page: Page) -> bool:
    text = _text(page)
    return 3 * len(_UNKNOWN.findall(text)) > len(text)


def _listed(indexes: Sequence[int]) -> str:
    runs = [[index + 1 for _, index in run] for _, run in groupby(enumerate(indexes), lambda pair: pair[1] - pair[0])]
    numbers = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(indexes) > 1)} {numbers}"


def _ocr(path: Path, option: str) -> str:
    return f"Run `{shlex.join(['ocrmypdf', option, str(path), f'{path.stem}-ocr.pdf'])}`, and read that file."


def _document(pages: Sequence[Page]) -> Document:
    running = running_pieces(pages)
    ordered = [
        column
        for index, page in enumerate(pages)
        for layer in page.layers
        for column in columns([piece for piece in layer if (index, piece.drawn) not in running], index)
    ]
    return _written(paragraphs(ordered), len(pages))


def _written(paragraphs: Sequence[Paragraph], page_count: int) -> Document:
    joiner = Joiner([line.text for paragraph in paragraphs for line in paragraph])
    parts: list[str] = []
    starts: list[int] = []
    length = 0
    for paragraph in paragraphs:
        # A row has a line end wherever one of its cells wraps.
        lines = [(line.page, text) for line in paragraph for text in line.text.split("\n")]
        for at, (page, text) in enumerate(lines):
            if parts:
                lost, between = joiner.joint(parts[-1], text) if at else (0, "\n\n")
                parts[-1] = parts[-1][: -lost or None] + between
                length += len(between) - lost
            starts += [length] * (page + 1 - len(starts))
            parts.append(text)
            length += len(text)
    return Document("".join(parts), pages=(*starts, *[length] * (page_count - len(starts))))
