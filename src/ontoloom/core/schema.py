"""Which types of things a corpus holds and how they are linked, and the YAML file that says so."""

import hashlib
from pathlib import Path

import msgspec
import yaml

from ontoloom.core.document import Record, Triple
from ontoloom.core.errors import InputError
from ontoloom.core.files import PathLike, read_yaml
from ontoloom.core.outputs import replacing

FORMAT_VERSION = 1
EXAMPLES = 3
_EXAMPLE_CHARACTERS = 300

_HEADER = (
    "# Delete, rename or describe types here, then pass this file to --schema.\n"
    "# Once edited, it is never overwritten. Checksum as written: "
)


class EntityType(Record, frozen=True, forbid_unknown_fields=True):
    """`same_as` names the model's type that this one renames."""

    name: str
    count: int | None = None
    description: str | None = None
    same_as: str | None = None
    examples: tuple[str, ...] = ()


class RelationType(Record, frozen=True, forbid_unknown_fields=True):
    head: str
    relation: str
    tail: str
    count: int | None = None
    symmetric: bool = False
    description: str | None = None
    same_as: str | None = None
    confidence: float | None = None
    examples: tuple[str, ...] = ()

    @property
    def triple(self) -> Triple:
        return self.head, self.relation, self.tail


class Schema(Record, frozen=True, forbid_unknown_fields=True):
    entity_types: tuple[EntityType, ...] = ()
    relation_types: tuple[RelationType, ...] = ()
    doubtful_relation_types: tuple[RelationType, ...] = ()
    """Found, but no more often than the model's errors would explain. They are never extracted."""

    @classmethod
    def load(cls, path: PathLike) -> Schema:
        """A schema file in YAML, or an OWL ontology."""
        from ontoloom.formats.schemas import read_schema

        return read_schema(Path(path))

    @classmethod
    def from_yaml(cls, path: Path) -> Schema:
        content = read_yaml(path)
        if not isinstance(content, dict):
            raise InputError(f"{path}: not a schema. It needs the keys entity_types and relation_types.")
        version = content.pop("version", str(FORMAT_VERSION))
        if version != str(FORMAT_VERSION):
            raise InputError(f"{path}: its version is not {FORMAT_VERSION}, the one known here. Upgrade Ontoloom.")
        try:
            # A key whose entries were all deleted holds an empty text.
            return msgspec.convert({key: value or () for key, value in content.items()}, cls, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"{path}: {error}. Compare it with the output of `ontoloom schema`.") from error

    def type_names(self) -> list[str]:
        """The entity types, those that are only the end of a relation included."""
        ends = (end for kind in self.relation_types for end in (kind.head, kind.tail))
        return list(dict.fromkeys([*(kind.name for kind in self.entity_types), *ends]))

    def relations(self) -> list[str]:
        return list(dict.fromkeys(kind.relation for kind in self.relation_types))

    def ends(self) -> dict[str, dict[str, list[str]]]:
        """Per relation and head type, the tail types. A symmetric relation type counts both ways round."""
        found: dict[str, dict[str, list[str]]] = {}
        triples = (kind.triple[::way] for kind in self.relation_types for way in (1, -1)[: 1 + kind.symmetric])
        for head, relation, tail in dict.fromkeys(triples):
            found.setdefault(relation, {}).setdefault(head, []).append(tail)
        return found

    def to_yaml(self) -> str:
        content = {"version": FORMAT_VERSION, "entity_types": (), "relation_types": ()}
        content |= msgspec.to_builtins(self)
        body = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=110)
        return f"{_HEADER}{_checksum(body)}\n{body}"

    def save(self, path: PathLike) -> None:
        with replacing(Path(path)) as draft:
            draft.write_text(self.to_yaml(), encoding="utf-8")

    def _repr_html_(self) -> str:
        from ontoloom.report.notebook import schema_picture

        return schema_picture(self)


def as_example(passage: str) -> str:
    line = " ".join(passage.split())
    return line if len(line) <= _EXAMPLE_CHARACTERS else line[:_EXAMPLE_CHARACTERS] + "…"


def is_edited(path: Path) -> bool:
    """Whether a file holds anything but a schema exactly as `Schema.save` wrote it."""
    if not path.is_file() or not path.stat().st_size:
        return False
    text = path.read_text(encoding="utf-8", errors="replace")
    checksum, _, body = text.removeprefix(_HEADER).partition("\n")
    return checksum != _checksum(body)


def _checksum(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()[:12]
