"""What every reader of a knowledge graph yields: claims about things, in any order."""

from collections.abc import Callable

import msgspec


class Term(msgspec.Struct, frozen=True, gc=False):
    """A thing, a relation or a value, with what one place in a file tells of it. Terms with one id are one thing."""

    name: str = ""
    type: str = ""
    id: str = ""


Claim = tuple[Term, Term, Term]
"""Head, relation, tail."""
Keep = Callable[[Claim], bool]

NAME, SYNONYM, OTHER_ID = Term("preferred name"), Term("synonym"), Term("other id")
TYPE, PARENT = Term("type"), Term("is a")

LISTED = Term(id="ontoloom:listed")
"""The head is a vocabulary's entry, so its links are not facts. The tail is `NOTHING`."""
IGNORED = Term(id="ontoloom:ignored")
"""The head is obsolete, or describes the file and not the world. The tail is `NOTHING`."""
NOTHING = Term()

UNNAMED = "unnamed"
"""The `type` of a relation whose name was made up from a table's header."""
