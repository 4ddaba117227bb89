import json
import random

import numpy as np
import pytest
import torch
from corpus import CITIES, PEOPLE, knowledge, labelled, make_corpus, prepared, write_lines
from msgspec.structs import replace

import ontoloom
from ontoloom import Document
from ontoloom.core.document import Complete, Entity, Relation
from ontoloom.core.errors import InputError, UsageError
from ontoloom.methods.common.network import blank_encoder
from ontoloom.methods.rkbert.config import PARTS
from ontoloom.methods.rkbert.features import inputs, sentence_tree
from ontoloom.methods.rkbert.network import Classifier
from ontoloom.metrics.matching import Comparison
from ontoloom.training.calibration import Dev
from ontoloom.training.memory import with_memory

SEMEVAL = """1\t"The <e1>fire</e1> came from a "<e2>spark</e2>"."\r
Cause-Effect(e2,e1)\r
Comment: made up\r
\r
2\t"A <e1>cat</e1> and a <e2>hat</e2>."\r
Other\r
Comment:\r
"""


def read(tmp_path, text, **options):
    (tmp_path / "data.txt").write_text(text, encoding="utf-8", newline="")
    return list(ontoloom.read(tmp_path / "data.txt", **options))


def test_semeval_gives_the_direction_and_asks_both_ways(tmp_path):
    first, second = read(tmp_path, SEMEVAL)
    assert (first.text, first.facts()) == ('The fire came from a "spark".', [("spark", "Cause-Effect", "fire")])
    assert [entity.mentions for entity in first.entities] == [((4, 8),), ((22, 27),)]
    assert (second.relations, second.pairs) == ([], ((0, 1), (1, 0)))
    assert read(tmp_path, SEMEVAL.splitlines()[0])[0].relations is None


def test_a_rows_name_is_not_sought_within_the_other_name(tmp_path):
    (row,) = read(tmp_path, "A title||||\r\n\r\n3\t间质性肾炎|是肾炎，肾炎|间质性肾炎|疾病|肾炎|症状\n")
    assert [entity.mentions for entity in row.entities] == [((0, 5),), ((7, 9), (10, 12))]
    assert (row.facts(), row.pairs) == ([("间质性肾炎", "3", "肾炎")], ((0, 1),))


@pytest.mark.parametrize(
    ("text", "message", "kept"),
    [
        ("1\ta b|a|X|b|Y\n\n2\ta b|a|X|c|Y\n", "line 3: the sentence does not hold 'c'", 1),
        ("1\ta b|a|X|b|Y\n2\ta b|a|b\n", "line 2: not of the form", 1),
        (SEMEVAL.replace("(e2,e1)", "(e2)"), "line 2: a sentence takes one label", 1),
        (SEMEVAL.replace("hat</e2>", "hat"), "line 5: not a number", 1),
    ],
    ids=range(4),
)
def test_a_bad_row_is_named_and_the_others_are_read(tmp_path, text, message, kept):
    errors = []
    assert len(read(tmp_path, text, on_error=errors.append)) == kept
    assert [message in str(error) for error in errors] == [True]


def test_accuracy_micro_and_macro_f1(tmp_path):
    (row,) = read(tmp_path, SEMEVAL)[1:]

    def rows(*labels):
        return [replace(row, relations=[Relation(*label)] if label else []) for label in labels]

    truth = rows((0, 1, "a"), (0, 1, "a"), (0, 1, "a"), (1, 0, "b"), None, None)
    guess = rows((0, 1, "a"), (0, 1, "a"), None, (0, 1, "b"), None, (0, 1, "a"))
    scores = Comparison(truth, guess, given=True).scores()
    assert (scores.accuracy, scores.relations.f1) == (50, 50)
    assert scores.relations.macro_f1 == pytest.approx((200 / 3 + 0) / 2)


@pytest.fixture(scope="module")
def kg(tmp_path_factory):
    return knowledge(tmp_path_factory.mktemp("kg"), "name,type\n" + "".join(f"{city},rain\n" for city in CITIES))


