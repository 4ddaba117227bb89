"""From raw text and a graph with half of its facts to a model, and to the other half."""

import csv
import random
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from corpus import knowledge, labelled, make_corpus, write_lines
from scipy import sparse
from typer.testing import CliRunner

import ontoloom
from ontoloom import Document
from ontoloom.cli import app
from ontoloom.core.errors import InputError, UsageError
from ontoloom.knowledge.alignment import Aligner
from ontoloom.metrics.matching import Ledger
from ontoloom.metrics.scores import Verdict
from ontoloom.training.calibration import threshold_if_unsure
from ontoloom.training.weak.chances import chances, scored
from ontoloom.training.weak.names import trusted
from ontoloom.training.weak.passages import hold_out, match

SYLLABLES = ["".join(pair) for pair in product("bdklmt", "aio")]
WORDINGS = {"from": "{} was born in {}.", "home": "{} lives in {}.", None: "{} never saw {}."}
SETTINGS = {"epochs": 6, "batch_tokens": 300}


def statements(size, seed=0):
    """Rows of person, relation or None, and town."""
    chance = random.Random(seed)

    def word():
        return "".join(chance.sample(SYLLABLES, 2)).capitalize()

    return [(f"{word()} {word()}", chance.choice(list(WORDINGS)), word() + "n") for _ in range(size)]


def text_of(row):
    return Document(WORDINGS[row[1]].format(*row[::2]))


def table(rows):
    return "head,relation,tail,head_type,tail_type\n" + "".join(f"{','.join(row)},Human,Town\n" for row in rows)


ROWS = statements(420)
FACTS = [row for row in ROWS if row[1]]
# The graph also joins a few names whose sentence says nothing of the kind, and has a relation that is hardly there.
STRAY = [(person, "from", town) for person, relation, town in ROWS if not relation][:3]
LISTED = [*FACTS[::2], *STRAY, (FACTS[0][0], "mayor of", FACTS[0][2])]


@pytest.fixture(scope="module")
def learned(tmp_path_factory, tiny_folder):
    """The folder after `build . --learn`, with the graph and a file that cannot be read among the texts."""
    folder = tmp_path_factory.mktemp("learned")
    write_lines(folder / "texts.jsonl", map(text_of, ROWS))
    (folder / "kg.csv").write_text(table(LISTED))
    (folder / "empty.txt").touch()
    options = ["--kg", folder / "kg.csv", "-o", folder / "graph.db", "--model", tiny_folder]
    options += [f"--set={key}={value}" for key, value in SETTINGS.items()]
    result = CliRunner().invoke(app, ["build", *map(str, [folder, "--learn", *options])], catch_exceptions=False)
    return folder, result


def test_the_new_facts_are_the_withheld_ones(learned):
    with (learned[0] / "graph.new.csv").open(encoding="utf-8-sig", newline="") as file:
        found = {(row["head"], row["relation"], row["tail"]) for row in csv.DictReader(file)}
    right = found & set(FACTS[1::2])
    assert len(right) > 0.85 * max(len(found), len(FACTS[1::2]))
    assert not found & set(LISTED)


def test_a_bad_file_is_reported_once_and_no_output_is_read(learned):
    folder, result = learned
    assert (result.exit_code, result.stderr.count("Error"), result.stderr.count("empty.txt")) == (1, 1, 1)
    with ontoloom.Graph(folder / "graph.db") as graph:
        assert graph.counts().documents == len(ROWS)


def test_the_model_reads_unseen_names_without_the_graph(learned):
    model, rows = ontoloom.load(learned[0] / "graph.model"), statements(60, seed=1)
    assert model.manifest.config.triples == (("Human", "from", "Town"), ("Human", "home", "Town"))
    found = [document.facts() for document in model.stream(map(text_of, rows))]
    assert sum(facts == [row] * bool(row[1]) for facts, row in zip(found, rows, strict=True)) >= 52


