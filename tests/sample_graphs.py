"""Small graphs for the tests of exports and queries."""

from hypothesis import strategies as st

from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Relation

BORN, WED = "Ann Reed was born in Oslo.", "She married Bo Hale."
AWKWARD = [
    *('say "hi"', "it's", "a\nb", "a\r\nb", "a\rb", "tab\t", "\x00", "\x1b[2J", "\x1f", "\x7f\x85\u2028", "\uffff"),
    *("<script>alert(1)</script>", "]]>&amp;", "<r><t>x</t></r>", "_x0041_", "=SUM(1)", "+1", "-2", "@x", " =1"),
    *("`", "\\", "\\u0060", "\\u0022", '"}) DETACH DELETE n; //', "a;b,c", "> .", "%s {0}", "http://a.test/", "药物"),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=4), min_size=1, max_size=3).map("".join)


def documents():
    def entity(text, kind, name, known=None):
        return Entity(kind, name, ((text.index(name), text.index(name) + len(name)),), known)

    one, two = f"{BORN} {WED}", "Acme Ltd hired Ann Reed of Oslo. Zed Corp did not."
    born, wed, hired = (0, len(BORN)), (len(BORN) + 1, len(one)), (0, 32)
    ann, oslo = ("Person", "Ann Reed"), ("Location", "Oslo", "wd:Q585")
    return [
        Document(
            one,
            "one",
            [entity(one, *ann), entity(one, *oslo), entity(one, "Person", "Bo Hale")],
            [
                Relation(0, 1, "place of birth", 0.9, (born,), status="known"),
                Relation(0, 2, "spouse", 0.6, (born, wed), symmetric=True, status="new"),
            ],
            pages=(0, wed[0]),
            meta={"year": 1990, "by": "me"},
        ),
        Document(
            two,
            "two",
            [entity(two, *own) for own in (("Company", "Acme Ltd"), ann, oslo, ("Company", "Zed Corp"), ann)],
            [
                Relation(1, 0, "employer", 0.3, (hired,), status="new"),
                Relation(1, 2, "place of birth", 0.4, (hired,), status="known"),
                Relation(1, 4, "knows", 0.99, (hired,)),
            ],
        ),
    ]


def graph_of(some=None, path=None):
    graph = Graph(path, create=True)
    graph.add(documents() if some is None else some, model="m")
    return graph


def stating(head, head_type, relation, tail, tail_type):
    """A document whose text, and id, is the head's name."""
    entities = [Entity(head_type, head, id=f"1{head}"), Entity(tail_type, tail, id=f"2{tail}")]
    return Document(head, head, entities, [Relation(0, 1, relation, 0.5, ((0, len(head)),))])
