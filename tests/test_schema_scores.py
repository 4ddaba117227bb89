"""Scores of relation types and schemas, against SciPy, NetworkX and scikit-learn."""

from collections import Counter
from itertools import islice

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from ontoloom import Document
from ontoloom.core.document import TypeEvidence
from ontoloom.core.edges import with_complete_edges
from ontoloom.metrics import graphs
from ontoloom.metrics.edges import EdgeComparison
from ontoloom.metrics.subdomains import Subdomains

NODES = st.sampled_from("abcdefg")
EDGES = st.tuples(NODES, st.sampled_from("rs"), NODES)
SCHEMAS = st.frozensets(EDGES, min_size=1, max_size=10)
FEW_EDGES = [("a", "r", "b"), ("b", "r", "a"), ("a", "r", "a"), ("c", "r", "b")]
SETS = st.lists(st.sampled_from(FEW_EDGES), unique=True)


def compare(stated, found, symmetric=()):
    labelled = with_complete_edges([Document("x", relation_types=edges) for edges in stated])
    predicted = [Document("x", type_evidence=tuple(TypeEvidence(e, 1, (0, 1)) for e in 2 * edges)) for edges in found]
    return EdgeComparison(labelled, predicted, symmetric)


@given(st.lists(st.tuples(SETS, SETS), min_size=1).filter(lambda rows: any(row[0] for row in rows)))
def test_set_scores_are_those_of_scikit_learn(rows):
    stated, found = zip(*rows, strict=True)
    score = compare(stated, found).score()
    binarizer = MultiLabelBinarizer().fit([map(str, FEW_EDGES)])
    truth, guess = (binarizer.transform([map(str, edges) for edges in side]) for side in (stated, found))
    expected = precision_recall_fscore_support(truth, guess, average="micro", zero_division=0)[:3]
    assert [score.precision, score.recall, score.f1] == pytest.approx(100 * np.array(expected))
    assert score.accuracy == pytest.approx(100 * accuracy_score(truth, guess))


def test_a_symmetric_edge_is_right_either_way_round():
    assert compare([[("b", "r", "a")]], [[("a", "r", "b")]], symmetric={"r"}).score().accuracy == 100
    assert compare([[("b", "r", "a")]], [[("a", "r", "b")]]).score().accuracy == 0


def centralities(edges):
    graph = networkx.Graph([edge[::2] for edge in edges])
    found = networkx.degree_centrality(graph), networkx.eigenvector_centrality(graph, max_iter=100_000, tol=1e-13)
    return [np.array([values[node] for node in sorted(graph)]) for values in found]


@given(SCHEMAS)
def test_centralities_are_those_of_networkx(edges):
    degree, eigenvector = centralities(edges)
    assert graphs.degree_centrality(graphs.adjacency(edges)) == pytest.approx(degree)
    assert graphs.eigenvector_centrality(graphs.adjacency(edges)) == pytest.approx(eigenvector, abs=1e-6)


@given(SCHEMAS, SCHEMAS)
def test_closeness_is_that_of_the_libraries(stated, found):
    def f1(one, other):
        return f1_score(*([item in side for item in sorted(one | other)] for side in (one, other)))

    def histogram(values):
        return np.histogram(np.minimum(values + 1e-7, 1), bins=10, range=(0, 1))[0]

    pairs = zip(centralities(stated), centralities(found), strict=True)
    distances = [jensenshannon(histogram(one), histogram(other), base=2) for one, other in pairs]
    expected = [f1(stated, found), f1(graphs.nodes(stated), graphs.nodes(found)), *distances]
    assert list(graphs.closeness(stated, found)) == pytest.approx(expected, abs=1e-6)


def test_an_empty_schema_is_as_far_off_as_can_be():
    assert graphs.closeness({("a", "r", "b")}, set()) == (0, 0, 1, 1)


@pytest.mark.parametrize("size", [10, 100])
def test_subdomains_meet_their_conditions(size):
    random = np.random.default_rng(0)
    edges = [(f"t{number}", "r", f"t{number + step}") for number in range(30) for step in (1, 2)]
    stated = [frozenset(edges[start : start + random.integers(4)]) for start in random.integers(60, size=1500)]
    subdomains = Subdomains(stated)
    drawn = list(islice(subdomains.draw(size), 20))
    assert len(drawn) == 20
    assert drawn == list(islice(Subdomains(stated).draw(size), 20))
    for texts in drawn:
        counts = Counter(edge for text in texts for edge in stated[text])
        assert len(set(texts)) == size
        assert networkx.is_connected(networkx.Graph([edge[::2] for edge in counts]))
        assert min(counts.values()) >= 2 if size == 10 else 10 <= len(counts) <= 18


def test_no_subdomain_is_made_up_where_the_data_has_none():
    assert not list(Subdomains([frozenset({("a", str(number), "b")}) for number in range(50)]).draw(10))
