"""A graph as JSON-LD, a node on each line, with its context in the file."""

from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec.json import encode

from ontoloom.formats.exports.content import Content
from ontoloom.formats.exports.naming import OL, RDF, XSD, Naming, shortened
from ontoloom.formats.exports.turtle import triples

OPENING = b'{"@context":' + encode({"ol": OL})[:-1]


def write(content: Content, naming: Naming, path: Path) -> None:
    short = lru_cache(2**12)(partial(shortened, prefixes=naming.prefixes))

    def node(subject: Any, own: Iterable[Any]) -> dict[str, Any]:
        values: dict[str, list[Any]] = {"@id": [short(subject.value)]}
        for _, predicate, value, _ in own:
            key, text = predicate.value, value.value
            written: Any
            if key == RDF + "type":
                key, written = "@type", short(text)
            elif (datatype := getattr(value, "datatype", None)) is None:
                written = {"@id": short(text)}
            else:
                written = text if datatype.value == XSD + "string" else {"@value": text, "@type": short(datatype.value)}
            values.setdefault(short(key), []).append(written)
        return {key: many[0] if len(many) == 1 else many for key, many in values.items()}

    with path.open("wb") as file:
        file.write(b'{"@context":' + encode({"ol": OL} | naming.prefixes) + b',\n"@graph":[')
        for number, (subject, own) in enumerate(groupby(triples(content, naming), attrgetter("subject"))):
            file.write((b",\n" if number else b"\n") + encode(node(subject, own)))
        file.write(b"\n]}\n")
