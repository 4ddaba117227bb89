"""How the statements of a fact make its score."""

from itertools import pairwise

import pytest
from graphs import claiming, contents, graph_of
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ontoloom import Graph
from ontoloom.graph.summary import scores_of


def trials(*scores, stance="asserted"):
    return [claiming(f"Trial {number} has Aspirin, ulcers {stance}.", own, stance) for number, own in enumerate(scores)]


def score_of(*documents):
    (fact,) = graph_of(*documents).facts(stance="all")
    return fact.score


@pytest.mark.parametrize(
    ("asserted", "negated", "score"),
    [
        ([0.8], [], 0.8),
        ([0.8, 0.8], [], 0.88),
        ([0.8] * 3, [], 0.896),
        ([0.3] * 100, [], 0.49),
        ([0.8], [0.8], 0.4),
        ([0.8] * 10, [0.8], 0.83),
        ([], [0.8, 0.8], 0.88),
        ([0, 0], [0], 0),
    ],
)
def test_the_scores_that_the_docs_give(asserted, negated, score):
    assert score_of(*trials(*asserted), *trials(*negated, stance="negated")) == pytest.approx(score, abs=0.005)


def test_each_different_statement_raises_the_score_but_weak_ones_never_make_it_sure():
    graph, scores = Graph(), []
    for document in trials(*[0.4] * 40):
        graph.add([document], model="m")
        scores.append(next(graph.facts()).score)
    assert all(one < other for one, other in pairwise(scores))
    assert scores[-1] < 1 - 0.6**2


@pytest.mark.parametrize("others", [[], trials(0.5), trials(0.5, stance="negated")])
def test_copies_of_a_sentence_or_a_document_add_nothing(others):
    original = claiming("Aspirin's known to cause ulcers.", 0.7)
    copies = [
        replace(original, id="copy"),
        replace(original, id="quoting", text=f"{original.text} So we read."),
        claiming("Aspirin’s KNOWN\u00a0to\ncause ulcers", 0.6),
    ]
    assert score_of(original, *copies, *others) == score_of(original, *others)


def test_a_hedge_changes_nothing_and_a_dropped_denial_is_forgotten():
    (denial,) = trials(0.9, stance="negated")
    graph = graph_of(*trials(0.9), *trials(0.99, stance="hedged"), denial)
    assert next(graph.facts()).score == 0.45
    graph.remove(denial.id)
    assert next(graph.facts()).score == 0.9


def test_the_least_score_applies_to_the_fact_and_keeps_what_supports_it():
    graph = graph_of(*trials(0.7, 0.7))
    assert graph.to_pandas(min_score=0.8)["score"].tolist() == [0.805]
    assert graph.to_pandas("statements", min_score=0.8)["score"].tolist() == [0.7, 0.7]


def test_a_doubtful_type_is_judged_by_single_predictions():
    assert scores_of(graph_of(*trials(0.7, 0.6)).database, ("Drug", "causes", "Harm")) == [0.7]


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.floats(0, 1), st.sampled_from(["asserted", "negated", "hedged"]))),
    st.randoms(),
)
def test_the_order_and_instalments_of_documents_change_nothing(statements, random):
    documents = [
        replace(claiming(f"Aspirin {word} ulcers.", score, stance), id=str(number))
        for number, (word, score, stance) in enumerate(statements)
    ]
    graph = Graph()
    for document in random.sample(documents, len(documents)):
        graph.add([document], model="m")
    assert contents(graph) == contents(graph_of(*documents))
