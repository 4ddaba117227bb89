import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from graphs import contents, graph_of, naming, stating, triples
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple, replace

import ontoloom
from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Relation
from ontoloom.core.errors import UsageError
from ontoloom.graph.records import Recipe

TEXT = "Ann Reed founded Acme Ltd in Oslo. Reed left Acme Ltd."
ANN, REED, ACME, ACME_AGAIN, OSLO = (0, 8), (35, 39), (17, 25), (45, 53), (29, 33)
FIRST = (0, 34)
FOUND = Document(
    TEXT,
    "d",
    [Entity("Person", "Ann Reed", (ANN, REED)), Entity("Org", "Acme Ltd", (ACME, ACME_AGAIN))],
    [Relation(0, 1, "founded", 0.6, (FIRST,), 0, 0)],
)
# What another model finds: other bounds, other mentions, and a further mistake.
FOUND_AGAIN = Document(
    TEXT,
    "d",
    [
        Entity("Person", "Reed", ((4, 8), REED)),
        Entity("Org", "Acme Ltd", (ACME, ACME_AGAIN)),
        Entity("Org", "Oslo", (OSLO,)),
    ],
    [Relation(0, 1, "founded", 0.7, ((35, 54),), 1, 1), Relation(1, 2, "owns", 0.7, (FIRST,), 0, 0)],
)


def facts(graph):
    return {(f.head.name, f.relation, f.tail.name, f.accepted) for f in graph.facts()}


def uid(graph):
    return graph.review.sentences(1)[0].document_uid


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        ("accept", {("Ann Reed", "founded", "Acme Ltd", True)}),
        ("reject", set()),
        ("reverse", {("Acme Ltd", "founded", "Ann Reed", True)}),
        ("retype", {("Ann Reed", "left", "Acme Ltd", True)}),
    ],
)
def test_a_verdict_holds_everywhere_and_outlives_another_model(tmp_path, verdict, expected):
    graph = graph_of(FOUND)
    graph.review.decide("Ann Reed", "founded", "Acme Ltd", verdict, to="left")
    assert facts(graph) == expected
    assert set(next(graph.documents()).facts()) == {fact[:3] for fact in expected}
    ontoloom.export(graph, tmp_path / "facts.csv")
    assert ("founded," in (tmp_path / "facts.csv").read_text()) == (verdict in ("accept", "reverse"))
    graph.add([FOUND_AGAIN], model="other")
    assert facts(graph) == expected | {("Acme Ltd", "owns", "Oslo", False)}


def test_a_rejection_covers_all_statements_and_reaches_queries():
    graph = graph_of(FOUND, replace(FOUND, text=TEXT + " ", id="e"))
    assert graph.query("ASK { ?a rel:founded ?b }").rows == [(True,)]
    graph.review.decide("Ann Reed", "founded", "Acme Ltd", "reject")
    assert graph.query("ASK { ?a rel:founded ?b }").rows == [(False,)]


def test_a_text_without_facts_can_be_labelled_with_new_types():
    graph = graph_of(Document(TEXT, "d"))
    review, document = graph.review, uid(graph)
    review.mark_mention(document, ACME, "Firm")
    review.mark_mention(document, OSLO, " Home  town ")
    review.mark_relation(document, ACME, "based in", OSLO)
    (fact,) = graph.facts()
    assert (fact.head.type, fact.tail.type, fact.score) == ("Firm", "Home town", 1)
    assert fact.statements[0].evidence[0].text == TEXT[:34]


def test_a_corrected_mention_keeps_its_relations_and_a_denied_one_loses_them():
    graph = graph_of(FOUND)
    graph.review.mark_mention(uid(graph), (17, 21), "Firm")
    assert [(f.tail.name, f.tail.type) for f in graph.facts()] == [("Acme", "Firm")]
    graph.review.mark_mention(uid(graph), ANN, "Person", right=False)
    assert not facts(graph)
    assert [node.name for node in graph.entities(type="Person")] == ["Reed"]


def test_in_a_finished_sentence_a_later_model_adds_nothing():
    graph = graph_of(FOUND)
    graph.review.finish(uid(graph), FIRST)
    graph.add([FOUND_AGAIN], model="other")
    assert facts(graph) == {("Ann Reed", "founded", "Acme Ltd", True)}
    assert [sentence.text for sentence in graph.review.sentences()] == ["Reed left Acme Ltd."]


def test_merges_and_splits_reach_later_documents():
    graph = graph_of(stating(["IBM"], "Z"), stating(["Big Blue"], "Z"), stating(["ibm"], "Y"))
    before = graph.entity("IBM").uid
    graph.review.merge("Big Blue", "IBM")
    graph.add([stating(["big blue"], "Z")], model="m")
    assert (graph.entity("Big Blue").uid, graph.entity("IBM").documents) == (before, 4)
    graph.review.split("IBM", name="ibm")
    graph.add([stating(["ibm"], "X")], model="m")
    assert triples(graph) == [("big blue", "Z", 3), ("ibm", "X", 1), ("ibm", "Y", 1)]


