"""Checks an XML file before a reader takes it."""

import re
from pathlib import Path
from typing import BinaryIO
from xml.parsers import expat

from ontoloom.core.errors import InputError

# Ontology editors abbreviate namespaces with entities, which is all that they are allowed for.
MAX_ENTITY_CHARACTERS = 1000
_REFERENCE = re.compile(r"&([^;&\s]+);")


def xml_root(path: Path, file: BinaryIO) -> str:
    """The root element's name, once the whole file has been found well-formed and its entities harmless."""
    parser = expat.ParserCreate()
    sizes: dict[str, int] = {}
    roots = []

    def on_entity(name: str, _: bool, value: str | None, *__: str | None) -> None:
        sizes[name] = len(value or "") + sum(sizes.get(inner, 0) for inner in _REFERENCE.findall(value or ""))
        if value is None or sizes[name] > MAX_ENTITY_CHARACTERS:
            fault = "names another file" if value is None else f"is over {MAX_ENTITY_CHARACTERS:,} characters long"
            raise InputError(f"{path}, line {parser.CurrentLineNumber}: the entity {name!r} {fault}. Remove it.")

    def on_element(name: str, _: object) -> None:
        roots.append(name)
        parser.StartElementHandler = None

    parser.EntityDeclHandler, parser.StartElementHandler = on_entity, on_element
    try:
        file.seek(0)
        parser.ParseFile(file)
    except (expat.ExpatError, ValueError, LookupError) as error:
        reason = expat.ErrorString(parser.ErrorCode)
        raise InputError(f"{path}, line {parser.ErrorLineNumber}: not valid XML ({reason}). Correct it.") from error
    return roots[0]
