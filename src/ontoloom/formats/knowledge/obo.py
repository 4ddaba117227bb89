"""OBO vocabularies. Their imports are not followed."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ontoloom.core.errors import InputError
from ontoloom.formats.knowledge.claims import IGNORED, LISTED, NAME, NOTHING, OTHER_ID, PARENT, SYNONYM, Claim, Term

START = re.compile(r"^(?:format-version:|\[Term\]\s*$)", re.MULTILINE)

_STANZA = re.compile(r"\[(\w+)\]")
_TAG = re.compile(r"([\w-]+):\s*(.*)")
_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_COMMENT = re.compile(r"\s(?:!|\{[\w:-]+=)")
_ESCAPE = re.compile(r"\\(.)")

_Line = tuple[int, str, str]


def read(path: Path, lines: Iterable[str]) -> Iterator[Claim]:
    for start, kind, tags in _stanzas(path, lines):
        if not (identifier := next((_value(value) for _, tag, value in tags if tag == "id"), "")):
            raise InputError(f"{path}, line {start}: this [{kind}] has no id. Give it one, or delete it.")
        entry = Term(id=identifier)
        yield entry, IGNORED if kind == "Typedef" else LISTED, NOTHING
        for number, tag, value in tags:
            try:
                yield from ((entry, relation, tail) for relation, tail in _said(tag, value))
            except ValueError as error:
                raise InputError(f"{path}, line {number}: {error}. Correct that line, or delete it.") from error


def _stanzas(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, str, list[_Line]]]:
    stanza: tuple[int, str, list[_Line]] = (0, "", [])
    for number, line in enumerate(map(str.strip, lines), 1):
        if tag := _TAG.fullmatch(line):
            stanza[2].append((number, tag[1], tag[2]))
        elif opening := _STANZA.fullmatch(line):
            if stanza[1]:
                yield stanza
            stanza = (number, opening[1], [])
        elif line and not line.startswith("!"):
            raise InputError(f"{path}, line {number}: neither `tag: value` nor a [Term]. Correct it, or delete it.")
    if stanza[1]:
        yield stanza


def _said(tag: str, value: str) -> Iterator[tuple[Term, Term]]:
    match tag:
        case "name":
            yield NAME, Term(_value(value))
        case "synonym" | "exact_synonym" | "related_synonym":
            if not (synonym := _SYNONYM.match(value)):
                raise ValueError("a synonym stands in quotation marks")
            # A broader or narrower term names something else.
            if synonym[2] not in ("BROAD", "NARROW"):
                yield SYNONYM, Term(_unescaped(synonym[1]))
        case "is_a":
            yield PARENT, Term(id=_value(value))
        case "alt_id":
            yield OTHER_ID, Term(_value(value))
        case "relationship":
            if len(parts := _value(value).split()) != 2:
                raise ValueError("a relationship is a relation and an id")
            yield Term(id=parts[0]), Term(id=parts[1])
        case "is_obsolete" if _value(value) == "true":
            yield IGNORED, NOTHING


def _value(text: str) -> str:
    return _unescaped(_COMMENT.split(text, maxsplit=1)[0].strip())


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "ntW" else escape[1], text)