def test_one_documents_smith_can_join_a_full_name_and_leave_it():
    graph = graph_of(*(naming(text, "Person") for text in ["[Ann Smith] ran", "[Smith] won", "[Smith] lost"]))
    smith = graph.search("smith")[0]
    graph.review.merge(smith, "Ann Smith")
    assert sorted(node.documents for node in graph.entities()) == [1, 2]
    ran = next(own for own in graph.review.sentences() if "ran" in own.text)
    graph.review.split("Ann Smith", document=ran.document_uid)
    assert [node.documents for node in graph.entities()] == [1, 1, 1]


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda review, _: review.decide("Acme Ltd", "founded", "Ann Reed", "accept"), "no fact"),
        (lambda review, _: review.decide("Ann Reed", "founded", "Acme Ltd", "retype"), "needs a name"),
        (lambda review, _: review.decide("Ann Reed", "founded", "Acme Ltd", "love"), "no verdict"),
        (lambda review, _: review.merge("Ann Reed", "Acme Ltd"), "of one type"),
        (lambda review, _: review.split("Ann Reed", name="Ann Reed"), "all of"),
        (lambda review, _: review.mark_mention("d", ANN, "X"), "no document"),
        (lambda review, uid: review.mark_mention(uid, (50, 99), "X"), "holds no words"),
        (lambda review, uid: review.mark_relation(uid, ANN, "x", OSLO), "Mark both"),
        (lambda review, _: review.undo(), "no such decision"),
    ],
)
def test_a_senseless_decision_is_refused_and_not_saved(act, cause):
    graph = graph_of(FOUND)
    with pytest.raises(UsageError, match=cause):
        act(graph.review, uid(graph))
    assert graph.review.decisions() == []


SPANS = st.sampled_from([ANN, REED, ACME, OSLO, (4, 8), (17, 21), FIRST])


@settings(max_examples=60)
@given(st.data())
def test_decisions_undone_in_any_order_leave_the_graph_as_it_was(data):
    documents = [FOUND, stating(["Acme Ltd", "AL"], "Z"), stating(["AL"], "Z"), stating(["acme ltd"], "Y")]
    graph = graph_of(*documents)
    review, before = graph.review, contents(graph)
    document = graph.neighbours("Ann Reed")[0].statements[0].document_uid
    for _ in range(8):
        nodes, some = st.sampled_from(list(graph.entities())), data.draw
        fact = some(st.sampled_from([*graph.facts()] or [None]))
        acts = [
            (review.mark_mention, document, some(SPANS), some(st.sampled_from(["Org", "X"]))),
            (review.mark_relation, document, some(SPANS), "r", some(SPANS)),
            (review.finish, document, some(SPANS)),
            (review.merge, some(nodes), some(nodes)),
            (lambda node: review.split(node, name=node.name), some(nodes)),
        ]
        if fact:
            acts += [(review.decide, fact.head, fact.relation, fact.tail, own) for own in ("reject", "reverse")]
        act, *arguments = some(st.sampled_from(acts))
        with contextlib.suppress(UsageError):
            act(*arguments)
    for decision in data.draw(st.permutations(review.decisions())):
        decided = contents(graph)
        graph.add(documents, model="m")
        assert contents(graph) == decided
        review.undo(decision.number)
    assert contents(graph) == before


def test_the_queue_has_doubtful_facts_first_and_no_decided_ones():
    graph = graph_of(*(stating([f"A{n}"], f"B{n}", score=score) for n, score in enumerate([0.99, 0.55, 0.8, 0.5])))
    graph.review.decide("A3", "funds", "B3", "accept")
    assert [fact.score for fact in graph.review.facts()] == [0.55, 0.8, 0.99]
    assert {fact.score for fact in graph.review.facts(sample=True)} == {0.55, 0.8, 0.99}


def test_the_queue_prefers_sentences_with_more_to_label_and_spreads_them():
    rich = "Broken impeller seals flooded the cooling circuit."
    texts = ["It was so.", rich, rich.replace("the", "that"), "Corroded bearings delayed turbine repairs."]
    assert {own.text[0] for own in graph_of(*map(Document, texts)).review.sentences(2)} == {"B", "C"}


def test_only_sampled_verdicts_measure_precision():
    graph = graph_of(*(stating([f"A{n}"], "B") for n in range(11)))
    graph.review.decide("A10", "funds", "B", "reject")
    assert graph.review.precision() is None
    for number, fact in enumerate(graph.review.facts(10, sample=True)):
        graph.review.decide(fact.head, "funds", fact.tail, "accept" if number < 8 else "reverse", sampled=True)
    # Wilson's interval for 8 of 10, as tables give it.
    assert astuple(graph.review.precision()) == pytest.approx((0.8, 0.4902, 0.9433, 10), abs=1e-4)


def test_a_decision_is_saved_while_a_build_holds_the_graph(tmp_path):
    with Graph(tmp_path / "g.db", create=True) as graph:
        graph.add([FOUND], model="m")

        def decide():
            with Graph(tmp_path / "g.db") as other:
                other.review.decide("Ann Reed", "founded", "Acme Ltd", "reject")

        with graph.updating(Recipe("other", "other")) as update, ThreadPoolExecutor() as pool:
            update.store(FOUND_AGAIN)
            pool.submit(decide).result()
        assert facts(graph) == {("Acme Ltd", "owns", "Oslo", False)}
