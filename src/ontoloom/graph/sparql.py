"""Read-only SPARQL. The engine cannot be interrupted, so each query has a process of its own, which can be ended."""

import json
import subprocess
import sys
from pathlib import Path

import msgspec

from ontoloom.core.errors import InputError, UsageError
from ontoloom.formats.exports.naming import Naming
from ontoloom.graph.records import Answer, Value
from ontoloom.graph.rows import Rows
from ontoloom.graph.sparql_worker import FAILED, REFUSED
from ontoloom.graph.triple_store import triple_store

MAX_ANSWER_MB = 100


def answer(rows: Rows, path: Path | None, query: str, *, base: str | None, timeout: float, memory: int) -> Answer:
    if not 0 < timeout <= 1e6 or not 100 <= memory <= 2**30:
        raise UsageError("A query needs a --timeout above 0 and up to 1,000,000 s, and a --memory of 100 MB or more.")
    naming = Naming(rows.whole, base)
    with triple_store(rows, naming, path) as folder:
        task = {"folder": str(folder), "query": query, "prefixes": naming.prefixes}
        lines = _run(task | {"seconds": timeout, "memory": memory << 20, "size": MAX_ANSWER_MB << 20}, timeout, memory)
    columns, *found = msgspec.json.Decoder(tuple[Value, ...]).decode_lines(lines)
    return Answer(tuple(map(str, columns)), found, naming.prefixes)


def _run(task: dict[str, object], timeout: float, memory: int) -> bytes:
    command = [sys.executable, "-P", str(Path(__file__).with_name("sparql_worker.py"))]
    try:
        done = subprocess.run(command, input=json.dumps(task).encode(), capture_output=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        raise InputError(f"The query was stopped after {timeout:g} s. Narrow it, or raise --timeout.") from None
    message = done.stderr.decode(errors="replace").strip()
    if done.returncode == REFUSED:
        raise UsageError(message)
    if done.returncode == FAILED:
        raise InputError(message)
    if done.returncode:
        raise InputError(
            f"The query needs over {memory} MB of memory, or is nested too deeply. Narrow it, or raise --memory."
        )
    return done.stdout
