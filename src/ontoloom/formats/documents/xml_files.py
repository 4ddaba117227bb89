"""XML, a record at a time. No DTD is loaded, and no entity is fetched or expanded."""

from collections.abc import Collection, Iterator
from html.entities import html5
from pathlib import Path
from typing import IO

from lxml import etree

from ontoloom.core.errors import InputError
from ontoloom.formats.documents.markup import Element

MAX_TAGS = 3_000_000
MAX_DEPTH = 256

_BLOCK_BYTES = 2**16


def root_name(path: Path, file: IO[bytes]) -> str:
    """Without its namespace. The file is left at its start."""
    name = etree.QName(next(_parsed(path, file, "start", None))).localname
    file.seek(0)
    return name


def records(path: Path | str, file: IO[bytes], names: Collection[str]) -> Iterator[Element]:
    """The outermost elements of these names, in any namespace. Each is emptied when the next is asked for."""
    for element in _parsed(path, file, "end", [f"{{*}}{name}" for name in names]):
        _spell_out_characters(path, element)
        yield element
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]


def _parsed(path: Path | str, file: IO[bytes], event: str, tags: list[str] | None) -> Iterator[Element]:
    parser = etree.XMLPullParser(
        [event],
        tag=tags,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    held, is_over = 0, False
    while not is_over:
        block, fault = file.read(_BLOCK_BYTES), None
        if (held := held + block.count(b"<") + block.count(b"&")) > MAX_TAGS:
            raise InputError(f"{path}: over {MAX_TAGS:,} tags in one document. Split it into smaller ones.")
        try:
            if is_over := not block:
                parser.close()
            else:
                parser.feed(block)
        except etree.XMLSyntaxError as error:
            fault = error
        # What stands before a fault is still read, but not the elements that the end of the file cuts short.
        for _, element in () if fault and is_over else parser.read_events():
            if next(element.iterancestors(*tags or ()), None) is None:
                held = 0
                yield element
        if fault := fault or next(iter(parser.feed_error_log.filter_from_fatals()), None):
            raise _not_valid(path, fault)


def _not_valid(path: Path | str, fault: etree.XMLSyntaxError) -> InputError:
    is_raised = isinstance(fault, Exception)
    line, reason = (fault.lineno, fault.msg.rsplit(", line ", 1)[0]) if is_raised else (fault.line, fault.message)
    if "Excessive depth" in reason:
        return InputError(f"{path}, line {line}: elements are nested over {MAX_DEPTH} deep. Flatten them.")
    return InputError(f"{path}, line {line}: not valid XML ({' '.join(reason.split())}). Correct it there.")


def _spell_out_characters(path: Path | str, record: Element) -> None:
    """Publishers' DTDs name characters as HTML does, so those need no DTD."""
    entities = list(record.iter(etree.Entity))
    for entity in entities:
        if (characters := html5.get(f"{entity.name};")) is None:
            raise InputError(
                f"{path}, line {entity.getparent().sourceline}: the entity {entity.text} is never expanded. "
                "Write its text in its place."
            )
        entity.tail = characters + (entity.tail or "")
    if entities:
        etree.strip_elements(record, etree.Entity, with_tail=False)
