"""The `export` job: a graph, or a schema, in another tool's format."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Unpack

from ontoloom.core.errors import InputError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.core.outputs import check_output, replacing
from ontoloom.core.schema import Schema
from ontoloom.formats.exports.catalogue import FORMATS, Format, format_name
from ontoloom.formats.exports.content import Table, check_table
from ontoloom.formats.exports.naming import Naming
from ontoloom.graph.filters import Filter, Filters
from ontoloom.graph.rows import Rows
from ontoloom.graph.store import Graph
from ontoloom.jobs.recipes import warn_if_mixed
from ontoloom.knowledge.files import is_graph

log = logging.getLogger(__name__)


def export(
    source: Graph | Schema | PathLike,
    output: PathLike,
    *,
    format: str | None = None,
    table: Table | None = None,
    base: str | None = None,
    **filters: Unpack[Filters],
) -> None:
    """Write a graph, or the schema of a graph or a schema file. Without `format`, the suffix of `output` tells it.

    `table` is the one that CSV, xlsx or Parquet holds, by default the facts. `base` starts the IRIs of RDF.
    """
    target = Path(output)
    chosen = FORMATS[name := format_name(format, target)]
    if table is not None:
        check_table(table)
        if chosen.holds != "table":
            raise UsageError(f"--table is for csv, xlsx and parquet, and this is {name}. Leave it out.")
    if chosen.is_folder:
        _check_folder(target, chosen.is_own)
    else:
        check_output(target, [source.path if isinstance(source, Graph) else source], chosen.is_own)

    if not isinstance(source, Graph | Schema) and Path(source).is_file() and not is_graph(Path(source)):
        if chosen.holds != "schema":
            raise InputError(f"{source}: not a graph, which {name} needs. Name one that `ontoloom build` made.")
        source = Schema.load(source)
    if isinstance(source, Schema):
        if chosen.holds != "schema":
            raise UsageError(f"A schema has no facts to write as {name}. Export a graph, or choose a schema's format.")
        part = Filter.of(source, **filters)
        schema = source if part == Filter() else part.narrowed(source)
        _write_schema(chosen, schema, Naming(source, base), target)
        return
    with nullcontext(source) if isinstance(source, Graph) else Graph(source) as graph, graph.reading() as database:
        warn_if_mixed(graph)
        rows = Rows(database, **filters)
        naming, schema = Naming(rows.whole, base), rows.schema()
        if chosen.holds == "schema":
            _write_schema(chosen, schema, naming, target)
            return
        _write(chosen, rows, (table or "facts") if chosen.holds == "table" else naming, target)
        entities, facts = rows.counts()
        log.info("%s: %s", target, f"the {table}." if table else f"entities {entities:,}, facts {facts:,}.")
        if not any(rows.filter.stances) and (set_apart := graph.counts().set_apart):
            log.info("Left out as negated or hedged: %s. To include them, add --stance all.", f"{set_apart:,}")
        if not facts and rows.filter != Filter() and rows.whole.relation_types:
            log.warning("No fact passes the filters. Loosen them; only a graph built with --kg has statuses.")


def _write_schema(chosen: Format, schema: Schema, naming: Naming, target: Path) -> None:
    if not schema.type_names():
        raise InputError(f"There are no types to write to {target}. Check the source, and the filters.")
    _write(chosen, schema, naming, target)
    log.info("%s: entity types %d, relation types %d.", target, len(schema.type_names()), len(schema.relation_types))


def _write(chosen: Format, what: Any, how: Any, target: Path) -> None:
    with _replacing_folder(target) if chosen.is_folder else replacing(target) as draft:
        chosen.write(what, how, draft)


def _check_folder(target: Path, is_own: Callable[[Path], bool]) -> None:
    if target.exists() and not (target.is_dir() and (not any(target.iterdir()) or is_own(target))):
        raise UsageError(f"{target} exists, and is not just an earlier export of this kind. Name a new folder.")
    if target.resolve() == Path.cwd():
        raise UsageError(f"{target} is the current folder, which an export would replace. Name a new folder.")


@contextmanager
def _replacing_folder(path: Path) -> Iterator[Path]:
    """At any moment the folder is the old one, the new one, or absent: never a mix of their files."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".draft", f".{path.name}.", path.parent) as work:
        (draft := Path(work, "new")).mkdir(path.stat().st_mode if path.exists() else 0o777)
        yield draft
        if path.exists():
            path.rename(Path(work, "old"))
        draft.rename(path)