def test_the_card_gives_each_relations_support(learned):
    folder, result = learned
    relations = ontoloom.load(folder / "graph.model").manifest.training["relations"]
    assert relations["home"]["in_graph"] == sum(row[1] == "home" for row in LISTED)
    assert min(relations["home"]["precision"], relations["home"]["recall"]) > 70
    assert "| mayor of | 1 | 1 | 1 |" in (folder / "graph.model/README.md").read_text()
    assert relations["mayor of"]["support"] == "too little: not learned"
    assert "too few facts to learn these well: mayor of (1)" in result.stderr


def test_two_columns_teach_relation_types(tmp_path, encoder):
    kg = knowledge(tmp_path, "Person,Home\n" + "".join(f"{p},{t}\n" for p, r, t in FACTS[::2] if r == "home"))
    options = {"method": "types", "encoder": encoder, "settings": SETTINGS}
    model = ontoloom.train(map(text_of, ROWS[:300]), kg=kg, output=tmp_path / "model", **options)
    found = model.stream(["Kala Mido lives in Toban.", "Kala Mido never saw Toban."], facts=False)
    assert [document.relation_types for document in found] == [[("Person", "has home", "Home")], []]


def test_labelled_documents_are_mixed_in_under_their_own_type_names(tmp_path, tiny_folder):
    kg = knowledge(tmp_path, table(row for row in LISTED if row[1] == "from").replace("Town", "Place"))
    data = map(text_of, ROWS[:200]), make_corpus(60)
    model = ontoloom.train(*data, kg=kg, output=tmp_path / "model", start=tiny_folder, settings=SETTINGS)
    assert {("Person", "from", "City"), ("Person", "married", "Person")} <= set(model.manifest.config.triples)
    assert ("Kala Mido", "from", "Toban") in model.extract("Kala Mido was born in Toban.").facts()


def test_a_graph_that_barely_matches_is_refused_with_examples(tmp_path):
    kg = knowledge(tmp_path, table([FACTS[0], ("Zed Quill", "from", "Ys"), (FACTS[1][0], "from", FACTS[2][2])]))
    with pytest.raises(InputError, match=r"both ends of 1 of the graph's 3 facts") as refusal:
        ontoloom.train(map(text_of, ROWS), kg=kg, output=tmp_path / "model")
    assert "not in the texts: 'Zed Quill', 'Ys'" in str(refusal.value)
    assert f"never meet: '{FACTS[1][0]} + {FACTS[2][2]}'" in str(refusal.value)
    assert [path.name for path in tmp_path.iterdir()] == ["kg.csv"]


def test_learning_needs_facts(tmp_path):
    texts, output = [*map(text_of, ROWS)], tmp_path / "graph.db"
    with pytest.raises(UsageError, match="--kg"):
        ontoloom.build(texts, output=output, learn=True)
    with pytest.raises(InputError, match="a vocabulary"):
        ontoloom.build(texts, output=output, learn=True, kg=knowledge(tmp_path, "name,id\nOslo,1\n"))
    with pytest.raises(UsageError, match="Add --learn"):
        ontoloom.build(texts, output=output, settings=SETTINGS)
    assert not Path(output).exists()


def test_a_large_corpus_is_sampled_with_the_matched_passages_first(tmp_path):
    rest = [Document(f"The rain did not stop on day {day}.") for day in range(3000)]
    passages = match([*rest, *map(text_of, ROWS)], knowledge(tmp_path, table(LISTED)), minutes=0.2, seed=0).passages
    assert sum(bool(passage.facts) for passage in passages) == len(FACTS[::2]) + len(STRAY)
    assert 2990 <= sum(passage.words for passage in passages) <= 3010


def test_a_long_text_is_cut_into_passages_and_none_is_lost(tmp_path):
    book = " ".join(text_of(row).text for row in ROWS)
    passages = match([Document(book)], knowledge(tmp_path, table(LISTED)), minutes=20, seed=0).passages
    assert len(passages) > 3
    assert "".join(passage.text for passage in passages) == book