@pytest.fixture(scope="module")
def rkbert(tmp_path_factory, encoder, kg):
    """One label per pair, so that its softmax can be right."""
    documents = [document for document in make_corpus(400) if len(document.relations) < 2]
    folder = tmp_path_factory.mktemp("models") / "rkbert"
    settings = {"epochs": 8, "batch_tokens": 150}
    return ontoloom.train(documents, output=folder, method="rkbert", encoder=encoder, kg=kg, settings=settings)


@pytest.fixture(params=["tiny", "rkbert"])
def model(request):
    return request.getfixturevalue(request.param)


def test_both_methods_classify_given_pairs(model, kg):
    documents = [document for document in make_corpus(100, seed=1) if len(document.relations) < 2]
    scores = ontoloom.evaluate(documents, model=model, given_entities=True, kg=kg)
    assert scores.relations.f1 > 90
    assert (scores.matching, scores.mentions.labelled, scores.accuracy) == ("given", 0, None)


def test_given_entities_stay_as_they_are(model):
    text = "Ann Reed was born in Lima."
    entities = [Entity("Pet", "Rex"), Entity("City", "LIMA", id="mine"), Entity("Person", "nn Ree", ((1, 7),))]
    found = model.extract(Document(text, entities=entities), given_entities=True)
    assert found.entities == [entities[0], replace(entities[1], mentions=((21, 25),)), entities[2]]
    (relation,) = found.relations
    assert (relation.head, relation.type, relation.tail, relation.evidence) == (2, "born_in", 1, ((0, 26),))


def test_only_the_pairs_asked_about_are_classified(model):
    document = labelled("Ann Reed was born in Lima.", ("Person", "Ann Reed"), ("City", "Lima"))
    ahead, back = (model.extract(replace(document, pairs=(pair,)), given_entities=True) for pair in ((0, 1), (1, 0)))
    assert (len(ahead.relations), ahead.pairs) == (1, ((0, 1),))
    assert (back.relations, back.pairs, back.complete) == ([], (), Complete())


def test_a_pair_is_found_at_the_end_of_a_long_text(model):
    text = "The rain did not stop. " * 200 + "Bo Hale married Di Moss."
    found = model.extract(labelled(text, ("Person", "Bo Hale"), ("Person", "Di Moss")), given_entities=True)
    assert found.entities[0].mentions == ((4600, 4607),)
    assert model.configured(relation_threshold=1e-6).extract(found, given_entities=True).relations


def test_the_command_says_what_it_could_not_classify(tiny_folder, run, tmp_path):
    document = labelled("Ann Reed was born in Lima.", ("Person", "Ann Reed"), ("City", "Lima"), ("Pet", "Rex"))
    write_lines(tmp_path / "in.jsonl", [replace(document, pairs=((0, 1), (0, 2))), Document("Rain.", "bare")])
    result = run("extract", "in.jsonl", "--model", tiny_folder, "--given-entities")
    assert (result.exit_code, len(json.loads(result.stdout)["relations"])) == (1, 1)
    for message in ("bare: it has no `entities`", "types Pet got no relations", "1 entities got no", "1 of the pairs"):
        assert message in result.stderr


def test_rkbert_needs_entities_and_relations(rkbert, encoder, tmp_path):
    with pytest.raises(UsageError, match="given-entities"):
        rkbert.extract("Ann Reed was born in Lima.")
    with pytest.raises(InputError, match="no relations"):
        documents = [replace(document, relations=[]) for document in make_corpus(20)]
        ontoloom.train(documents, output=tmp_path / "m", method="rkbert", encoder=encoder)


def questions(model, kg, text="Lima, Ann Reed was born in Lima."):
    document = labelled(text, ("Person", "Ann Reed"), ("City", "Lima"))
    return list(model.extractor(kg=kg, facts=True).windows(document, model.vocabulary.tokenizer(text)))


