import numpy as np
import pytest
import torch
import transformers
from corpus import knowledge

from ontoloom import Document
from ontoloom.core.errors import UsageError
from ontoloom.knowledge.trees import Branch, Tree
from ontoloom.methods.common.config import FactsConfig
from ontoloom.methods.common.network import encode_tree, layers_only
from ontoloom.methods.common.trees import tree_inputs
from ontoloom.methods.common.windows import informed_windows
from ontoloom.models.folder import EncoderSource
from ontoloom.runtime.batches import Vocabulary
from ontoloom.training.encoders import Encoder, check_trees

# The example of Liu et al. 2020, figure 2.
WORDS = "[CLS] Tim Cook CEO Apple is visiting Beijing capital China is_a City now".split()  # noqa: SIM905
FACTS = [["Bo Hale", "knows", name] for name in ("Di Moss", "Cy Reed", "Ann Hale")] + [["Bo Hale", "visited", "Lima"]]


def ids(text):
    return np.array([WORDS.index(word) for word in text.split()])


def example():
    hung = [(0, 1, "CEO Apple"), (4, 4, "capital China"), (4, 4, "is_a City")]
    branches = [Branch(first, last, ids(text), ("", "", "")) for first, last, text in hung]
    return Tree.grow(ids("[CLS] Tim Cook is visiting Beijing now"), branches, np.arange(6) + 1)


def test_the_worked_example():
    tree = example().depth_first()
    assert [WORDS[word] for word in tree.ids] == WORDS
    assert tree.positions.tolist() == [0, 1, 2, 3, 4, 3, 4, 5, 6, 7, 6, 7, 6]
    assert tree.segments.tolist() == [0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 1, 0]
    assert ["".join(".x"[cell] for cell in row) for row in tree.visible().astype(int)] == [
        "xxx..xxx....x",
        "xxxxxxxx....x",
        "xxxxxxxx....x",
        ".xxxx........",
        ".xxxx........",
        "xxx..xxx....x",
        "xxx..xxx....x",
        "xxx..xxxxxxxx",
        ".......xxx...",
        ".......xxx...",
        ".......x..xx.",
        ".......x..xx.",
        "xxx..xxx....x",
    ]


def one_layer(kind, **options):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "initializer_range": 0.3}
    config = transformers.AutoConfig.for_model(kind, vocab_size=20, **sizes)
    return layers_only(transformers.AutoModel.from_config(config, **options)).eval()


@pytest.mark.parametrize("attention", ["eager", "sdpa"])
@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert"])
@torch.no_grad()
def test_in_one_layer_a_branch_changes_no_token_that_cannot_see_it(kind, attention):
    encoder, table = one_layer(kind, attn_implementation=attention), torch.randn(20, 32)
    inputs = {name: torch.from_numpy(array) for name, array in tree_inputs([example().depth_first()]).items()}
    states = encode_tree(encoder, table[inputs["ids"]], inputs["positions"], inputs["visible"])[0]

    trunk = ids("[CLS] Tim Cook is visiting Beijing now")
    moved = (states[trunk] - encoder(inputs_embeds=table[trunk][None])[0][0]).abs().amax(1) > 1e-4
    assert [WORDS[word] for word in trunk[moved.numpy()]] == ["Tim", "Cook", "Beijing"]

    table[WORDS.index("China")] += torch.randn(32)
    moved = (
        states - encode_tree(encoder, table[inputs["ids"]], inputs["positions"], inputs["visible"])[0]
    ).abs() > 1e-4
    assert [WORDS[word] for word in np.flatnonzero(moved.any(1))] == ["Beijing", "capital", "China"]


def test_an_encoder_that_ignores_a_trees_positions_is_refused():
    vocabulary = Vocabulary(None, np.random.default_rng(0).normal(size=(20, 32)))
    check_trees(Encoder(EncoderSource("bert", None, {}), one_layer("bert"), vocabulary))
    with pytest.raises(UsageError, match="cannot read sentence trees"):
        check_trees(Encoder(EncoderSource("mpnet", None, {}), one_layer("mpnet"), vocabulary))


def windows(model, folder, text, cap, facts=FACTS):
    rows = "".join(f"{head},Person,{relation},{tail},\n" for head, relation, tail in facts)
    kg = knowledge(folder, "head,head_type,relation,tail,tail_type\n" + rows)
    tokenizer = model.vocabulary.tokenizer
    config = FactsConfig(entity_types=(), relations=(), symmetric=(), triples=(), window=32, reach=0)
    return list(informed_windows(Document(text), tokenizer(text), config, kg.guide(tokenizer, cap) if cap else None))


def test_the_cap_takes_the_type_then_one_of_each_relation_whatever_the_files_order(general, tmp_path):
    for facts in (FACTS, FACTS[::-1]):
        (window,) = windows(general, tmp_path, "Bo Hale slept.", 3, facts)
        told = [branch.fact[1:] for branch in window.branches]
        assert told == [("type", "Person"), ("knows", "Ann Hale"), ("visited", "Lima")]


def test_a_fact_between_two_things_in_the_text_is_never_a_branch(general, tmp_path):
    (window,) = windows(general, tmp_path, "Bo Hale saw Lima with Ann Hale.", 9)
    assert [branch.fact[2] for branch in window.branches] == ["Person", "Cy Reed", "Di Moss"]


def test_knowledge_never_pushes_the_text_out_of_a_window(general, tmp_path):
    text = "Bo Hale, " * 40
    plain, informed = (windows(general, tmp_path, text, cap) for cap in (0, 16))
    assert [(w.offset, w.tokens.ids.tolist()) for w in informed] == [(w.offset, w.tokens.ids.tolist()) for w in plain]
    for window in informed:
        assert len(window.tokens) < window.size <= len(window.tokens) + 48
        assert {branch.first for branch in window.branches} == {hit.first for hit in window.hits}
