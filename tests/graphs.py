"""Labelled documents and small graphs for the tests of the store."""

import re

from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Relation


def stating(heads, tail, *, score=0.5, symmetric=False, source=None, id=None):
    """A document in which an entity with the names `heads` is linked to `tail`."""
    text = " / ".join([*heads, tail])
    spans = [(text.index(name), text.index(name) + len(name)) for name in (*heads, tail)]
    entities = [Entity("Org", heads[0], tuple(spans[:-1])), Entity("Org", tail, (spans[-1],))]
    relation = Relation(0, 1, "funds", score, ((0, len(text)),), 0, 0, symmetric=symmetric)
    return Document(text, id or text, entities, [relation], source=source)


def claiming(text, score, stance="asserted", *, relation="causes", tail="ulcers"):
    """A sentence that links Aspirin to `tail`, and is its own id."""
    ends = ("Drug", "Aspirin"), ("Harm", tail)
    entities = [Entity(kind, name, ((text.index(name), text.index(name) + len(name)),)) for kind, name in ends]
    return Document(text, text, entities, [Relation(0, 1, relation, score, ((0, len(text)),), 0, 0, stance)])


def naming(marked, kind="Thing", id=None):
    """A document with one entity, whose mentions stand in square brackets. The first is its name."""
    spans = [(m.start() - 2 * at, m.end() - 2 * at - 2) for at, m in enumerate(re.finditer(r"\[.*?]", marked))]
    text = re.sub(r"[][]", "", marked)
    return Document(text, entities=[Entity(kind, text[slice(*spans[0])], tuple(spans), id)])


def graph_of(*documents):
    graph = Graph()
    graph.add(documents, model="m")
    return graph


def triples(graph):
    return sorted((fact.head.name, fact.tail.name, fact.documents) for fact in graph.facts())


def contents(graph):
    """Every row but those that say where and when a document was read."""
    tables = ("passages", "sightings", "statements", "aliases", "redirects", "entities", "facts")
    queries = ["SELECT document, id, digest FROM documents", *(f"SELECT * FROM {table}" for table in tables)]
    return [graph.database.execute(f"{query} ORDER BY 1, 2, 3").fetchall() for query in queries]