def test_dev_has_passages_with_and_without_facts(tmp_path):
    passages = match(map(text_of, ROWS), knowledge(tmp_path, table(LISTED)), minutes=20, seed=0).passages
    dev = hold_out(passages, seed=0)
    assert 0.09 < len(dev) / len(passages) < 0.12
    assert {bool(passages[at].facts) for at in dev} == {True, False}


def test_a_vocabulary_widens_the_matches_under_the_sheets_types(tmp_path):
    (tmp_path / "sheet.csv").write_text("Drug,Side effect\nAspirin,Stomach Ulcer\n")
    (tmp_path / "names.csv").write_text(
        "name,id,type,synonyms\nStomach Ulcer,1,Disease,gastric ulcer\nGout,2,Disease,\n"
    )
    aligner = Aligner(ontoloom.KnowledgeGraph(tmp_path / "sheet.csv", tmp_path / "names.csv").index)
    names, facts = aligner.align("Gastric ulcers (GU) and gout after aspirin.")
    assert [name.type for name in names] == ["Side effect", "Side effect", "Side effect", "Drug"]
    assert [fact.relation for fact in facts] == ["has side effect"]


def test_a_graph_without_types_has_one(tmp_path):
    aligner = Aligner(knowledge(tmp_path, "head,relation,tail\nAnn,from,U.S.\n").index)
    assert [name[:3] for name in aligner.align("Ann left the U.S. then.")[0]] == [(0, 3, "Entity"), (13, 17, "Entity")]


def test_an_ordinary_word_is_not_trusted_as_a_name(tmp_path):
    texts = [*map(text_of, ROWS), labelled("We must march on."), labelled("We saw March.")]
    passages = match(texts, knowledge(tmp_path, table([*LISTED, ("Zed Quill", "from", "March")])), 20, 0).passages
    assert [len(passage.names) for passage in passages[-2:]] == [1, 1]
    assert [len(names) for names in trusted(passages)[-2:]] == [0, 1]


@pytest.mark.parametrize("share", [0.3, 0.7])
def test_the_listed_share_is_estimated_and_the_unlisted_are_found(share):
    chance = np.random.default_rng(0)
    stated = chance.random(3000) < 0.3
    listed = chance.random(3000) < np.where(stated, share, 0.01)
    clues = sparse.csr_matrix(chance.random((3000, 12)) < np.where(stated, 0.8, 0.1)[:, None], dtype=float)
    (found,) = chances([scored(clues, listed, range(3000), seed=0)])
    assert found.completeness == pytest.approx(share, abs=0.08)
    assert ((found.if_unlisted > 0.5) == stated)[~listed].mean() > 0.98
    assert found.if_listed[listed & ~stated].mean() < 0.5 < found.if_listed[listed & stated].mean()


def test_a_sparse_graph_is_not_taken_for_a_full_one():
    chance = np.random.default_rng(0)
    stated = chance.random(12_000) < 0.15
    listed = stated & (chance.random(12_000) < 0.06)
    clues = sparse.csr_matrix(chance.random((12_000, 12)) < np.where(stated, 0.5, 0.2)[:, None], dtype=float)
    (found,) = chances([scored(clues, listed, range(12_000), seed=0)])
    assert 0.6 < found.if_unlisted[~listed].sum() / (stated & ~listed).sum() < 1.5


@pytest.mark.parametrize(("top", "threshold"), [(0.1, 0.06), (1, 0.3)])
def test_a_shy_network_gets_a_lower_threshold(top, threshold):
    ledger = Ledger([Verdict("from", top * (1 - at / 200), at % 10 == 0) for at in range(200)], Counter({"from": 10}))
    assert threshold_if_unsure(ledger, recall_weight=1, completeness=0.1) == threshold
