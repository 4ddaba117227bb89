import networkx
import numpy as np
import pytest
import torch
from corpus import coarse, make_corpus
from hypothesis import given
from hypothesis import strategies as st

import ontoloom
from ontoloom import OntoloomError
from ontoloom.formats.vectors import read_vectors
from ontoloom.methods.seq2seq.network import Crowd, Transformer
from ontoloom.methods.seq2seq.ordering import breadth_first
from ontoloom.training.words import word_vocabulary

NODES = st.sampled_from("abcdefg")
SCHEMAS = st.lists(st.tuples(NODES, st.sampled_from("rs"), NODES), min_size=1, max_size=14, unique=True)


def test_a_worked_order():
    loop, incoming, parallel, reverse = ("m", "r", "m"), ("a", "r", "m"), ("a", "s", "m"), ("m", "r", "a")
    sibling, second_hop, island, its_loop = ("m", "r", "z"), ("b", "r", "a"), ("x", "r", "y"), ("y", "r", "y")
    expected = [loop, incoming, parallel, reverse, sibling, second_hop, its_loop, island]
    assert breadth_first(sorted(expected), "m") == expected


@given(SCHEMAS, st.randoms())
def test_each_edge_comes_once_and_nearer_ones_first(edges, chance):
    root = chance.choice(edges)[2]
    order = breadth_first(edges, root)
    assert sorted(order) == sorted(edges)
    assert breadth_first(chance.sample(edges, len(edges)), root) == order
    hops = networkx.shortest_path_length(networkx.Graph([edge[::2] for edge in edges]), root)
    depths = [min(hops.get(end, np.inf) for end in edge[::2]) for edge in order]
    assert depths == sorted(depths)


def test_batched_decoding_gives_each_text_its_own_result():
    torch.manual_seed(0)
    network, vectors = Transformer(20, 6, 16).eval(), 3 * torch.randn(8, 7, 20)
    with torch.no_grad():
        network.output.bias[-1] = -1e4
        scores, attention, steps = network(vectors, None)
        # With no end in sight, every type is emitted once, and then the end is all that is left.
        assert (scores > 0).all()
        assert attention.shape == (8, 20, 7, 7)
        for row in range(len(vectors)):
            alone = network(vectors[row : row + 1], None)
            assert torch.allclose(alone[0][0], scores[row], atol=1e-5)
            assert torch.equal(alone[2][0], steps[row])


class _Fixed(torch.nn.Module):
    def __init__(self, *scores):
        super().__init__()
        self.scores = torch.tensor([scores])

    def forward(self, vectors, shapes):
        return self.scores, None, None


def test_the_crowd_counts_votes_not_scores():
    members = [_Fixed(1.0, 0.3, 0.9, 0.0), _Fixed(0.0, 0.3, 0.9, 0.0), _Fixed(0.0, 0.0, 0.9, 0.0)]
    scores = Crowd(members)(torch.zeros(1, 2, 3), None)[0]
    assert scores[0].tolist() == pytest.approx([0, 0.2, 0.9, 0])


def test_an_ensemble_keeps_its_best_orderings_as_one_model(tmp_path):
    documents = [
        d.renamed({"City": "Town"}) if "married" in d.text or "painter" in d.text else d for d in make_corpus(200)
    ]
    vectors = tmp_path / "vectors.txt"
    rows = np.random.default_rng(0).normal(size=(2, 50))
    vectors.write_text(
        "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(("born", "zebra"), rows, strict=True))
    )
    settings = {"orderings": 3, "keep": 2, "root": "Town", "vectors": str(vectors), "epochs": 8, "batch_tokens": 100}
    model = ontoloom.train(coarse(documents), output=tmp_path / "m", method="seq2seq", settings=settings)
    accuracies = model.manifest.training["dev_accuracy_by_root"]
    assert set(accuracies) == {"Town", "Person", "City"}
    assert [accuracies[root] for root in model.manifest.config.roots] == sorted(accuracies.values(), reverse=True)[:2]
    assert model.vocabulary.table.shape[1] == 100
    assert ontoloom.evaluate(coarse(documents), model=model).relation_types.accuracy >= 95
    assert str(tmp_path) not in (tmp_path / "m/model.json").read_text()


@pytest.mark.parametrize("header", ["", "4 2\n", "\ufeff4 2\r\n\r\n"])
def test_glove_and_word2vec_files_give_the_same_vectors(tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(f"{header}The 1 2 \nrare 0 1\n. . . 5 5\nthe 9 9\nCafé -3e0\t4\n", encoding="utf-8")
    vectors = read_vectors(path, {"the", "café", "."}, first=1)
    assert {word: vector.tolist() for word, vector in vectors.items()} == {"the": [1, 2], "café": [-3, 4]}


@pytest.mark.parametrize("content", [b"a 1 2\nb 1\n", b"a 1 2\nb 1 nan\n", b"1 2\na \x00\x80\xbf\x11\n", b"\n"])
def test_a_bad_vector_file_is_named(tmp_path, content):
    path = tmp_path / "vectors.bin"
    path.write_bytes(content)
    with pytest.raises(OntoloomError, match=r"vectors\.bin(, line 2)?: .* in text form"):
        read_vectors(path, (), first=10)


def test_given_vectors_are_used_even_for_words_that_the_data_lacks(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("rain 1 -1\nzebra -1 1\n")
    vocabulary = word_vocabulary(["Rain twice, twice once"], path, seed=0)
    rain, zebra, twice, once = vocabulary.tokenizer("rain zebra twice once").ids
    assert once == vocabulary.tokenizer.unknown_id != twice
    assert vocabulary.table[[rain, zebra]].ravel().tolist() == pytest.approx([0.35, -0.35, -0.35, 0.35])