def test_typed_markers_surround_the_closest_mentions(rkbert, kg):
    (question,) = questions(rkbert, kg)
    tree, openings = sentence_tree(question, rkbert.vocabulary, markers=True)
    words = {n: word for word, n in json.loads(rkbert.vocabulary.tokenizer.definition)["model"]["vocab"].items()}
    words |= {-5: "<S:Person>", -6: "</S:Person>", -3: "<O:City>", -4: "</O:City>"}
    assert " ".join(words[n] for n in tree.ids).replace("t ##y ##p ##e", "type") == (
        "[CLS] <O:City> lima type rain </O:City> , <S:Person> ann reed </S:Person> was born in lima type rain . [SEP]"
    )
    assert tree.ids[openings].tolist() == [-5, -3]
    found = rkbert.extract(
        labelled("Bo Hale was born in Lima.", ("Person", "Bo Hale"), ("City", "Lima")), kg=kg, given_entities=True
    )
    assert found.relations[0].shown == (("Lima", "type", "rain"),)


@torch.no_grad()
def test_each_ablation_changes_the_scores_and_padding_does_not(rkbert, kg):
    weights = rkbert.graphs["reader"].stage.state_dict()
    batch = questions(rkbert, kg) + questions(rkbert, kg, "Ann Reed is a painter. The painter never saw Lima or Oslo.")

    def logits(batch, **switches):
        config = replace(rkbert.manifest.config, **switches)
        network = Classifier(blank_encoder(rkbert.manifest.encoder.config), 64, config).eval()
        own = network.state_dict()
        network.load_state_dict({name: weights[name][..., : own[name].shape[-1]] for name in own})
        arrays = inputs(batch, rkbert.vocabulary, config)
        return network(**{name: torch.from_numpy(array) for name, array in arrays.items()})[0][0]

    whole = logits(batch)
    assert torch.allclose(whole, logits(batch[:1]), atol=1e-4)
    assert [part for part in PARTS if torch.allclose(whole, logits(batch, **{part: False}), atol=1e-4)] == []


def rows(size, seed, by_names):
    """Either the names decide a row's label, or its wording does."""
    chance = random.Random(seed)
    for number in range(size):
        person, city, verb = (
            chance.choice(PEOPLE[:5]),
            chance.choice(CITIES[:4]),
            chance.choice(["never saw", "lives in"]),
        )
        label = random.Random(person + city).choice("ab") if by_names else verb
        yield f"{label.replace(' ', '_')}\t{person} {verb} {city} {number}.|{person}|Person|{city}|City\n"


def test_joint_learns_from_rows_and_remembers_labels_that_follow_the_names(encoder, run, tmp_path):
    for name, seed in (("train", 0), ("test", 1)):
        (tmp_path / name).write_text("".join(rows(300, seed, by_names=True)))
    assert run("train", "train", "-o", "m", "--encoder", encoder, "--set", "epochs=1").exit_code == 0
    config = ontoloom.load(tmp_path / "m").manifest.config
    assert (config.single_label, config.always_related, config.memory.share) == (True, True, 0.8)
    (tmp_path / "unmet").write_text("a\tBo Hale saw Ann Reed.|Bo Hale|Person|Ann Reed|Person\n")
    assert len(json.loads(run("extract", "unmet", "--model", "m", "--given-entities").stdout)["relations"]) == 1
    assert "accuracy 100.00, micro F1 100.00, macro F1 100.00" in run("evaluate", "test", "--model", "m").stdout


def test_the_memory_gets_no_say_where_it_does_not_help(encoder, tmp_path):
    documents = read(tmp_path, "".join(rows(60, 0, by_names=True)))
    other = {"a": "b", "b": "a"}
    joint = prepared(documents, documents, encoder=encoder)
    joint.network.eval()
    assert (
        with_memory(joint.model, joint.examples, Dev([d.renamed(other) for d in documents], None, True)) is joint.model
    )


def test_rows_of_one_sentence_share_a_pass_and_teach_only_their_pairs(encoder, tmp_path):
    text = "Ann Reed saw Lima and Oslo."
    documents = read(tmp_path, f"a\t{text}|Ann Reed|Thing|Lima|Thing\nb\t{text}|Oslo|Thing|Lima|Thing\n")
    (example,) = prepared(documents, documents, encoder=encoder).examples
    assert (example.pairs.allowed.sum(), len(example.listed)) == (4, 2)
    assert np.all(example.relations_missed == 0)
