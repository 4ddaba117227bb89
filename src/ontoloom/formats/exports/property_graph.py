"""A graph as Neo4j sees it: entities, documents and passages as nodes, and what links them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, get_args

from ontoloom.core.document import Stance
from ontoloom.formats.exports.content import COLUMNS, Content, Table, marked
from ontoloom.formats.exports.naming import Naming, camel_case, identifiers, snake_case


@dataclass(frozen=True)
class Nodes:
    """A row is a second label or None, the uid, and the properties."""

    name: str
    label: str
    properties: dict[str, type]
    rows: Iterator[tuple[Any, ...]]


@dataclass(frozen=True)
class Links:
    """A row is the link's type, the uids of its two ends, and the properties. `start` and `end` are labels."""

    name: str
    start: str
    end: str
    properties: dict[str, type]
    rows: Iterator[tuple[Any, ...]]


_ENTITY, _DOCUMENT, _PASSAGE = "Entity", "Document", "Passage"
_OWN_LINKS = _FROM, _ABOUT, _MENTIONS = "FROM_DOCUMENT", "ABOUT_ENTITY", "MENTIONS_ENTITY"
_FACT = ("relation", "score", "documents", "status", "symmetric", "stance", "dissenting")


def labels(naming: Naming) -> dict[str, str]:
    return identifiers(naming.types, camel_case, [_ENTITY, _DOCUMENT, _PASSAGE])


def link_types(naming: Naming) -> dict[str, str]:
    """What is negated or hedged has a type of its own, so that no pattern matches it as a fact."""
    plain = identifiers(naming.relations, _link_type, _OWN_LINKS)
    others = {marked(relation, stance) for relation in plain for stance in get_args(Stance)} - plain.keys()
    return plain | identifiers(others, _link_type, [*_OWN_LINKS, *plain.values()])


def _link_type(words: list[str]) -> str:
    return snake_case(words).upper()


def nodes(content: Content, naming: Naming) -> Iterator[Nodes]:
    own = labels(naming)
    properties = _typed("entities", "name", "type", "id", "other_names", "mentions", "documents")
    rows = content.rows("entities", ["type", "uid", *properties])
    yield Nodes("entities", _ENTITY, properties, ((own[row[0]], *row[1:]) for row in rows))
    properties = _typed("documents", "id", "model", "meta")
    rows = content.rows("documents", ["uid", *properties])
    yield Nodes("documents", _DOCUMENT, properties, ((None, *row) for row in rows))
    properties = _typed("passages", "text", "start", "end", "page")
    rows = content.rows("passages", ["uid", *properties])
    yield Nodes("passages", _PASSAGE, properties, ((None, *row) for row in rows))


def links(content: Content, naming: Naming) -> Iterator[Links]:
    own = link_types(naming)
    rows = content.rows("facts", ["head_uid", "tail_uid", *_FACT, "passage_uids"])
    facts = ((own[row[2]], *row[:-1], list(dict.fromkeys(row[-1].split()))) for row in rows)
    yield Links("facts", _ENTITY, _ENTITY, _typed("facts", *_FACT) | {"passages": list}, facts)
    rows = content.rows("passages", ["uid", "document_uid"])
    yield Links("passage_documents", _PASSAGE, _DOCUMENT, {}, ((_FROM, *row) for row in rows))
    yield Links("passage_entities", _PASSAGE, _ENTITY, {}, _about(content))
    rows = content.rows("mentions", ["document_uid", "entity_uid", "mentions"])
    yield Links("document_entities", _DOCUMENT, _ENTITY, {"mentions": int}, ((_MENTIONS, *row) for row in rows))


def _about(content: Content) -> Iterator[tuple[str, str, str]]:
    rows = content.rows("statements", ["document_uid", "passage_uids", "head_uid", "tail_uid"])
    for _, own in groupby(rows, itemgetter(0)):
        yield from sorted({(_ABOUT, uid, end) for _, uids, *ends in own for uid in uids.split() for end in ends})


def _typed(table: Table, *columns: str) -> dict[str, type]:
    return {column: COLUMNS[table][column] for column in columns}
