"""A graph as the objects of NetworkX and pandas, which Ontoloom does not install."""

from importlib import import_module
from typing import Any

from ontoloom.core.errors import UsageError
from ontoloom.formats.exports.content import Content, Table, check_table
from ontoloom.formats.exports.graphml import EDGE, NODE


def to_networkx(content: Content) -> Any:
    graph = _imported("networkx").MultiDiGraph()
    for uid, *values in content.rows("entities", ["uid", *NODE]):
        graph.add_node(uid, **_filled(NODE, values))
    for head, tail, relation, *values in content.rows("facts", ["head_uid", "tail_uid", "relation", *EDGE]):
        graph.add_edge(head, tail, relation, **_filled(EDGE, values))
    return graph


def to_pandas(content: Content, table: Table) -> Any:
    from ontoloom.formats.exports.parquet import in_memory

    check_table(table)
    pandas = _imported("pandas")
    # Whole numbers with gaps, such as pages, would otherwise turn into floats.
    return in_memory(content, table).to_pandas(
        types_mapper=lambda kind: pandas.Int64Dtype() if kind == "int64" else None
    )


def _filled(names: tuple[str, ...], values: list[Any]) -> dict[str, Any]:
    return {name: value for name, value in zip(names, values, strict=True) if value is not None}


def _imported(package: str) -> Any:
    try:
        return import_module(package)
    except ImportError as error:
        raise UsageError(f"This needs {package}, which is not installed. Run `pip install {package}`.") from error
