"""Answers the one query that it is given on standard input, with a line of JSON for the columns and for each row."""

import faulthandler
import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NoReturn

from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, Store

REFUSED, FAILED = 2, 3

_XSD = "http://www.w3.org/2001/XMLSchema#"
_UPDATE = re.compile(r"\b(?:insert|delete|load|clear|drop|create|copy|move|add)\b", re.IGNORECASE)
# SPARQL allows any letter to be written as an escape, though the engine reads those only in strings and IRIs.
_LETTERS = [rf"(?:{sign}|\\u\+?0*(?:{ord(sign):x}|{ord(sign.upper()):x}))" for sign in "service"]
_SERVICE = re.compile(f"({''.join(_LETTERS[:4])})({''.join(_LETTERS[4:])})", re.IGNORECASE)


def main() -> None:
    task = json.load(sys.stdin.buffer)
    # It ends even if the program that waits for it is killed.
    faulthandler.dump_traceback_later(task["seconds"] + 1, exit=True)
    query, prefixes, size = task["query"], task["prefixes"], 0
    try:
        store = Store.read_only(task["folder"])
        _limit_memory(task["memory"])
        _check_local(query, prefixes)
        for row in _rows(store.query(query, prefixes=prefixes)):
            size += sys.stdout.buffer.write(f"{json.dumps(row)}\n".encode())
            if size > task["size"]:
                _stop(FAILED, f"The answer is over {task['size'] >> 20} MB. Add a LIMIT, or use `ontoloom export`.")
    except (SyntaxError, UnicodeError) as error:
        reads = " A query only reads: SELECT, ASK, CONSTRUCT or DESCRIBE." * bool(_UPDATE.search(query))
        reason = " ".join(str(error).split())[:200]
        _stop(REFUSED, f"Not a valid SPARQL query ({reason}). Check it there, and its prefixes.{reads}")
    except (OSError, RuntimeError) as error:
        _stop(FAILED, f"The query failed ({error}). Correct it; or, if the fault is a file's, delete {task['folder']}.")


def _limit_memory(size: int) -> None:
    if sys.platform == "linux":
        import resource

        # The stacks of the store's threads count too, and there are more of them the more cores there are.
        size += int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        most = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (size if most == resource.RLIM_INFINITY else min(size, most), most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _check_local(query: str, prefixes: dict[str, str]) -> None:
    """SERVICE is the engine's only way to the network, and the engine's own parser tells whether it is there.

    Misspelt, the word is still fine in a string, an IRI, a name or a comment, but no longer as a keyword.
    """
    misspelt, count = _SERVICE.subn(r"\1zq\2", query)
    if count:
        try:
            Store().query(misspelt, prefixes=prefixes)
        except SyntaxError:
            _stop(REFUSED, "The query calls a SERVICE, or is not valid SPARQL. No query may use the network.")


def _rows(result: Any) -> Iterator[Sequence[Any]]:
    if isinstance(result, QueryBoolean):
        yield from (["answer"], [bool(result)])
        return
    is_table = isinstance(result, QuerySolutions)
    yield [variable.value for variable in result.variables] if is_table else ["subject", "predicate", "object"]
    for row in result:
        yield [_value(term) for term in row]


def _value(term: Any) -> Any:
    if not isinstance(term, Literal):
        return term.value if isinstance(term, NamedNode) else term and str(term)
    kind, text = term.datatype.value.removeprefix(_XSD), term.value
    try:
        if kind == "integer":
            return int(text)
        if kind in ("double", "float", "decimal") and math.isfinite(number := float(text)):
            return number
    except ValueError:
        return text
    return text in ("true", "1") if kind == "boolean" else text


def _stop(status: int, message: str) -> NoReturn:
    sys.stderr.buffer.write(message.encode(errors="replace"))
    sys.exit(status)


if __name__ == "__main__":
    main()
