import pytest
from graphs import contents, graph_of, naming, stating, triples
from hypothesis import given, settings
from hypothesis import strategies as st

from ontoloom import Graph, Rules
from ontoloom.core.errors import InputError
from ontoloom.graph.rules import Names


def names(graph):
    return sorted((node.name, node.documents) for node in graph.entities())


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("Org", ["[ACME]", "[the Acme]", "[Acme's]"]),
        ("Disease", ["[seizures]", "[Seizure]", "[Seizures]", "the [seizure]"]),
        ("Disease", ["[headache]", "[headaches]"]),
        ("Disease", ["[neuropathy]", "[neuropathies]"]),
        ("Disease", ["[rash]", "[rashes]"]),
        ("Org", ["[World Health Organization] ([WHO])", "[WHO]", "[W.H.O.]"]),
        ("Thing", ["alternating current ([AC])", "[alternating current]"]),
        ("Person", ["[Ann Reed]", "[ann reed]", "[Ann Mary Reed], or [Ann Reed]"]),
        ("Person", ["[王小明]", "[王小明]说"]),
        ("Thing", ["[P-101]", "[P101]", "The [pump] ([P-101])"]),
        ("Thing", ["a [neural network]", "[neural networks]"]),
    ],
)
def test_one_thing_is_one_entity(kind, texts):
    assert [node.documents for node in graph_of(*(naming(text, kind) for text in texts)).entities()] == [len(texts)]


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("Person", ["[Smith] won", "[Smith] lost", "[Ann Smith], or [Smith]", "[Bo Smith], or [Smith]"]),
        ("PER", ["[Dr. Smith] won", "[Dr. Smith] lost", "[J. Smith] won", "[J. Smith] lost"]),
        ("Org", ["[Air Club] ([AC])", "[Art Council] ([AC])", "[AC] met", "[AC] voted"]),
        ("Org", ["[AC], the [Air Club]", "[AC], the [Art Council]"]),
        ("Thing", ["alternating current ([AC])", "air conditioning ([AC])"]),
        ("Thing", ["[P-101]", "[P-102]"]),
        ("Thing", ["[heat exchanger] [HX-101]", "[heat exchanger] [HX-102]", "[heat exchanger] design"]),
        ("Thing", ["The [pump] broke", "The [pump] leaks", "[The pump] runs", "A [pump] came. The [pump] ran"]),
        ("Chemical", ["[CO]", "[Co]"]),
        ("Place", ["[Wales]", "[Wale]"]),
    ],
)
def test_things_that_share_a_short_name_stay_apart(kind, texts):
    assert graph_of(*(naming(text, kind) for text in texts)).counts().entities == len(texts)


def test_a_knowledge_graphs_ids_join_and_part():
    linked = [naming("[Smith] won", "Person", "Q1"), naming("[Smith] lost", "Person", "Q2")]
    graph = graph_of(*linked, naming("[Ann Smith]", "Person", "Q1"), naming("[Smith]", "Person"))
    assert {node.id: node.documents for node in graph.entities()} == {"Q1": 2, "Q2": 1, None: 1}


def test_a_rare_other_meaning_does_not_scatter_an_abbreviation():
    usual = [naming(f"[Air Club] ([AC]) {number}") for number in range(10)]
    assert names(graph_of(*usual, naming("[Art Council] ([AC])"), naming("[AC]"))) == [
        ("Air Club", 11),
        ("Art Council", 1),
    ]


def test_a_uid_stays_and_still_leads_to_its_entity_after_a_merge():
    graph = graph_of(naming("[valves]"), naming("[WHO]"))
    valves, who = graph.entity("valves").uid, graph.entity("WHO").uid
    graph.add([naming("[valve]"), naming("[World Health Organization] ([WHO])")], model="m")
    assert graph.entity("valve").uid == valves
    assert graph.entity(who).name == "World Health Organization"


def test_rules_merge_and_split_stored_and_later_documents():
    documents = [stating(["IBM"], "Z"), stating(["Big Blue"], "Z"), stating(["Acme Corp", "Acme Inc"], "Z")]
    graph = graph_of(*documents, stating(["Acme Inc"], "Z"))
    before = contents(graph)
    graph.rules = Rules(merge=(("IBM", "big blue"),), never_merge=(("Acme Corp", "Acme Inc"),))
    assert triples(graph) == [("Acme Corp", "Z", 1), ("Acme Inc", "Z", 1), ("Big Blue", "Z", 2)]
    graph.add([stating(["BIG BLUE"], "Z", id="later")], model="m")
    assert graph.entity("IBM").documents == 3
    graph.remove("later")
    graph.rules = Rules()
    assert contents(graph) == before


def test_a_rule_with_one_name_is_about_its_documents():
    texts = ["[Plato] wrote", "[Plato] taught", "[Jo Smith] won", "[Jo Smith] lost"]
    graph = graph_of(*(naming(text, "Person") for text in texts), naming("[Jo Smith]", "Ship"))
    graph.add([naming("[Jo Smith] sank", "Ship")], model="m")
    graph.rules = Rules(merge=(("Plato",),), never_merge=(Names(("Jo Smith",), "Person"),))
    assert names(graph) == [("Jo Smith", 1), ("Jo Smith", 1), ("Jo Smith", 2), ("Plato", 2)]


def test_never_merge_parts_spellings_and_names_with_one_id():
    graph = graph_of(naming("[AIDS]"), naming("[aids]"), naming("[flu]", id="D1"), naming("[cold]", id="D1"))
    assert graph.counts().entities == 2
    graph.rules = Rules(never_merge=(("AIDS", "aids"), ("flu", "cold")))
    assert graph.counts().entities == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("merge: [[A, B], [B, C]]\nnever_merge: [[A, C]]", "both merge and never merge 'A' and 'C'"),
        ("merge: [[A]]\nnever_merge: [{type: Org, names: [a]}]", "both merge"),
        ("merge: [A, B]", "merge"),
        ("join: [[A, B]]", "join"),
        ("version: 2", "format 2"),
        ("- [A, B]", "not a file of rules"),
    ],
)
def test_bad_rules_are_refused_by_name(tmp_path, text, cause):
    (tmp_path / "rules.yaml").write_text(text)
    with pytest.raises(InputError, match=f"rules.yaml: .*{cause}"):
        Rules.load(tmp_path / "rules.yaml")


NAMES = st.sampled_from(["AC", "BD", "Air Club", "air clubs", "Art Council", "Big Day", "the pump", "pumps", "HX-101"])
DOCUMENTS = st.builds(
    stating, st.lists(NAMES, min_size=1, max_size=3), NAMES, symmetric=st.booleans(), id=st.sampled_from("abcdefgh")
)
RULES = st.tuples(NAMES, NAMES).flatmap(lambda own: st.sampled_from([Rules(merge=(own,)), Rules(never_merge=(own,))]))


@settings(max_examples=150)
@given(st.lists(DOCUMENTS | DOCUMENTS | st.sampled_from("abcdefgh") | RULES, min_size=4, max_size=16))
def test_any_history_gives_the_graph_that_its_end_gives_at_once(steps):
    graph, present = Graph(), {}
    for step in steps:
        if isinstance(step, Rules):
            graph.rules = step
        elif isinstance(step, str):
            graph.remove(step)
            present.pop(step, None)
        else:
            graph.add([step], model="m")
            present[step.id] = step
    fresh = Graph()
    fresh.rules = graph.rules
    fresh.add(reversed(present.values()), model="m")
    assert contents(graph) == contents(fresh)
